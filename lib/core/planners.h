/* The one list of planners. X(NAME, PLAN) gives struct pp_backend the member `plan_NAME`, and
 * declares the two functions behind it, pp_host_plan_NAME() and pp_cuda_plan_NAME(). Each takes a
 * `struct PLAN` that the entry point has checked, and fills in what is left to the back end. */
#ifndef PP_CORE_PLANNERS_H
#define PP_CORE_PLANNERS_H

#include <parprim.h>
#include <stdbool.h>

#define PP_PLANNERS(X)                                                                             \
    X(csr, pp_csr_plan)                                                                            \
    X(elementwise, pp_elementwise_plan)                                                            \
    X(expand, pp_expand_plan)                                                                      \
    X(group, pp_group_plan)                                                                        \
    X(hash, pp_hash_plan)                                                                          \
    X(histogram, pp_histogram_plan)                                                                \
    X(huffman, pp_huffman_plan)                                                                    \
    X(inverse_bwt, pp_inverse_bwt_plan)                                                            \
    X(list, pp_list_plan)                                                                          \
    X(map, pp_map_plan)                                                                            \
    X(merge, pp_merge_plan)                                                                        \
    X(move_to_front, pp_move_to_front_plan)                                                        \
    X(multimap, pp_multimap_plan)                                                                  \
    X(permute, pp_permute_plan)                                                                    \
    X(random, pp_random_plan)                                                                      \
    X(recurrence, pp_recurrence_plan)                                                              \
    X(reduce, pp_reduce_plan)                                                                      \
    X(scan, pp_scan_plan)                                                                          \
    X(search, pp_search_plan)                                                                      \
    X(segmented_scan, pp_segmented_scan_plan)                                                      \
    X(select, pp_select_plan)                                                                      \
    X(sort, pp_sort_plan)                                                                          \
    X(strings, pp_string_plan)                                                                     \
    X(suffixes, pp_suffix_plan)                                                                    \
    X(table, parprim_table)                                                                        \
    X(top_k, pp_top_k_plan)                                                                        \
    X(tridiagonal, pp_tridiagonal_plan)

#define PP_DECLARE_PLANNERS(name, plan_tag)                                                        \
    struct plan_tag;                                                                               \
    parprim_status pp_host_plan_##name(struct plan_tag *);                                         \
    parprim_status pp_cuda_plan_##name(struct plan_tag *);
PP_PLANNERS(PP_DECLARE_PLANNERS)

/* What the sort family asks a back end before it composes a plan. See struct pp_backend. */
bool pp_host_sort_carries(size_t value_bytes);
bool pp_cuda_sort_carries(size_t value_bytes);

#endif
