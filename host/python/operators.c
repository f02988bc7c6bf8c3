/* Python's operators, for tensors and for their tracers in a fused function. */
#include "arguments.h"

/* Handles an operand that the op does not take. Returning NotImplemented lets Python ask the other
 * operand, which suits an unknown type. For another library's array or number it is an error, since
 * that library would compute the result on the host, or == would quietly give False. It is also an
 * error in an in-place operator, which would otherwise bind its name to a new object. */
static PyObject *decline_operand(const bound_call *call, int param, PyObject *operand,
                                 bool in_place) {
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
        return decline_operand(&call, 0, left, in_place);
    if (result == CONVERTED && right) {
        result = bind_value(&call, 1, right);
        if (result == NOT_THAT_KIND)
            return decline_operand(&call, 1, right, in_place);
    }
    return result == CONVERTED ? run_call(&call, in_place) : NULL;
}

/* Each row defines the functions that it names, and puts them in its slots.
 * X(op, slot, function, in-place slot, in-place function) */
/* clang-format off */
#define BINARY_OPERATORS(X) \
    X(add, Py_nb_add, add_operator, Py_nb_inplace_add, add_in_place) \
    X(sub, Py_nb_subtract, subtract_operator, Py_nb_inplace_subtract, subtract_in_place) \
    X(mul, Py_nb_multiply, multiply_operator, Py_nb_inplace_multiply, multiply_in_place) \
    X(div, Py_nb_true_divide, true_divide_operator, Py_nb_inplace_true_divide, true_divide_in_place) \
    X(floor_divide, Py_nb_floor_divide, floor_divide_operator, Py_nb_inplace_floor_divide, floor_divide_in_place) \
    X(remainder, Py_nb_remainder, remainder_operator, Py_nb_inplace_remainder, remainder_in_place) \
    X(bitwise_and, Py_nb_and, and_operator, Py_nb_inplace_and, and_in_place) \
    X(bitwise_or, Py_nb_or, or_operator, Py_nb_inplace_or, or_in_place) \
    X(bitwise_xor, Py_nb_xor, xor_operator, Py_nb_inplace_xor, xor_in_place) \
    X(bitwise_left_shift, Py_nb_lshift, lshift_operator, Py_nb_inplace_lshift, lshift_in_place) \
    X(bitwise_right_shift, Py_nb_rshift, rshift_operator, Py_nb_inplace_rshift, rshift_in_place)

/* X(op, slot, function) */
#define UNARY_OPERATORS(X) \
    X(neg, Py_nb_negative, negative_operator) \
    X(abs, Py_nb_absolute, absolute_operator) \
    X(bitwise_not, Py_nb_invert, invert_operator)
/* clang-format on */

#define DEFINE_BINARY(name, slot, function, in_place_slot, in_place_function) \
    static const clt_op *name##_op;                                           \
    static PyObject *function(PyObject *left, PyObject *right) {              \
        return call_operator(name##_op, left, right, false);                  \
    }                                                                         \
    static PyObject *in_place_function(PyObject *left, PyObject *right) {     \
        return call_operator(name##_op, left, right, true);                   \
    }
BINARY_OPERATORS(DEFINE_BINARY)

#define DEFINE_UNARY(name, slot, function)                     \
    static const clt_op *name##_op;                            \
    static PyObject *function(PyObject *operand) {             \
        return call_operator(name##_op, operand, NULL, false); \
    }
UNARY_OPERATORS(DEFINE_UNARY)

/* The slots for ** take a third operand, the modulus of the built-in pow. */
static const clt_op *pow_op;

static PyObject *power_operator(PyObject *left, PyObject *right, PyObject *modulus) {
    if (modulus != Py_None)
        Py_RETURN_NOTIMPLEMENTED;
    return call_operator(pow_op, left, right, false);
}

static PyObject *power_in_place(PyObject *left, PyObject *right, PyObject *Py_UNUSED(modulus)) {
    return call_operator(pow_op, left, right, true);
}

/* As in PyTorch, @= binds its name to a new tensor, since a product has a shape of its own. */
static const clt_op *matmul_op;

static PyObject *matmul_operator(PyObject *left, PyObject *right) {
    return call_operator(matmul_op, left, right, false);
}

static const clt_op *comparisons[Py_GE + 1];

static PyObject *compare(PyObject *left, PyObject *right, int comparison) {
    return call_operator(comparisons[comparison], left, right, false);
}

/* A type that defines == has no hash unless it defines one too. */
static Py_hash_t hash_identity(PyObject *self) {
    return PyBaseObject_Type.tp_hash(self);
}

static PyObject *refuse_construction(PyTypeObject *Py_UNUSED(type), PyObject *Py_UNUSED(args),
                                     PyObject *Py_UNUSED(keywords)) {
    (void)fail(DTYPE_ERROR, "make a tensor with cltensor.tensor(data) or cltensor.empty(shape)");
    return NULL;
}

#define BINARY_SLOTS(name, slot, function, in_place_slot, in_place_function) \
    {slot, function}, {in_place_slot, in_place_function},
#define UNARY_SLOT(name, slot, function) {slot, function},
#define FIND_OP(name, ...) name##_op = clt_op_find(#name);

static void find_ops(void) {
    static const char *const names[] = {[Py_LT] = "lt", [Py_LE] = "le", [Py_EQ] = "eq",
                                        [Py_NE] = "ne", [Py_GT] = "gt", [Py_GE] = "ge"};
    for (int comparison = 0; comparison <= Py_GE; comparison++)
        comparisons[comparison] = clt_op_find(names[comparison]);
    BINARY_OPERATORS(FIND_OP)
    UNARY_OPERATORS(FIND_OP)
    pow_op = clt_op_find("pow");
    matmul_op = clt_op_find("matmul");
}

PyTypeObject *new_type_with_operators(const char *name, size_t size, const PyType_Slot *own_slots) {
    enum { MAX_SLOTS = 64 };
    PyType_Slot slots[MAX_SLOTS] = {{Py_nb_power, power_operator},
                                    {Py_nb_inplace_power, power_in_place},
                                    {Py_nb_matrix_multiply, matmul_operator},
                                    {Py_tp_richcompare, compare},
                                    {Py_tp_hash, hash_identity},
                                    {Py_tp_new, refuse_construction},
                                    BINARY_OPERATORS(BINARY_SLOTS) UNARY_OPERATORS(UNARY_SLOT)};
    int count = 0;
    while (slots[count].slot)
        count++;
    for (int i = 0; own_slots[i].slot; i++)
        slots[count + i] = own_slots[i];
    find_ops();
    PyType_Spec spec = {name, (int)size, 0, Py_TPFLAGS_DEFAULT, slots};
    return (PyTypeObject *)PyType_FromSpec(&spec);
}
