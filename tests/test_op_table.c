/* What the op table says about its ops, and the functions on its arguments. */
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const clt_param *param_of(const char *op_name, const char *name) {
    const clt_op *op = clt_op_find(op_name);
    const int index = clt_op_param_index(op, name);
    assert_in_range(index, 0, op->param_count - 1);
    return &op->params[index];
}

/* Whether Python would read the text as the value. */
static bool reads_as(const char *text, const clt_arg *value) {
    char written[128] = "";
    char *end = NULL;
    const bool is_scalar = value->kind == CLT_ARG_SCALAR;
    if (is_scalar && value->scalar.kind == CLT_SCALAR_FLOAT)
        return strpbrk(text, ".e") && strtod(text, &end) == value->scalar.f && !*end;
    if (value->kind == CLT_ARG_ABSENT)
        return strcmp(text, "None") == 0;
    if (value->kind == CLT_ARG_BOOL)
        return strcmp(text, value->flag ? "True" : "False") == 0;
    if (value->kind == CLT_ARG_TEXT)
        snprintf(written, sizeof written, "'%s'", value->text);
    else if (value->kind == CLT_ARG_INT)
        snprintf(written, sizeof written, "%lld", (long long)value->integer);
    else if (is_scalar && value->scalar.kind == CLT_SCALAR_INT)
        snprintf(written, sizeof written, "%lld", (long long)value->scalar.i);
    return strcmp(text, written) == 0;
}

static bool is_among(const char *const *texts, const char *text) {
    while (*texts && strcmp(*texts, text) != 0)
        texts++;
    return *texts != NULL;
}

static bool has_sound_default(const clt_param *param) {
    const clt_arg *value = &param->default_value;
    if (!param->default_text)
        return value->kind == CLT_ARG_ABSENT;
    if (value->kind == CLT_ARG_TEXT && param->choices && !is_among(param->choices, value->text))
        return false;
    return (value->kind & ~param->accepts) == 0 && reads_as(param->default_text, value);
}

TEST(every_default_value_is_its_text_and_is_accepted) {
    for (size_t i = 0; i < clt_op_count(); i++) {
        const clt_op *op = clt_op_at(i);
        assert_in_range(op->param_count, 1, CLT_MAX_PARAMS);
        for (const clt_param *param = op->params; param < op->params + op->param_count; param++) {
            if (!has_sound_default(param))
                fail_msg("%s: the default of %s is unsound", op->name, param->name);
        }
    }
}

TEST(defaults_are_pytorchs) {
    assert_int_equal(param_of("sub", "alpha")->default_value.scalar.i, 1);
    assert_true(param_of("leaky_relu", "negative_slope")->default_value.scalar.f == 0.01);
    assert_int_equal(param_of("topk", "dim")->default_value.integer, -1);
    assert_true(param_of("avg_pool2d", "count_include_pad")->default_value.flag);
    assert_string_equal(param_of("pad", "mode")->default_value.text, "constant");
    assert_int_equal(param_of("max_pool2d", "stride")->default_value.kind, CLT_ARG_ABSENT);
}

TEST(every_role_has_a_name_and_what_it_refers_to) {
    for (size_t i = 0; i < clt_op_count(); i++) {
        const clt_op *op = clt_op_at(i);
        for (const clt_param *param = op->params; param < op->params + op->param_count; param++) {
            assert_non_null(clt_role_name(param->role));
            if (param->role >= CLT_ROLE_WINDOW_SIZE && param->role <= CLT_ROLE_OUTPUT_SIZE)
                assert_in_range(op->window_rank, 1, 3);
            if (param->role == CLT_ROLE_GRADIENT || param->role == CLT_ROLE_SAVED_INDICES)
                assert_non_null(clt_op_find(op->forward));
        }
    }
    for (clt_role role = 1; role <= CLT_ROLE_FORMULA; role++)
        assert_string_not_equal(clt_role_name(role), clt_role_name(role - 1));
    assert_string_equal(clt_role_name(param_of("max_pool2d", "kernel_size")->role), "window size");
    assert_int_equal(param_of("where", "condition")->role, CLT_ROLE_MASK);
    assert_int_equal(param_of("index_select", "index")->role, CLT_ROLE_INDEX_LIST);
    assert_null(clt_role_name((clt_role)-1));
    assert_null(clt_role_name((clt_role)1000));
}

TEST(a_parameter_is_found_by_its_name_or_alias) {
    const clt_op *split = clt_op_find("split");
    assert_int_equal(clt_op_param_index(split, "split_size_or_sections"), 1);
    assert_int_equal(clt_op_param_index(split, "split_size"), 1);
    assert_int_equal(clt_op_param_index(split, "dim"), 2);
    assert_int_equal(clt_op_param_index(split, "alpha"), -1);
    assert_int_equal(clt_op_param_index(NULL, "dim"), -1);
    assert_string_equal(clt_arg_kinds_text(param_of("sub", "other")->accepts),
                        "a tensor or a number");
}

TEST(an_unknown_choice_is_refused) {
    const clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(FLOATS(SHAPE(1, 3), 1)),
                                          {CLT_ARG_INTS, .ints = {INTS(1, 1)}},
                                          {CLT_ARG_TEXT, .text = "mirror"}};
    REFUSED(clt_call(list(), clt_op_find("pad"), args, NULL), CLT_BAD_ARGUMENT, "'mirror'");
}

static clt_status negated(clt_tensor **twin, const clt_tensor *tensor, void *calls) {
    ++*(int *)calls;
    return clt_neg(twin, tensor);
}

TEST(a_copied_argument_owns_what_it_points_to) {
    int64_t integers[] = {4, 5};
    char text[] = "floor";
    const clt_arg items[] = {clt_tensor_arg(FLOATS(SHAPE(2), 1, 2)),
                             {CLT_ARG_INTS, .ints = {2, integers}},
                             {CLT_ARG_TEXT, .text = text}};
    clt_arg copy;
    int calls = 0;
    OK(clt_arg_copy(&copy, &(clt_arg){CLT_ARG_LIST, .list = {3, items}}, negated, &calls));
    memset(integers, 0, sizeof integers);
    memset(text, 0, sizeof text);
    assert_int_equal(calls, 1);
    HOLDS(copy.list.items[0].tensor, SHAPE(2), -1, -2);
    assert_int_equal(copy.list.items[1].ints.values[1], 5);
    assert_string_equal(copy.list.items[2].text, "floor");
    clt_arg_release(&copy);
    assert_int_equal(copy.kind, CLT_ARG_ABSENT);
}

TEST(two_numbers_are_placed_on_a_context) {
    const clt_op *op = clt_op_find("floor_divide");
    clt_arg args[] = {clt_scalar_arg(clt_int(-7)), clt_scalar_arg(clt_int(2))};
    clt_tensor_list *results = list();
    OK(clt_place_numbers(args, op, context));
    OK(clt_call(results, op, args, NULL));
    clt_arg_release(&args[0]);
    SAME(results->items[0], TENSOR(CLT_INT64, ZERO_DIM, -4));
}

TEST(a_parsed_formula_takes_its_inputs_in_order) {
    clt_expression *blend = NULL;
    const clt_arg inputs[] = {clt_tensor_arg(FLOATS(SHAPE(2), 0, 8)),
                              clt_tensor_arg(FLOATS(SHAPE(2), 4, 0)),
                              clt_scalar_arg(clt_float(0.25))};
    OK(clt_expression_parse(&blend, "a, b, weight: a + (b - a) * weight"));
    const clt_tensor *blended = MADE_BY(clt_expression_run, blend, COUNT(inputs), inputs);
    clt_expression_release(blend);
    HOLDS(blended, SHAPE(2), 1, 6);
}

int main(void) {
    const struct CMUnitTest op_table[] = {
        ENTRY(every_default_value_is_its_text_and_is_accepted),
        ENTRY(defaults_are_pytorchs),
        ENTRY(every_role_has_a_name_and_what_it_refers_to),
        ENTRY(a_parameter_is_found_by_its_name_or_alias),
        ENTRY(an_unknown_choice_is_refused),
        ENTRY(a_copied_argument_owns_what_it_points_to),
        ENTRY(two_numbers_are_placed_on_a_context),
        ENTRY(a_parsed_formula_takes_its_inputs_in_order),
    };
    return RUN_TESTS(ON_HOST, op_table) > 0;
}
