/* Streams and events, for programs that include no CUDA header.
 *
 * Every `void *stream` in parprim is a cudaStream_t, and NULL is the legacy default stream. CUDA
 * forbids that one while a blocking stream captures a graph, so it is then refused. A context on
 * the CPU ignores the stream: its calls have ended when they return.
 *
 * parprim works in the GPU's primary CUDA context. If the thread's current CUDA context is another
 * one on that GPU, as from cuCtxCreate(), a call on a default stream is ordered with that context's
 * default stream. */
#ifndef PARPRIM_STREAM_H
#define PARPRIM_STREAM_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Creates a stream that does not wait for the default stream (cudaStreamNonBlocking). A host
 * context gives a placeholder that is not NULL. */
PARPRIM_API parprim_status parprim_stream_create(parprim_context *context, void **stream);

/* Destroys a stream that parprim_stream_create() gave in this context; its queued work still runs.
 * NULL succeeds; any other stream is refused. */
PARPRIM_API parprim_status parprim_stream_destroy(parprim_context *context, void *stream);

/* Waits until everything queued on the stream has ended, and reports any failure of that work. It
 * also reports the data faults of this context's plans (plan.h), one in each call. When none is
 * left, it reports an overflow of any of its tables, in every call until parprim_table_size() has
 * been called (table.h). Waiting for an event reports neither. A stream that is capturing a graph
 * is refused, and its capture stays intact. */
PARPRIM_API parprim_status parprim_synchronize(parprim_context *context, void *stream);

/* Creates an event: a mark in a stream, to wait for or to time by. */
PARPRIM_API parprim_status parprim_event_create(parprim_context *context, parprim_event **event);

/* NULL succeeds. */
PARPRIM_API parprim_status parprim_event_destroy(parprim_event *event);

/* Moves the mark to the present end of the stream. */
PARPRIM_API parprim_status parprim_event_record(parprim_event *event, void *stream);

/* Makes later work on the stream wait for the mark; the caller does not wait. */
PARPRIM_API parprim_status parprim_stream_wait(parprim_context *context, void *stream,
                                               parprim_event *event);

/* Waits until the mark is reached. An event that was never recorded counts as reached, and one
 * last recorded in a graph capture is refused. */
PARPRIM_API parprim_status parprim_event_synchronize(parprim_event *event);

/* Waits for two recorded events of one context, and gives the time from `start` to `end`. */
PARPRIM_API parprim_status parprim_event_elapsed(parprim_event *start, parprim_event *end,
                                                 double *seconds);

#ifdef __cplusplus
}
#endif

#endif
