/* Binds Python's arguments to an op's parameters. */
#ifndef CLT_PYTHON_ARGUMENTS_H
#define CLT_PYTHON_ARGUMENTS_H

#include "binding.h"

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS];
    integer_list lists[CLT_MAX_PARAMS];
    PyObject *objects[CLT_MAX_PARAMS]; /* for a tensor, what was given; for a list, our own tuple */
    PyObject *outs[CLT_MAX_OUTS];      /* borrowed tensors, or NULL */
    PyObject *traced;                  /* a stand-in among the arguments, or NULL */
} bound_call;

static inline bool makes_views(const clt_op *op) {
    return op->family == CLT_FAMILY_SPLIT || op->family == CLT_FAMILY_VIEW;
}

void begin_binding(bound_call *call, const clt_op *op);
conversion bind_value(bound_call *call, int param, PyObject *value);
/* Raises the error for a value that is not of the parameter's kinds, and returns false. */
bool refuse_value(const bound_call *call, int param, PyObject *value);
/* Takes the arguments of a vectorcall. */
bool bind_arguments(bound_call *call, PyObject *const *args, Py_ssize_t count, PyObject *names);
bool bind_outs(bound_call *call, PyObject *out);
void end_binding(bound_call *call);

/* ops.c */
PyObject *run_call(const bound_call *call, bool in_place);
/* Fills all CLT_MAX_OUTS entries. */
bool open_outs(clt_tensor **outs, const bound_call *call, bool in_place);
/* Takes the items that it can out of the list, and gives the call's out for each that is NULL. */
PyObject *take_results(const bound_call *call, clt_tensor_list *results, bool as_tuple);

/* fuse.c: adds a call that has a stand-in to its expression. */
PyObject *record_call(const bound_call *call);

#endif
