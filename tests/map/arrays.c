/* How formulas meet their arrays: lengths, alignments, strides, work in place, and faults. */
#include "tests/map/trial.h"

#include <stdio.h>

static const struct type *const u32 = &types[PARPRIM_U32];

/* Every item differs from its neighbours, and from poison. */
static void fill_numbered(struct array *array, const struct type *type, size_t count)
{
    array_resize(array, type->bytes, count);
    for (size_t i = 0; i < count; i++)
        set_item(array->items, type->bytes, i, scramble(i + 1));
}

static void try_layout(parprim_plan *plan, const struct type *type, size_t count, size_t shift,
                       struct array *in, struct array *out)
{
    tap_label("%s, count %zu, shift %zu", type->name, count, shift);
    fill_numbered(in, type, count);
    array_resize(out, type->bytes, count);
    for (size_t i = 0; i < count; i++)
        set_item(out->items, type->bytes, i, get_item(in->items, type->bytes, i) * 3 + i);
    const parprim_argument input = sent(in, type, shift % 3);
    MUST(parprim_map(plan, ARGUMENTS(poisoned(out, type, shift / 3), input), count, case_stream()));
    EXPECT_HOST_COPY(out);
    EXPECT_HOST_COPY(in);
    MUST(parprim_map(plan, ARGUMENTS(input, input), count, case_stream()));
    EXPECT_ITEMS(in, out->items, type->bytes, count, NULL);
}

TEST("every width at the edges of tiles, at any alignment, and in place", ON_BOTH)
{
    const size_t counts[] = {0, 1, 255, 256, 257, 511, 512, 513, 2048, scaled(300001, 2049)};
    struct array in = {0}, out = {0};
    parprim_plan *plan = NULL;
    for (const struct type *type = &types[PARPRIM_U8]; type <= &types[PARPRIM_U64]; type += 2) {
        char text[128];
        (void)snprintf(text, sizeof text,
                       "void f(size_t i, %s *out, %s *in) { out[i] = in[i] * 3 + i; }",
                       c_name(type), c_name(type));
        for (int is_wide = 0; is_wide <= backend->is_gpu; is_wide++) {
            PLAN(&plan, parprim_plan_map, text,
                 is_wide ? FOR_WIDE_TILES : counts[LENGTH(counts) - 1], PARPRIM_EXTERNAL_WORKSPACE);
            lend_workspace(plan, type->id);
            for (size_t k = 0; k < LENGTH(counts); k++)
                for (size_t shift = 0; shift < 6; shift += is_quick() || counts[k] > 9999 ? 4 : 1)
                    try_layout(plan, type, counts[k], shift, &in, &out);
        }
    }
}

/* Each row's total, less each item. The whole row is needed at once, up to the limit of that. */
TEST("rows of many values, in place", ON_BOTH)
{
    const size_t widths[] = {3, 20, 100}, count = scaled(700, 130);
    struct array rows = {0};
    for (const size_t *width = widths; width < widths + LENGTH(widths); width++) {
        char text[300];
        (void)snprintf(text, sizeof text,
                       "const int K = %zu; void f(size_t i, uint32_t *out, const uint32_t *in) {"
                       "    uint32_t total = 0;"
                       "    for (int c = 0; c < K; c++) total += in[K * i + c];"
                       "    for (int c = 0; c < K; c++) out[K * i + c] = total - in[K * i + c]; }",
                       *width);
        tap_label("width %zu", *width);
        fill_numbered(&rows, u32, count * *width);
        const parprim_argument both = sent(&rows, u32, 1);
        for (uint32_t *row = array_item(&rows, 0); row < (uint32_t *)array_item(&rows, rows.count);
             row += *width) {
            uint32_t total = 0;
            for (size_t c = 0; c < *width; c++)
                total += row[c];
            for (size_t c = 0; c < *width; c++)
                row[c] = total - row[c];
        }
        RUN(text, count, both, both);
        EXPECT_HOST_COPY(&rows);
    }
}

TEST("in place, every load precedes the stores that could change it", ON_BOTH)
{
    const size_t count = 1500;
    struct array a = {0}, b = {0};
    /* The first store's value is ready before the last load, and `in` is needed after it. */
    const char *text = "void f(size_t i, uint32_t *out, uint32_t *other, const uint32_t *in,"
                       "       const uint32_t *shorter) {"
                       "    uint32_t early = i * 5, x = i < 9 ? shorter[i] : 0, y = in[i];"
                       "    out[i] = early; other[i] = y + x; }";
    for (size_t length = 9; length <= count; length += count - 9) {
        fill_numbered(&a, u32, count);
        fill_numbered(&b, u32, count);
        const parprim_argument both = sent(&a, u32, 0);
        for (size_t i = 0; i < count; i++) {
            ((uint32_t *)b.items)[i] += i < 9 ? 1 : 0;
            ((uint32_t *)a.items)[i] = (uint32_t)i * 5;
        }
        uint32_t *ones = case_alloc(4 * length);
        for (size_t i = 0; i < length; i++)
            ones[i] = 1;
        RUN(text, count, both, poisoned(&b, u32, 0), both,
            parprim_typed_array(PARPRIM_U32, device_put(ones, 4 * length), length));
        EXPECT_HOST_COPY(&a);
        EXPECT_HOST_COPY(&b);
    }
}

TEST("two passes over a row that is too long to keep", ON_BOTH)
{
    struct array rows = {0};
    uint32_t *items = array_resize(&rows, 4, 256);
    for (uint32_t k = 0; k < 256; k++)
        items[k] = k * (1 + k / 128);
    const parprim_argument out = LIST(uint32_t, 0, 0), x = sent(&rows, u32, 0);
    RUN("void f(size_t i, uint32_t *out, const uint32_t *x, const uint32_t *again) {"
        "    uint32_t m = 0, s = 0;"
        "    for (int k = 0; k < 128; k++) m = max(m, x[128 * i + k]);"
        "    for (int k = 0; k < 128; k++) s += m - again[128 * i + k];"
        "    out[i] = s; }",
        2, out, x, x);
    EXPECT_AT(out.items, uint32_t, 127 * 64, 127 * 128);
}

TEST("indices with shifts, clamps and two dimensions", ON_BOTH)
{
    const parprim_argument out = LIST(int32_t, 0, 0, 0, 0, 0, 0, 0, 0);
    RUN("void f(size_t i, int *out, const int *in, ptrdiff_t w, ptrdiff_t h) {"
        "    ptrdiff_t x = i % w, y = i / w;"
        "    out[i << 1] = in[max((ptrdiff_t)i - 1, 0)] + 10 * in[i >> 1 << 1 | 1];"
        "    out[i << 1 | 1] = in[y * w + max(x - 1, 0)] + 10 * in[min(y + 1, h - 1) * w + x]; }",
        4, out, LIST(int32_t, 1, 2, 3, 4), PARPRIM_SCALAR(2), PARPRIM_SCALAR(2));
    EXPECT_AT(out.items, int32_t, 21, 31, 21, 41, 42, 33, 43, 43);
}

TEST("items that no store reaches keep their bits", ON_BOTH)
{
    const parprim_argument truths = LIST(uint8_t, 7, 7, 7),
                           halves = LIST(uint16_t, 1, 2, 3, 0x7C01, 5);
    const parprim_argument both = LIST(int32_t, -4, 5, 6);
    RUN("void f(size_t i, bool *truths, _Float16 *halves, int *out, const int *in) {"
        "    if (in[i] == 5) { truths[i] = 8; out[i] = 0; return; }"
        "    out[i] = in[i] * 2;"
        "    if (i == 2) halves[2 * i] = 1; }",
        3, truths, parprim_typed_array(PARPRIM_F16, halves.items, 5), both, both);
    EXPECT_AT(truths.items, uint8_t, 7, 1, 7);
    EXPECT_AT(halves.items, uint16_t, 1, 2, 3, 0x7C01, 0x3C00);
    EXPECT_AT(both.items, int32_t, -8, 0, 12);
}

TEST("a load outside its array is a fault only if its branch is taken", ON_BOTH)
{
    const parprim_argument out = LIST(int16_t, 0, 0, 0, 0, 0);
    const parprim_argument a = LIST(int16_t, 10, 20), b = LIST(int16_t, 30, 40, 50);
    RUN("void f(size_t i, int16_t *out, int16_t *a, int16_t *b, size_t n) {"
        "    out[i] = i < n ? a[i] : b[i - n]; }",
        5, out, a, b, PARPRIM_SCALAR(2));
    EXPECT_AT(out.items, int16_t, 10, 20, 30, 40, 50);
    RUN("int at(const int16_t *table, int row) { if (row < 0 || row > 2) return -1; return "
        "table[row]; }"
        "void f(size_t i, int16_t *out, int16_t *table, int *rows, int16_t *none) {"
        "    out[i] = at(table, rows[i]) + (i > 9 && none[0]); }",
        5, out, b, LIST(int, 2, -1, INT32_MAX, 0, 3), parprim_typed_array(PARPRIM_I16, NULL, 0));
    EXPECT_AT(out.items, int16_t, 50, -1, -1, 30, -1);
}

TEST("loads outside their arrays are named", ON_BOTH)
{
    static const char *const rows[][2] = {
        {"in[i + 1]", "in (arguments[2]) for i = 699"},
        {"in[i - 1]", "in (arguments[2]) for i = 0"},
        {"i > 0 ? in[i - 2] : 0", "in (arguments[2]) for i = 1"},
        {"i < 351 ? in[2 * i] + in[2 * i + 1] : 0", "in (arguments[2]) for i = 350"},
        {"shorter[i]", "shorter (arguments[1]) for i = 699"},
        {"i == 3 ? in[700] : 0", "in (arguments[2]) for i = 3"},
        {"in[i == 600 ? -1 : 0]", "in (arguments[2]) for i = 600"},
        {"in[i == 512 ? 0x100000000 : 0]", "in (arguments[2]) for i = 512"},
        {"i < 300 || in[2 * i] > 0 || in[(unsigned)i + 350] > 0", "in (arguments[2])"},
    };
    const size_t count = 700;
    struct array in = {0}, out = {0};
    parprim_plan *plan = NULL;
    fill_numbered(&in, u32, count);
    array_resize(&out, 4, count);
    const parprim_argument input = sent(&in, u32, 0);
    for (size_t k = 0; k < LENGTH(rows); k++) {
        char text[200];
        (void)snprintf(
            text, sizeof text,
            "void f(size_t i, uint32_t *out, uint32_t *shorter, uint32_t *in) { out[i] = %s; }",
            rows[k][0]);
        tap_label("%s", rows[k][0]);
        PLAN(&plan, parprim_plan_map, text, k % 3 ? FOR_WIDE_TILES : count, 0);
        const parprim_argument arguments[] = {
            poisoned(&out, u32, 0), parprim_typed_array(PARPRIM_U32, in.data, count - 1), input};
        DATA_FAULT(backend, parprim_map(plan, arguments, 3, count, backend->stream), rows[k][1]);
        if (k == 0)
            CHECK_EQUAL(((const uint32_t *)FETCH(&out))[count - 1], 0);
        EXPECT_GUARDS(&out);
    }
}

TEST("neighbours and fields of every width, up to the ends of their arrays", ON_BOTH)
{
    const size_t count = 2048, length = 3 * count - 2;
    struct array in = {0}, out = {0};
    for (const struct type *type = &types[PARPRIM_U8]; type <= &types[PARPRIM_U64]; type += 2) {
        char text[400];
        (void)snprintf(
            text, sizeof text,
            "void f(size_t i, %s *out, %s *a, %s *xyz, size_t n) {"
            "    out[i] = xyz[3 * i] + (i + 1 < n ? 3 * xyz[3 * i + 1] - xyz[3 * i + 2] : 0);"
            "    if (i >= 16) out[i] += 5 * a[i - 16] + a[i - 1];"
            "    if (i + 16 < n) out[i] ^= a[i + 16]; }",
            c_name(type), c_name(type), c_name(type));
        tap_label("%s", type->name);
        fill_numbered(&in, type, length);
        array_resize(&out, type->bytes, count);
#define AT(index) get_item(in.items, type->bytes, index)
        for (size_t i = 0; i < count; i++) {
            const uint64_t fields =
                AT(3 * i) + (i + 1 < count ? 3 * AT(3 * i + 1) - AT(3 * i + 2) : 0);
            const uint64_t before = i >= 16 ? 5 * AT(i - 16) + AT(i - 1) : 0;
            set_item(out.items, type->bytes, i,
                     (fields + before) ^ (i + 16 < count ? AT(i + 16) : 0));
        }
        const parprim_argument xyz = sent(&in, type, 0);
        RUN(text, count, poisoned(&out, type, 0), parprim_typed_array(type->id, in.data, count),
            xyz, PARPRIM_SCALAR(count));
        EXPECT_HOST_COPY(&out);
    }
}

TEST("an output too large for the CPU's caches", ON_HOST | NOT_QUICK)
{
    const size_t count = 4 * MIB + 77;
    struct array out = {0};
    uint64_t *items = array_resize(&out, 8, count);
    for (size_t i = 0; i < count; i++)
        items[i] = 3 * i;
    RUN("void f(size_t i, uint64_t *out) { out[i] = 3 * i; }", count,
        poisoned(&out, &types[PARPRIM_U64], 0));
    EXPECT_HOST_COPY(&out);
}

TEST("a count source, with an input that holds only that many", ON_BOTH)
{
    const size_t count = 3000, sources[] = {0, 700, 1024, 5000};
    struct array in = {0}, out = {0};
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_map,
         "void f(size_t i, uint32_t *out, uint32_t *in) { out[i] = in[i]; }", count, 0);
    array_resize(&out, 4, count);
    for (size_t k = 0; k < LENGTH(sources); k++) {
        fill_numbered(&in, u32, lesser(sources[k], count));
        set_count_source(plan, sources[k]);
        MUST(parprim_map(plan, ARGUMENTS(poisoned(&out, u32, 0), sent(&in, u32, 0)), count,
                         backend->stream));
        EXPECT_ITEMS(&out, in.items, 4, in.count, NULL);
    }
}

TEST("a plan lists its parameters", ON_BOTH)
{
    parprim_plan *plan = NULL;
    const parprim_parameter *list = NULL;
    size_t count = 0;
    PLAN(&plan, parprim_plan_map,
         "void f(size_t i, __bf16 *xy, bool keep[], long long n) { xy[2 * i + 1] = keep[i] * n; }",
         1, 0);
    MUST(parprim_plan_parameters(plan, &list, &count));
    REQUIRE(count == 3);
    const parprim_parameter wanted[] = {{"xy", PARPRIM_BF16, PARPRIM_ROLE_OUTPUT, 2, false, false},
                                        {"keep", PARPRIM_U8, PARPRIM_ROLE_INPUT, 0, true, false},
                                        {"n", PARPRIM_I64, PARPRIM_ROLE_SCALAR, 0, false, false}};
    for (size_t k = 0; k < count; k++)
        CHECK(strcmp(list[k].name, wanted[k].name) == 0 && list[k].type == wanted[k].type &&
              list[k].role == wanted[k].role && list[k].pitch == wanted[k].pitch &&
              list[k].is_bool == wanted[k].is_bool &&
              list[k].is_overwritten == wanted[k].is_overwritten);
}

TEST("an output is overwritten only if no old item shows", ON_BOTH)
{
    static const struct {
        const char *body;
        bool is_overwritten;
    } cases[] = {
        {"out[i] = x[i];", true},
        {"out[i] = 1; out[i] += x[i];", true},
        {"if (x[i]) out[i] = 1; else out[i] = 2;", true},
        {"out[i] = 1; if (x[i]) out[i] = 2;", true},
        {"for (int c = 0; c < 3; c++) out[3 * i + c] = c;", true},
        {"out[3 * i] = out[3 * i + 2] = 1;", false},
        {"out[i] += x[i];", false},
        {"int most = max(2 * out[i], x[i]); out[i] = most;", false},
        {"if (x[i]) out[i] = 1;", false},
        {"if (x[i]) return; out[i] = 1;", false},
        {"x[i] && (out[i] = 1);", false},
        {"for (int c = 0; c < 2; c++) { if (x[i] == c) break; out[2 * i + c] = 1; }", false},
    };
    parprim_plan *plan = NULL;
    for (size_t k = 0; k < LENGTH(cases); k++) {
        char text[200];
        const parprim_parameter *list = NULL;
        size_t count = 0;
        tap_label("%s", cases[k].body);
        (void)snprintf(text, sizeof text, "void f(size_t i, const int *x, int *out) { %s }",
                       cases[k].body);
        PLAN(&plan, parprim_plan_map, text, 1, 0);
        MUST(parprim_plan_parameters(plan, &list, &count));
        CHECK(!list[0].is_overwritten && list[1].is_overwritten == cases[k].is_overwritten);
    }
}
