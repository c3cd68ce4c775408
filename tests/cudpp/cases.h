/* The cases, as X(function, name, flags). */
#ifndef TESTS_CUDPP_CASES_H
#define TESTS_CUDPP_CASES_H

#define CUDPP_CASES(X)                                                                             \
    X(test_constants, "constants and layouts", ON_HOST)                                            \
    X(test_bad_configurations, "bad configurations", ON_BOTH)                                      \
    X(test_bad_handles, "bad handles, and plans of other algorithms", ON_BOTH)                     \
    X(test_no_elements, "no elements", ON_BOTH)                                                    \
    X(test_lifetimes, "instances, reused plans and the choice of device", ON_BOTH)                 \
    X(test_threads, "threads share the registry and the cache", ON_BOTH)                           \
    X(test_scan_examples, "scan, compact and reduce examples", ON_BOTH)                            \
    X(test_multi_scan, "multi-scan", ON_BOTH)                                                      \
    X(test_random_scans, "random scans and reductions", ON_BOTH)                                   \
    X(test_random_compactions, "random compactions", ON_BOTH)                                      \
    X(test_sort_examples, "sort examples", ON_BOTH)                                                \
    X(test_random_sorts, "random sorts", ON_BOTH)                                                  \
    X(test_multisplit, "multisplit", ON_BOTH)                                                      \
    X(test_custom_mapper, "multisplit with a custom mapper", ON_BOTH)                              \
    X(test_strings, "string sorts", ON_BOTH)                                                       \
    X(test_text_examples, "suffix array, transform and compression examples", ON_BOTH)             \
    X(test_texts, "random and repetitive texts, and their round trip", ON_BOTH)                    \
    X(test_rand, "random words", ON_BOTH)                                                          \
    X(test_list_rank, "list rank", ON_BOTH)                                                        \
    X(test_matrix, "sparse matrices", ON_BOTH)                                                     \
    X(test_tridiagonal, "tridiagonal systems", ON_BOTH)                                            \
    X(test_table_examples, "hash table examples", ON_BOTH)                                         \
    X(test_bad_tables, "hash tables' bad cases", ON_BOTH)                                          \
    X(test_random_tables, "random hash tables", ON_BOTH)                                           \
    X(test_generations, "callers of 1.1, 2.0 and 2.3 in C and C++", ON_BOTH)

#define DECLARE_CASE(function, name, flags) void function(void);
CUDPP_CASES(DECLARE_CASE)

#endif
