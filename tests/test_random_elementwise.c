/* The tuned elementwise paths against the reference loops, over random layouts and values. */
#include "support/layouts.h"
#include "support/model.h"

#include <string.h>

typedef struct {
    const char *op;
    clt_dtype input, other, out;
    bool scalar_other;
    bool scaled;
} signature;

/* These persist, so that a failing case can be described and freed. */
static twin input, other, out;
static const char *running_op;

static int finish_case(void **state) {
    if (running_op) {
        print_error("in %s\n", running_op);
        print_twin("input", &input);
        print_twin("other", &other);
        print_twin("out", &out);
    }
    running_op = NULL;
    free_twin(&input);
    free_twin(&other);
    free_twin(&out);
    return release_all(state);
}

static shape draw_shape(void) {
    static const int64_t sizes[] = {1,  2,  3,  3,  4,  5,   7,   8,    16,
                                    17, 32, 33, 48, 64, 100, 257, 1024, 9001};
    shape drawn = {one_in(12) ? (int)draw(5, CLT_MAX_RANK) : (int)draw(0, 4), {0}};
    int64_t room = one_in(20) ? 400000 : 20000;
    for (int i = 0; i < drawn.rank; i++) {
        int64_t size = drawn.rank > 4 ? draw(1, 3) : DRAW_FROM(sizes);
        size = drawn.rank == 1 && one_in(2) ? draw(1, room) : size > room ? 1 : size;
        room /= size;
        drawn.sizes[drawn.rank - 1 - i] = size;
    }
    return drawn;
}

/* A shape that broadcasts to the whole. */
static shape draw_part(shape whole) {
    if (!one_in(3))
        return whole;
    shape part = {(int)draw(whole.rank > 0, whole.rank), {0}};
    for (int dim = 0; dim < part.rank; dim++)
        part.sizes[dim] = one_in(3) ? 1 : whole.sizes[whole.rank - part.rank + dim];
    return part;
}

/* A 0-dim divisor may be narrowed to its low byte, so that must not be zero. */
static void remove_zeros(void *elements, int64_t count, clt_dtype dtype) {
    for (int64_t i = 0; i < count && !clt_dtype_is_float(dtype); i++)
        ((uint8_t *)elements)[i * clt_dtype_size(dtype)] |=
            !((uint8_t *)elements)[i * clt_dtype_size(dtype)];
}

static void call_on(int side, const signature *call, twin *target, clt_scalar scalar) {
    if (strcmp(call->op, "copy") == 0) {
        OK(clt_copy(target->view[side], other.view[side]));
    } else if (strcmp(call->op, "fill") == 0) {
        OK(clt_fill(target->view[side], scalar));
    } else {
        const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = input.view[side]},
                                call->scalar_other
                                    ? (clt_arg){CLT_ARG_SCALAR, .scalar = scalar}
                                    : (clt_arg){CLT_ARG_TENSOR, .tensor = other.view[side]},
                                clt_scalar_arg(call->scaled ? clt_int(-3) : clt_none())};
        clt_tensor *outs[CLT_MAX_OUTS] = {target->view[side]};
        OK(clt_call(list(), clt_op_find(call->op), args, outs));
    }
}

static void run_case(const signature *call, shape whole, const int *other_order) {
    static const int row_major[] = {1, 0};
    const bool tidy = one_in(2);
    const bool in_place = call->input == call->out && one_in(4);
    const bool input_is_whole = in_place || call->scalar_other || other_order || one_in(2);
    const int *order = other_order ? row_major : NULL;
    running_op = call->op;
    draw_twin(&input, call->input, input_is_whole ? whole : draw_part(whole), order, tidy, NULL);
    draw_twin(&other, call->other, input_is_whole && !other_order ? draw_part(whole) : whole,
              other_order, tidy, strcmp(call->op, "floor_divide") == 0 ? remove_zeros : NULL);
    if (!in_place)
        draw_twin(&out, call->out, whole, order, tidy, NULL);
    const int64_t magnitude = draw(1, 100);
    const clt_scalar scalar = clt_int(one_in(2) ? magnitude : -magnitude);
    for (int side = 0; side < SIDES; side++)
        call_on(side, call, in_place ? &input : &out, scalar);
    check_twin(in_place ? &input : &out);
    running_op = NULL;
    assert_int_equal(finish_case(NULL), 0);
}

static signature draw_signature(void) {
    static const char *const ops[] = {"add",          "sub",          "minimum", "maximum",
                                      "floor_divide", "floor_divide", "copy",    "fill"};
    static const clt_dtype floats[] = {CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT32, CLT_FLOAT64};
    static const clt_dtype integers[] = {CLT_UINT8, CLT_INT8, CLT_INT16, CLT_INT32, CLT_INT64};
    signature call = {.op = DRAW_FROM(ops)};
    call.input = one_in(2) ? DRAW_FROM(floats) : DRAW_FROM(integers);
    call.other = one_in(4) ? DRAW_FROM(integers) : call.input;
    call.out = one_in(4) ? DRAW_FROM(floats) : call.input;
    const clt_op *op = clt_op_find(call.op);
    if (op) {
        call.scalar_other = (op->params[1].accepts & CLT_ARG_SCALAR) && one_in(4);
        call.scaled = op->param_count == 3 && one_in(3);
    } else {
        call.other = (clt_dtype)draw(0, CLT_DTYPE_COUNT - 1);
        call.out = one_in(2) ? call.other : (clt_dtype)draw(0, CLT_DTYPE_COUNT - 1);
    }
    return call;
}

TEST(random_ops_dtypes_and_layouts) {
    /* A CPU's kernels serve every layout, so one compile buys many cases there. */
    const clt_profile profile = clt_context_device(context)->profile;
    const int layouts = profile == CLT_PROFILE_CPU ? 25 : 1;
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + profile);
    for (budget left = make_budget(on_host() ? 2000 : 200, profile == CLT_PROFILE_CPU ? 12 : 25);
         spend(&left);) {
        const signature call = draw_signature();
        for (int i = 0; i < layouts; i++)
            run_case(&call, draw_shape(), NULL);
    }
}

TEST(transposed_operands) {
    static const int column_major[] = {0, 1};
    static const signature calls[] = {
        {.op = "sub", CLT_FLOAT32, CLT_FLOAT32, CLT_FLOAT32},
        {.op = "floor_divide", CLT_INT64, CLT_INT16, CLT_INT64},
        {.op = "copy", CLT_UINT8, CLT_UINT8, CLT_UINT8},
    };
    seed_draws(setting("CLT_TEST_SEED", 2));
    for (int round = 0; round < 24; round++) {
        const int64_t rows = draw(16, 200);
        run_case(&calls[round % COUNT(calls)], SHAPE(rows, draw(16, 200)), column_major);
    }
}

/* The host has loops of its own for these. */
TEST(cheap_ops_on_16_bit_floats) {
    static const char *const ops[] = {"add",     "sub", "mul", "div", "minimum",
                                      "maximum", "neg", "abs", "relu"};
    seed_draws(setting("CLT_TEST_SEED", 4));
    for (size_t round = 0; round < 16 * COUNT(ops); round++) {
        const clt_dtype half = round % 2 ? CLT_FLOAT16 : CLT_BFLOAT16;
        const signature call = {.op = ops[round % COUNT(ops)], half, half, half};
        run_case(&call, SHAPE(draw(1, 3), draw(1, 3000)), (int[]){1, 0});
    }
}

/* Streaming stores begin where the operands outgrow the cache, which is at most 32 MiB. */
TEST(tensors_larger_than_the_cache) {
    static const int64_t rows[][2] = {{1, 3000017}, {2999, 1031}, {1000003, 3}, {20011, 157}};
    seed_draws(setting("CLT_TEST_SEED", 3));
    for (size_t i = 0; i < COUNT(rows); i++) {
        running_op = "sub";
        const shape whole = SHAPE(rows[i][0], rows[i][1]);
        draw_twin(&input, CLT_INT64, whole, (int[]){1, 0}, true, NULL);
        draw_twin(&other, CLT_INT8, SHAPE(rows[i][1]), NULL, false, NULL);
        draw_twin(&out, CLT_INT32, whole, (int[]){1, 0}, i == 2, NULL);
        for (int side = 0; side < SIDES; side++)
            OK(clt_sub(&out.view[side], input.view[side], other.view[side], clt_none()));
        check_twin(&out);
        running_op = NULL;
        assert_int_equal(finish_case(NULL), 0);
    }
}

int main(void) {
    const struct CMUnitTest random_layouts[] = {
        cmocka_unit_test_teardown(random_ops_dtypes_and_layouts, finish_case),
    };
    const struct CMUnitTest special_layouts[] = {
        cmocka_unit_test_teardown(transposed_operands, finish_case),
        cmocka_unit_test_teardown(tensors_larger_than_the_cache, finish_case),
    };
    const struct CMUnitTest halves[] = {
        cmocka_unit_test_teardown(cheap_ops_on_16_bit_floats, finish_case),
    };
    return RUN_TESTS(ON_EACH_ISA, halves) +
               RUN_TESTS(ON_EACH_ISA | ON_SPECIALIZED | ON_OPENCL | SLOW_ON_MOBILE,
                         random_layouts) +
               RUN_TESTS(ON_EACH_ISA | ON_SPECIALIZED | SLOW_ON_MOBILE, special_layouts) >
           0;
}
