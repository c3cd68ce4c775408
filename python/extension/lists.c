/* Group-by and formulas, whose calls take lists. Those come as tuples. */
#include "binding.h"

enum { MAX_COLUMNS = PARPRIM_GROUP_MAX_VALUE_COLUMNS, MAX_PARAMETERS = 32, MAX_WORDS = 8 };

/* Gives -1 and raises for anything but a tuple of up to `limit` items. */
static Py_ssize_t length_of(PyObject *tuple, Py_ssize_t limit)
{
    const Py_ssize_t length = PyTuple_Size(tuple);
    if (length <= limit)
        return length;
    PyErr_Format(PyExc_ValueError, "a list has %zd items, but the limit is %zd", length, limit);
    return -1;
}

struct list {
    struct word words[MAX_WORDS];
    size_t length;
};

static bool read_list(struct list *list, PyObject *tuple)
{
    const Py_ssize_t length = length_of(tuple, MAX_WORDS);
    *list = (struct list){.length = (size_t)length};
    for (Py_ssize_t i = 0; i < length; i++) {
        PyObject *item = PyTuple_GetItem(tuple, i);
        if (!pp_read_words(&list->words[i], &item, 1))
            return false;
    }
    return length >= 0;
}

static bool read_columns(void **columns, PyObject *tuple)
{
    struct list list;
    if (!read_list(&list, tuple))
        return false;
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        columns[i] = list.words[i].pointer;
    return true;
}

FUNCTION(plan_group)
{
    enum { CONTEXT, MAX_COUNT, MAX_GROUPS, KEY_TYPES, OUT_TYPES, IN_TYPES, OPS, COUNT };
    struct word words[KEY_TYPES];
    struct list keys, outs, ins, ops;
    if (!pp_expect(count, COUNT) || !pp_read_words(words, objects, KEY_TYPES) ||
        !read_list(&keys, objects[KEY_TYPES]) || !read_list(&outs, objects[OUT_TYPES]) ||
        !read_list(&ins, objects[IN_TYPES]) || !read_list(&ops, objects[OPS]))
        return NULL;
    parprim_type key_types[MAX_COLUMNS];
    parprim_aggregate aggregates[MAX_COLUMNS];
    for (size_t i = 0; i < MAX_COLUMNS; i++) {
        key_types[i] = (parprim_type)keys.words[i].code;
        aggregates[i] = (parprim_aggregate){.out_type = (parprim_type)outs.words[i].code,
                                            .in_type = (parprim_type)ins.words[i].code,
                                            .op = (parprim_op)ops.words[i].code};
    }
    parprim_plan *plan;
    parprim_status status;
    UNLOCKED(status = parprim_plan_group(words[CONTEXT].pointer, &plan, key_types, keys.length,
                                         aggregates, ops.length, words[MAX_COUNT].size,
                                         words[MAX_GROUPS].size,
                                         PARPRIM_INDEX_64 | PARPRIM_EXTERNAL_WORKSPACE));
    return pp_plan_or_raise(status, plan);
}

FUNCTION(group)
{
    enum { SIZES = RUN_WORDS, FIRSTS, INVERSE, GROUPS, ROWS, WORDS };
    enum { KEYS_OUT = WORDS, VALUES_OUT, KEYS, VALUES, COUNT };
    struct word words[WORDS];
    void *keys_out[MAX_COLUMNS], *values_out[MAX_COLUMNS], *keys[MAX_COLUMNS], *values[MAX_COLUMNS];
    if (!pp_expect(count, COUNT) || !pp_read_words(words, objects, WORDS) ||
        !read_columns(keys_out, objects[KEYS_OUT]) ||
        !read_columns(values_out, objects[VALUES_OUT]) || !read_columns(keys, objects[KEYS]) ||
        !read_columns(values, objects[VALUES]))
        return NULL;
    RETURN_RUN(words, objects,
               parprim_group(words[PLAN].pointer, keys_out, values_out, words[SIZES].pointer,
                             words[FIRSTS].pointer, words[INVERSE].pointer, words[GROUPS].pointer,
                             (const void *const *)keys, (const void *const *)values,
                             words[ROWS].size, words[STREAM].pointer));
}

FUNCTION(plan_map)
{
    enum { CONTEXT, MAX_COUNT, TEXT, COUNT };
    struct word words[TEXT];
    const char *text;
    if (!pp_expect(count, COUNT) || !pp_read_words(words, objects, TEXT) ||
        !PyArg_Parse(objects[TEXT], "s", &text))
        return NULL;
    parprim_plan *plan;
    parprim_status status;
    UNLOCKED(status = parprim_plan_map(words[CONTEXT].pointer, &plan, text, words[MAX_COUNT].size,
                                       PARPRIM_EXTERNAL_WORKSPACE));
    return pp_plan_or_raise(status, plan);
}

FUNCTION(plan_parameters)
{
    struct word plan;
    const parprim_parameter *parameters;
    size_t length;
    if (!pp_expect(count, 1) || !pp_read_words(&plan, objects, 1) ||
        !pp_succeeded(parprim_plan_parameters(plan.pointer, &parameters, &length)))
        return NULL;
    PyObject *list = PyList_New((Py_ssize_t)length);
    for (size_t i = 0; list && i < length; i++) {
        const parprim_parameter *at = &parameters[i];
        PyObject *item =
            Py_BuildValue("siinNN", at->name, (int)at->type, (int)at->role, (Py_ssize_t)at->pitch,
                          PyBool_FromLong(at->is_bool), PyBool_FromLong(at->is_overwritten));
        if (!item || PyList_SetItem(list, (Py_ssize_t)i, item) < 0)
            Py_CLEAR(list);
    }
    return list;
}

/* A float, an int, or an array's type, address and length. */
static bool read_argument(parprim_argument *argument, PyObject *object)
{
    if (PyTuple_Check(object)) {
        struct list array;
        if (!read_list(&array, object))
            return false;
        *argument = parprim_typed_array((parprim_type)array.words[0].code, array.words[1].pointer,
                                        array.words[2].size);
    } else if (PyFloat_Check(object)) {
        *argument = parprim_real(PyFloat_AsDouble(object));
    } else {
        int overflow;
        const long long integer = PyLong_AsLongLongAndOverflow(object, &overflow);
        *argument = overflow ? parprim_unsigned(PyLong_AsUnsignedLongLong(object))
                             : parprim_integer(integer);
    }
    return !PyErr_Occurred();
}

FUNCTION(map)
{
    enum { ITEMS = RUN_WORDS, ARGUMENTS, COUNT };
    struct word words[ARGUMENTS];
    parprim_argument arguments[MAX_PARAMETERS];
    if (!pp_expect(count, COUNT) || !pp_read_words(words, objects, ARGUMENTS))
        return NULL;
    const Py_ssize_t length = length_of(objects[ARGUMENTS], MAX_PARAMETERS);
    if (length < 0)
        return NULL;
    for (Py_ssize_t i = 0; i < length; i++)
        if (!read_argument(&arguments[i], PyTuple_GetItem(objects[ARGUMENTS], i)))
            return NULL;
    RETURN_RUN(words, objects,
               parprim_map(words[PLAN].pointer, arguments, (size_t)length, words[ITEMS].size,
                           words[STREAM].pointer));
}

/* A run of no items queues nothing, but reports a fault that an earlier run has met by now. */
static bool poll_map(parprim_plan *plan, void *stream)
{
    const parprim_parameter *parameters;
    parprim_argument arguments[MAX_PARAMETERS];
    size_t length;
    if (!pp_succeeded(parprim_plan_parameters(plan, &parameters, &length)))
        return false;
    for (size_t i = 0; i < length; i++)
        arguments[i] = parameters[i].role == PARPRIM_ROLE_SCALAR
                           ? parprim_integer(0)
                           : parprim_typed_array(parameters[i].type, NULL, 0);
    return pp_succeeded(parprim_plan_set_workspace(plan, NULL, 0)) &&
           pp_succeeded(parprim_map(plan, arguments, length, 0, stream));
}

FUNCTION(poll_maps)
{
    struct word stream, plan;
    if (!pp_expect(count, 2) || !pp_read_words(&stream, objects, 1))
        return NULL;
    PyObject *handle;
    for (Py_ssize_t position = 0; PyDict_Next(objects[1], &position, &handle, NULL);)
        if (!pp_read_words(&plan, &handle, 1) || !poll_map(plan.pointer, stream.pointer))
            return NULL;
    return Py_NewRef(Py_None);
}

PyMethodDef pp_list_functions[] = {
    ENTRY(plan_group), ENTRY(group), ENTRY(plan_map), ENTRY(plan_parameters), ENTRY(map),
    ENTRY(poll_maps),  {0},
};
