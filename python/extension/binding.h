/* The extension parprim._c. It passes handles and addresses as Python integers and checks none of
 * them, so only the package calls it. src/parprim/_c.pyi has its signatures. */
#ifndef PP_PYTHON_BINDING_H
#define PP_PYTHON_BINDING_H

#define Py_LIMITED_API 0x030b0000 // NOLINT(readability-identifier-naming): Python's name
#include <Python.h>

#include <parprim.h>

#include <stdbool.h>

/* Defines a function of the module, and its entry in a table of them. */
#define FUNCTION(name)                                                                             \
    static PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *const *objects,              \
                               Py_ssize_t count)
#define ENTRY(name)                                                                                \
    {                                                                                              \
        .ml_name = #name, .ml_meth = (PyCFunction)(void (*)(void))py_##name,                       \
        .ml_flags = METH_FASTCALL                                                                  \
    }

extern PyMethodDef pp_call_functions[], pp_list_functions[], pp_device_functions[];

/* An integer argument, as whichever of these its parameter is. */
struct word {
    void *pointer;
    size_t size;
    unsigned flags;
    int code;
};

/* Like all that return bool, these raise an exception if they fail. None counts as 0. */
bool pp_expect(Py_ssize_t count, Py_ssize_t expected);
bool pp_read_words(struct word *words, PyObject *const *objects, Py_ssize_t count);

/* Each raises the exception for a status other than PARPRIM_OK. */
bool pp_succeeded(parprim_status status);
PyObject *pp_none_or_raise(parprim_status status);

/* A new plan's handle and the bytes of its workspace. */
PyObject *pp_plan_or_raise(parprim_status status, parprim_plan *plan);

/* For a call that works on the CPU or may wait, during which other threads can run. */
#define UNLOCKED(statement)                                                                        \
    do {                                                                                           \
        PyThreadState *thread = PyEval_SaveThread();                                               \
        statement;                                                                                 \
        PyEval_RestoreThread(thread);                                                              \
    } while (0)

/* Every run's first arguments. A stream of None stands for the CPU. */
enum { PLAN, WORKSPACE, WORKSPACE_BYTES, STREAM, RUN_WORDS };

/* Lends the workspace and makes the call. On a GPU that only queues work, and keeps the
 * interpreter's lock, so that the launches of threads that share a workspace cannot interleave. */
#define RETURN_RUN(run, objects, call)                                                             \
    do {                                                                                           \
        parprim_status status = parprim_plan_set_workspace(                                        \
            (run)[PLAN].pointer, (run)[WORKSPACE].pointer, (run)[WORKSPACE_BYTES].size);           \
        if (status == PARPRIM_OK && (objects)[STREAM] == Py_None)                                  \
            UNLOCKED(status = (call));                                                             \
        else if (status == PARPRIM_OK)                                                             \
            status = (call);                                                                       \
        return pp_none_or_raise(status);                                                           \
    } while (0)

#endif
