/* Wrong texts and wrong calls of formulas. */
#include "tests/map/trial.h"

#include <stdio.h>

static void expect_refused(const char *text, const char *words)
{
    parprim_plan *plan = stale_handle();
    tap_label("%.200s", text);
    REFUSED(parprim_plan_map(case_context(), &plan, text, 10, 0), words);
    CHECK(plan == NULL);
}

/* A statement, the text that the message quotes as its place, and the cause. */
static const char *const wrong_statements[][3] = {
    {"/* open", "/* open", "the comment has no end"},
    {"out[i] = 12abc;", "12abc", "12abc is not a number"},
    {"out[i] = 089;", "089", "089 is not a number"},
    {"out[i] = 0x;", "0x", "0x is not a number"},
    {"out[i] = 1.2.3;", "1.2.3", "1.2.3 is not a number"},
    {"out[i] = 1e+;", "1e+", "is not a number"},
    {"out[i] = 0x1.8;", "0x1.8", "is not a number"},
    {"out[i] = 1f;", "1f", "1f is not a number"},
    {"out[i] = 18446744073709551616;", "1844", "does not fit in 64 bits"},
    {"out[i] = 1e39f;", "1e39f", "too large for a float"},
    {"out[i] = 1.0L;", "1.0L", "no long double"},
    {"long double x;", "long", "no long double"},
    {"out[i] = 'ab';", "'ab'", "one ASCII character"},
    {"\n#define N 3\n", "#define", "no preprocessor"},
    {"\n#include \"mine.h\"\n", "#include", "no preprocessor; delete the line"},
    {"n = 1; #pragma unroll\n", "#pragma", "no preprocessor"},
    {"float \xCF\x83;", "??;", "byte 0xCF is not ASCII; names and operators must be"},
    {"out[i] = ((*__ctype_b_loc())[n] & 8);", "__ctype", "such as isdigit or toupper"},
    {"out[i] = (__extension__({ n; }));", "__extension__", "such as isdigit or toupper"},
    {"for (;;) {}", "for", "a loop needs a constant bound"},
    {"out[i] = \"a\";", "\"a\"", "no strings"},
    {"out[i] = \xE2\x88\x92"
     "1;",
     "???1", "byte 0xE2 is not ASCII"},
    {"out[i] = @;", "@", "character 0x40 has no meaning"},
    {"out[i] = 1 }", "}", "expected ';'"},
    {"out[i] = (1;", ";", "expected ')'"},
    {"out[i = 1;", ";", "expected ']'"},
    {"out[i] = n ? 1;", ";", "expected ':'"},
    {"out[i] = 1 +;", ";", "expected a value"},
    {"int 3;", "3", "expected a name"},
    {"if n out[i] = 1;", "n out", "expected '('"},
    {"while (n) {}", "while", "no while; use for"},
    {"switch (n) {}", "switch", "no switch"},
    {"out[i] = sizeof n;", "sizeof", "no sizeof"},
    {"out[i] = in[i].x;", ".x", "no structs"},
    {"real x = 1;", "real", "real is not a type"},
    {"unsigned float x;", "unsigned", "these words make no type"},
    {"short long x;", "short", "these words make no type"},
    {"static int x;", "static", "a static variable must be const"},
    {"out[i] = *in;", "*in", "no pointer operators"},
    {"out[i] = ((int *)in)[0];", "int *", "no casts of pointers"},
    {"const float *p = in;", "*p", "only a parameter can be a pointer"},
    {"float v[3];", "v[3]", "an array must be a parameter, or const with a list of values"},
    {"const int t[3] = {1, 2};", "t[3]", "length must be the number of its values, 2"},
    {"const int t[2][1] = {{1}, {2}};", "[1]", "arrays have one dimension"},
    {"const int t[] = {1, 2}; out[i] = t[n];", "t[n]", "make the table a parameter"},
    {"const int t[] = {1, 2}; out[i] = t[2];", "t[2]", "index 2 is outside the table"},
    {"const int t[] = {1, 2}; out[i] = t[-1];", "t[-1]", "index -1 is outside the table"},
    {"const int t[] = {1}; t[0] = 2;", "t[0]", "t is const"},
    {"const float t[] = {1}; clear(t);", "t)", "a table cannot be an argument"},
    {"out[i] = x;", "x;", "x is not declared"},
    {"{ int x; } out[i] = x;", "x; }", "x is not declared"},
    {"if (0) out[i] = x;", "x;", "x is not declared"},
    {"int n;", "n;", "n is declared twice"},
    {"void x;", "x;", "needs a type other than void"},
    {"out[i] = in + 1;", "in +", "in is an array, and needs an index"},
    {"out = 0;", "out =", "out is an array"},
    {"out[i] = nothing();", "nothing", "this gives no value"},
    {"out[i] = twice;", "twice", "twice is a function"},
    {"out[i] = n[0];", "n[0]", "only an array takes an index"},
    {"out[i] = in[1.5];", "in[1.5]", "the index is a double"},
    {"out[i] = cube(2);", "cube", "cube is neither built in nor an earlier function"},
    {"out[i] = _sine(2, 0);", "_sine", "_sine is neither built in"},
    {"out[i] = atan2f(2, 3);", "atan2f", "formulas lack atan2f of <math.h>"},
    {"out[i] = __builtin_fpclassify(2);", "__builtin", "formulas lack fpclassify of <math.h>"},
    {"out[i] = pow(2);", "pow", "pow takes 2 arguments, not 1"},
    {"for (; 1;) out[i] = pow(out[i], 3);", "pow", "above the limit of 16384 operations"},
    {"out[i] = n(2);", "n(2)", "n is not a function"},
    {"f(i, out, in, n);", "f(i", "no recursion"},
    {"out[i] = twice(1, 2);", "twice", "twice takes 1 argument, not 2"},
    {"out[i] = fma(1);", "fma", "fma takes 3 arguments, not 1"},
    {"clear(n);", "n)", "parameter a takes an array of float"},
    {"clear(in);", "in)", "the array is const, but parameter a is not"},
    {"out[i] = abs(in[i]);", "abs", "abs takes integers, not a float; use fabs"},
    {"out[i] = hash32(in[i]);", "hash32", "hash32 takes integers, not a float"},
    {"out[i] = in[i] % 2;", "% 2", "takes integers, not a float"},
    {"out[i] <<= 1;", "<<=", "takes integers, not a float"},
    {"out[i] = ~1.0;", "~", "takes integers, not a double"},
    {"n + 1 = 2;", "= 2", "only a variable or an array's item can be assigned"},
    {"in[i] = 0;", "in[i]", "in is const"},
    {"const int k = 1; k++;", "k++", "k is const"},
    {"break;", "break", "break is outside any loop"},
    {"return 1;", "return", "returns void, so return takes no value"},
    {"out[i] = partial(n);", "partial", "partial can end without a return"},
    {"for (int k = 0; k < n; k++) out[i] = k;", "for", "a loop's bounds must be constants"},
    {"for (int k = 0; k < n && n < 9; k++) out[i] = k;", "for",
     "known only at run time into the text"},
    {"for (size_t k = i; k < i + 4; k++) out[i] += in[k];", "for", "count from 0"},
    {"out[n] = 1;", "out[n]", "a store's index must be i"},
    {"out[i + 1] = 1;", "out[i +", "see parprim_scatter()"},
    {"out[(int)in[i / 2]] = 1;", "out[(int)", "see parprim_scatter()"},
    {"out[i << 1 | 2] = 1;", "out[i <<", "a store's index must be i"},
    {"out[3 * i | 1] = 1;", "out[3 *", "a store's index must be i"},
    {"out[0] += in[i];", "out[0]", "call parprim_reduce()"},
    {"int k = i; out[k] = 1;", "out[k]", "declare its variables size_t"},
    {"int b = i * 4; out[b + 1] = 1;", "out[b", "declare its variables size_t"},
    {"int x = i % n, y = i / n; out[y * n + x] = 1;", "out[y", "write i itself"},
    {"int x = i % 64, y = i / 64; out[y * 64 + x] = 1;", "out[y", "write i itself"},
    {"out[i] = out[i - 1] + in[i];", "out[i -", "use a scan or a recurrence"},
    {"out[i] = in[min(max(i - 1, 0), 99)];", "max", "as in max((ptrdiff_t)i - 1, 0)"},
    {"out[i] = max((size_t)0, i - 1);", "max", "compares as uint64_t"},
    {"out[i] = min(-1, (unsigned)n);", "min", "compares as uint32_t"},
    {"out[i] = max(i, INT_MIN);", "max", "compares as uint64_t"},
    {"out[i] = 1; out[2 * i] = 1;", "out[2 *", "must have one K, not 1 and 2"},
    {"out[i] = out[i] + out[i + 1];", "out[i +", "each i may load only its own items"},
    {"out[i] = out[2 * i];", "out[2 *", "each i may load only its own items"},
    {"n = 1;", "f(size_t", "the last function stores to no array"},
    {"for (int c = 0; c < 257; c++) out[300 * i + c] = 0;", "out[300", "the limit of 256 items"},
    {"for (; 1;) {}", "", "above the limit of 16384 operations"},
    {"for (int k = 0; k < 20000; k++) out[i] *= in[i];", "", "above the limit of 16384 operations"},
    {"float s = 0; for (int k = 0; k < 400; k++) s += in[200 * i + k % 200]; out[i] = s;", "",
     "needed at once are above the limit of 512 bytes; a load or a term is kept from its first "
     "use"},
};

TEST("every kind of wrong statement, with its place", ON_HOST)
{
    for (size_t k = 0; k < LENGTH(wrong_statements); k++) {
        char text[512], place[64];
        (void)snprintf(text, sizeof text,
                       "void nothing(void) {} int twice(int x) { return 2 * x; }\n"
                       "void clear(float *a) {} int partial(int x) { if (x) return 1; }\n"
                       "void f(size_t i, float *out, const float *in, int n) { %s }",
                       wrong_statements[k][0]);
        expect_refused(text, wrong_statements[k][2]);
        (void)snprintf(place, sizeof place, "at \"%s", wrong_statements[k][1]);
        if (!strstr(parprim_last_error(), place))
            tap_fail("\"%s\" should be %s", parprim_last_error(), place);
    }
}

TEST("every kind of wrong definition", ON_BOTH)
{
    static const char *const rows[][2] = {
        {"", "line 1, column 1, at the end: the text has no function"},
        {"out[i] = 1;", "out is not a type"},
        {"42", "expected a type"},
        {"struct point { float x; };", "no struct"},
        {"int g(int x) return x;", "the body of the function"},
        {"int g(int); void f(size_t i, int *out) { out[i] = g(1); }", "nor an earlier function"},
        {"void f(size_t i, const float x[][3]) {}", "arrays have one dimension"},
        {"\xFF\xFEv", "in UTF-16 or UTF-32; save it as UTF-8"},
        {"\xFE\xFF", "in UTF-16 or UTF-32; save it as UTF-8"},
        {"__global__ void f(size_t i) {}", "need no __global__; delete it"},
        {"static __inline__ int g(void) {}", "need no __inline__"},
        {"int __attribute__((const)) g(void) {}", "need no __attribute__"},
        {"void f(size_t i, float *out) {", "at the end: expected '}'"},
        {"void f(size_t i, float **out) {}", "only to numbers"},
        {"void f(size_t i, void *out) {}", "out needs a type other than void"},
        {"void f(size_t i, half *out) {}", "half is not a type"},
        {"int total = 0;", "total must be const and have a value"},
        {"int g(void) { return; }", "returns int32_t, so return takes a value"},
        {"void g(void) {} void g(void) {}", "g is declared twice"},
        {"float f(size_t i) { return 1; }", "the last function must return void"},
        {"void f(int i, float *out) { out[i] = 1; }", "must be the index, size_t i"},
        {"void f(void) {}", "must be the index, size_t i"},
        {"\xEF\xBB\xBF\r\n\r\n\r/* \xC3\xA9 */\t$", "line 4, column 9"},
    };
    for (size_t k = 0; k < LENGTH(rows); k++)
        expect_refused(rows[k][0], rows[k][1]);
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_map(backend->context, &plan, NULL, 1, 0), "text");
    REFUSED(parprim_plan_map(backend->context, &plan, "", 1, PARPRIM_EXCLUSIVE), "flags");
}

/* `open` and `close` are formats of a number, which counts from 1 to `times`. */
static const char *repeated(const char *head, const char *open, const char *middle,
                            const char *close, const char *tail, int times)
{
    char *text = case_alloc(100 * KIB), *end = stpcpy(text, head);
    for (int k = 1; k <= times; k++)
        end += sprintf(end, open, k, k - 1, k - 1);
    end = stpcpy(end, middle);
    for (int k = 1; k <= times; k++)
        end = stpcpy(end, close);
    stpcpy(end, tail);
    return text;
}

TEST("texts at their limits and past them", ON_HOST)
{
    static const char head[] = "void f(size_t i, int *out) { out[i] = ";
    static const char *const nestings[][2] = {{"(", ")"},   {"- ", ""},       {"i + ", ""},
                                              {"i = ", ""}, {"i ? 1 : ", ""}, {"abs(", ")"}};
    parprim_plan *plan = NULL;
    for (size_t k = 0; k < LENGTH(nestings); k++) {
        PLAN(&plan, parprim_plan_map,
             repeated(head, nestings[k][0], "i", nestings[k][1], "; }", 240), 1, 0);
        expect_refused(repeated(head, nestings[k][0], "i", nestings[k][1], "; }", 5000),
                       "256 levels");
    }
    expect_refused(repeated("void f(size_t i) ", "{", "", "}", "", 5000), "256 levels");
    expect_refused(repeated("int g0(int x) { return x; }", "int g%d(int x) { return g%d(x); }",
                            "void f(size_t i, int *out) { out[i] = g300(i); }", "", "", 300),
                   "256 levels");
    expect_refused(repeated("int g0(int x) { return x; }",
                            "int g%d(int x) { return g%d(x) + g%d(x); }",
                            "void f(size_t i, int *out) { out[i] = g40(1); }", "", "", 40),
                   "16384 operations");

    const int padding = (int)(64 * KIB - strlen(head) - strlen("1;}"));
    PLAN(&plan, parprim_plan_map, repeated(head, " ", "1;}", "", "", padding), 1, 0);
    expect_refused(repeated(head, " ", "1;}", "", "", padding + 1), "65536 bytes");
    PLAN(&plan, parprim_plan_map,
         repeated("void f(size_t i", ", int *a%d", ") { a32[i] = 1; }", "", "", 32), 1, 0);
    expect_refused(repeated("void f(size_t i", ", int *a%d", ") {}", "", "", 33),
                   "33 parameters after the index are above the limit of 32");
}

TEST("wrong arguments", ON_BOTH)
{
    struct regions regions = make_regions();
    void *stream = backend->stream;
    float *a = (float *)regions.a, *b = (float *)regions.b;
    const parprim_argument out = PARPRIM_ARRAY(a, 20), in = PARPRIM_ARRAY(b, 10),
                           n = PARPRIM_SCALAR(255);
    parprim_plan *plan = NULL, *scan = NULL;
    PLAN(&plan, parprim_plan_map,
         "void f(size_t i, float *out, const float *in, uint8_t n) { out[2 * i + 1] = in[i] + n; }",
         10, 0);
    PLAN(&scan, parprim_plan_scan, PARPRIM_U32, PARPRIM_SUM, 10, 0);
#define TRY(words, ...) REFUSED(parprim_map(plan, ARGUMENTS(__VA_ARGS__), 10, stream), words)
    TRY("argument_count is 2, but the formula has 3", out, in);
    TRY("in has items of type F32, but arguments[1] has F64", out,
        PARPRIM_ARRAY((double *)regions.b, 10), n);
    TRY("not a parprim_type", out, parprim_typed_array((parprim_type)99, b, 10), n);
    TRY("in is an array, but arguments[1] is not", out, PARPRIM_SCALAR(1.5F), n);
    TRY("n is a scalar, but arguments[2] is not", out, in, in);
    TRY("n is a scalar, but arguments[2] is not", out, in, (parprim_argument){0});
    TRY("n is an integer, but arguments[2] is a real", out, in, PARPRIM_SCALAR(2.0));
    TRY("n has type U8, which cannot hold arguments[2]", out, in, PARPRIM_SCALAR(256));
    TRY("cannot hold", out, in, PARPRIM_SCALAR(-1));
    TRY("out has a length of 19, but the stores of count 10 need 20", PARPRIM_ARRAY(a, 19), in, n);
    TRY("in is NULL", out, PARPRIM_ARRAY((float *)NULL, 10), n);
    TRY("aligned", out, parprim_typed_array(PARPRIM_F32, regions.b + 2, 10), n);
    TRY("out overlaps in", out, PARPRIM_ARRAY(a + 19, 10), n);
    TRY("an i loads items that are not its own", out, out, n);
    REFUSED(parprim_map(plan, NULL, 3, 10, stream), "host_arguments");
    REFUSED(parprim_map(plan, ARGUMENTS(out, in, n), 11, stream), "count");
    REFUSED(parprim_map(scan, ARGUMENTS(out, in, n), 10, stream), "scan");

    const parprim_parameter *list = NULL;
    size_t length = 0;
    REFUSED(parprim_plan_parameters(scan, &list, &length), "scan");
    REFUSED(parprim_plan_parameters(plan, NULL, &length), "parameters");
    REFUSED(parprim_plan_parameters(plan, &list, NULL), "count");

    PLAN(&plan, parprim_plan_map,
         "void f(size_t i, float *x, float *y, const float *in, const uint16_t *narrow) {"
         "    x[i] = narrow[i]; y[i] = in[i]; }",
         10, 0);
    const parprim_argument narrow = PARPRIM_ARRAY((uint16_t *)regions.c, 10);
    TRY("x and in cannot be the same array, as the formula loads from the input after a store", in,
        out, in, narrow);
    TRY("differ in width", out, in, in, PARPRIM_ARRAY((uint16_t *)regions.a, 10));
    TRY("x overlaps y", out, out, in, narrow);

    PLAN(&plan, parprim_plan_map,
         "void f(size_t i, float *out, float x, int64_t k, size_t n) { out[i] = x + k + n; }", 10,
         0);
    TRY("x has type F32, which cannot hold", out, PARPRIM_SCALAR(1e300), n, n);
    TRY("k has type I64, which cannot hold", out, n, PARPRIM_SCALAR(UINT64_MAX), n);
    TRY("n has type U64, which cannot hold", out, n, n, PARPRIM_SCALAR(-1));
    EXPECT_UNTOUCHED(&regions.memory, NULL);
}
