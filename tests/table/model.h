/* A table beside a model of it. Every call goes to both, and what the table answers is checked.
 * Keys are named by their index in a fixed universe, so the model is two plain arrays. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "tests/support/allocator.h"
#include "tests/support/array.h"
#include "tests/table/float_sums.h"

/* Beyond a few keys at the ends of the signed and unsigned ranges, which every universe has. */
enum key_pattern { SCATTERED_KEYS, CONSECUTIVE_KEYS, HIGH_BIT_KEYS, KEY_PATTERN_COUNT };

struct table_shape {
    parprim_type key, value;
    size_t capacity;
    unsigned flags;
    enum key_pattern pattern;
    bool is_set; /* its values are all POISON, which is what its calls leave in their place */
    bool has_ids;
    bool has_count_source; /* its calls are then mostly given more items than the batch */
};

struct model {
    const struct backend *backend;
    parprim_table *table;
    /* NULL, or what serves `context`. A growing table's batch is then first refused each of its
     * allocations in turn. */
    struct ledger *ledger;
    parprim_context *context;
    struct table_shape shape;
    const struct type *key, *value;
    uint64_t seed, random;

    size_t universe, size;
    uint64_t gap; /* between keys */
    uint64_t *keys, *values;
    bool *present, *marked;
    struct float_sum *sums;
    enum float_range floats; /* of random values */

    size_t room, batch; /* the batch is the next call's input */
    size_t sent;        /* that call's count */
    size_t *batch_indices;
    void *batch_keys, *batch_values, *expected_values;
    uint8_t *expected_found;
    struct array keys_array, values_array, found_array, workspace, count_source;
};

/* For universes and batches of up to `room` keys. */
struct model model_create(const struct backend *backend, size_t room);

/* Starts again with an empty table and a universe of `universe` keys, at least 6. If the
 * flags ask for it, the table is lent a workspace full of garbage. */
void model_open(struct model *model, struct table_shape shape, size_t universe);
void model_close(struct model *model);

/* The same table with a batch of its own, for finds from another thread. */
struct model model_view(const struct model *model, const struct backend *backend);

/* Add to the batch. */
void model_add(struct model *model, size_t index, uint64_t value);
void model_add_random(struct model *model, size_t index);
void model_add_range(struct model *model, size_t first, size_t count);

/* Each of these uses up the batch. */
void model_insert(struct model *model);
void model_accumulate(struct model *model, parprim_op op);
void model_insert_absent(struct model *model);
void model_tally(struct model *model);
void model_number(struct model *model);
void model_erase(struct model *model);
void model_find(struct model *model, bool want_values, bool want_found);

/* Inserts, or accumulates sums of, distinct new keys that do not all fit, takes the report of
 * the overflow, and learns which did. */
void model_overfill(struct model *model, bool accumulate);

void model_rehash(struct model *model, size_t capacity);
void model_clear(struct model *model);
void model_check_size(struct model *model);
void model_check_entries(struct model *model, size_t out_capacity, bool want_keys,
                         bool want_values);

/* Checks the size, the entries and a find of the whole universe. */
void model_check(struct model *model);

#endif
