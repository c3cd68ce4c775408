/* The CUDA back end's planners. See struct pp_backend. */
#ifndef PP_CUDA_PRIMITIVES_H
#define PP_CUDA_PRIMITIVES_H

#include "lib/coding/coding.h"
#include "lib/elementwise/elementwise.h"
#include "lib/histogram/histogram.h"
#include "lib/linear/csr/csr.h"
#include "lib/linear/tridiagonal/tridiagonal.h"
#include "lib/list/list.h"
#include "lib/random/random.h"
#include "lib/reduce/reduce.h"
#include "lib/scan/scan.h"
#include "lib/scan/segmented/segmented.h"
#include "lib/select/select.h"
#include "lib/sort/merge/merge.h"
#include "lib/sort/permute/permute.h"
#include "lib/sort/search/search.h"
#include "lib/sort/sort.h"
#include "lib/sort/top_k/top_k.h"
#include "lib/table/hash/hash.h"
#include "lib/table/table.h"
#include "lib/text/text.h"

parprim_status pp_cuda_plan_csr(struct pp_csr_plan *plan);
parprim_status pp_cuda_plan_elementwise(struct pp_elementwise_plan *plan);
parprim_status pp_cuda_plan_hash(struct pp_hash_plan *plan);
parprim_status pp_cuda_plan_histogram(struct pp_histogram_plan *plan);
parprim_status pp_cuda_plan_huffman(struct pp_huffman_plan *plan);
parprim_status pp_cuda_plan_inverse_bwt(struct pp_inverse_bwt_plan *plan);
parprim_status pp_cuda_plan_list(struct pp_list_plan *plan);
parprim_status pp_cuda_plan_merge(struct pp_merge_plan *plan);
parprim_status pp_cuda_plan_move_to_front(struct pp_move_to_front_plan *plan);
parprim_status pp_cuda_plan_permute(struct pp_permute_plan *plan);
parprim_status pp_cuda_plan_random(struct pp_random_plan *plan);
parprim_status pp_cuda_plan_reduce(struct pp_reduce_plan *plan);
parprim_status pp_cuda_plan_scan(struct pp_scan_plan *plan);
parprim_status pp_cuda_plan_search(struct pp_search_plan *plan);
parprim_status pp_cuda_plan_segmented_scan(struct pp_segmented_scan_plan *plan);
parprim_status pp_cuda_plan_select(struct pp_select_plan *plan);
parprim_status pp_cuda_plan_sort(struct pp_sort_plan *plan);
parprim_status pp_cuda_plan_strings(struct pp_string_plan *plan);
parprim_status pp_cuda_plan_suffixes(struct pp_suffix_plan *plan);
parprim_status pp_cuda_plan_table(parprim_table *table);
parprim_status pp_cuda_plan_top_k(struct pp_top_k_plan *plan);
parprim_status pp_cuda_plan_tridiagonal(struct pp_tridiagonal_plan *plan);

bool pp_cuda_sort_carries(size_t value_bytes);
bool pp_cuda_selects_top_k(size_t max_k, size_t max_length);

#endif
