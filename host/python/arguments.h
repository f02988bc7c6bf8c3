/* Binds Python's arguments to an op's parameters. */
#ifndef CLT_PYTHON_ARGUMENTS_H
#define CLT_PYTHON_ARGUMENTS_H

#include "binding.h"

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS];
    integer_list lists[CLT_MAX_PARAMS];
    /* For a tensor, this is the borrowed argument. For a list of tensors, it is an owned tuple. */
    PyObject *objects[CLT_MAX_PARAMS];
    PyObject *outs[CLT_MAX_OUTS]; /* borrowed tensors, or NULL */
    PyObject *tracer;             /* a tracer among the arguments, or NULL */
} bound_call;

static inline bool makes_views(const clt_op *op) {
    return op->family == CLT_FAMILY_SPLIT || op->family == CLT_FAMILY_VIEW;
}

/* The op `to` is in the family of views, but it copies, and can be fused as an elementwise op. */
static inline bool is_cast(const clt_op *op) {
    return strcmp(op->name, "to") == 0;
}

void begin_binding(bound_call *call, const clt_op *op);
conversion bind_value(bound_call *call, int param, PyObject *value);
/* Raises the error for a value that is not of the parameter's kinds, and returns false. */
bool refuse_value(const bound_call *call, int param, PyObject *value);
/* Binds arguments that are laid out as in CPython's vectorcall protocol. */
bool bind_arguments(bound_call *call, PyObject *const *args, Py_ssize_t count, PyObject *names);
bool bind_outs(bound_call *call, PyObject *out);
void end_binding(bound_call *call);

/* ops.c */
PyObject *run_call(const bound_call *call, bool in_place);
/* Fills all CLT_MAX_OUTS entries with the call's outs or NULL, and checks that they may be
 * written. */
bool prepare_outs(clt_tensor **outs, const bound_call *call, bool in_place);
/* Moves the results out of the list into Python objects. For an item that is NULL, the result is
 * the out that the call was given. */
PyObject *take_results(const bound_call *call, clt_tensor_list *results, bool as_tuple);

/* fuse.c. Adds a call that has a tracer among its arguments to the expression being traced. */
PyObject *record_call(const bound_call *call);

#endif
