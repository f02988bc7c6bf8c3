/* Every elementwise op and cast, for every dtype, against the independent model. */
#include "support/harness.h"
#include "support/model.h"

#include <stdlib.h>
#include <string.h>

static const clt_dtype arithmetic[] = {CLT_BOOL,    CLT_UINT8,  CLT_INT8,    CLT_INT16,
                                       CLT_INT32,   CLT_INT64,  CLT_FLOAT16, CLT_BFLOAT16,
                                       CLT_FLOAT32, CLT_FLOAT64};

/* torch.promote_types, as indices into `arithmetic`. */
static const char *const promoted[] = {"0123456789", "1133456789", "2323456789", "3333456789",
                                       "4444456789", "5555556789", "6666666889", "7777778789",
                                       "8888888889", "9999999999"};

static const char *const ops[] = {"add", "sub", "minimum", "maximum", "floor_divide"};

enum { LENGTH = 1500 };

typedef struct {
    clt_dtype dtype;
    int64_t data[LENGTH];
} column;

static clt_tensor *upload(const column *values) {
    clt_tensor **tensor = slot();
    OK(clt_from_data(tensor, context, values->dtype, INTS(LENGTH), values->data));
    return *tensor;
}

static void draw_column(column *values, clt_dtype dtype) {
    values->dtype = dtype;
    draw_elements(values->data, LENGTH, dtype);
}

static number element(const column *values, int64_t index, clt_dtype as) {
    return model_cast(model_load(values->data, index, values->dtype), values->dtype, as);
}

static bool divides_integers(const char *op, clt_dtype common) {
    return strcmp(op, "floor_divide") == 0 && !clt_dtype_is_float(common);
}

static bool is_refused(const char *op, clt_dtype a, clt_dtype b) {
    if (strcmp(op, "sub") == 0)
        return a == CLT_BOOL || b == CLT_BOOL;
    return strcmp(op, "floor_divide") == 0 && a == CLT_BOOL && b == CLT_BOOL;
}

static clt_scalar draw_alpha(const char *op, clt_dtype common) {
    if (clt_op_find(op)->param_count < 3 || one_in(2))
        return clt_int(1);
    const int64_t reach = clt_dtype_size(common) == 1 ? INT8_MAX : 300;
    return clt_dtype_is_float(common) ? clt_float((double)draw(-30, 30) / 7)
                                      : clt_int(draw(-reach, reach));
}

static void check_call(const char *op, const clt_arg *args, const column *expected) {
    clt_tensor_list *results = list();
    OK(clt_call(results, clt_op_find(op), args, NULL));
    SAME(results->items[0], upload(expected));
}

static void check_pair(const char *op, clt_dtype left, clt_dtype right, clt_dtype common) {
    static column a, b, expected;
    draw_column(&a, left);
    draw_column(&b, right);
    expected.dtype = common;
    const clt_scalar alpha = draw_alpha(op, common);
    for (int64_t i = 0; i < LENGTH; i++) {
        if (divides_integers(op, common) && element(&b, i, common) == 0)
            model_store(b.data, i, right, 1);
        model_store(expected.data, i, common,
                    model_op(op, element(&a, i, common), element(&b, i, common),
                             clt_scalar_to_double(alpha), common));
    }
    const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = upload(&a)},
                            {CLT_ARG_TENSOR, .tensor = upload(&b)},
                            {CLT_ARG_SCALAR, .scalar = alpha}};
    check_call(op, args, &expected);
}

TEST(every_op_on_every_pair_of_dtypes) {
    seed_draws(setting("CLT_TEST_SEED", 1));
    for (size_t op = 0; op < COUNT(ops); op++) {
        for (size_t left = 0; left < COUNT(arithmetic); left++) {
            for (size_t right = 0; right < COUNT(arithmetic); right++) {
                if (!is_refused(ops[op], arithmetic[left], arithmetic[right]))
                    check_pair(ops[op], arithmetic[left], arithmetic[right],
                               arithmetic[promoted[left][right] - '0']);
            }
        }
    }
}

/* The scalar is of the tensor's kind, so the result has the tensor's dtype. */
static void check_scalar(const char *op, clt_dtype dtype, int side) {
    static column values, expected;
    const bool floats = clt_dtype_is_float(dtype);
    const clt_dtype wide = floats ? CLT_FLOAT64 : CLT_INT64;
    const clt_dtype compute = floats && dtype != CLT_FLOAT64 ? CLT_FLOAT32 : dtype;
    clt_scalar scalar = floats ? clt_float(0) : clt_int(0);
    draw_elements(&scalar.i, 1, wide);
    const number operand = model_cast(model_load(&scalar.i, 0, wide), wide, compute);
    if (divides_integers(op, dtype) && operand == 0)
        return;
    draw_column(&values, dtype);
    expected.dtype = dtype;
    for (int64_t i = 0; i < LENGTH; i++) {
        if (divides_integers(op, dtype) && side == 0 && element(&values, i, dtype) == 0)
            model_store(values.data, i, dtype, 1);
        const number own = element(&values, i, dtype);
        model_store(expected.data, i, dtype,
                    model_op(op, side ? own : operand, side ? operand : own, 1, dtype));
    }
    clt_arg args[CLT_MAX_PARAMS] = {0};
    args[side] = (clt_arg){CLT_ARG_SCALAR, .scalar = scalar};
    args[1 - side] = (clt_arg){CLT_ARG_TENSOR, .tensor = upload(&values)};
    check_call(op, args, &expected);
}

TEST(scalars_on_either_side) {
    seed_draws(setting("CLT_TEST_SEED", 2));
    for (size_t dtype = 1; dtype < COUNT(arithmetic); dtype++) {
        for (int round = 0; round < 16; round++) {
            check_scalar("sub", arithmetic[dtype], round % 2);
            check_scalar("floor_divide", arithmetic[dtype], round % 2);
        }
    }
}

TEST(every_cast) {
    static column values, expected;
    seed_draws(setting("CLT_TEST_SEED", 3));
    for (int pair = 0; pair < 4 * CLT_DTYPE_COUNT * CLT_DTYPE_COUNT; pair++) {
        draw_column(&values, pair % CLT_DTYPE_COUNT);
        expected.dtype = pair / CLT_DTYPE_COUNT % CLT_DTYPE_COUNT;
        for (int64_t i = 0; i < LENGTH; i++)
            model_store(expected.data, i, expected.dtype, element(&values, i, expected.dtype));
        const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = upload(&values)},
                                {CLT_ARG_DTYPE, .dtype = expected.dtype}};
        check_call("to", args, &expected);
    }
}

TEST(operands_of_lower_priority_only_raise_the_kind) {
    const struct {
        clt_dtype with_dims, zero_dim, result;
    } cases[] = {{CLT_INT8, CLT_INT64, CLT_INT8},
                 {CLT_INT64, CLT_FLOAT16, CLT_FLOAT16},
                 {CLT_FLOAT16, CLT_FLOAT64, CLT_FLOAT16},
                 {CLT_BOOL, CLT_UINT8, CLT_UINT8},
                 {CLT_UINT8, CLT_FLOAT64, CLT_FLOAT64}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        clt_tensor **out = slot();
        OK(clt_add(out, TENSOR(cases[i].with_dims, SHAPE(1), 1),
                   TENSOR(cases[i].zero_dim, ZERO_DIM, 2), clt_none()));
        SAME(*out, TENSOR(cases[i].result, SHAPE(1), 3));
    }
    clt_tensor **sum = slot();
    OK(clt_add_scalar(sum, TENSOR(CLT_BOOL, SHAPE(2), 0, 1), clt_int(2), clt_none()));
    SAME(*sum, TENSOR(CLT_INT64, SHAPE(2), 2, 3));
}

int main(void) {
    const struct CMUnitTest values[] = {
        ENTRY(every_op_on_every_pair_of_dtypes),
        ENTRY(scalars_on_either_side),
        ENTRY(every_cast),
        ENTRY(operands_of_lower_priority_only_raise_the_kind),
    };
    return RUN_TESTS(ON_EACH_ISA | ON_INTERPRETER, values) > 0;
}
