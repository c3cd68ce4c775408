/* The host's side of lib/items/fault.h: a watch holds the words in which the device notes the
 * faults of one plan or table, and turns them into statuses. */
#ifndef PP_CORE_WATCH_H
#define PP_CORE_WATCH_H

#include "lib/core/context.h"
#include "lib/items/fault.h"

#include <parprim/map.h>

struct pp_watch;

/* Fails as a data fault's note says, unless that is 0. `earlier_call` is NULL for the present one.
 */
parprim_status pp_status_of_note(pp_u64 note, const char *earlier_call);

/* The same, with a formula's parameters or NULL. */
parprim_status pp_status_with_names(pp_u64 note, const char *earlier_call,
                                    const parprim_parameter *parameters);

/* Within a call that has entered the context. Closing NULL does nothing; the work of any other
 * watch must have ended. */
parprim_status pp_watch_open(parprim_context *context, struct pp_watch **watch);
void pp_watch_close(struct pp_watch *watch);

/* Before the watch's first use. The list must outlive it. */
void pp_watch_name_arguments(struct pp_watch *watch, const parprim_parameter *parameters);

/* Each registers a call on the visit's stream: any call, one that can meet a data fault, and a
 * query, which may give out what an overflow has spoilt before the host can know. */
void pp_watch_stream(struct pp_watch *watch, const struct pp_visit *visit);
struct pp_fault_sink pp_watch_call(struct pp_watch *watch, const char *name,
                                   const struct pp_visit *visit);
void pp_watch_query(struct pp_watch *watch, const struct pp_visit *visit);

bool pp_watch_was_used(const struct pp_watch *watch);
bool pp_watch_has_fault(const struct pp_watch *watch);

/* Reports one data fault, if any is noted, and uses it up. */
parprim_status pp_watch_take_fault(struct pp_watch *watch);

/* An overflow has a word of its own, and stays noted until it is forgotten. Forgetting also covers
 * the batches that are still queued, unless they are a graph's. */
struct pp_fault_sink pp_watch_overflow_sink(const struct pp_watch *watch, bool captured);
parprim_status pp_watch_check_overflow(struct pp_watch *watch);
void pp_watch_forget_overflow(struct pp_watch *watch);

/* As pp_watch_check_overflow(), once the visit's stream has been waited for. */
parprim_status pp_watch_check_after_wait(struct pp_watch *watch, const struct pp_visit *visit);

/* False if forgetting could hide an overflow from a caller who has used its results. */
bool pp_watch_may_forget(const struct pp_watch *watch);

/* Once the visit's stream has been waited for: takes a data fault of the calls that ran there, or
 * else reports an overflow of a table that was used there. */
parprim_status pp_report_stream_faults(parprim_context *context, const struct pp_visit *visit);

/* For a context whose watches are all closed. */
void pp_release_watch_pages(parprim_context *context);

#endif
