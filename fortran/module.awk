# Turns the public headers into the source of a Fortran module. Each C function gets a private
# interface, and a wrapper under its own name that converts handles, strings and optional arguments.
# Macros with parameters are left out. Anything else that no rule here covers is an error.
#
# Usage: awk -v template=FILE [-v communicator=pointer|integer] -f module.awk base.h HEADER...
# The template has a line such as @constants@ for each part. `communicator` says what MPI_Comm is.

function refuse(cause) {
    printf "%s:%d: no Fortran for %s\n", FILENAME, FNR, cause > "/dev/stderr"
    refused = 1
    exit 1
}

function trim(text) {
    gsub(/^ +| +$/, "", text)
    return text
}

# A statement, on lines of at most 100 columns.
function line(depth, text,    cut, lines) {
    text = sprintf("%" 4 * depth "s%s", "", text)
    while (length(text) > 100) {
        for (cut = 98; substr(text, cut, 1) != " "; cut--)
            ;
        lines = lines substr(text, 1, cut) "&\n"
        text = sprintf("%" 4 * (depth + 2) "s%s", "", substr(text, cut + 1))
    }
    return lines text "\n"
}

function claim(name) {
    if (length("c_" name) > 63)
        refuse(name ", which is too long")
    if (tolower(name) in claimed)
        refuse(name ", which is spelled like " claimed[tolower(name)])
    claimed[tolower(name)] = name
}

function add_constant(name, text,    value, i) {
    if (text ~ /^0x[0-9a-fA-F]+$/) {
        for (i = 3; i <= length(text); i++)
            value = 16 * value + index("123456789abcdef", tolower(substr(text, i, 1)))
    } else if (text ~ /^(0|-?[1-9][0-9]*)$/) {
        value = text + 0
    } else {
        refuse(name ", whose value is not a plain integer")
    }
    if (value > 2147483647 || value < -2147483647)
        refuse(name ", whose value is not an int")
    claim(name)
    constants = constants line(1, sprintf("integer(c_int), parameter, public :: %s = %d", name, value))
}

# Splits a declaration such as "const void *in" into the globals Name, Base and Shape. Shape is the
# C type with the class of its base in the place of the base, as in "const handle *".
function parse(text) {
    text = trim(text)
    if (!match(text, /[ *][a-z][a-z0-9_]*$/))
        refuse("`" text "`")
    Name = substr(text, RSTART + 1)
    Shape = Base = trim(substr(text, 1, RSTART))
    gsub(/const | ?\*/, "", Base)
    if (!(Base in class))
        refuse("the type of `" text "`")
    sub(Base, class[Base], Shape)
}

# How C sees a member, a result, or a parameter that goes by value. Empty if it is none of those.
function value_type() {
    if (Shape ~ /^(number|sized|struct|callback|communicator)$/)
        return fortran[Base]
    return Shape ~ /^((const )?(void|sized|handle)|const char) \*$/ ? "type(c_ptr)" : ""
}

# Adds a parameter to the interface and the wrapper. Pointers to void and to sized integers are
# addresses, which may be a device's. Other pointers are to the host's variables.
function add_parameter(text, is_last,    inner, outer, actual, bounds) {
    parse(text)
    actual = Name
    if (Shape == "const char *") {
        inner = "character(kind=c_char), intent(in)"
        outer = "character(*), intent(in) :: " Name
        bounds = "(*)"
        actual = "trim(" Name ") // c_null_char"
    } else if (value_type() != "") {
        inner = value_type() ", value"
        outer = value_type() ", intent(in) :: " Name
    } else if (Shape ~ /^(void|handle|const char|const struct) \*\*$/) {
        inner = "type(c_ptr), intent(out)"
    } else if (Shape == "number *" && Name !~ /(^|_)out$/) {
        inner = fortran[Base] ", intent(out)"
    } else if (Shape ~ /^const (number|struct) \*$/ && Base ~ /^parprim_/ ||
               Shape ~ /^(const )?void \*const \*$/) {
        inner = (Base == "void" ? "type(c_ptr)" : fortran[Base]) ", intent(in)"
        bounds = "(*)"
    } else {
        refuse("the parameter `" trim(text) "`")
    }

    if (class[Base] == "handle") {
        outer = fortran[Base] ", intent(" (Shape ~ /\*\*/ ? "out" : "in") ") :: " Name
        actual = Name "%ptr"
    } else if (Shape == "communicator") {
        outer = "integer, intent(in) :: " Name
        actual = "int(" Name ", c_int)"
        if (communicator == "pointer")
            actual = "comm_f2c(" actual ")"
    } else if (Shape == "const char **") {
        outer = "character(:), allocatable, intent(out) :: " Name
        actual = local("type(c_ptr)", "c_null_ptr")
        After = After line(2, Name " = parprim_string(" actual ")")
    } else if (is_last && (Shape Name == "void *stream" || Shape Name == "numberflags")) {
        sub(/ ::/, ", optional ::", outer)
        actual = local(value_type(), Name == "flags" ? 0 : "c_null_ptr")
        Before = Before line(2, "if (present(" Name ")) " actual " = " Name)
    }

    inner = inner " :: " Name bounds
    Inner = Inner line(3, inner)
    Outer = Outer line(2, outer != "" ? outer : inner)
    Dummies = Dummies Name (is_last ? "" : ", ")
    Actuals = Actuals actual (is_last ? "" : ", ")
}

# Gives the wrapper a variable that stands in for the parameter.
function local(type, initial) {
    Locals = Locals line(2, type " :: c_" Name)
    Before = Before line(2, "c_" Name " = " initial)
    return "c_" Name
}

# Reads "RESULT NAME(PARAMETERS)" into the globals. Name, Base and Shape then describe the result.
function parse_function(text,    part, parameter, count, i) {
    Inner = Outer = Dummies = Actuals = Locals = Before = After = ""
    if (split(text, part, /[()]/) != 3 || part[3] != "")
        refuse("`" text "`")
    count = part[2] == "void" ? 0 : split(part[2], parameter, ",")
    for (i = 1; i <= count; i++)
        add_parameter(parameter[i], i == count)
    parse(part[1])
    if (Shape != "void" && (value_type() == "" || class[Base] ~ /handle|communicator/))
        refuse("the result of " Name)
    Procedure = Shape == "void" ? "subroutine" : "function"
    claim(Name)
}

function interface(prefix, name, binding) {
    return line(2, prefix Procedure " " name "(" Dummies ") " binding) line(3, "import") Inner \
           (Shape == "void" ? "" : line(3, value_type() " :: " name)) line(2, "end " Procedure)
}

# A string result has a computed length, because gfortran keeps a deferred one in a static variable,
# on which threads would race. The function that gives it must therefore be declared pure.
function add_function(text,    is_string, call, result) {
    parse_function(text)
    is_string = Shape == "const char *"
    call = "c_" Name "(" Actuals ")"
    if (Shape != "void")
        result = line(2, (is_string ? "character(length_of(" call "))" : value_type()) " :: " Name)
    if (is_string)
        call = "parprim_string(" call ")"
    publics = publics line(1, "public :: " Name)
    interfaces = interfaces interface(is_string ? "pure " : "", "c_" Name, "bind(c, name='" Name "')")
    wrappers = wrappers "\n" line(1, Procedure " " Name "(" Dummies ")") Outer result Locals Before \
               line(2, (Shape == "void" ? "call " : Name " = ") call) After line(1, "end " Procedure)
}

function define(name, its_class, type) {
    class[name] = its_class
    fortran[name] = type
}

function add_type(name, its_class, members) {
    claim(name)
    define(name, its_class, "type(" name ")")
    types = types "\n" line(1, "type, bind(c), public :: " name) members line(1, "end type")
}

function add_struct(name, body,    member, count, i, more, members) {
    count = split(body, member, ";") - 1
    for (i = 1; i <= count; i++) {
        more = match(member[i], /(, [a-z][a-z0-9_]*)+$/) ? substr(member[i], RSTART) : ""
        parse(substr(member[i], 1, length(member[i]) - length(more)))
        if (value_type() == "" || (more != "" && Shape ~ /\*/))
            refuse("the member `" trim(member[i]) "`")
        members = members line(2, value_type() " :: " Name more)
    }
    add_type(name, "struct", members)
}

function add_enum(name, body,    enumerator, count, i, side) {
    sub(/, *$/, "", body)
    count = split(body, enumerator, ",")
    for (i = 1; i <= count; i++) {
        split(enumerator[i], side, "=")
        add_constant(trim(side[1]), trim(side[2]))
    }
    if (name != "")
        define(name, "number", "integer(c_int)")
}

function add_declaration(text,    part, word) {
    split(text, part, /[{}]/)
    if (sub(/^PARPRIM_API /, "", text)) {
        add_function(text)
    } else if (text ~ /^(enum|typedef enum [a-z0-9_]+) [{][^{}]*[}][a-z0-9_ ]*$/) {
        add_enum(trim(part[3]), part[2])
    } else if (text ~ /^typedef struct [a-z0-9_]+ [{][^{}]*[}] [a-z0-9_]+$/) {
        add_struct(trim(part[3]), part[2])
    } else if (text ~ /^typedef struct [a-z0-9_]+ [a-z0-9_]+$/) {
        split(text, word, " ")
        add_type(word[4], "handle", line(2, "type(c_ptr) :: ptr = c_null_ptr"))
    } else if (text ~ /^typedef / && split(substr(text, 9), word, /[(][*]|[)][(]/) == 3) {
        parse_function(word[1] word[2] "(" word[3])
        define(Name, "callback", "type(c_funptr)")
        publics = publics line(1, "public :: " Name)
        callbacks = callbacks interface("", Name, "bind(c)")
    } else {
        refuse("`" text "`")
    }
}

BEGIN {
    define("void", "void")
    define("char", "char")
    define("int", "number", "integer(c_int)")
    define("unsigned", "number", "integer(c_int)")
    define("size_t", "number", "integer(c_size_t)")
    define("double", "number", "real(c_double)")
    for (bits = 8; bits <= 64; bits *= 2) {
        define("int" bits "_t", "sized", "integer(c_int" bits "_t)")
        define("uint" bits "_t", "sized", "integer(c_int" bits "_t)")
    }
    define("MPI_Comm", "communicator", communicator == "pointer" ? "type(c_ptr)" : "integer(c_int)")
    claim("parprim_string")
}

# The MPI module has base.h from the other one.
FNR == 1 && communicator != "" { constants = types = publics = interfaces = wrappers = "" }

# Leaves a whole logical line, without comments.
{
    while ((/\\\r?$/ || (/\/\*/ && !/\*\//)) && (getline next_line) > 0)
        $0 = $0 " " next_line
    while ((start = index($0, "/*")) && (end = index(substr($0, start), "*/")))
        $0 = substr($0, 1, start - 1) " " substr($0, start + end + 1)
    gsub(/[ \t\r]+/, " ")
}

/^#if(def| defined\() ?__cplusplus/ { for_cplusplus = 1 }
/^#(elif|else|endif)/ { for_cplusplus = 0 }
for_cplusplus { next }
/^#define [A-Za-z0-9_]+ [^ ]/ && $2 != "PARPRIM_API" {
    add_constant($2, trim(substr($0, length($1 $2) + 2)))
}
/^#/ { next }

{ pending = trim(pending " " trim($0)) }
pending ~ /;$/ && pending !~ /[{][^}]*$/ {
    add_declaration(substr(pending, 1, length(pending) - 1))
    pending = ""
}

END {
    if (refused)
        exit 1
    if (pending != "")
        refuse("`" pending "`")
    filling["constants"] = constants
    filling["types"] = types
    filling["publics"] = publics
    filling["callbacks"] = callbacks
    filling["interfaces"] = interfaces
    filling["wrappers"] = wrappers
    while ((getline < template) > 0) {
        if (/^@[a-z]+@$/)
            printf "%s", filling[substr($0, 2, length($0) - 2)]
        else
            print
    }
}
