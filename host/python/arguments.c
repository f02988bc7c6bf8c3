#include "arguments.h"

void begin_binding(bound_call *call, const clt_op *op) {
    call->op = op;
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        call->args[i].kind = CLT_ARG_ABSENT;
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        call->outs[i] = NULL;
}

void end_binding(bound_call *call) {
    for (int i = 0; i < call->op->param_count; i++) {
        if (call->args[i].kind == CLT_ARG_INTS)
            free_integers(&call->lists[i]);
    }
}

static conversion keep_list(bound_call *call, int param, conversion result) {
    const integer_list *list = &call->lists[param];
    if (result == CONVERTED)
        call->args[param] = (clt_arg){CLT_ARG_INTS, .ints = {list->count, list->values}};
    return result;
}

static conversion keep_as(clt_arg *arg, clt_arg_kind kind, conversion result) {
    if (result == CONVERTED)
        arg->kind = kind;
    return result;
}

static conversion to_flag(bool *flag, PyObject *value) {
    clt_scalar scalar = clt_none();
    const conversion result = to_scalar(&scalar, value);
    *flag = scalar.i != 0;
    return scalar.kind == CLT_SCALAR_FLOAT ? NOT_THAT_KIND : result;
}

conversion bind_value(bound_call *call, int param, PyObject *value) {
    const unsigned accepts = call->op->params[param].accepts;
    clt_arg *arg = &call->args[param];
    if ((accepts & CLT_ARG_TENSOR) && is_tensor(value)) {
        arg->tensor = tensor_of(value);
        return keep_as(arg, CLT_ARG_TENSOR, CONVERTED);
    }
    if (value == Py_None)
        return call->op->params[param].default_text ? CONVERTED : NOT_THAT_KIND;
    if (accepts & CLT_ARG_SCALAR)
        return keep_as(arg, CLT_ARG_SCALAR, to_scalar(&arg->scalar, value));
    if (accepts & CLT_ARG_BOOL)
        return keep_as(arg, CLT_ARG_BOOL, to_flag(&arg->flag, value));
    if (accepts & CLT_ARG_DTYPE)
        return keep_as(arg, CLT_ARG_DTYPE,
                       is_dtype(value, &arg->dtype) ? CONVERTED : NOT_THAT_KIND);
    const conversion result = accepts & CLT_ARG_INT
                                  ? keep_as(arg, CLT_ARG_INT, to_integer(&arg->integer, value))
                                  : NOT_THAT_KIND;
    if (result != NOT_THAT_KIND || !(accepts & CLT_ARG_INTS))
        return result;
    return keep_list(call, param, to_integers(&call->lists[param], value));
}

static bool check_bound(const bound_call *call, int param, PyObject *value, conversion result) {
    const clt_param *own = &call->op->params[param];
    if (result != NOT_THAT_KIND)
        return result == CONVERTED;
    const bool is_array =
        (own->accepts & CLT_ARG_TENSOR) && PyObject_HasAttrString(value, "__dlpack__");
    return fail(DTYPE_ERROR, "%s: %s must be %s, not %s%s", call->op->name, own->name,
                clt_arg_kinds_text(own->accepts), Py_TYPE(value)->tp_name,
                is_array ? "; convert it with cltensor.asarray" : "");
}

static bool bind_outs(bound_call *call, PyObject *out) {
    if (out == Py_None)
        return true;
    const bool several = PyTuple_Check(out) && PyTuple_GET_SIZE(out) <= CLT_MAX_OUTS;
    for (Py_ssize_t i = 0; i < (several ? PyTuple_GET_SIZE(out) : 1); i++) {
        call->outs[i] = several ? PyTuple_GET_ITEM(out, i) : out;
        if (!is_tensor(call->outs[i]))
            return fail(DTYPE_ERROR,
                        "%s: out must be a tensor, or a tuple with one per result, not %s",
                        call->op->name, Py_TYPE(call->outs[i])->tp_name);
    }
    return true;
}

static bool bind_keyword(bound_call *call, unsigned *given, PyObject *name, PyObject *value) {
    const clt_op *op = call->op;
    const char *text = PyUnicode_AsUTF8(name);
    if (!text)
        return false;
    if (takes_out(op) && strcmp(text, "out") == 0)
        return call->outs[0] ? fail(DTYPE_ERROR, "%s_ takes no out", op->name)
                             : bind_outs(call, value);
    const int param = clt_op_param_index(op, text);
    if (param < 0)
        return fail(DTYPE_ERROR, "%s has no parameter %R", op->name, name);
    if (*given & 1U << param)
        return fail(DTYPE_ERROR, "%s: %s is given twice", op->name, op->params[param].name);
    *given |= 1U << param;
    return check_bound(call, param, value, bind_value(call, param, value));
}

/* reshape(x, 2, 3) means reshape(x, (2, 3)). */
static bool has_loose_list(const clt_op *op, PyObject *const *args, Py_ssize_t count) {
    return op->param_count == 2 && op->params[1].accepts == CLT_ARG_INTS && count >= 2 &&
           PyIndex_Check(args[1]);
}

bool bind_arguments(bound_call *call, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    const clt_op *op = call->op;
    unsigned given = 0;
    for (int i = 0; i < count; i++) {
        if (i >= op->param_count || op->params[i].keyword_only)
            return fail(DTYPE_ERROR, "%s takes at most %d arguments by position", op->name, i);
        given |= 1U << i;
        const bool loose = i == 1 && has_loose_list(op, args, count);
        const conversion result =
            loose ? keep_list(call, i, items_to_integers(&call->lists[i], args + 1, count - 1))
                  : bind_value(call, i, args[i]);
        if (!check_bound(call, i, args[loose ? count - 1 : i], result))
            return false;
        if (loose)
            break;
    }
    for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(names); i++) {
        if (!bind_keyword(call, &given, PyTuple_GET_ITEM(names, i), args[count + i]))
            return false;
    }
    for (int i = 0; i < op->param_count; i++) {
        if (!(given & 1U << i) && !op->params[i].default_text)
            return fail(DTYPE_ERROR, "%s: %s is missing", op->name, op->params[i].name);
    }
    return true;
}
