/* The string sort of paths in a tree, which share long prefixes. */
#include "tests/text/trial.h"

/* A path has a name for each level, and then a few random letters. */
struct tree {
    const char *name;
    size_t levels, branches; /* from each node */
    size_t name_units;       /* at most; the root's names have them all */
    size_t letters;          /* at most */
    bool has_outlier;
};

struct paths {
    struct text text;
    uint32_t *starts;
    size_t count;
};

static void append(struct text *text, uint64_t unit)
{
    set_item(text->units, text->unit_bytes, text->count++, unit);
}

/* Sibling names differ in one unit, which may lie anywhere. */
static void append_name(struct text *text, uint64_t node, size_t units)
{
    const size_t mark = scramble(node + 1) % units;
    for (size_t i = 0; i < units; i++)
        append(text, i == mark ? 'A' + scramble(node) % 128 : 'a' + i % 26);
}

static void append_path(struct text *text, const struct tree *tree, uint64_t *random)
{
    uint64_t node = 1;
    for (size_t level = 0; level < tree->levels; level++) {
        node = node * tree->branches + random_below(random, tree->branches);
        append_name(text, node, tree->name_units - (level ? scramble(node) % tree->name_units : 0));
    }
    for (size_t left = random_below(random, tree->letters + 1); left > 0; left--)
        append(text, 'a' + random_below(random, 26));
    append(text, text->terminator);
}

/* The turn chooses the units, the terminator and the seed. */
static struct paths make_paths(const struct tree *tree, size_t count, size_t turn)
{
    struct text text = {.unit_bytes = turn % 2 ? 4 : 1, .terminator = turn / 2 % 2 ? '\n' : 0};
    text.units =
        case_alloc(count * (tree->levels * tree->name_units + tree->letters + 1) * text.unit_bytes);
    uint32_t *starts = case_alloc(count * sizeof *starts);
    uint64_t random = turn;
    for (size_t i = 0; i < count; i++) {
        starts[i] = (uint32_t)text.count;
        append_path(&text, tree, &random);
    }
    if (tree->has_outlier) /* where the first pivot is */
        set_item(text.units, text.unit_bytes, starts[count / 2], '~');
    tap_label("%zu paths of %s, turn %zu", count, tree->name, turn);
    return (struct paths){text, starts, count};
}

static void check_paths(struct text_trial *trial, struct paths paths)
{
    reference_sort_strings(trial->expected, paths.starts, paths.count, &paths.text);
    expect_strings(trial, &paths.text, paths.starts, paths.count, trial->expected);
}

static const struct tree trees[] = {
    {"a directory tree", 5, 4, 12, 3, false}, {"one host", 1, 1, 24, 12, false},
    {"several hosts", 1, 7, 24, 12, false},   {"one host, and an outlier", 1, 1, 24, 12, true},
    {"duplicates", 2, 5, 20, 0, false},       {"one string", 1, 1, 30, 0, false},
    {"a deep tree", 14, 2, 10, 1, false},
};

/* The counts lie round the sizes of the GPU's chunks and tiles. */
TEST("trees", ON_BOTH)
{
    static const size_t counts[] = {3001, 1024, 1025, 2047, 2049, 37};
    struct text_trial trial = string_trial(counts[0], 0);
    for (size_t i = 0; i < LENGTH(trees); i++)
        for (size_t j = 0; j < sized(backend, LENGTH(counts), 3, 1); j++)
            check_paths(&trial, make_paths(&trees[i], counts[j], i + j));
}

TEST("large trees", ON_BOTH | NOT_QUICK)
{
    const size_t count = backend->is_gpu ? 100003 : 40009;
    struct text_trial trial = string_trial(count, 0);
    for (size_t i = 0; i < (backend->is_gpu ? LENGTH(trees) : 3); i++)
        check_paths(&trial, make_paths(&trees[i], count - i, i));
}

/* An offset takes more bits of a code at each power of two. */
TEST("of every length", ON_BOTH)
{
    enum { COUNT = 60 };
    struct text_trial trial = string_trial(COUNT, 0);
    for (size_t power = 2, turn = 0; power <= scaled(8192, 64); power *= 2)
        for (size_t units = power - 2; units <= power; units++)
            check_paths(&trial, make_paths(&(struct tree){"one prefix", 1, 1, units + 1, 8, false},
                                           COUNT, turn++));
}

TEST("of 1,000 units", ON_BOTH)
{
    const size_t count = sized(backend, 2500, 700, 100);
    struct text_trial trial = string_trial(count, 0);
    check_paths(&trial, make_paths(&(struct tree){"one prefix", 1, 1, 1000, 6, true}, count, 0));
    check_paths(&trial, make_paths(&(struct tree){"long names", 2, 3, 1000, 6, false}, count, 3));
}

/* Where kernels/text/string_keys.cuh looks. */
static size_t sampled_index(uint32_t number, size_t part)
{
    uint32_t hash = (number ^ number >> 16) * 0x9E3779B9;
    hash = (hash ^ hash >> 16) * 0xBF58476D;
    return number * part + ((uint64_t)(hash ^ hash >> 16) * part >> 32);
}

/* The sampled strings are empty, so the others stay in ties of many chunks. */
TEST("a misleading sample", ON_GPU)
{
    const size_t most = scaled(20011, 4200);
    struct text_trial trial = string_trial(most, 0);
    for (size_t i = 0; i < scaled(LENGTH(trees), 2); i++) {
        const struct paths paths = make_paths(&trees[i], i % 2 ? most : 4102, i / 2);
        const size_t samples = (paths.count + 1023) / 1024;
        for (uint32_t number = 0; number < samples; number++)
            paths.starts[sampled_index(number, paths.count / samples)] = UINT32_MAX;
        check_paths(&trial, paths);
    }
}
