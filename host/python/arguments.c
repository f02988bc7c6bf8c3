/* Converts the arguments of a Python call to the clt_arg values that an op takes. */
#include "arguments.h"

void begin_binding(bound_call *call, const clt_op *op) {
    call->op = op;
    call->tracer = NULL;
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        call->args[i].kind = CLT_ARG_ABSENT;
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        call->outs[i] = NULL;
}

void end_binding(bound_call *call) {
    for (int i = 0; i < call->op->param_count; i++) {
        if (call->args[i].kind == CLT_ARG_INTS)
            free_integers(&call->lists[i]);
        if (call->args[i].kind == CLT_ARG_LIST) {
            PyMem_Free((void *)call->args[i].list.items);
            Py_DECREF(call->objects[i]);
        }
    }
}

/* This and the next function complete an argument if its conversion succeeded. Both return
 * `result`. */
static conversion store_integers(bound_call *call, int param, conversion result) {
    const integer_list *list = &call->lists[param];
    if (result == CONVERTED)
        call->args[param] = (clt_arg){CLT_ARG_INTS, .ints = {list->count, list->values}};
    return result;
}

static conversion store_kind(clt_arg *arg, clt_arg_kind kind, conversion result) {
    if (result == CONVERTED)
        arg->kind = kind;
    return result;
}

/* Returns false, with no exception, unless the value is a tensor or a tracer. A tracer for a
 * computed value gives an argument whose tensor is NULL. */
static bool to_tensor(clt_arg *arg, bound_call *call, PyObject *value) {
    if (!is_tensor(value) && !is_tracer(value))
        return false;
    if (is_tracer(value)) {
        call->tracer = value;
        value = ((tracer_object *)value)->tensor;
    }
    *arg = clt_tensor_arg(value ? tensor_of(value) : NULL);
    return true;
}

static conversion bind_list(bound_call *call, int param, PyObject *value) {
    if (!PyTuple_Check(value) && !PyList_Check(value))
        return NOT_THAT_KIND;
    PyObject *tuple = PySequence_Tuple(value); /* Another thread could change a list. */
    clt_arg *items = tuple ? PyMem_New(clt_arg, (size_t)PyTuple_GET_SIZE(tuple)) : NULL;
    if (!items) {
        Py_XDECREF(tuple);
        PyErr_NoMemory();
        return FAILED;
    }
    call->objects[param] = tuple;
    call->args[param] = (clt_arg){CLT_ARG_LIST, .list = {(size_t)PyTuple_GET_SIZE(tuple), items}};
    conversion result = CONVERTED;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(tuple) && result == CONVERTED; i++) {
        PyObject *item = PyTuple_GET_ITEM(tuple, i);
        if (!to_tensor(&items[i], call, item))
            result = store_kind(&items[i], CLT_ARG_SCALAR, to_scalar(&items[i].scalar, item));
        if (result == NOT_THAT_KIND)
            (void)fail(DTYPE_ERROR, "%s: item %zd of %s must be a tensor, not %s", call->op->name,
                       i, call->op->params[param].name, Py_TYPE(item)->tp_name);
    }
    return result == CONVERTED ? CONVERTED : FAILED;
}

/* torch.channels_last stands for the choice "channels_last". */
static conversion to_memory_format(const char **text, const clt_param *param, PyObject *value) {
    PyObject *printed = PyObject_Str(value);
    const char *name = printed ? PyUnicode_AsUTF8(printed) : NULL;
    conversion result = name ? NOT_THAT_KIND : FAILED;
    for (const char *const *choice = param->choices; name && choice && *choice; choice++) {
        if (strcmp(name + strlen("torch."), *choice) == 0) {
            *text = *choice;
            result = CONVERTED;
        }
    }
    Py_XDECREF(printed);
    return result;
}

static conversion to_text(const char **text, const clt_param *param, PyObject *value) {
    if (!PyUnicode_Check(value))
        return has_type_named(value, "torch.memory_format") ? to_memory_format(text, param, value)
                                                            : NOT_THAT_KIND;
    return PyArg_Parse(value, "s", text) ? CONVERTED : FAILED;
}

static bool has_dims(PyObject *array) {
    if (PyObject_Length(array) >= 0)
        return true;
    PyErr_Clear();
    return false;
}

/* For a split, an array with dims means a list of positions to cut at. It must not be read as a
 * count, which its __index__ would allow if it has one element. */
static bool is_array_of_cuts(const bound_call *call, int param, PyObject *value) {
    return call->op->params[param].role == CLT_ROLE_SECTIONS &&
           (call->op->params[param].accepts & CLT_ARG_INTS) && PyIndex_Check(value) &&
           is_array(value) && has_dims(value);
}

static conversion bind_integer_or_integers(bound_call *call, int param, PyObject *value) {
    const unsigned accepts = call->op->params[param].accepts;
    clt_arg *arg = &call->args[param];
    if (is_array_of_cuts(call, param, value))
        return NOT_THAT_KIND;
    if (accepts & CLT_ARG_INT) {
        const conversion result = store_kind(arg, CLT_ARG_INT, to_integer(&arg->integer, value));
        if (result != NOT_THAT_KIND)
            return result;
    }
    if (!(accepts & CLT_ARG_INTS))
        return NOT_THAT_KIND;
    if (accepts & CLT_ACCEPTS_NONE_ITEMS)
        return store_integers(call, param, to_integers_or_nones(&call->lists[param], value));
    return store_integers(call, param, to_integers(&call->lists[param], value));
}

conversion bind_value(bound_call *call, int param, PyObject *value) {
    const unsigned accepts = call->op->params[param].accepts;
    clt_arg *arg = &call->args[param];
    call->objects[param] = value;
    if ((accepts & CLT_ARG_TENSOR) && to_tensor(arg, call, value))
        return CONVERTED;
    if (value == Py_None)
        return is_required(&call->op->params[param]) ? NOT_THAT_KIND : CONVERTED;
    if (accepts & CLT_ARG_SCALAR)
        return store_kind(arg, CLT_ARG_SCALAR, to_number(&arg->scalar, value));
    if (accepts & CLT_ARG_LIST)
        return bind_list(call, param, value);
    if ((accepts & CLT_ARG_TEXT) && (PyUnicode_Check(value) || !(accepts & CLT_ARG_INTS)))
        return store_kind(arg, CLT_ARG_TEXT, to_text(&arg->text, &call->op->params[param], value));
    if (accepts & CLT_ARG_BOOL)
        return store_kind(arg, CLT_ARG_BOOL, to_flag(&arg->flag, value));
    if ((accepts & CLT_ARG_DTYPE) && !PyTuple_Check(value) && !PyList_Check(value))
        return store_kind(arg, CLT_ARG_DTYPE, to_dtype(&arg->dtype, value));
    return bind_integer_or_integers(call, param, value);
}

bool refuse_value(const bound_call *call, int param, PyObject *value) {
    const clt_param *expected = &call->op->params[param];
    if (is_tracer(value))
        return fail(FUSION_ERROR, "%s: a tensor as %s cannot be fused", call->op->name,
                    expected->name);
    if ((expected->accepts & CLT_ARG_TENSOR) && is_array(value))
        return fail(DTYPE_ERROR, "%s: %s is another library's %s; convert it with cltensor.asarray",
                    call->op->name, expected->name, Py_TYPE(value)->tp_name);
    return fail(DTYPE_ERROR, "%s: %s must be %s, not %s", call->op->name, expected->name,
                clt_arg_kinds_text(expected->accepts), Py_TYPE(value)->tp_name);
}

static bool check_conversion(const bound_call *call, int param, PyObject *value,
                             conversion result) {
    return result == NOT_THAT_KIND ? refuse_value(call, param, value) : result == CONVERTED;
}

bool bind_outs(bound_call *call, PyObject *out) {
    if (out == Py_None)
        return true;
    const bool several = PyTuple_Check(out) && PyTuple_GET_SIZE(out) <= CLT_MAX_OUTS;
    for (Py_ssize_t i = 0; i < (several ? PyTuple_GET_SIZE(out) : 1); i++) {
        call->outs[i] = several ? PyTuple_GET_ITEM(out, i) : out;
        if (is_tracer(call->outs[i]))
            call->tracer = call->outs[i]; /* record_call refuses it. */
        else if (!is_tensor(call->outs[i]))
            return fail(DTYPE_ERROR,
                        "%s: out must be a tensor, or a tuple with one per result, not %s",
                        call->op->name, Py_TYPE(call->outs[i])->tp_name);
    }
    return true;
}

/* Whether the op is one of a single tensor, as the activations are, which take inplace=. */
static bool takes_inplace(const clt_op *op) {
    return op->family == CLT_FAMILY_ELEMENTWISE &&
           (op->param_count == 1 || !(op->params[1].accepts & CLT_ARG_TENSOR));
}

enum { IN_PLACE = 1 << CLT_MAX_PARAMS }; /* the call has inplace=True */

static bool bind_inplace(const bound_call *call, unsigned *given, PyObject *value) {
    bool flag = false;
    const conversion result = to_flag(&flag, value);
    *given |= flag ? IN_PLACE : 0;
    if (result == NOT_THAT_KIND)
        return fail(DTYPE_ERROR, "%s: inplace must be true or false, not %s", call->op->name,
                    Py_TYPE(value)->tp_name);
    return result == CONVERTED;
}

static bool bind_input_as_out(bound_call *call) {
    if (call->outs[0])
        return fail(DTYPE_ERROR, "%s: inplace=True takes no out", call->op->name);
    return bind_outs(call, call->objects[0]);
}

/* `given` has a bit set for each parameter that has an argument so far, and may have IN_PLACE. */
static bool bind_keyword(bound_call *call, unsigned *given, PyObject *name, PyObject *value) {
    const clt_op *op = call->op;
    const char *text = PyUnicode_AsUTF8(name);
    if (!text)
        return false;
    if (op->out_count > 0 && strcmp(text, "out") == 0) {
        if (call->outs[0]) /* An in-place method has its input as its out. */
            return fail(DTYPE_ERROR, "%s_ takes no out", op->name);
        return bind_outs(call, value);
    }
    const int param = clt_op_param_index(op, text);
    if (param < 0 && takes_inplace(op) && strcmp(text, "inplace") == 0)
        return bind_inplace(call, given, value);
    if (param < 0)
        return fail(DTYPE_ERROR, "%s has no parameter %R", op->name, name);
    if (*given & 1U << param)
        return fail(DTYPE_ERROR, "%s: %s is given twice", op->name, op->params[param].name);
    *given |= 1U << param;
    return check_conversion(call, param, value, bind_value(call, param, value));
}

/* Whether a list is given as separate arguments: reshape(x, 2, 3) means reshape(x, (2, 3)). */
static bool has_unpacked_list(const clt_op *op, PyObject *const *args, Py_ssize_t count) {
    return op->param_count == 2 && (op->params[1].accepts & ~CLT_ARG_DTYPE) == CLT_ARG_INTS &&
           count >= 2 && PyIndex_Check(args[1]);
}

bool bind_arguments(bound_call *call, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    const clt_op *op = call->op;
    unsigned given = 0;
    for (int i = 0; i < count; i++) {
        if (i >= op->param_count || op->params[i].keyword_only)
            return fail(DTYPE_ERROR, "%s takes at most %d arguments by position", op->name, i);
        given |= 1U << i;
        if (i == 1 && has_unpacked_list(op, args, count)) {
            const conversion result = items_to_integers(&call->lists[i], args + 1, count - 1);
            if (!check_conversion(call, i, args[count - 1], store_integers(call, i, result)))
                return false;
            break;
        }
        if (!check_conversion(call, i, args[i], bind_value(call, i, args[i])))
            return false;
    }
    for (Py_ssize_t i = 0; names && i < PyTuple_GET_SIZE(names); i++) {
        if (!bind_keyword(call, &given, PyTuple_GET_ITEM(names, i), args[count + i]))
            return false;
    }
    for (int i = 0; i < op->param_count; i++) {
        if (!(given & 1U << i) && is_required(&op->params[i]))
            return fail(DTYPE_ERROR, "%s: %s is missing", op->name, op->params[i].name);
    }
    return !(given & IN_PLACE) || bind_input_as_out(call);
}
