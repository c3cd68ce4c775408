/* Id tables, multimaps, growth, count sources and parprim_hash(). */
#include "tests/table/cases.h"

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"dense ids, and the way back", test_ids, ON_BOTH},
        {"random sequences of calls on multimaps", test_joins, ON_BOTH},
        {"one key with a million values", test_million_values, ON_BOTH},
        {"a count of matches past 2^32", test_match_count, ON_BOTH},
        {"count sources", test_count_sources, ON_BOTH},
        {"growing after an overflow", test_growth_after_overflow, ON_BOTH},
        {"growing without memory", test_growth_without_memory, ON_BOTH},
        {"an overflow is reported until the size is asked for", test_overflow_reports, ON_BOTH},
        {"changing a table reports no overflow", test_overflow_recovery, ON_BOTH},
        {"an overflow concerns the table's own streams", test_overflow_streams, ON_BOTH},
        {"a clear hides no overflow that a query saw", test_overflow_before_clear, ON_BOTH},
        {"ids that no key has", test_wrong_ids, ON_BOTH},
        {"queries from several threads at once", test_overlapping_queries, ON_BOTH},
        {"hashing into buckets", test_buckets, ON_BOTH},
        {"refusals", test_refusals, ON_BOTH},
        {"batches past 2^32 keys", test_huge_batches, ON_GPU | NOT_QUICK},
        {"a set of all 32-bit keys", test_huge_set, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
