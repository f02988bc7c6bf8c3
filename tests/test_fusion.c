/* Fused expressions against the same ops run one by one, and the syntax of formulas. */
#include "support/layouts.h"
#include "support/model.h"

#include <stdio.h>
#include <string.h>

enum { MOST_INPUTS = 24, MOST_VALUES = 400 };

/* An expression, built in step with the eager results of its nodes. */
static struct {
    clt_expression *expression;
    twin twins[MOST_INPUTS];
    clt_arg inputs[MOST_INPUTS];
    int input_count;
    int count;
    clt_node nodes[MOST_VALUES];
    clt_arg values[MOST_VALUES];
} built;

static int finish_case(void **state) {
    clt_expression_release(built.expression);
    for (int i = 0; i < built.count; i++) {
        if (i < built.input_count)
            free_twin(&built.twins[i]);
        else
            clt_arg_release(&built.values[i]);
    }
    memset(&built, 0, sizeof built);
    return release_all(state);
}

static void add_input(shape whole, bool may_broadcast) {
    static const clt_dtype dtypes[] = {CLT_BOOL,    CLT_UINT8,   CLT_INT32,
                                       CLT_INT64,   CLT_FLOAT16, CLT_BFLOAT16,
                                       CLT_FLOAT32, CLT_FLOAT32, CLT_FLOAT64};
    clt_dtype dtype = DRAW_FROM(dtypes);
    if (dtype == CLT_FLOAT64 && !clt_context_device(context)->float64)
        dtype = CLT_FLOAT32;
    whole.rank = may_broadcast && one_in(8) ? 0 : whole.rank;
    for (int dim = 0; may_broadcast && dim < whole.rank; dim++)
        whole.sizes[dim] = one_in(4) ? 1 : whole.sizes[dim];
    twin *made = &built.twins[built.input_count];
    draw_twin(made, dtype, whole, NULL, one_in(2), NULL);
    built.values[built.count] = built.inputs[built.input_count++] =
        clt_tensor_arg(made->view[TESTED]);
    OK(clt_expression_input(&built.nodes[built.count++], built.expression));
}

static clt_arg draw_constant(const clt_param *param) {
    if (param->accepts & CLT_ARG_DTYPE)
        return (clt_arg){CLT_ARG_DTYPE,
                         .dtype = DRAW_FROM(((clt_dtype[]){CLT_INT16, CLT_FLOAT16, CLT_FLOAT32}))};
    if (param->choices)
        return (clt_arg){CLT_ARG_TEXT, .text = param->choices[draw(0, 1)]};
    return clt_scalar_arg(one_in(2) ? clt_int(draw(1, 5)) : clt_float((double)draw(-30, 30) / 7));
}

/* Adds an op on the latest value and any others, if the eager op takes them. */
static void try_an_op(void) {
    const clt_op *op =
        one_in(20) ? clt_op_find("to") : clt_op_at((size_t)draw(0, (int64_t)clt_op_count() - 1));
    if (op->family != CLT_FAMILY_ELEMENTWISE && strcmp(op->name, "to") != 0)
        return;
    if (strcmp(op->name, "prelu") == 0) /* a weight that is computed takes a launch of its own */
        return;
    clt_arg args[CLT_MAX_PARAMS] = {0};
    clt_node nodes[CLT_MAX_PARAMS];
    for (int i = 0; i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        const int value = i == 0 ? built.count - 1 : (int)draw(0, built.count - 1);
        const bool is_tensor = (param->accepts & CLT_ARG_TENSOR) &&
                               (i == 0 || param->accepts == CLT_ARG_TENSOR || !one_in(3));
        nodes[i] = is_tensor ? built.nodes[value] : CLT_NO_NODE;
        if (is_tensor || !param->default_text || one_in(2))
            args[i] = is_tensor ? built.values[value] : draw_constant(param);
    }
    clt_tensor_list result = {0};
    if (clt_call(&result, op, args, NULL) != CLT_OK)
        return;
    for (int i = 0; i < op->param_count; i++) {
        if (args[i].kind > CLT_ARG_TENSOR)
            OK(clt_expression_constant(&nodes[i], built.expression, args[i]));
    }
    OK(clt_expression_apply(&built.nodes[built.count], built.expression, op, nodes));
    built.values[built.count++] = clt_tensor_arg(result.items[0]);
    result.count = 0;
    clt_list_release(&result);
}

static shape shape_of(const clt_tensor *tensor) {
    shape made = {clt_rank(tensor), {0}};
    memcpy(made.sizes, clt_sizes(tensor), made.rank * sizeof(int64_t));
    return made;
}

/* Returns what the fused call used. The outs are given, so any allocation is a temporary. */
static clt_stats run_case(shape whole, int inputs, int ops, int results) {
    OK(clt_expression_new(&built.expression));
    for (int i = 0; i < inputs; i++)
        add_input(whole, i + 1 < inputs);
    while (built.count < inputs + ops)
        try_an_op();
    const clt_tensor *expected[CLT_MAX_OUTS];
    clt_tensor *outs[CLT_MAX_OUTS];
    for (int i = 0; i < results; i++) {
        const int value = i ? (int)draw(inputs - 1, built.count - 1) : built.count - 1;
        const shape own = shape_of(expected[i] = built.values[value].tensor);
        OK(clt_expression_result(built.expression, built.nodes[value]));
        outs[i] = tensor_of(clt_dtype_of(expected[i]), own, VALUES(1));
    }
    clt_context_trim(context);
    const clt_stats before = clt_context_stats(context);
    OK(clt_expression_run(outs, built.expression, (size_t)inputs, built.inputs));
    const clt_stats after = clt_context_stats(context);
    for (int i = 0; i < results; i++)
        SAME(outs[i], expected[i]);
    assert_int_equal(finish_case(NULL), 0);
    return (clt_stats){.launches = after.launches - before.launches,
                       .allocations = after.allocations - before.allocations};
}

static shape draw_shape(void) {
    static const int64_t sizes[] = {1, 2, 3, 8, 16, 17, 33};
    return one_in(4) ? SHAPE(draw(1, 3000))
                     : SHAPE(DRAW_FROM(sizes), DRAW_FROM(sizes), DRAW_FROM(sizes));
}

TEST(a_random_expression_is_one_launch_with_the_bits_of_its_steps) {
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + clt_context_device(context)->profile);
    for (budget left = make_budget(on_host() ? 600 : 40, 8); spend(&left);) {
        const clt_stats used =
            run_case(draw_shape(), (int)draw(1, 6), (int)draw(1, 10), (int)draw(1, 3));
        assert_int_equal(used.launches, 1);
        assert_int_equal(used.allocations, 0);
    }
}

TEST(an_expression_too_large_for_a_kernel_is_cut) {
    seed_draws(setting("CLT_TEST_SEED", 2));
    uint64_t cases = 0;
    uint64_t launches = 0;
    for (budget left = make_budget(on_host() ? 30 : 1, 100); spend(&left); cases++) {
        const shape whole = cases % 2 ? SHAPE(2, 2, 3, 2, 2, 2, 2, 2, 2) : SHAPE(5, 40);
        launches += run_case(whole, MOST_INPUTS, on_host() ? 300 : 60, (int)draw(1, 3)).launches;
    }
    assert_true(launches > cases);
}

#define T clt_tensor_arg
#define FUSED(outs, formula, ...) \
    clt_fused(outs, formula, COUNT(((clt_arg[]){__VA_ARGS__})), (clt_arg[]){__VA_ARGS__})

TEST(results_can_replace_inputs) {
    clt_tensor *pair[] = {FLOATS(SHAPE(3), 1, 2, 3), FLOATS(SHAPE(3), 10, 20, 30)};
    const uint64_t launches = clt_context_stats(context).launches;
    OK(FUSED(pair, "a, b: a + b, a - b", T(pair[0]), T(pair[1])));
    assert_int_equal(clt_context_stats(context).launches - launches, 1);
    HOLDS(pair[0], SHAPE(3), 11, 22, 33);
    HOLDS(pair[1], SHAPE(3), -9, -18, -27);
    OK(FUSED(pair, "a, b: b, a", T(pair[0]), T(pair[1])));
    HOLDS(pair[0], SHAPE(3), -9, -18, -27);
    HOLDS(pair[1], SHAPE(3), 11, 22, 33);
}

TEST(a_zero_divisor_costs_no_input) {
    clt_tensor *a = TENSOR(CLT_INT32, SHAPE(2, 2), 7, 8, 9, 10);
    clt_tensor *b = TENSOR(CLT_INT32, SHAPE(2), 3, 4);
    REFUSED(FUSED(&a, "a, b: a // (b - 3) + 1", T(a), T(b)), CLT_ZERO_DIVISION, "by zero");
    REFUSED(FUSED(&a, "a, n: a % (n - 3)", T(a), clt_scalar_arg(clt_int(3))), CLT_ZERO_DIVISION,
            "by zero");
    HOLDS(a, SHAPE(2, 2), 7, 8, 9, 10);
    const uint64_t launches = clt_context_stats(context).launches;
    OK(FUSED(&a, "a, b: a // (b - 1) + 1", T(a), T(b)));
    assert_int_equal(clt_context_stats(context).launches - launches, 2);
    HOLDS(a, SHAPE(2, 2), 4, 3, 5, 4);
}

TEST(each_result_has_its_own_shape) {
    clt_tensor *outs[2] = {NULL, NULL};
    OK(FUSED(outs, "a, b: a * 2, a + b", T(FLOATS(SHAPE(2), 1, 2)),
             T(FLOATS(SHAPE(2, 1), 10, 20))));
    keep(outs[0]);
    keep(outs[1]);
    HOLDS(outs[0], SHAPE(2), 2, 4);
    HOLDS(outs[1], SHAPE(2, 2), 11, 12, 21, 22);
}

TEST(new_shapes_and_numbers_compile_nothing) {
    uint64_t programs = 0;
    for (int64_t turn = 0; turn < 6; turn++) {
        clt_tensor **out = slot();
        OK(FUSED(out, "x, s: relu(x - s) * 3",
                 T(counting(CLT_FLOAT32, SHAPE(1 + turn, 70001 + turn))),
                 clt_scalar_arg(clt_float((double)turn))));
        const clt_stats stats = clt_context_stats(context);
        assert_true(turn == 0 || stats.compiles + stats.cache_hits == programs);
        programs = stats.compiles + stats.cache_hits;
    }
}

/* The expected values are Python's. */
TEST(formulas_read_as_python_does) {
    static const struct {
        const char *formula;
        double value;
    } cases[] = {
        {"x: -x ** 2 + 2 ** -1", -8.5},
        {"x: x * 2 ** 3 ** 2", 1536},
        {"x: 10 - x - 2 * x % 4", 5},
        {"x: x / (1 / 3)", 9},
        {"x: x * (7 // 2) + 1e1 + .5", 19.5},
        {"x: 1 << x + 1 | 3 & ~x", 16},
        {"x: y = x + 1; x = y * y; x - y", 12},
        {"x: where(x >= 3, -inf, 0)", -INFINITY},
        {"x: clamp(x, max=2) + div(x, -2, rounding_mode='trunc')", 1},
        {" x :\n to(x * 100, int8) * True", 44},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        clt_tensor **out = slot();
        OK(FUSED(out, cases[i].formula, T(TENSOR(CLT_INT64, SHAPE(1), 3))));
        HOLDS(*out, SHAPE(1), cases[i].value);
    }
}

TEST(a_bad_formula_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"x + 1", "character 3 of the formula: expected ':'"},
        {"x, x: x", "a new name"},
        {"x: x + y", "character 8 of the formula: 'y' is not among the inputs"},
        {"x: (x + 1", "expected ')'"},
        {"x: x 1", "expected an operator"},
        {"x: 0 < x < 2", "do not chain"},
        {"x: cube(x)", "'cube' is not an op"},
        {"x: sum(x)", "sum: it cannot be fused"},
        {"x: exp(x, x)", "no such parameter"},
        {"x: minimum(x)", "other is missing"},
        {"x: div(x, x, rounding_mode='up')", "must be 'trunc' or 'floor'"},
        {"x: x + 99999999999999999999", "does not fit 64 bits"},
        {"x: x, x, x, x, x, x, x, x, x", "at most 8 results"},
        {"x, y: x", "2 inputs, but the call has 1"},
    };
    clt_tensor *x = FLOATS(SHAPE(1), 1);
    for (size_t i = 0; i < COUNT(cases); i++)
        REFUSED(FUSED(slot(), cases[i][0], T(x)), CLT_BAD_ARGUMENT, cases[i][1]);
    REFUSED(FUSED(slot(), "x: x & x", T(x)), CLT_BAD_DTYPE,
            "fused: bitwise_and: the operands are float32");
    REFUSED(FUSED(slot(), "x: 1 + 2", T(x)), CLT_BAD_DTYPE, "depends on no tensor");

    char formula[3 * CLT_MAX_NODES] = "x: x";
    for (int i = 0; i < CLT_MAX_NODES; i++)
        memcpy(&formula[4 + 2 * i], "+x", 2);
    REFUSED(FUSED(slot(), formula, T(x)), CLT_BAD_ARGUMENT,
            "at most 1024 inputs, constants and ops");
    formula[2 + 2 * CLT_MAX_NODES] = '\0';
    clt_tensor **longest = slot();
    OK(FUSED(longest, formula, T(x)));
    HOLDS(*longest, SHAPE(1), CLT_MAX_NODES);
    memset(formula + 3, '(', 300);
    REFUSED(FUSED(slot(), formula, T(x)), CLT_BAD_ARGUMENT, "nest at most 200");
}

int main(void) {
    const struct CMUnitTest expressions[] = {
        cmocka_unit_test_teardown(a_random_expression_is_one_launch_with_the_bits_of_its_steps,
                                  finish_case),
        cmocka_unit_test_teardown(an_expression_too_large_for_a_kernel_is_cut, finish_case),
        ENTRY(results_can_replace_inputs),
        ENTRY(a_zero_divisor_costs_no_input),
        ENTRY(each_result_has_its_own_shape),
        ENTRY(new_shapes_and_numbers_compile_nothing),
    };
    const struct CMUnitTest formulas[] = {
        ENTRY(formulas_read_as_python_does),
        ENTRY(a_bad_formula_is_refused_with_its_place),
    };
    return RUN_TESTS(ON_EACH_ISA | ON_OPENCL | SLOW_ON_MOBILE, expressions) +
               RUN_TESTS(ON_HOST, formulas) >
           0;
}
