/* Binds Python's arguments to an op's parameters. */
#ifndef CLT_PYTHON_ARGUMENTS_H
#define CLT_PYTHON_ARGUMENTS_H

#include "binding.h"

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS];
    integer_list lists[CLT_MAX_PARAMS];
    PyObject *outs[CLT_MAX_OUTS]; /* borrowed tensors, or NULL */
} bound_call;

static inline bool takes_out(const clt_op *op) {
    return op->family == CLT_FAMILY_ELEMENTWISE || op->family == CLT_FAMILY_POOL;
}

void begin_binding(bound_call *call, const clt_op *op);
conversion bind_value(bound_call *call, int param, PyObject *value);
/* Takes the arguments of a vectorcall. */
bool bind_arguments(bound_call *call, PyObject *const *args, Py_ssize_t count, PyObject *names);
void end_binding(bound_call *call);

#endif
