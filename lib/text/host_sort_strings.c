/* The string sort on the CPU: the rounds of kernels/text/string_codes.h, until no tie is left. At
 * first all strings are one tie. A round lists the strings of all ties with their codes, sorts each
 * tie as a segment of that list, and finds the next ties. */
#include "lib/host/host.h"
#include "lib/text/text.h"

enum {
    CODE_BITS = 63, /* a key's top bit alternates, so that neighbouring ties never run together */
    BATCH_STRINGS = 64, /* whose cache misses overlap */
    PREFETCH_BYTES = 40 /* of each, from its depth on */
};

struct tie {
    uint32_t first; /* its place in the output */
    uint32_t depth;
};

struct totals {
    uint32_t ties, strings;
};

struct round {
    const struct pp_strings *strings;
    const uint32_t *source; /* the starts, by place */
    uint32_t number;
    size_t tasks;
    struct totals listed, kept;
    struct pp_ticket_lock lock; /* over `kept` */

    /* By tie. */
    struct tie *ties;
    uint32_t *offsets;

    /* The list. The sort moves the keys and the starts, and the places stay. */
    uint64_t *keys;
    uint32_t *starts, *places;
};

static size_t threads_for(const parprim_plan *plan, size_t count)
{
    return pp_host_threads(plan->context, count, PP_TEXT_THREAD_ITEMS);
}

static size_t part_begin(const struct round *round, size_t task)
{
    return pp_part_begin(round->listed.strings, round->tasks, task);
}

static size_t tie_containing(const struct round *round, size_t at)
{
    size_t low = 0;
    for (size_t high = round->listed.ties; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if (round->offsets[middle] <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Lists the strings from `begin` to `end`, and returns the tie of the last. `tie` is that of the
 * first, or the one before. */
static size_t list_batch(const struct round *round, size_t tie, size_t begin, size_t end)
{
    const struct pp_string_text text = round->strings->text;
    uint32_t pivots[BATCH_STRINGS], depths[BATCH_STRINGS];
    for (size_t at = begin; at < end; at++) {
        tie += at == round->offsets[tie + 1];
        const struct tie own = round->ties[tie];
        const uint32_t length = round->offsets[tie + 1] - round->offsets[tie];
        const uint32_t place = own.first + (uint32_t)(at - round->offsets[tie]);
        const uint32_t start = round->source[place];
        const uintptr_t next =
            (uintptr_t)text.first + (uintptr_t)start * text.unit_bytes + own.depth;
        __builtin_prefetch((const void *)next);
        __builtin_prefetch((const void *)(next + PREFETCH_BYTES - 1));
        pivots[at - begin] = round->source[own.first + pp_pivot_index(length, round->number)];
        depths[at - begin] = own.depth;
        round->keys[at] = (uint64_t)tie << CODE_BITS;
        round->starts[at] = start;
        round->places[at] = place;
    }
    for (size_t at = begin; at < end; at++)
        round->keys[at] |= pp_string_code(&text, round->starts[at], pivots[at - begin],
                                          depths[at - begin], CODE_BITS);
    return tie;
}

static void list_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct round *round = argument;
    const size_t end = part_begin(round, task + 1);
    size_t at = part_begin(round, task);
    for (size_t tie = tie_containing(round, at); at < end; at += BATCH_STRINGS)
        tie = list_batch(round, tie, at, pp_min(at + BATCH_STRINGS, end));
}

/* What a string of the sorted list adds to the next round: itself, and a tie if it begins one. */
static inline struct totals kept_at(const uint64_t *keys, size_t count, size_t at)
{
    const bool follows = at > 0 && keys[at - 1] == keys[at];
    const bool precedes = at + 1 < count && keys[at + 1] == keys[at];
    const bool is_tied = (follows | precedes) & !pp_code_ends(keys[at]);
    return (struct totals){is_tied & !follows, is_tied};
}

static struct totals sum_of(struct totals a, struct totals b)
{
    return (struct totals){a.ties + b.ties, a.strings + b.strings};
}

static void regroup_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct round *round = argument;
    const size_t count = round->listed.strings;
    const size_t begin = part_begin(round, task);
    const size_t end = part_begin(round, task + 1);
    struct totals own = {0};
    for (size_t at = begin; at < end; at++) {
        round->strings->starts_out[round->places[at]] = round->starts[at];
        own = sum_of(own, kept_at(round->keys, count, at));
    }

    pp_ticket_wait(&round->lock, task);
    struct totals so_far = round->kept;
    const struct totals after = round->kept = sum_of(so_far, own);
    pp_ticket_release(&round->lock);

    for (size_t at = begin; so_far.ties < after.ties; at++) {
        const struct totals kept = kept_at(round->keys, count, at);
        if (kept.ties) {
            round->offsets[so_far.ties] = so_far.strings;
            round->ties[so_far.ties] = (struct tie){
                round->places[at], pp_tie_depth(&round->strings->text, round->keys[at], CODE_BITS)};
        }
        so_far = sum_of(so_far, kept);
    }
}

/* The sort would take the count source, which has been applied already. */
static parprim_status sort_list(const struct pp_text_plan *plan, const struct round *round)
{
    const struct pp_shape shape = {round->listed.strings, 1, round->offsets, round->listed.ties,
                                   .offset_bytes = sizeof *round->offsets};
    const struct pp_sort_arrays arrays =
        pp_pitched_arrays(round->keys, round->starts, round->keys, round->starts, shape.length);
    pp_plan_lend(&plan->base, &plan->sorter->base, plan->scratch_at);
    plan->sorter->base.count_source = NULL;
    return pp_sorter_run(plan->sorter, &arrays, &shape, NULL);
}

/* Offsets in the workspace, where the keys come first. */
struct layout {
    size_t starts, places, ties, offsets, scratch;
};

static struct layout layout_for(size_t count)
{
    const size_t most_ties = count / 2 + 1;
    struct layout at = {0};
    pp_add_part(&at.scratch, count * sizeof(uint64_t));
    at.starts = pp_add_part(&at.scratch, count * sizeof(uint32_t));
    at.places = pp_add_part(&at.scratch, count * sizeof(uint32_t));
    at.ties = pp_add_part(&at.scratch, most_ties * sizeof(struct tie));
    at.offsets = pp_add_part(&at.scratch, (most_ties + 1) * sizeof(uint32_t));
    return at;
}

static parprim_status run(const struct pp_string_plan *plan, const struct pp_strings *strings,
                          void *stream)
{
    (void)stream;
    const parprim_plan *base = &plan->text.base;
    const struct layout at = layout_for(base->max_count);
    struct round round = {
        .strings = strings,
        .source = strings->starts_in,
        .kept = {1, (uint32_t)pp_host_count(base, strings->count.limit)},
        .ties = pp_part(base->workspace, at.ties),
        .offsets = pp_part(base->workspace, at.offsets),
        .keys = base->workspace,
        .starts = pp_part(base->workspace, at.starts),
        .places = pp_part(base->workspace, at.places),
    };
    round.ties[0] = (struct tie){0};
    round.offsets[0] = 0;
    for (; round.kept.strings > 0; round.number++) {
        const size_t threads = threads_for(base, round.kept.strings);
        round.tasks = pp_tasks_for(threads);
        round.listed = round.kept;
        round.offsets[round.listed.ties] = round.listed.strings;
        round.kept = (struct totals){0};
        round.lock = (struct pp_ticket_lock){0};

        pp_parallel(threads, round.tasks, list_part, &round);
        PP_TRY(sort_list(&plan->text, &round));
        pp_parallel(threads, round.tasks, regroup_part, &round);
        round.source = strings->starts_out;
    }
    return PARPRIM_OK;
}

parprim_status pp_host_plan_strings(struct pp_string_plan *plan)
{
    parprim_plan *base = &plan->text.base;
    PP_TRY(pp_text_plan_sort(&plan->text, PARPRIM_U64, PP_SEGMENTS));
    plan->text.scratch_at = layout_for(base->max_count).scratch;
    base->workspace_bytes = plan->text.scratch_at + plan->text.sorter->base.workspace_bytes;
    plan->run = run;
    pp_host_prepare(base, "string sort by codes against a pivot, in rounds over the ties",
                    threads_for(base, base->max_count));
    return PARPRIM_OK;
}
