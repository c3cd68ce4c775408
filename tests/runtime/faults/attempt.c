/* Calls of the library during which one planted fault may strike. */
#include "tests/runtime/faults/attempt.h"

#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/workload.h"

#include <stdio.h>
#include <string.h>

long held[HOLDINGS];
void (*after_attempt)(void);

static struct {
    char name[64]; /* empty between calls */
    bool struck;
    long held_before[HOLDINGS];
} current;

static struct fault {
    size_t countdown;     /* 0 for none */
    const char *function; /* once it has struck */
    parprim_status status;
    bool cut_off_device;
} fault;

static bool call_has(const char *word)
{
    return strstr(current.name, word) != NULL;
}

bool batches_grow;

static bool moves_table(void)
{
    return batches_grow || call_has("_rehash");
}

static bool in_release(void)
{
    return call_has("_destroy") || call_has("_free");
}

const char *attempted_call(void)
{
    return current.name[0] ? current.name : NULL;
}

/* The exceptions are listed, so that a new primitive's calls are held to the rule. */
bool in_run(void)
{
    const bool plans = call_has("_plan_") && !call_has("_plan_set_");
    return attempted_call() && !plans && !in_release() && !call_has("_create") &&
           !call_has("_alloc") && !call_has("_size") && !call_has("_synchronize") &&
           !call_has("_elapsed") && !moves_table();
}

void forbid_in_run(const char *function)
{
    if (in_run())
        tap_fail("%s called %s", current.name, function);
}

bool fault_strikes(const char *function, parprim_status status)
{
    if (!attempted_call() || fault.countdown == 0 || --fault.countdown > 0)
        return false;
    fault.function = function;
    fault.status = in_release() ? PARPRIM_OK : status;
    fault.cut_off_device = in_release() && status == PARPRIM_ERROR_DEVICE;
    current.struck = true;
    return true;
}

bool fault_struck_in_call(void)
{
    return current.struck;
}

/* A refusal comes first, so that a failure which gives no cause of its own shows this one's. */
void attempt_begin(const char *call)
{
    (void)parprim_context_device(NULL, NULL);
    current.struck = false;
    memcpy(current.held_before, held, sizeof held);
    (void)snprintf(current.name, sizeof current.name, "%.*s", (int)strcspn(call, "("), call);
}

static void check_held(const char *what, const long *before, enum holding end)
{
    static const char *const names[HOLDINGS] = {"host blocks", "primary contexts", "device objects",
                                                "threads"};
    for (enum holding kind = 0; kind < end; kind++)
        if (held[kind] != before[kind] && !(kind == DEVICE_OBJECTS && fault.cut_off_device))
            tap_fail("%s left %+ld %s, after a fault in %s", what, held[kind] - before[kind],
                     names[kind], fault.function ? fault.function : "nothing");
}

/* Workers that a failed call started belong to the pool. */
static void check_clean_failure(parprim_status status)
{
    const char *message = parprim_last_error();
    if (strncmp(message, current.name, strlen(current.name)) != 0 || strstr(message, "is NULL") ||
        (status == PARPRIM_ERROR_MEMORY && !strstr(message, "memory")))
        tap_fail("\"%s\" should name %s and the cause", message, current.name);
    check_held(current.name, current.held_before, THREADS);
}

bool attempt_end(parprim_status status)
{
    /* A rehash ends by releasing the old storage, which like any release hides a fault. */
    if (current.struck && status == PARPRIM_OK && moves_table() &&
        fault.status == PARPRIM_ERROR_DEVICE) {
        fault.status = PARPRIM_OK;
        fault.cut_off_device = true;
    }
    const parprim_status expected = current.struck ? fault.status : PARPRIM_OK;
    if (status != expected)
        tap_fail("%s gave %s, expected %s, after a fault in %s", current.name,
                 parprim_status_name(status), parprim_status_name(expected),
                 fault.function ? fault.function : "nothing");
    else if (status != PARPRIM_OK)
        check_clean_failure(status);
    if (after_attempt)
        after_attempt();
    current.name[0] = '\0';
    if (!current.struck)
        MUST(status);
    return status == PARPRIM_OK;
}

struct round {
    void (*script)(void *);
    void *argument;
    size_t point;
    bool *struck;
};

static void play(void *argument)
{
    const struct round *round = argument;
    long before[HOLDINGS];
    memcpy(before, held, sizeof held);
    fault = (struct fault){.countdown = round->point};
    round->script(round->argument);
    check_held("the script", before, HOLDINGS);
    *round->struck = fault.function != NULL;
    fault = (struct fault){0};
}

static void play_all(void (*script)(void *), void *argument, bool forking)
{
    struct round round = {script, argument, 0, shared_alloc(sizeof(bool))};
    do {
        round.point++;
        *round.struck = false;
        if (forking)
            in_child(play, &round);
        else
            play(&round);
    } while (*round.struck && !tap_failures());
    if (tap_failures())
        tap_abandon(__FILE__, __LINE__, "the sweep", "stopped");
    REQUIRE(round.point > 1); /* or no fault ever reached the library */
}

void sweep(void (*script)(void *), void *argument)
{
    play_all(script, argument, false);
}

void sweep_in_children(void (*script)(void *), void *argument)
{
    play_all(script, argument, true);
}

/* In a program that sweeps, every call of a workload is an attempt. */
__attribute__((constructor)) static void hook_workloads(void)
{
    static const struct step_hooks hooks = {attempt_begin, attempt_end};
    step_hooks = &hooks;
}
