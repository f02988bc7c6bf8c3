/* Python's operators, for tensors and for their stand-ins in a fused function. */
#include "arguments.h"

/* NotImplemented lets the other operand try. An array or a number would then answer with an array
 * on the host, or Python with False for ==, and an in-place operator would rebind its name. */
static PyObject *decline(const bound_call *call, int param, PyObject *operand, bool in_place) {
    if (!in_place && !is_array(operand) && !PyNumber_Check(operand))
        Py_RETURN_NOTIMPLEMENTED;
    (void)refuse_value(call, param, operand);
    return NULL;
}

/* right is NULL for a unary op. */
static PyObject *call_operator(const clt_op *op, PyObject *left, PyObject *right, bool in_place) {
    bound_call call;
    begin_binding(&call, op);
    call.outs[0] = in_place ? left : NULL;
    conversion result = bind_value(&call, 0, left);
    if (result == NOT_THAT_KIND)
        return decline(&call, 0, left, in_place);
    if (result == CONVERTED && right) {
        result = bind_value(&call, 1, right);
        if (result == NOT_THAT_KIND)
            return decline(&call, 1, right, in_place);
    }
    return result == CONVERTED ? run_call(&call, in_place) : NULL;
}

/* X(op, Python's name for its slot) */
#define BINARY_OPERATORS(X)       \
    X(add, add)                   \
    X(sub, subtract)              \
    X(mul, multiply)              \
    X(div, true_divide)           \
    X(floor_divide, floor_divide) \
    X(remainder, remainder)       \
    X(bitwise_and, and)           \
    X(bitwise_or, or)             \
    X(bitwise_xor, xor) X(bitwise_left_shift, lshift) X(bitwise_right_shift, rshift)
#define UNARY_OPERATORS(X) X(neg, negative) X(abs, absolute) X(bitwise_not, invert)

#define DEFINE_BINARY(name, slot)                                       \
    static const clt_op *name##_op;                                     \
    static PyObject *name##_operator(PyObject *left, PyObject *right) { \
        return call_operator(name##_op, left, right, false);            \
    }                                                                   \
    static PyObject *name##_in_place(PyObject *left, PyObject *right) { \
        return call_operator(name##_op, left, right, true);             \
    }
BINARY_OPERATORS(DEFINE_BINARY)
DEFINE_BINARY(pow, power)

#define DEFINE_UNARY(name, slot)                               \
    static const clt_op *name##_op;                            \
    static PyObject *name##_operator(PyObject *operand) {      \
        return call_operator(name##_op, operand, NULL, false); \
    }
UNARY_OPERATORS(DEFINE_UNARY)

static PyObject *power(PyObject *left, PyObject *right, PyObject *modulus) {
    return modulus == Py_None ? pow_operator(left, right) : Py_NewRef(Py_NotImplemented);
}

static PyObject *power_in_place(PyObject *left, PyObject *right, PyObject *Py_UNUSED(modulus)) {
    return pow_in_place(left, right);
}

static const clt_op *comparisons[Py_GE + 1];

static PyObject *compare(PyObject *left, PyObject *right, int which) {
    return call_operator(comparisons[which], left, right, false);
}

static Py_hash_t hash_identity(PyObject *self) {
    return PyBaseObject_Type.tp_hash(self);
}

#define BINARY_SLOTS(name, slot) \
    {Py_nb_##slot, name##_operator}, {Py_nb_inplace_##slot, name##_in_place},
#define UNARY_SLOT(name, slot) {Py_nb_##slot, name##_operator},
#define FIND_OP(name, slot) name##_op = clt_op_find(#name);

static void find_ops(void) {
    static const char *const names[] = {[Py_LT] = "lt", [Py_LE] = "le", [Py_EQ] = "eq",
                                        [Py_NE] = "ne", [Py_GT] = "gt", [Py_GE] = "ge"};
    for (int which = 0; which <= Py_GE; which++)
        comparisons[which] = clt_op_find(names[which]);
    BINARY_OPERATORS(FIND_OP)
    UNARY_OPERATORS(FIND_OP)
    FIND_OP(pow, power)
}

PyTypeObject *new_type_with_operators(const char *name, size_t size, const PyType_Slot *own_slots) {
    enum { MOST_SLOTS = 64 };
    PyType_Slot slots[MOST_SLOTS] = {{Py_nb_power, power},
                                     {Py_nb_inplace_power, power_in_place},
                                     {Py_tp_richcompare, compare},
                                     {Py_tp_hash, hash_identity},
                                     BINARY_OPERATORS(BINARY_SLOTS) UNARY_OPERATORS(UNARY_SLOT)};
    PyType_Slot *end = slots;
    while (end->slot)
        end++;
    while (own_slots->slot)
        *end++ = *own_slots++;
    find_ops();
    PyType_Spec spec = {name, (int)size, 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                        slots};
    return (PyTypeObject *)PyType_FromSpec(&spec);
}
