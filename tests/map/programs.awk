# Writes seeded random formulas as C: each once as a function and once as its text. They keep to what
# C defines, given -fwrapv, and change no variable within an expression.
#
# Usage: awk -v count=N [-v seed=S] -f programs.awk >programs.c

# Park and Miller's generator, which every awk computes exactly.
function below(limit) {
    state = state * 48271 % 2147483647
    return state % limit
}

function one_of(words,    list) {
    return list[1 + below(split(words, list, " "))]
}

function any_index(    kind) {
    kind = below(12)
    if (kind < 7) return "i"
    if (kind < 9) return one_of("2*i i*2+1 (i<<1)+1 i+3 i+16 0 7")
    return "(" integer(1) ") & 63"
}

function item(names) {
    if (in_helper)
        return names == INTEGERS ? one_of("p q table[p&63]") : one_of("x y")
    if (below(20) == 0)
        return "(i > 1 ? " one_of(names) "[i - 2] : " one_of("0 1 n") ")"
    if (is_checked && below(8) == 0)
        return "(i < n ? shorter[i] : 3)"
    return one_of(names) "[" any_index() "]"
}

function integer_leaf(    kind) {
    kind = below(10)
    if (kind < 2)
        return one_of("0 1 2 3 8 31 255 1000 0x7fffffff 0x80000000 4294967295u 5L 077 'a' " \
                      "9000000000 0xfedcba9876543210 1ull 65536U BIAS")
    if (kind < 5 && integer_count > 0) return integers[below(integer_count)]
    if (kind == 5 && !in_helper) return one_of("i n tiny flag big " loop_variable)
    return item(INTEGERS)
}

function real_leaf(    kind) {
    kind = below(10)
    if (kind < 2) return one_of("0.0f 1.f 0.1f .5 2.5e3 1e-40f 0x1.8p-2 3e38f 1e300 0.1 HALF")
    if (kind < 5 && real_count > 0) return reals[below(real_count)]
    if (kind == 5 && !in_helper) return one_of("ratio scale")
    return item(REALS)
}

function number(depth) {
    return below(2) ? integer(depth) : real(depth)
}

function condition(depth,    kind) {
    kind = depth > 0 ? below(8) : 7
    if (kind < 2) return "(" condition(depth - 1) " " one_of("&& ||") " " condition(depth - 1) ")"
    if (kind == 2) return "!" (below(2) ? "(" condition(depth - 1) ")" : "(" number(depth - 1) ")")
    if (kind == 3) return "(" integer(depth - 1) " & " one_of("1 2 4") ")"
    return "(" number(depth - 1) " " one_of("< <= > >= < > == !=") " " number(depth - 1) ")"
}

function integer(depth,    kind, x) {
    if (depth-- <= 0) return integer_leaf()
    kind = below(20)
    if (kind < 5) return "(" integer(depth) " " one_of("+ - * & | ^") " " integer(depth) ")"
    # No parentheses, to try the precedence.
    if (kind < 8) return "(" integer(depth) " " one_of("+ - * & | ^ < ==") " " integer(depth) " " \
                         one_of("+ - * & | ^ >= != &&") " " integer(depth) ")"
    if (kind < 10) return "(" integer(depth) " " one_of("<< >>") " (" integer(depth) " & 31))"
    if (kind == 10) return "(" integer(depth) " " one_of("/ %") " " \
                           (below(2) ? one_of("1 7 16 16u -3 4096L") : "((" integer(depth) " & 1023) + 1)") ")"
    if (kind == 11) return "(" one_of("- ~ +") integer(depth) ")"
    if (kind < 14) return "((" one_of(INTEGER_TYPES) ")" integer(depth) ")"
    if (kind == 14) return "(" condition(depth) " ? " integer(depth) " : " integer(depth) ")"
    if (kind == 15) return condition(depth)
    if (kind == 16) {
        x = real(0)
        return "(" x " > -1 && " x " < 127 ? (" one_of(INTEGER_TYPES) ")" x " : 5)"
    }
    if (kind == 17) {
        x = integer_leaf()
        return "((" x " | (uint32_t)" x " << " one_of("2 8 16") ") & 0x0300f00f)"
    }
    if (kind == 18 && !in_helper)
        return "helper_" program "(i16, " integer(depth) ", " integer(depth) ", " number(depth) ", " real(depth) ")"
    return "__builtin_" one_of("popcount popcountll clz clzll ctz ctzll") "(" integer(depth) " | 4096)"
}

function real(depth,    kind) {
    if (depth-- <= 0) return real_leaf()
    kind = below(16)
    if (kind < 4) return "(" real(depth) " " one_of("+ - * /") " " number(depth) ")"
    if (kind < 6) return "(" number(depth) " " one_of("+ - * /") " " real(depth) ")"
    if (kind < 8) return "(" real(depth) " " one_of("+ - * /") " " real(depth) " " one_of("+ - * /") " " real(depth) ")"
    if (kind == 8) return "(-" real(depth) ")"
    if (kind < 11) return "((" one_of("float double") ")" number(depth) ")"
    if (kind == 11) return "(" condition(depth) " ? " real(depth) " : " number(depth) ")"
    if (kind == 12) return "fma" one_of("( f(") number(depth) ", " real(depth) ", " number(depth) ")"
    # C leaves the sign of a least or greatest zero open.
    if (kind == 13) return "(" one_of("fmin fmax") one_of("( f(") real(depth) ", " number(depth) ") + 0)"
    return one_of("fabs sqrt floor ceil trunc round rint") one_of("( f(") real(depth) ")"
}

function assignment(    kind) {
    kind = below(in_helper ? 2 : 5)
    if (kind == 0)
        return integers[below(integer_count)] (below(6) ? " " one_of("= += -= *= ^= |=") " " integer(2) : one_of("++ --")) ";"
    if (kind == 1) return reals[below(real_count)] " " one_of("= += -= *= /=") " " number(2) ";"
    if (kind == 2) return one_of("singles[2*i] singles[2*i+1] doubles[i]") " " one_of("= = = +=") " " number(2) ";"
    return one_of("bytes[i] halves[3*i] halves[3*i+2] words[i] longs[i]") " " one_of("= = = += ^=") " " integer(2) ";"
}

function declaration(    name, text) {
    name = "v" names++
    if (integer_count == 0 || (real_count > 0 && below(2))) {
        text = one_of(INTEGER_TYPES) " " name " = " integer(2) ";"
        integers[integer_count++] = name
    } else {
        text = one_of("float double") " " name " = " number(2) ";"
        reals[real_count++] = name
    }
    return text
}

function jump() {
    if (loop_variable != "" && below(4)) return one_of("break; continue;")
    return in_helper ? "return " integer(1) ";" : "return;"
}

function loop(depth,    outer, name, text) {
    outer = loop_variable
    loop_variable = name = "k" names++
    text = "for (int " name " = " below(2) "; " name " < " (1 + below(4)) "; " name "++) " block(depth, 3)
    loop_variable = outer
    return text
}

function statement(depth,    kind) {
    kind = depth-- > 0 ? below(12) : 11
    if (kind < 2) return "if " "(" condition(1) ") " block(depth, 2) (kind ? " else " block(depth, 2) : "")
    if (kind == 2) return loop(depth)
    if (kind == 3) return "if (" condition(0) " && " condition(1) ") { " assignment() " " jump() " }"
    return kind < 6 ? declaration() : assignment()
}

function block(depth, most,    outer_integers, outer_reals, text, left) {
    outer_integers = integer_count
    outer_reals = real_count
    for (left = 1 + below(most); left > 0; left--)
        text = text "\n" statement(depth)
    integer_count = outer_integers
    real_count = outer_reals
    return "{" text "\n}"
}

# The variables all reach the end, so that none of their code is dead.
function body(variables, most,    text, k) {
    integer_count = real_count = 0
    for (k = 0; k < variables; k++)
        text = text "\n" declaration()
    text = text "\n" block(2, most)
    for (k = 0; k < integer_count; k++)
        text = text "\n" (in_helper ? "q" : "longs[i]") " += " integers[k] ";"
    for (k = 0; k < real_count; k++)
        text = text "\n" (in_helper ? "q += " reals[k] " > 1" : \
                          k % 2 ? "doubles[i] = " reals[k] : "singles[2*i] -= " reals[k]) ";"
    return text
}

function quoted(text) {
    gsub(/\n/, "\\n\"\n\"", text)
    return "\"" text "\""
}

BEGIN {
    INTEGERS = "i8 u8 i16 u16 i32 u32 i64 u64 truths"
    REALS = "f32 f64"
    INTEGER_TYPES = "int8_t uint8_t short uint16_t int unsigned int64_t uint64_t bool long char"
    CONSTANTS = "static const int BIAS = -7 * 3;\nstatic const float HALF = 1 / 2.f;\n"
    PARAMETERS = "size_t i, uint8_t *bytes, int16_t *halves, uint32_t *words, int64_t *longs, " \
        "float *singles, double *doubles, const int8_t *i8, const uint8_t *u8, const int16_t *i16, " \
        "const uint16_t *u16, const int32_t *i32, const uint32_t *u32, const int64_t *i64, " \
        "const uint64_t *u64, const float *f32, const double *f64, const bool *truths, " \
        "const int32_t *shorter, int32_t n, int8_t tiny, bool flag, uint64_t big, float ratio, " \
        "double scale"
    state = 20240229 + seed
    print "#include \"tests/map/programs.h\"\n\n#include <math.h>\n\n" CONSTANTS
    for (program = 0; program < count; program++) {
        is_checked = program % 4 == 3
        in_helper = 1
        text = "static int64_t helper_" program "(const int16_t *table, int p, uint64_t q, float x, double y)\n{"
        text = text body(2, 2) "\nreturn q;\n}\n"
        in_helper = 0
        text = text "static void formula_" program "(" PARAMETERS ")\n{"
        text = text body(program % 16 == 5 ? 36 : 2 + below(3), program % 2 ? 6 : 2) "\n}\n"
        print text
        table = table "{formula_" program ",\n" quoted(CONSTANTS text) "},\n"
    }
    print "const struct program programs[] = {\n" table "{0}};"
}
