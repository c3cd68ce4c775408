/* Watches: the words in which the device notes faults, and the reports made from them. */
#include "lib/core/watch.h"

#include "lib/core/sizes.h"

#include <stdio.h>
#include <stdlib.h>

/* A watch has a slot for each stream that it is used on, so that a wait for one stream reports
 * that stream's faults alone. Once there are more streams than slots, every wait looks at all of
 * them. A graph may be launched on any stream, so captured calls have a slot that every wait looks
 * at, and a serial number that is never out of date. */
enum { SLOTS = 15, STREAM_SLOTS = SLOTS - 1, GRAPH_SLOT = 0 };
enum { GRAPH_SERIAL = 0, LAST_SERIAL = (1 << PP_NOTE_SERIAL_BITS) - 1 };

struct notes {
    pp_u64 of_slot[SLOTS];
    pp_u64 of_overflow;
};

enum { PAGE_WATCHES = PP_SHARED_PAGE_BYTES / sizeof(struct notes) };

struct pp_watch_page {
    struct pp_watch_page *next;
    struct notes *on_host, *on_device;
    struct pp_watch *watches[PAGE_WATCHES];
};

/* Atomic, as a table's queries may overlap, and any thread may be waiting for a stream. */
struct slot {
    _Atomic(const void *) stream;
    _Atomic(const char *) call; /* the latest that could meet a data fault */
    atomic_uint reported;       /* a call that still runs may note its fault again */
    atomic_bool is_used;
    atomic_bool has_open_query; /* which no wait has shown to be free of an overflow */
};

struct pp_watch {
    struct pp_watch **place; /* in its page */
    struct notes *on_host, *on_device;
    struct slot slots[SLOTS];
    const parprim_parameter *parameters; /* of a formula */
    atomic_uint calls, forgettings;
    atomic_size_t slots_taken;
    atomic_bool overflow_is_known; /* to the caller */
};

static const char *const messages[] = {
    [PP_FAULT_OFFSET_DESCENDS] = "offsets[%llu] is above the offset after it",
    [PP_FAULT_OFFSET_PAST_COUNT] = "offsets[%llu] is above count",
    [PP_FAULT_BUCKET] = "bucket_of[%llu] is not below buckets",
    [PP_FAULT_COLUMN] = "columns[%llu] is not below x_count",
    [PP_FAULT_EDGE] = "edges are out of order, or NaN, near index %llu",
    [PP_FAULT_KEYS_A] = "keys_a is not in the plan's order near index %llu",
    [PP_FAULT_KEYS_B] = "keys_b is not in the plan's order near index %llu",
    [PP_FAULT_KEYS_A_OR_B] = "keys_a or keys_b is not in the plan's order",
    [PP_FAULT_LIST] = "next is not one list from head through all count nodes",
    [PP_FAULT_ID] = "ids[%llu] is not below the table's size and capacity",
    [PP_FAULT_SYSTEM] = "system %llu is singular, or cannot be solved without pivoting",
    [PP_FAULT_TRANSFORM] = "in and index are not the Burrows-Wheeler transform of any text",
    [PP_FAULT_GROUPS] = "the keys form more groups than the plan's max_groups of %llu",
    [PP_FAULT_OUTPUTS] = "counts or offsets ask for 2^48 outputs or more; one may be negative",
};

static bool take_free_place(parprim_context *context, struct pp_watch *watch)
{
    pp_lock_contexts();
    for (struct pp_watch_page *page = context->watch_pages; page; page = page->next)
        for (size_t i = 0; i < PAGE_WATCHES && !watch->place; i++)
            if (!page->watches[i]) {
                page->on_host[i] = (struct notes){0};
                page->watches[i] = watch;
                watch->place = &page->watches[i];
                watch->on_host = &page->on_host[i];
                watch->on_device = &page->on_device[i];
            }
    pp_unlock_contexts();
    return watch->place != NULL;
}

static parprim_status add_page(parprim_context *context)
{
    void *on_host = NULL, *on_device = NULL;
    struct pp_watch_page *page = calloc(1, sizeof *page);
    const parprim_status status =
        page ? context->backend->share_page(&on_host, &on_device)
             : pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the plan");
    if (status != PARPRIM_OK) {
        free(page);
        return status;
    }
    page->on_host = on_host;
    page->on_device = on_device;
    pp_lock_contexts();
    page->next = context->watch_pages;
    context->watch_pages = page;
    pp_unlock_contexts();
    return PARPRIM_OK;
}

void pp_release_watch_pages(parprim_context *context)
{
    for (struct pp_watch_page *page; (page = context->watch_pages);) {
        context->watch_pages = page->next;
        context->backend->release_page(context, page->on_host);
        free(page);
    }
}

parprim_status pp_watch_open(parprim_context *context, struct pp_watch **watch)
{
    struct pp_watch *opened = calloc(1, sizeof *opened);
    if (!opened)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the plan");
    parprim_status status = PARPRIM_OK;
    while (status == PARPRIM_OK && !take_free_place(context, opened))
        status = add_page(context);
    if (status == PARPRIM_OK)
        *watch = opened;
    else
        free(opened);
    return status;
}

void pp_watch_close(struct pp_watch *watch)
{
    if (!watch)
        return;
    pp_lock_contexts();
    *watch->place = NULL;
    pp_unlock_contexts();
    free(watch);
}

void pp_watch_name_arguments(struct pp_watch *watch, const parprim_parameter *parameters)
{
    watch->parameters = parameters;
}

static unsigned serial_after(unsigned count)
{
    return 1 + count % LAST_SERIAL;
}

static struct slot *slot_for(struct pp_watch *watch, const struct pp_visit *visit)
{
    struct slot *streams = &watch->slots[GRAPH_SLOT + 1];
    for (size_t i = 0; !visit->is_captured && i < pp_min(watch->slots_taken, STREAM_SLOTS); i++)
        if (streams[i].is_used && streams[i].stream == visit->stream_identity)
            return &streams[i];
    struct slot *slot = visit->is_captured ? &watch->slots[GRAPH_SLOT]
                                           : &streams[watch->slots_taken++ % STREAM_SLOTS];
    slot->stream = visit->stream_identity;
    slot->is_used = true;
    return slot;
}

void pp_watch_stream(struct pp_watch *watch, const struct pp_visit *visit)
{
    (void)slot_for(watch, visit);
}

struct pp_fault_sink pp_watch_call(struct pp_watch *watch, const char *name,
                                   const struct pp_visit *visit)
{
    struct slot *slot = slot_for(watch, visit);
    const unsigned serial = visit->is_captured ? GRAPH_SERIAL : serial_after(watch->calls++);
    atomic_store_explicit(&slot->call, name, memory_order_release);
    if (slot->reported == serial) /* the numbers have gone round */
        slot->reported = GRAPH_SERIAL;
    return (struct pp_fault_sink){&watch->on_device->of_slot[slot - watch->slots], serial};
}

void pp_watch_query(struct pp_watch *watch, const struct pp_visit *visit)
{
    atomic_store_explicit(&slot_for(watch, visit)->has_open_query, true, memory_order_release);
}

bool pp_watch_was_used(const struct pp_watch *watch)
{
    return watch->slots_taken > 0 || watch->slots[GRAPH_SLOT].is_used;
}

static pp_u64 read_note(const pp_u64 *word)
{
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

static unsigned serial_of(pp_u64 note)
{
    return (unsigned)(note >> (PP_NOTE_POSITION_BITS + PP_NOTE_FAULT_BITS));
}

static pp_u64 position_of(pp_u64 note)
{
    return note & ((1ULL << PP_NOTE_POSITION_BITS) - 1);
}

static void describe_load(char *cause, size_t capacity, bool has_i, pp_u64 position,
                          const parprim_parameter *parameters)
{
    const pp_u64 arguments = 1 << PP_NOTE_ARGUMENT_BITS, argument = position % arguments;
    const int length =
        snprintf(cause, capacity, "the formula loads from outside %.48s (arguments[%llu])",
                 parameters ? parameters[argument].name : "an array", argument);
    if (has_i)
        (void)snprintf(cause + length, capacity - (size_t)length, " for i = %llu",
                       position / arguments);
}

parprim_status pp_status_with_names(pp_u64 note, const char *earlier_call,
                                    const parprim_parameter *parameters)
{
    if (!note)
        return PARPRIM_OK;
    char cause[PP_MESSAGE_BYTES / 2];
    const pp_u64 fault = note >> PP_NOTE_POSITION_BITS & ((1 << PP_NOTE_FAULT_BITS) - 1);
    const pp_u64 position = position_of(note);
    if (fault == PP_FAULT_LOAD || fault == PP_FAULT_LOAD_FOR)
        describe_load(cause, sizeof cause, fault == PP_FAULT_LOAD_FOR, position, parameters);
    else
        (void)snprintf(cause, sizeof cause, messages[fault], position);
    if (!earlier_call)
        return pp_fail(PARPRIM_ERROR_DATA, "%s", cause);
    return pp_fail(PARPRIM_ERROR_DATA, "in an earlier %s, %s", earlier_call, cause);
}

parprim_status pp_status_of_note(pp_u64 note, const char *earlier_call)
{
    return pp_status_with_names(note, earlier_call, NULL);
}

bool pp_watch_has_fault(const struct pp_watch *watch)
{
    pp_u64 any = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
        any |= read_note(&watch->on_host->of_slot[slot]);
    return any != 0;
}

static parprim_status take_from_slot(struct pp_watch *watch, size_t index)
{
    struct slot *slot = &watch->slots[index];
    pp_u64 *word = &watch->on_host->of_slot[index];
    const pp_u64 note = read_note(word) ? __atomic_exchange_n(word, 0, __ATOMIC_RELAXED) : 0;
    const unsigned serial = serial_of(note);
    if (serial != GRAPH_SERIAL && atomic_exchange(&slot->reported, serial) == serial)
        return PARPRIM_OK;
    return pp_status_with_names(note, slot->call, watch->parameters);
}

parprim_status pp_watch_take_fault(struct pp_watch *watch)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        PP_TRY(take_from_slot(watch, slot));
    return PARPRIM_OK;
}

struct pp_fault_sink pp_watch_overflow_sink(const struct pp_watch *watch, bool captured)
{
    return (struct pp_fault_sink){&watch->on_device->of_overflow,
                                  captured ? GRAPH_SERIAL : serial_after(watch->forgettings)};
}

parprim_status pp_watch_check_overflow(struct pp_watch *watch)
{
    const pp_u64 note = read_note(&watch->on_host->of_overflow);
    const unsigned serial = serial_of(note);
    if (!note || (serial != GRAPH_SERIAL && serial != serial_after(watch->forgettings)))
        return PARPRIM_OK;
    watch->overflow_is_known = true;
    return pp_fail(PARPRIM_ERROR_FULL,
                   "a table overflowed its capacity of %llu, and may have left entries out; call "
                   "parprim_table_size, then reserve more",
                   position_of(note));
}

void pp_watch_forget_overflow(struct pp_watch *watch)
{
    watch->forgettings++;
    __atomic_store_n(&watch->on_host->of_overflow, 0, __ATOMIC_RELAXED);
    watch->overflow_is_known = false;
    for (size_t slot = 0; slot < SLOTS; slot++)
        atomic_store_explicit(&watch->slots[slot].has_open_query, false, memory_order_relaxed);
}

/* The host cannot tell when a graph runs. */
bool pp_watch_may_forget(const struct pp_watch *watch)
{
    bool is_unseen = watch->slots[GRAPH_SLOT].is_used;
    for (size_t slot = 0; slot < SLOTS; slot++)
        is_unseen |= watch->slots[slot].has_open_query;
    return watch->overflow_is_known || !is_unseen;
}

static parprim_status check_slot_overflow(struct pp_watch *watch, size_t index)
{
    PP_TRY(pp_watch_check_overflow(watch));
    if (watch->slots_taken <= STREAM_SLOTS)
        watch->slots[index].has_open_query = false;
    return PARPRIM_OK;
}

parprim_status pp_watch_check_after_wait(struct pp_watch *watch, const struct pp_visit *visit)
{
    return check_slot_overflow(watch, (size_t)(slot_for(watch, visit) - watch->slots));
}

static bool concerns(const struct pp_watch *watch, size_t slot, const void *stream)
{
    return watch->slots[slot].is_used && (slot == GRAPH_SLOT || watch->slots_taken > STREAM_SLOTS ||
                                          watch->slots[slot].stream == stream);
}

static parprim_status check_slots(parprim_context *context, const void *stream,
                                  parprim_status (*check)(struct pp_watch *, size_t slot))
{
    for (struct pp_watch_page *page = context->watch_pages; page; page = page->next)
        for (size_t i = 0; i < PAGE_WATCHES; i++)
            for (size_t slot = 0; page->watches[i] && slot < SLOTS; slot++)
                if (concerns(page->watches[i], slot, stream))
                    PP_TRY(check(page->watches[i], slot));
    return PARPRIM_OK;
}

/* Data faults come first, as an overflow would hide them for as long as it stays. */
parprim_status pp_report_stream_faults(parprim_context *context, const struct pp_visit *visit)
{
    if (!context->watch_pages)
        return PARPRIM_OK;
    pp_lock_contexts();
    parprim_status status = check_slots(context, visit->stream_identity, take_from_slot);
    if (status == PARPRIM_OK)
        status = check_slots(context, visit->stream_identity, check_slot_overflow);
    pp_unlock_contexts();
    return status;
}
