/* A table, as the back ends see it. */
#ifndef PP_TABLE_TABLE_H
#define PP_TABLE_TABLE_H

#include "lib/table/hash/hash.h"
#include "lib/table/scratch_lock.h"

#include <parprim/detail/table_layout.h>

/* Bits, so that a call can list the kinds that it serves. */
enum pp_table_kind { PP_MAP = 1, PP_SET = 2, PP_IDS = 4, PP_MULTIMAP = 8 };
enum { PP_ANY_TABLE = PP_MAP | PP_SET | PP_IDS | PP_MULTIMAP };

enum pp_table_rule {
    PP_RULE_ASSIGN,
    PP_RULE_ADD_ABSENT,
    PP_RULE_NUMBER, /* absent keys get the next ids as they first appear, and join the reverse map
                     */
    PP_RULE_COMBINE
};

struct pp_table_batch {
    enum pp_table_rule rule;
    parprim_op op; /* to combine */
    const void *keys;
    const void *values; /* NULL: each is 1 */
    uint8_t *new_out;   /* may be NULL */
    size_t count;
    struct pp_fault_sink overflow; /* for a new key that is stored or left out past the capacity */
};

/* `count` is never 0, and not yet capped by the count source. The outputs may be NULL. A multimap
 * only assigns, and has no `find` or `erase`. */
struct pp_table_ops {
    parprim_status (*update)(parprim_table *table, const struct pp_table_batch *batch,
                             void *stream);
    parprim_status (*find)(const parprim_table *table, void *values_out, uint8_t *found_out,
                           const void *keys, size_t count, void *stream);
    parprim_status (*erase)(parprim_table *table, const void *keys, size_t count, void *stream);
    /* Also makes the first empty table out of uninitialised storage. */
    parprim_status (*clear)(parprim_table *table, void *stream);
    parprim_status (*entries)(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream);
    /* Where the device keeps the number of entries. */
    const uint64_t *(*size_word)(const parprim_table *table);
    /* For kernels; NULL on the CPU and in a multimap. */
    struct parprim_table_layout (*layout)(const parprim_table *table);
};

/* What a table is made from. */
struct pp_table_spec {
    enum pp_table_kind kind;
    parprim_type key;
    parprim_type value; /* a set's is U32, and has no bytes */
    size_t capacity;
    unsigned flags;
    uint64_t seed;
};

/* The workspace of `base` is all of the table's storage, with its scratch memory unless that is
 * lent. */
struct parprim_table {
    parprim_plan base;
    struct pp_table_spec spec;
    unsigned key_bytes, value_bytes;
    size_t slots; /* the fewest that keep the load, given by the flags, at full capacity */

    /* An id table's reverse map: its keys, in order of id. */
    size_t keys_by_id_at;
    struct pp_hash_plan *id_steps;

    struct pp_scratch_lock *lock; /* serialises the queries that use its scratch memory */

    /* For the back end's batches, aligned to 16 bytes. Its contents mean nothing between calls. */
    void *scratch;
    size_t scratch_at; /* in the storage */
    struct pp_table_loan {
        void *pointer;
        size_t bytes;
    } loan; /* is `scratch` whenever it is large enough */

    /* For a table that grows. */
    atomic_size_t size_bound; /* the size once all queued batches have run, or more */
    parprim_table *census;    /* NULL, or the set of lib/table/census.h */

    /* Set by the back end's planner. */
    const struct pp_table_ops *ops;
    size_t scratch_bytes;
};

/* Calls that only read a table may overlap each other. */
enum pp_table_use { PP_READS, PP_CHANGES };

/* Checks that the table is of one of `kinds`, and enters its context. */
parprim_status pp_table_enter(struct pp_call *call, parprim_table *table, unsigned kinds,
                              enum pp_table_use use, void *stream);

/* The same for a query of `count` items, which ends by reporting the table's faults. */
parprim_status pp_table_enter_query(struct pp_call *call, parprim_table *table, unsigned kinds,
                                    size_t count, void *stream);

/* Within a call that has entered the context. It makes neither the watch nor the scratch lock,
 * because a rehash keeps those of the old table. pp_plan_discard() ends it. */
parprim_status pp_table_make(parprim_context *context, parprim_table **table,
                             const struct pp_table_spec *spec);

/* Waits for the stream, which is not capturing. */
parprim_status pp_table_read_size(const parprim_table *table, size_t *size, void *stream);

/* Runs one of the steps on the reverse map, given that step's own arguments. */
parprim_status pp_table_run_on_ids(const parprim_table *table, struct pp_hash_arguments *step,
                                   void *stream);

#endif
