/* Makes a function and a method of each row of the op table. */
#include "arguments.h"

static PyTypeObject *values_and_indices_type;

/* Whether to release the GIL for the call. The product of the tensors' element counts is an upper
 * bound on the size of the result, however they broadcast. */
static bool may_take_long(const bound_call *call) {
    enum { ELEMENTS_PER_WINDOW = 64 }; /* an estimate, for the pools */
    const clt_op *op = call->op;
    /* A split waits for a device only to read a tensor of positions. */
    if (op->family == CLT_FAMILY_SPLIT)
        return call->args[1].kind == CLT_ARG_TENSOR;
    double elements = op->family == CLT_FAMILY_POOL ? ELEMENTS_PER_WINDOW : 1;
    for (int param = 0; param < op->param_count; param++) {
        const clt_arg *arg = &call->args[param];
        const bool is_list = arg->kind == CLT_ARG_LIST;
        const clt_arg *items = is_list ? arg->list.items : arg;
        const size_t count = is_list ? arg->list.count : 1;
        for (size_t i = 0; i < count; i++) {
            if (items[i].kind != CLT_ARG_TENSOR)
                continue;
            elements *= (double)clt_numel(items[i].tensor);
            if (takes_long(clt_context_of(items[i].tensor), elements))
                return true;
        }
    }
    return false;
}

static PyObject *take_result(const bound_call *call, clt_tensor_list *results, size_t index) {
    clt_tensor *tensor = results->items[index];
    results->items[index] = NULL;
    return tensor ? wrap_tensor(tensor) : Py_XNewRef(call->outs[index]);
}

PyObject *take_results(const bound_call *call, clt_tensor_list *results, bool as_tuple) {
    if (!as_tuple)
        return take_result(call, results, 0);
    PyObject *tuple = call->op->family == CLT_FAMILY_REDUCTION
                          ? PyStructSequence_New(values_and_indices_type)
                          : PyTuple_New((Py_ssize_t)results->count);
    for (size_t i = 0; tuple && i < results->count; i++) {
        PyObject *result = take_result(call, results, i);
        if (result)
            PyTuple_SET_ITEM(tuple, i, result);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

/* An out= with no elements takes any shape, but the target of an in-place op never does. */
bool prepare_outs(clt_tensor **outs, const bound_call *call, bool in_place) {
    memset(outs, 0, CLT_MAX_OUTS * sizeof(clt_tensor *));
    for (int i = 0; i < CLT_MAX_OUTS && call->outs[i]; i++) {
        outs[i] = tensor_of(call->outs[i]);
        clt_set_resize_mode(outs[i], in_place ? CLT_RESIZE_STATIC : CLT_RESIZE_IF_EMPTY);
        if (!check_may_write(outs[i]))
            return false;
    }
    return call->op->family != CLT_FAMILY_IN_PLACE || check_may_write(call->args[0].tensor);
}

/* A view of a fused function's argument is made at once, and is then traced as one more
 * argument. */
static bool is_view_of_traced_argument(const bound_call *call) {
    return makes_views(call->op) && !is_cast(call->op) && call->tracer == call->objects[0] &&
           call->args[0].tensor;
}

PyObject *run_call(const bound_call *call, bool in_place) {
    const clt_op *op = call->op;
    if (call->tracer && !is_view_of_traced_argument(call))
        return record_call(call);
    clt_tensor *outs[CLT_MAX_OUTS];
    if (!prepare_outs(outs, call, in_place))
        return NULL;
    clt_tensor_list results = {0};
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(may_take_long(call), status, clt_call(&results, op, call->args, outs));
    const bool as_tuple = op->family == CLT_FAMILY_SPLIT || results.count > 1;
    PyObject *result = succeeded(status) ? take_results(call, &results, as_tuple) : NULL;
    clt_list_release(&results);
    if (result && call->tracer)
        Py_SETREF(result, with_tracers(result));
    return result;
}

static bool has_numbers_alone(const bound_call *call) {
    return call->args[0].kind == CLT_ARG_SCALAR && call->args[1].kind == CLT_ARG_SCALAR &&
           !call->tracer;
}

/* A call such as add(1, 2) runs on the device of its out, or else on the default device. */
static PyObject *run_on_numbers(bound_call *call) {
    clt_context *context =
        call->outs[0] ? clt_context_of(tensor_of(call->outs[0])) : context_named(NULL);
    if (!context)
        return NULL;
    clt_status status = CLT_OK;
    CALL_WITHOUT_GIL_IF(takes_long(context, 0), status,
                        clt_place_numbers(call->args, call->op, context));
    PyObject *result = succeeded(status) ? run_call(call, false) : NULL;
    clt_arg_release(&call->args[0]);
    return result;
}

/* Each function's `self` is a small module with this as its state. That is how a built-in gets data
 * of its own, and still prints and pickles as a plain function. */
typedef struct {
    const clt_op *op;
    const clt_op *pairwise;  /* the op that max or min calls when given two tensors, or NULL */
    const clt_op *for_numpy; /* the op that it calls for np.max or np.min, which want no indices */
    bool is_where;
    bool in_place;
    PyMethodDef definition;
    char name[64];
    char doc[512];
} op_function;

static bool is_keyword(PyObject *names, Py_ssize_t index, const char *name) {
    return names && index < PyTuple_GET_SIZE(names) &&
           PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(names, index), name) == 0;
}

/* np.max(x, 0) calls x.max(axis=0, out=None). */
static const clt_op *choose_max_or_min(const op_function *function, PyObject *const *args,
                                       Py_ssize_t count, PyObject *names) {
    if (count == 2 && (is_tensor(args[1]) || is_array(args[1])))
        return function->pairwise;
    const bool is_from_numpy =
        is_keyword(names, 0, "axis") && is_keyword(names, 1, "out") && args[count + 1] == Py_None;
    return is_from_numpy ? function->for_numpy : function->op;
}

/* where(condition) is nonzero(condition, as_tuple=True). */
static PyObject *coordinates_of(PyObject *condition) {
    PyObject *nonzero = PyObject_GetAttrString(condition, "nonzero");
    PyObject *keywords = nonzero ? Py_BuildValue("{sO}", "as_tuple", Py_True) : NULL;
    PyObject *result = keywords ? PyObject_VectorcallDict(nonzero, NULL, 0, keywords) : NULL;
    Py_XDECREF(keywords);
    Py_XDECREF(nonzero);
    return result;
}

static PyObject *call_op(PyObject *self, PyObject *const *args, Py_ssize_t count, PyObject *names) {
    const op_function *function = PyModule_GetState(self);
    if (function->is_where && count == 1 && !names && is_tensor(args[0]))
        return coordinates_of(args[0]);
    bound_call call;
    begin_binding(&call, function->pairwise ? choose_max_or_min(function, args, count, names)
                                            : function->op);
    if (function->in_place && count > 0 && (is_tensor(args[0]) || is_tracer(args[0])))
        call.outs[0] = args[0];
    PyObject *result = NULL;
    if (bind_arguments(&call, args, count, names))
        result =
            has_numbers_alone(&call) ? run_on_numbers(&call) : run_call(&call, function->in_place);
    if (result && function->op->family == CLT_FAMILY_IN_PLACE && count > 0)
        Py_SETREF(result, Py_NewRef(args[0])); /* It returns its input, and not a view of it. */
    end_binding(&call);
    return result;
}

/* Writes the docstring. Its first line is the signature, in the form that inspect.signature
 * reads. */
static void write_doc(op_function *function) {
    const clt_op *op = function->op;
    const bool has_out = op->out_count > 0 && !function->in_place;
    FILE *doc = fmemopen(function->doc, sizeof function->doc, "w");
    if (!doc)
        return;
    fprintf(doc, "%s(", function->name);
    bool has_keyword_only = false;
    for (int i = 0; i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        if (i > 0)
            fputs(", ", doc);
        if (param->keyword_only && !has_keyword_only)
            fputs("*, ", doc);
        fputs(param->name, doc);
        if (!is_required(param))
            fprintf(doc, "=%s", param->default_text);
        has_keyword_only |= param->keyword_only;
    }
    if (has_out)
        fputs(has_keyword_only ? ", out=None" : ", *, out=None", doc);
    fprintf(doc, ")\n--\n\n%s%s.\n", op->summary, function->in_place ? ", in place" : "");
    for (int i = 0; i < op->param_count; i++)
        fprintf(doc, "\n%s: %s", op->params[i].name, clt_arg_kinds_text(op->params[i].accepts));
    fclose(doc);
}

static void find_overloads(op_function *function) {
    const char *name = function->op->name;
    const bool is_max = strcmp(name, "max") == 0;
    if (is_max || strcmp(name, "min") == 0) {
        function->pairwise = clt_op_find(is_max ? "maximum" : "minimum");
        function->for_numpy = clt_op_find(is_max ? "amax" : "amin");
    }
    function->is_where = strcmp(name, "where") == 0;
}

static PyObject *make_function(const clt_op *op, bool in_place) {
    static PyModuleDef state_definition = {PyModuleDef_HEAD_INIT, .m_name = "cltensor",
                                           .m_size = sizeof(op_function)};
    PyObject *state_module = PyModule_Create(&state_definition);
    PyObject *package = state_module ? PyModule_GetNameObject(state_module) : NULL;
    if (!package)
        return NULL;
    op_function *function = PyModule_GetState(state_module);
    function->op = op;
    find_overloads(function);
    function->in_place = in_place;
    snprintf(function->name, sizeof function->name, "%s%s", op->name, in_place ? "_" : "");
    write_doc(function);
    function->definition = (PyMethodDef){function->name, METHOD(call_op),
                                         METH_FASTCALL | METH_KEYWORDS, function->doc};
    /* The state module is never released, since it holds the function's own definition. */
    PyObject *made = PyCFunction_NewEx(&function->definition, state_module, package);
    Py_DECREF(package);
    return made;
}

static bool add_method(PyObject *function) {
    PyObject *method = PyInstanceMethod_New(function);
    const char *name = ((PyCFunctionObject *)function)->m_ml->ml_name;
    const bool added = method &&
                       PyObject_SetAttrString((PyObject *)tensor_type, name, method) == 0 &&
                       PyObject_SetAttrString((PyObject *)tracer_type, name, method) == 0;
    Py_XDECREF(method);
    return added;
}

bool is_tensor_method(const clt_op *op) {
    if (op->family == CLT_FAMILY_ATTENTION)
        return false;
    if (op->param_count > 1 && op->params[1].role == CLT_ROLE_FILTERS) /* a layer of a network */
        return false;
    return op->family != CLT_FAMILY_POOL && op->family != CLT_FAMILY_NORM &&
           op->params[0].role == CLT_ROLE_OPERAND && (op->params[0].accepts & CLT_ARG_TENSOR);
}

static bool add_op(PyObject *module, const clt_op *op) {
    const bool is_method = is_tensor_method(op);
    PyObject *function = make_function(op, false);
    bool added = function && PyModule_AddObjectRef(module, op->name, function) == 0 &&
                 (!is_method || add_method(function));
    Py_XDECREF(function);
    if (added && is_method && op->family == CLT_FAMILY_ELEMENTWISE) {
        function = make_function(op, true);
        added = function && add_method(function);
        Py_XDECREF(function);
    }
    return added;
}

bool init_ops(PyObject *module) {
    static PyStructSequence_Field fields[] = {{"values", NULL}, {"indices", NULL}, {0}};
    static PyStructSequence_Desc pair = {"cltensor.ValuesAndIndices",
                                         "What max, min and topk return along a dim.", fields, 2};
    values_and_indices_type = PyStructSequence_NewType(&pair);
    if (!values_and_indices_type ||
        PyModule_AddObjectRef(module, "ValuesAndIndices", (PyObject *)values_and_indices_type) != 0)
        return false;
    for (size_t i = 0; i < clt_op_count(); i++) {
        if (!add_op(module, clt_op_at(i)))
            return false;
    }
    return true;
}
