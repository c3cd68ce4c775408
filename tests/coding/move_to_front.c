/* The results of move-to-front. */
#include "tests/coding/reference.h"
#include "tests/support/rig.h"

struct front_trial {
    parprim_plan *plan;
    struct array in, out;
    uint8_t *text, *expected;
};

static struct front_trial make_trial(size_t most)
{
    struct front_trial trial = {
        .text = case_alloc(most),
        .expected = case_alloc(most),
    };
    PLAN(&trial.plan, parprim_plan_move_to_front, most, PARPRIM_EXTERNAL_WORKSPACE);
    lend_workspace(trial.plan, most);
    return trial;
}

/* The plan's count source may leave only `used` bytes. */
static void check_text(struct front_trial *trial, size_t count, size_t used, size_t shift,
                       bool in_place)
{
    reference_move_to_front(trial->expected, trial->text, used);
    const uint8_t *in = array_put(&trial->in, trial->text, count, shift);
    uint8_t *out = array_put(&trial->out, in_place ? trial->text : NULL, count, shift / 2);
    MUST(parprim_move_to_front(trial->plan, out, in_place ? out : in, count, case_stream()));
    EXPECT_ITEMS(&trial->out, trial->expected, 1, used, in_place ? trial->text : NULL);
    EXPECT_UNTOUCHED(&trial->in, trial->text);
    check_borrowed(trial->plan);
}

TEST("example", ON_BOTH)
{
    static const uint8_t expected[] = {98, 98, 110, 1, 1, 1};
    struct front_trial trial = make_trial(sizeof expected);
    memcpy(trial.text, "banana", sizeof expected);
    check_text(&trial, sizeof expected, sizeof expected, 0, false);
    EXPECT_ITEMS(&trial.out, expected, 1, sizeof expected, NULL);
}

TEST("texts and counts", ON_BOTH)
{
    const size_t most = sized(backend, 20 * MIB, MIB, 30 * KIB) + 1;
    const size_t counts[] = {0,    1,    31,   32,   33,   768,      769,
                             1024, 1025, 8191, 8192, 8193, most / 3, most};
    struct front_trial trial = make_trial(most);
    for (enum text_kind kind = 0; kind < TEXTS; kind++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            tap_label("text %u, count %zu, seed %zu", kind, counts[i], i);
            fill_text(trial.text, counts[i], kind, i);
            check_text(&trial, counts[i], counts[i], (i + kind) % 4, (i + kind) % 3 == 0);
        }
}

TEST("count source", ON_BOTH)
{
    const size_t count = scaled(300 * KIB, 20 * KIB);
    const size_t caps[] = {0, 77, count / 2 + 1, count + 5};
    struct front_trial trial = make_trial(count);
    fill_text(trial.text, count, SKEWED_BYTES, 1);
    for (size_t i = 0; i < LENGTH(caps); i++) {
        tap_label("count source %zu", caps[i]);
        set_count_source(trial.plan, caps[i]);
        check_text(&trial, count, lesser(caps[i], count), 0, false);
    }
}
