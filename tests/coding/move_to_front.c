/* The results of move-to-front. */
#include "tests/coding/cases.h"
#include "tests/coding/reference.h"

struct rig {
    const struct backend *backend;
    parprim_plan *plan;
    struct array in, out;
    struct buffer workspace;
    uint8_t *text, *expected;
};

static struct rig rig_create(const struct backend *backend, size_t most)
{
    struct rig rig = {
        .backend = backend,
        .in = array_create(backend, most),
        .out = array_create(backend, most),
        .workspace = buffer_create(backend, "the workspace"),
        .text = case_alloc(most),
        .expected = case_alloc(most),
    };
    MUST(parprim_plan_move_to_front(backend->context, &rig.plan, most, PARPRIM_EXTERNAL_WORKSPACE));
    buffer_lend(&rig.workspace, rig.plan, most);
    return rig;
}

/* The plan's count source may leave only `used` bytes. */
static void check_text(struct rig *rig, size_t count, size_t used, size_t shift, bool in_place)
{
    reference_move_to_front(rig->expected, rig->text, used);
    const uint8_t *in = array_put(&rig->in, rig->text, count, shift);
    uint8_t *out = array_put(&rig->out, in_place ? rig->text : NULL, count, shift / 2);
    MUST(parprim_move_to_front(rig->plan, out, in_place ? out : in, count, rig->backend->stream));
    array_expect(&rig->out, "out", rig->expected, 1, used, in_place ? rig->text : NULL);
    array_expect_untouched(&rig->in, "in", rig->text);
    buffer_check_guards(&rig->workspace);
}

void test_front_example(const struct backend *backend)
{
    static const uint8_t expected[] = {98, 98, 110, 1, 1, 1};
    struct rig rig = rig_create(backend, sizeof expected);
    memcpy(rig.text, "banana", sizeof expected);
    check_text(&rig, sizeof expected, sizeof expected, 0, false);
    array_expect(&rig.out, "out", expected, 1, sizeof expected, NULL);
    MUST(parprim_plan_destroy(rig.plan));
}

void test_front_texts(const struct backend *backend)
{
    const size_t most = sized(backend, 20 * MIB, MIB, 30 * KIB) + 1;
    const size_t counts[] = {0,    1,    31,   32,   33,   768,      769,
                             1024, 1025, 8191, 8192, 8193, most / 3, most};
    struct rig rig = rig_create(backend, most);
    for (enum text_kind kind = 0; kind < TEXTS; kind++)
        for (size_t i = 0; i < LENGTH(counts); i++) {
            tap_label("text %u, count %zu, seed %zu", kind, counts[i], i);
            fill_text(rig.text, counts[i], kind, i);
            check_text(&rig, counts[i], counts[i], (i + kind) % 4, (i + kind) % 3 == 0);
        }
    MUST(parprim_plan_destroy(rig.plan));
}

void test_front_count_source(const struct backend *backend)
{
    const size_t count = scaled(300 * KIB, 20 * KIB);
    const size_t caps[] = {0, 77, count / 2 + 1, count + 5};
    struct rig rig = rig_create(backend, count);
    fill_text(rig.text, count, SKEWED_BYTES, 1);
    for (size_t i = 0; i < LENGTH(caps); i++) {
        tap_label("count source %zu", caps[i]);
        cap_count(backend, rig.plan, caps[i]);
        check_text(&rig, count, lesser(caps[i], count), 0, false);
    }
    MUST(parprim_plan_destroy(rig.plan));
}
