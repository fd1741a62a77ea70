#include "record/python.h"

#include "record/frames.h"
#include "recording/format.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_SCRIPT = 64, FRAMES_TO_CALLER = 2 };

/* Python's stable interface since 3.9. They are weak, since most programs have no Python. */
#define WEAK __attribute__((weak))
WEAK int Py_IsInitialized(void);
WEAK int PyGILState_Ensure(void);
WEAK void PyGILState_Release(int state);
WEAK void *PyErr_Occurred(void);
WEAK void PyErr_Clear(void);
WEAK void *PyEval_GetFrame(void);
WEAK void *PyFrame_GetBack(void *frame);
WEAK void *PyFrame_GetCode(void *frame);
WEAK int PyFrame_GetLineNumber(void *frame);
WEAK void *PyObject_GetAttrString(void *object, const char *name);
WEAK const char *PyUnicode_AsUTF8(void *text);
WEAK long PyLong_AsLong(void *number);
WEAK void Py_IncRef(void *object);
WEAK void Py_DecRef(void *object);

/* mpi4py takes the interpreter's lock itself after each call, so taking it here cannot deadlock.
 * That is not known of any other extension. */
bool python_is_caller(const uintptr_t *addresses, unsigned depth)
{
    Dl_info info;
    for (unsigned i = 0; PyFrame_GetBack && i < depth && i < FRAMES_TO_CALLER; i++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder's own address */
        if (dladdr((void *)addresses[i], &info) && strstr(info.dli_fname, "/mpi4py/MPI."))
            return true;
    return false;
}

static uint32_t add_script_frame(uint32_t caller, void *frame)
{
    void *code = PyFrame_GetCode(frame);
    void *name = PyObject_GetAttrString(code, "co_name");
    void *file = PyObject_GetAttrString(code, "co_filename");
    void *first_line = PyObject_GetAttrString(code, "co_firstlineno");
    const char *texts[] = {name ? PyUnicode_AsUTF8(name) : NULL,
                           file ? PyUnicode_AsUTF8(file) : NULL};
    if (texts[0] && texts[1] && first_line) {
        char function[LONGEST_RECORD_TEXT];
        snprintf(function, sizeof function, "%s\t%s", texts[0], texts[1]);
        caller = frame_of_script(caller, function, (int)PyLong_AsLong(first_line),
                                 PyFrame_GetLineNumber(frame));
    }
    PyErr_Clear();
    Py_DecRef(first_line);
    Py_DecRef(file);
    Py_DecRef(name);
    Py_DecRef(code);
    return caller;
}

uint32_t python_frames(void)
{
    if (!Py_IsInitialized())
        return NO_FRAME;
    void *frames[DEEPEST_SCRIPT];
    unsigned depth = 0;
    uint32_t innermost = NO_FRAME;
    int lock = PyGILState_Ensure();
    void *frame = PyErr_Occurred() ? NULL : PyEval_GetFrame();
    Py_IncRef(frame);
    for (; frame && depth < DEEPEST_SCRIPT; frame = PyFrame_GetBack(frame))
        frames[depth++] = frame;
    Py_DecRef(frame);
    while (depth-- > 0) {
        innermost = add_script_frame(innermost, frames[depth]);
        Py_DecRef(frames[depth]);
    }
    PyGILState_Release(lock);
    return innermost;
}
