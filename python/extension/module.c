/* The module, its constants, and the conversions that its functions share. */
#include "binding.h"

static PyObject *data_error, *device_error;

bool pp_expect(Py_ssize_t count, Py_ssize_t expected)
{
    if (count != expected)
        PyErr_Format(PyExc_TypeError, "expected %zd arguments, not %zd", expected, count);
    return count == expected;
}

bool pp_read_words(struct word *words, PyObject *const *objects, Py_ssize_t count)
{
    for (Py_ssize_t i = 0; i < count; i++) {
        const size_t size = objects[i] == Py_None ? 0 : PyLong_AsSize_t(objects[i]);
        if (size == (size_t)-1 && PyErr_Occurred())
            return false;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): addresses come as integers
        words[i] = (struct word){(void *)size, size, (unsigned)size, (int)size};
    }
    return true;
}

static PyObject *exception_for(parprim_status status)
{
    switch (status) {
    case PARPRIM_ERROR_ARGUMENT:
        return PyExc_ValueError;
    case PARPRIM_ERROR_UNSUPPORTED:
        return PyExc_TypeError;
    case PARPRIM_ERROR_MEMORY:
        return PyExc_MemoryError;
    case PARPRIM_ERROR_FULL:
    case PARPRIM_ERROR_DATA:
        return data_error;
    default:
        return device_error;
    }
}

bool pp_succeeded(parprim_status status)
{
    /* Unlike PyErr_SetString(), this survives a message that was cut within a character. */
    if (status != PARPRIM_OK)
        PyErr_Format(exception_for(status), "%s", parprim_last_error());
    return status == PARPRIM_OK;
}

PyObject *pp_none_or_raise(parprim_status status)
{
    return pp_succeeded(status) ? Py_NewRef(Py_None) : NULL;
}

PyObject *pp_plan_or_raise(parprim_status status, parprim_plan *plan)
{
    size_t bytes = 0;
    if (!pp_succeeded(status) || !pp_succeeded(parprim_plan_workspace_bytes(plan, &bytes)))
        return NULL;
    return Py_BuildValue("NN", PyLong_FromVoidPtr(plan), PyLong_FromSize_t(bytes));
}

#define CONSTANT(constant)                                                                         \
    {                                                                                              \
        .name = #constant, .value = PARPRIM_##constant                                             \
    }
static const struct {
    const char *name;
    long value;
} constants[] = {
    CONSTANT(I8),          CONSTANT(U8),          CONSTANT(I16),
    CONSTANT(U16),         CONSTANT(I32),         CONSTANT(U32),
    CONSTANT(I64),         CONSTANT(U64),         CONSTANT(F16),
    CONSTANT(BF16),        CONSTANT(F32),         CONSTANT(F64),
    CONSTANT(SUM),         CONSTANT(PRODUCT),     CONSTANT(MIN),
    CONSTANT(MAX),         CONSTANT(AND),         CONSTANT(OR),
    CONSTANT(XOR),         CONSTANT(BACKWARD),    CONSTANT(DESCENDING),
    CONSTANT(INDEX_64),    CONSTANT(INDICES),     CONSTANT(UPPER_BOUND),
    CONSTANT(UNSORTED),    CONSTANT(ONE_FACTOR),  CONSTANT(DISTINCT_INDICES),
    CONSTANT(DEVICE_HOST), CONSTANT(ROLE_SCALAR), CONSTANT(ROLE_OUTPUT),
};

static bool fill(PyObject *module)
{
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return false;
    data_error = PyErr_NewExceptionWithDoc(
        "parprim.DataError", "A call's results are unspecified because of what its arrays held.",
        PyExc_RuntimeError, NULL);
    device_error = PyErr_NewExceptionWithDoc("parprim.DeviceError",
                                             "The GPU is missing or unusable, or CUDA failed.",
                                             PyExc_RuntimeError, NULL);
    return PyModule_AddObjectRef(module, "DataError", data_error) == 0 &&
           PyModule_AddObjectRef(module, "DeviceError", device_error) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", parprim_version()) == 0 &&
           PyModule_AddFunctions(module, pp_call_functions) == 0 &&
           PyModule_AddFunctions(module, pp_list_functions) == 0 &&
           PyModule_AddFunctions(module, pp_device_functions) == 0;
}

PyMODINIT_FUNC PyInit__c(void);
PyMODINIT_FUNC PyInit__c(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "parprim._c", .m_size = -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill(module))
        Py_CLEAR(module);
    return module;
}
