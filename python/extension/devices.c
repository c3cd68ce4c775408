/* Where arrays are: DLPack's description of one, contexts, streams, and counts that a device
 * leaves for the host. */
#include "binding.h"

#include <dlfcn.h>
#include <string.h>

/* What a capsule named "dltensor" points to begins with this. */
struct dlpack_tensor {
    char *data;
    int32_t device_kind, device_ordinal;
    int32_t dimensions;
    uint8_t type_kind, type_bits;
    uint16_t type_lanes;
    const int64_t *shape;
    const int64_t *strides; /* in items; NULL for C's order */
    uint64_t byte_offset;
};
enum { DLPACK_CPU = 1, DLPACK_CUDA = 2, DLPACK_PINNED = 3, DLPACK_MANAGED = 13 };
enum { DLPACK_INT = 0, DLPACK_UINT = 1, DLPACK_FLOAT = 2, DLPACK_BFLOAT = 4, DLPACK_BOOL = 6 };

static bool find_type(const struct dlpack_tensor *tensor, parprim_type *type)
{
    static const struct {
        uint8_t kind, bits;
        parprim_type type;
    } types[] = {
        {DLPACK_FLOAT, 32, PARPRIM_F32}, {DLPACK_FLOAT, 64, PARPRIM_F64},
        {DLPACK_FLOAT, 16, PARPRIM_F16}, {DLPACK_BFLOAT, 16, PARPRIM_BF16},
        {DLPACK_INT, 8, PARPRIM_I8},     {DLPACK_INT, 16, PARPRIM_I16},
        {DLPACK_INT, 32, PARPRIM_I32},   {DLPACK_INT, 64, PARPRIM_I64},
        {DLPACK_UINT, 8, PARPRIM_U8},    {DLPACK_UINT, 16, PARPRIM_U16},
        {DLPACK_UINT, 32, PARPRIM_U32},  {DLPACK_UINT, 64, PARPRIM_U64},
        {DLPACK_BOOL, 8, PARPRIM_U8},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types && tensor->type_lanes == 1; i++)
        if (types[i].kind == tensor->type_kind && types[i].bits == tensor->type_bits) {
            *type = types[i].type;
            return true;
        }
    PyErr_SetString(PyExc_TypeError, "only booleans, integers and floats of 16 to 64 bits serve");
    return false;
}

static bool find_device(const struct dlpack_tensor *tensor, int *device)
{
    const int kind = tensor->device_kind;
    if (kind == DLPACK_CPU || kind == DLPACK_PINNED) {
        *device = PARPRIM_DEVICE_HOST;
    } else if (kind == DLPACK_CUDA || kind == DLPACK_MANAGED) {
        *device = tensor->device_ordinal;
    } else {
        PyErr_SetString(PyExc_TypeError, "its device is neither the CPU nor a CUDA GPU");
        return false;
    }
    return true;
}

/* The capsule stays unconsumed: the caller keeps the array itself alive. */
FUNCTION(view)
{
    const struct dlpack_tensor *tensor =
        pp_expect(count, 1) ? PyCapsule_GetPointer(objects[0], "dltensor") : NULL;
    parprim_type type;
    int device;
    if (!tensor || !find_type(tensor, &type) || !find_device(tensor, &device))
        return NULL;
    const unsigned long long address = (uintptr_t)tensor->data + tensor->byte_offset;
    bool is_dense = address % (tensor->type_bits / 8) == 0;
    long long size = 1;
    PyObject *shape = PyTuple_New(tensor->dimensions);
    for (int32_t axis = tensor->dimensions - 1; shape && axis >= 0; axis--) {
        const int64_t length = tensor->shape[axis];
        if (tensor->strides && length > 1 && tensor->strides[axis] != size)
            is_dense = false;
        size *= length;
        PyObject *item = PyLong_FromLongLong(length);
        if (!item || PyTuple_SetItem(shape, axis, item) < 0)
            Py_CLEAR(shape);
    }
    if (shape && size > 0 && !tensor->data) {
        Py_DECREF(shape);
        return PyErr_Format(PyExc_TypeError, "it has no storage of its own");
    }
    return Py_BuildValue("KiNLiO", address, (int)type, shape, size, device,
                         is_dense || size == 0 ? Py_True : Py_False);
}

/* Those of C's order, in items, for a tuple of lengths. */
static PyObject *strides_of(PyObject *shape)
{
    const Py_ssize_t dimensions = PyTuple_Size(shape);
    PyObject *strides = PyTuple_New(dimensions);
    size_t stride = 1;
    for (Py_ssize_t axis = dimensions - 1; strides && axis >= 0; axis--) {
        const size_t length = PyLong_AsSize_t(PyTuple_GetItem(shape, axis));
        PyObject *item = PyErr_Occurred() ? NULL : PyLong_FromSize_t(stride);
        if (!item || PyTuple_SetItem(strides, axis, item) < 0)
            Py_CLEAR(strides);
        stride *= length ? length : 1;
    }
    return strides;
}

/* A new array in C's order, from a function that wants strides, and its address. */
FUNCTION(allocate)
{
    enum { EMPTY_STRIDED, ADDRESS_OF, SHAPE, DTYPE, COUNT };
    if (!pp_expect(count, COUNT))
        return NULL;
    PyObject *given = objects[SHAPE];
    PyObject *shape = PyTuple_Check(given) ? Py_NewRef(given) : PyTuple_Pack(1, given);
    PyObject *strides = shape ? strides_of(shape) : NULL;
    PyObject *array = strides ? PyObject_CallFunctionObjArgs(objects[EMPTY_STRIDED], shape, strides,
                                                             objects[DTYPE], NULL)
                              : NULL;
    PyObject *address =
        array ? PyObject_CallFunctionObjArgs(objects[ADDRESS_OF], array, NULL) : NULL;
    PyObject *pair = address ? PyTuple_Pack(2, array, address) : NULL;
    Py_XDECREF(shape);
    Py_XDECREF(strides);
    Py_XDECREF(array);
    Py_XDECREF(address);
    return pair;
}

FUNCTION(context_create)
{
    int device;
    if (!pp_expect(count, 1) || !PyArg_Parse(objects[0], "i", &device))
        return NULL;
    parprim_context *context;
    parprim_status status;
    UNLOCKED(status = parprim_context_create(&context, device));
    return pp_succeeded(status) ? PyLong_FromVoidPtr(context) : NULL;
}

/* Asks the driver, which the stream's owner has loaded, as that is alike for every array library
 * and for a GPU that is not the current one. */
FUNCTION(is_capturing)
{
    static int (*ask)(void *stream, int *capture_status);
    struct word stream;
    if (!pp_expect(count, 1) || !pp_read_words(&stream, objects, 1))
        return NULL;
    if (!ask) {
        void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        void *symbol = driver ? dlsym(driver, "cuStreamIsCapturing") : NULL;
        if (!symbol)
            return PyErr_Format(PyExc_OSError, "the CUDA driver, libcuda.so.1, is not loaded");
        memcpy(&ask, &symbol, sizeof ask);
    }
    int capture_status = 0;
    return PyBool_FromLong(ask(stream.pointer, &capture_status) == 0 && capture_status != 0);
}

FUNCTION(counter_create)
{
    enum { CONTEXT, BYTES, COUNT };
    struct word words[COUNT];
    if (!pp_expect(count, COUNT) || !pp_read_words(words, objects, COUNT))
        return NULL;
    void *counter;
    parprim_status status;
    UNLOCKED(status = parprim_alloc(words[CONTEXT].pointer, &counter, words[BYTES].size,
                                    PARPRIM_MEMORY_PINNED));
    return pp_succeeded(status) ? PyLong_FromVoidPtr(counter) : NULL;
}

FUNCTION(counter_read)
{
    struct word counter;
    if (!pp_expect(count, 1) || !pp_read_words(&counter, objects, 1))
        return NULL;
    return PyLong_FromUnsignedLongLong(*(const uint64_t *)counter.pointer);
}

/* Rounds a length up to its four leading bits, so that lengths within an eighth share a plan. */
FUNCTION(bound)
{
    enum { KEPT_BITS = 4 };
    struct word length;
    if (!pp_expect(count, 1) || !pp_read_words(&length, objects, 1))
        return NULL;
    size_t dropped = 0;
    while (length.size >> KEPT_BITS > dropped)
        dropped = dropped << 1 | 1;
    return PyLong_FromSize_t((length.size + dropped) & ~dropped);
}

PyMethodDef pp_device_functions[] = {
    ENTRY(view),           ENTRY(allocate),     ENTRY(context_create), ENTRY(is_capturing),
    ENTRY(counter_create), ENTRY(counter_read), ENTRY(bound),          {0},
};
