/* What a back end provides. A context holds one of these tables, chosen when it is created.
 *
 * The entry points check every argument first, and call everything here except `open`, `close`
 * and `release_page` between `enter` and `leave`. A function that fails says why through pp_fail().
 */
#ifndef PP_CORE_BACKEND_H
#define PP_CORE_BACKEND_H

#include <parprim.h>
#include <stdbool.h>

struct pp_csr_plan;
struct pp_elementwise_plan;
struct pp_hash_plan;
struct pp_histogram_plan;
struct pp_huffman_plan;
struct pp_inverse_bwt_plan;
struct pp_list_plan;
struct pp_merge_plan;
struct pp_move_to_front_plan;
struct pp_permute_plan;
struct pp_random_plan;
struct pp_reduce_plan;
struct pp_scan_plan;
struct pp_search_plan;
struct pp_segmented_scan_plan;
struct pp_select_plan;
struct pp_sort_plan;
struct pp_string_plan;
struct pp_suffix_plan;
struct pp_top_k_plan;
struct pp_tridiagonal_plan;

enum {
    PP_ALIGNMENT = 256, /* of every allocation */
    PP_SHARED_PAGE_BYTES = 4096
};

/* A thread's stay on a device, from `enter` to `leave`. It starts as all zeros, which every call
 * pays for, so it is packed. */
struct pp_visit {
    /* Set by `use_stream`. */
    const void *stream_identity; /* equal for two handles only if they name one stream */
    bool has_stream;
    bool is_captured; /* work goes into a graph, and does not run now */

    bool only_queues; /* set beforehand by a call that neither allocates nor waits, to save time */

    /* What `leave` must restore. */
    bool left_own_context; /* `previous_context` is another one of this device */
    bool is_bridged;
    uint8_t previous_capture_mode;
    void *previous_context;
};

struct pp_backend {
    /* Whether work may go on after the call that queued it has returned. */
    bool is_asynchronous;

    /* Sets the context's `state` and `description` for its `device`. */
    parprim_status (*open)(parprim_context *context);
    void (*close)(parprim_context *context);

    /* Makes the device current on this thread, until `leave`. */
    parprim_status (*enter)(const parprim_context *context, struct pp_visit *visit);
    /* Comes before any work on the caller's stream, at most once a visit. */
    parprim_status (*use_stream)(const parprim_context *context, struct pp_visit *visit,
                                 void *stream);
    parprim_status (*leave)(const parprim_context *context, struct pp_visit *visit);

    /* Waits for all work on the device. False if it cannot, so that no memory may go back. */
    bool (*drain)(void);

    /* Refuses memory that the device cannot reach. `name` is the argument's. */
    parprim_status (*check_reach)(const parprim_context *context, const char *name,
                                  const void *pointer);

    /* `bytes` is never 0. */
    parprim_status (*allocate)(void **pointer, size_t bytes, parprim_memory kind);
    void (*release)(void *pointer, parprim_memory kind); /* first waits, like `drain` */
    parprim_status (*copy)(void *to, const void *from, size_t bytes, void *stream);

    /* Host memory that the device can store to. It stays readable if the device is lost, and is
     * released without entering. */
    parprim_status (*share_page)(void **on_host, void **on_device);
    void (*release_page)(const parprim_context *context, void *on_host);

    /* Streams are distinct and never NULL. */
    parprim_status (*stream_create)(void **stream);
    void (*stream_destroy)(void *stream);
    parprim_status (*stream_synchronize)(void *stream);
    parprim_status (*stream_wait)(void *stream, void *event);

    parprim_status (*event_create)(void **event);
    void (*event_destroy)(void *event);
    parprim_status (*event_record)(void *event, void *stream);
    parprim_status (*event_synchronize)(void *event);
    parprim_status (*event_elapsed)(void *start, void *end, double *seconds);

    /* One planner per primitive. Each fills in what its struct leaves to the back end. */
    parprim_status (*plan_csr)(struct pp_csr_plan *plan);
    parprim_status (*plan_elementwise)(struct pp_elementwise_plan *plan);
    parprim_status (*plan_hash)(struct pp_hash_plan *plan);
    parprim_status (*plan_histogram)(struct pp_histogram_plan *plan);
    parprim_status (*plan_huffman)(struct pp_huffman_plan *plan);
    parprim_status (*plan_inverse_bwt)(struct pp_inverse_bwt_plan *plan);
    parprim_status (*plan_list)(struct pp_list_plan *plan);
    parprim_status (*plan_merge)(struct pp_merge_plan *plan);
    parprim_status (*plan_move_to_front)(struct pp_move_to_front_plan *plan);
    parprim_status (*plan_permute)(struct pp_permute_plan *plan);
    parprim_status (*plan_random)(struct pp_random_plan *plan);
    parprim_status (*plan_reduce)(struct pp_reduce_plan *plan);
    parprim_status (*plan_scan)(struct pp_scan_plan *plan);
    parprim_status (*plan_search)(struct pp_search_plan *plan);
    parprim_status (*plan_segmented_scan)(struct pp_segmented_scan_plan *plan);
    parprim_status (*plan_select)(struct pp_select_plan *plan);
    parprim_status (*plan_sort)(struct pp_sort_plan *plan);
    parprim_status (*plan_strings)(struct pp_string_plan *plan);
    parprim_status (*plan_suffixes)(struct pp_suffix_plan *plan);
    parprim_status (*plan_table)(parprim_table *table);
    parprim_status (*plan_top_k)(struct pp_top_k_plan *plan);
    parprim_status (*plan_tridiagonal)(struct pp_tridiagonal_plan *plan);

    /* Whether its sort moves values of this width itself. True for 0, 4 and 8. */
    bool (*sort_carries)(size_t value_bytes);
    /* Whether it selects a top k with these limits, rather than leave it to a sort. */
    bool (*selects_top_k)(size_t max_k, size_t max_length);
};

extern const struct pp_backend pp_host_backend;
extern const struct pp_backend pp_cuda_backend;

#endif
