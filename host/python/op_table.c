/* cltensor._native._op_table: the op table as Python objects, for the tests and for the script that
 * generates the stubs. _native.pyi gives the type of each field. */
#include "binding.h"

static PyStructSequence_Field op_fields[] = {
    {"name", NULL},    {"summary", NULL},   {"family", NULL},
    {"params", NULL},  {"out_count", NULL}, {"window_rank", NULL},
    {"forward", NULL}, {"is_method", NULL}, {0}};

static PyStructSequence_Field param_fields[] = {{"name", NULL},
                                                {"role", NULL},
                                                {"kinds", NULL},
                                                {"required", NULL},
                                                {"default", NULL},
                                                {"keyword_only", NULL},
                                                {"choices", NULL},
                                                {"unsupported_choices", NULL},
                                                {0}};

static const char *const family_names[] = {[CLT_FAMILY_ELEMENTWISE] = "elementwise",
                                           [CLT_FAMILY_POOL] = "pool",
                                           [CLT_FAMILY_SPLIT] = "split",
                                           [CLT_FAMILY_VIEW] = "view",
                                           [CLT_FAMILY_IN_PLACE] = "in place",
                                           [CLT_FAMILY_REDUCTION] = "reduction",
                                           [CLT_FAMILY_MOVEMENT] = "movement",
                                           [CLT_FAMILY_FUSED] = "fused",
                                           [CLT_FAMILY_RANDOM] = "random",
                                           [CLT_FAMILY_NORM] = "norm",
                                           [CLT_FAMILY_VISION] = "vision",
                                           [CLT_FAMILY_PRODUCT] = "product",
                                           [CLT_FAMILY_ATTENTION] = "attention",
                                           [CLT_FAMILY_CONVOLUTION] = "convolution"};

static const struct {
    unsigned bit;
    const char *name;
} kind_names[] = {
    {CLT_ARG_TENSOR, "tensor"}, {CLT_ARG_SCALAR, "number"}, {CLT_ARG_INT, "int"},
    {CLT_ARG_BOOL, "bool"},     {CLT_ARG_INTS, "ints"},     {CLT_ARG_DTYPE, "dtype"},
    {CLT_ARG_TEXT, "text"},     {CLT_ARG_LIST, "tensors"},  {CLT_ACCEPTS_NONE_ITEMS, "none items"},
    {CLT_ARG_FLOATS, "floats"}};

/* Makes a tuple of the strings before the first NULL. `strings` itself may be NULL. */
static PyObject *tuple_of_strings(const char *const *strings) {
    Py_ssize_t count = 0;
    while (strings && strings[count])
        count++;
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++) {
        PyObject *string = PyUnicode_FromString(strings[i]);
        if (string)
            PyTuple_SET_ITEM(tuple, i, string);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *describe_kinds(unsigned accepts) {
    enum { KINDS = sizeof kind_names / sizeof *kind_names };
    const char *names[KINDS + 1] = {0};
    int count = 0;
    for (int i = 0; i < KINDS; i++) {
        if (accepts & kind_names[i].bit)
            names[count++] = kind_names[i].name;
    }
    return tuple_of_strings(names);
}

static PyObject *describe_default(const clt_arg *value) {
    switch (value->kind) {
    case CLT_ARG_SCALAR:
        return scalar_to_python(value->scalar);
    case CLT_ARG_INT:
        return PyLong_FromLongLong(value->integer);
    case CLT_ARG_BOOL:
        return PyBool_FromLong(value->flag);
    case CLT_ARG_INTS:
        return tuple_of_integers((int)value->ints.count, value->ints.values);
    case CLT_ARG_DTYPE:
        return dtype_object(value->dtype);
    case CLT_ARG_TEXT:
        return PyUnicode_FromString(value->text);
    default:
        Py_RETURN_NONE;
    }
}

static PyObject *describe_param(PyObject *param_type, const clt_param *param) {
    return PyObject_CallFunction(
        param_type, "((ssNNNNNN))", param->name, clt_role_name(param->role),
        describe_kinds(param->accepts), PyBool_FromLong(is_required(param)),
        describe_default(&param->default_value), PyBool_FromLong(param->keyword_only),
        tuple_of_strings(param->choices), tuple_of_strings(param->unsupported_choices));
}

static PyObject *describe_op(PyObject *op_type, PyObject *param_type, const clt_op *op) {
    PyObject *params = PyTuple_New(op->param_count);
    for (int i = 0; params && i < op->param_count; i++) {
        PyObject *param = describe_param(param_type, &op->params[i]);
        if (param)
            PyTuple_SET_ITEM(params, i, param);
        else
            Py_CLEAR(params);
    }
    return PyObject_CallFunction(op_type, "((sssNiizN))", op->name, op->summary,
                                 family_names[op->family], params, op->out_count, op->window_rank,
                                 op->forward, PyBool_FromLong(is_tensor_method(op)));
}

/* The fields end with one whose name is NULL. */
static PyObject *new_record_type(const char *name, PyStructSequence_Field *fields) {
    PyStructSequence_Desc description = {.name = name, .fields = fields};
    while (fields[description.n_in_sequence].name)
        description.n_in_sequence++;
    return (PyObject *)PyStructSequence_NewType(&description);
}

bool init_op_table(PyObject *module) {
    PyObject *op_type = new_record_type("cltensor._native._Op", op_fields);
    PyObject *param_type = new_record_type("cltensor._native._Param", param_fields);
    PyObject *table = op_type && param_type ? PyTuple_New((Py_ssize_t)clt_op_count()) : NULL;
    for (size_t i = 0; table && i < clt_op_count(); i++) {
        PyObject *op = describe_op(op_type, param_type, clt_op_at(i));
        if (op)
            PyTuple_SET_ITEM(table, i, op);
        else
            Py_CLEAR(table);
    }
    const bool added = table && PyModule_AddObjectRef(module, "_op_table", table) == 0 &&
                       PyModule_AddObjectRef(module, "_Op", op_type) == 0 &&
                       PyModule_AddObjectRef(module, "_Param", param_type) == 0;
    Py_XDECREF(table);
    Py_XDECREF(param_type);
    Py_XDECREF(op_type);
    return added;
}
