/* Watches: the words in which the device notes faults, and the reports made from them. */
#include "lib/watch.h"

#include <stdio.h>
#include <stdlib.h>

/* A watch has a *lane* for each of the last few streams that it was used on, so that a wait for one
 * stream reports that stream's faults alone. A graph may be launched on any stream, so captured
 * calls have a lane that every wait looks at, and a serial number that is never out of date. */
enum { LANES = 7, GRAPH_LANE = 0, GRAPH_SERIAL = 0, LAST_SERIAL = (1 << PP_NOTE_SERIAL_BITS) - 1 };

struct notes {
    pp_u64 of_lane[LANES];
    pp_u64 of_overflow;
};

enum { PAGE_WATCHES = PP_SHARED_PAGE_BYTES / sizeof(struct notes) };

struct pp_watch_page {
    struct pp_watch_page *next;
    struct notes *on_host, *on_device;
    struct pp_watch *watches[PAGE_WATCHES];
};

/* Atomic, as a table's queries may overlap, and any thread may be waiting for a stream. */
struct lane {
    _Atomic(const void *) stream;
    _Atomic(const char *) call; /* the latest; NULL while the lane is unused */
    atomic_uint reported;       /* a call that still runs may note its fault again */
};

struct pp_watch {
    struct pp_watch **place; /* in its page */
    struct notes *on_host, *on_device;
    bool is_asynchronous;
    struct lane lanes[LANES];
    atomic_uint calls, lanes_taken, forgettings;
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
    opened->is_asynchronous = context->backend->is_asynchronous;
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

static unsigned serial_after(unsigned count)
{
    return 1 + count % LAST_SERIAL;
}

static bool serves(const struct pp_watch *watch, size_t lane, const void *stream)
{
    return watch->lanes[lane].call && (lane == GRAPH_LANE || watch->lanes[lane].stream == stream);
}

static size_t lane_for(struct pp_watch *watch, const void *stream)
{
    for (size_t lane = GRAPH_LANE + 1; lane < LANES; lane++)
        if (serves(watch, lane, stream))
            return lane;
    const size_t oldest = GRAPH_LANE + 1 + watch->lanes_taken++ % (LANES - 1);
    watch->lanes[oldest].stream = stream;
    return oldest;
}

struct pp_fault_sink pp_watch_call(struct pp_watch *watch, const char *name,
                                   const struct pp_visit *visit)
{
    const size_t index = visit->is_captured ? GRAPH_LANE : lane_for(watch, visit->stream_identity);
    const unsigned serial = visit->is_captured ? GRAPH_SERIAL : serial_after(watch->calls++);
    struct lane *lane = &watch->lanes[index];
    atomic_store_explicit(&lane->call, name, memory_order_release);
    if (lane->reported == serial) /* the numbers have gone round */
        lane->reported = GRAPH_SERIAL;
    return (struct pp_fault_sink){&watch->on_device->of_lane[index], serial};
}

bool pp_watch_was_used(const struct pp_watch *watch)
{
    return watch->lanes_taken > 0 || pp_watch_was_captured(watch);
}

bool pp_watch_was_captured(const struct pp_watch *watch)
{
    return watch->lanes[GRAPH_LANE].call != NULL;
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

bool pp_watch_has_fault(const struct pp_watch *watch)
{
    pp_u64 any = 0;
    for (size_t lane = 0; lane < LANES; lane++)
        any |= read_note(&watch->on_host->of_lane[lane]);
    return any != 0;
}

static parprim_status take_from_lane(struct pp_watch *watch, size_t index)
{
    struct lane *lane = &watch->lanes[index];
    pp_u64 *word = &watch->on_host->of_lane[index];
    const pp_u64 note = read_note(word) ? __atomic_exchange_n(word, 0, __ATOMIC_RELAXED) : 0;
    const unsigned serial = serial_of(note);
    if (!note || (serial != GRAPH_SERIAL && atomic_exchange(&lane->reported, serial) == serial))
        return PARPRIM_OK;

    char cause[PP_MESSAGE_BYTES / 2];
    const pp_u64 fault = note >> PP_NOTE_POSITION_BITS & ((1 << PP_NOTE_FAULT_BITS) - 1);
    (void)snprintf(cause, sizeof cause, messages[fault], position_of(note));
    if (!watch->is_asynchronous)
        return pp_fail(PARPRIM_ERROR_DATA, "%s", cause);
    return pp_fail(PARPRIM_ERROR_DATA, "in an earlier %s, %s", lane->call, cause);
}

parprim_status pp_watch_report(struct pp_watch *watch, bool takes_fault)
{
    parprim_status status = PARPRIM_OK;
    for (size_t lane = 0; takes_fault && lane < LANES && status == PARPRIM_OK; lane++)
        status = take_from_lane(watch, lane);
    PP_TRY(pp_watch_check_overflow(watch));
    return status;
}

struct pp_fault_sink pp_watch_overflow_sink(const struct pp_watch *watch, bool captured)
{
    return (struct pp_fault_sink){&watch->on_device->of_overflow,
                                  captured ? GRAPH_SERIAL : serial_after(watch->forgettings)};
}

parprim_status pp_watch_check_overflow(const struct pp_watch *watch)
{
    const pp_u64 note = read_note(&watch->on_host->of_overflow);
    const unsigned serial = serial_of(note);
    if (!note || (serial != GRAPH_SERIAL && serial != serial_after(watch->forgettings)))
        return PARPRIM_OK;
    return pp_fail(PARPRIM_ERROR_FULL,
                   "a table overflowed its capacity of %llu, and may have left entries out; call "
                   "parprim_table_size, then reserve more",
                   position_of(note));
}

void pp_watch_forget_overflow(struct pp_watch *watch)
{
    watch->forgettings++;
    __atomic_store_n(&watch->on_host->of_overflow, 0, __ATOMIC_RELAXED);
}

static parprim_status report_on_stream(parprim_context *context, const void *stream, bool overflows)
{
    for (struct pp_watch_page *page = context->watch_pages; page; page = page->next)
        for (size_t i = 0; i < PAGE_WATCHES; i++)
            for (size_t lane = 0; page->watches[i] && lane < LANES; lane++)
                if (serves(page->watches[i], lane, stream))
                    PP_TRY(overflows ? pp_watch_check_overflow(page->watches[i])
                                     : take_from_lane(page->watches[i], lane));
    return PARPRIM_OK;
}

/* Data faults come first, as an overflow would hide them for as long as it stays. */
parprim_status pp_report_stream_faults(parprim_context *context, const struct pp_visit *visit)
{
    if (!context->watch_pages)
        return PARPRIM_OK;
    pp_lock_contexts();
    parprim_status status = report_on_stream(context, visit->stream_identity, false);
    if (status == PARPRIM_OK)
        status = report_on_stream(context, visit->stream_identity, true);
    pp_unlock_contexts();
    return status;
}
