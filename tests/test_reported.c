/* The cases of data/reported.jsonl: inputs of the kinds that broke other backends. */
#include "support/harness.h"
#include "support/model.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 256 };

static number number_of(const json_t *value) {
    if (json_is_string(value))
        return strtod(json_string_value(value), NULL);
    if (json_is_integer(value))
        return (number)json_integer_value(value);
    return json_is_real(value) ? json_real_value(value) : json_is_true(value);
}

static size_t read_ints(int64_t *numbers, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++)
        numbers[i] = json_integer_value(json_array_get(array, i));
    return json_array_size(array);
}

static clt_dtype dtype_of(const json_t *name) {
    clt_dtype dtype = CLT_BOOL;
    OK(clt_dtype_from_name(&dtype, json_string_value(name)));
    return dtype;
}

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS];
    int64_t lists[CLT_MAX_PARAMS][CLT_MAX_RANK];
} call;

static void set_plain_arg(call *made, int index, const json_t *value) {
    const unsigned accepts = made->op->params[index].accepts;
    clt_arg *arg = &made->args[index];
    if (json_is_array(value))
        *arg = (clt_arg){CLT_ARG_INTS,
                         .ints = {read_ints(made->lists[index], value), made->lists[index]}};
    else if (accepts & CLT_ARG_DTYPE)
        *arg = (clt_arg){CLT_ARG_DTYPE, .dtype = dtype_of(value)};
    else if (accepts & CLT_ARG_TEXT)
        *arg = (clt_arg){CLT_ARG_TEXT, .text = json_string_value(value)};
    else if (accepts & CLT_ARG_BOOL)
        *arg = (clt_arg){CLT_ARG_BOOL, .flag = json_is_true(value)};
    else if (accepts & CLT_ARG_INT)
        *arg = (clt_arg){CLT_ARG_INT, .integer = json_integer_value(value)};
    else if (json_is_integer(value))
        *arg = (clt_arg){CLT_ARG_SCALAR, .scalar = clt_int(json_integer_value(value))};
    else
        *arg = (clt_arg){CLT_ARG_SCALAR, .scalar = clt_float(json_real_value(value))};
}

static clt_tensor *apply_view(const clt_tensor *tensor, const json_t *step) {
    call view = {.op = clt_op_find(json_string_value(json_array_get(step, 0))),
                 .args = {{CLT_ARG_TENSOR, .tensor = tensor}}};
    for (size_t i = 1; i < json_array_size(step); i++)
        set_plain_arg(&view, (int)i, json_array_get(step, i));
    clt_tensor_list *results = list();
    OK(clt_call(results, view.op, view.args, NULL));
    return results->items[0];
}

static clt_tensor *tensor_from(const json_t *description) {
    const clt_dtype dtype = dtype_of(json_object_get(description, "dtype"));
    const json_t *values = json_object_get(description, "data");
    int64_t sizes[CLT_MAX_RANK];
    const int rank = (int)read_ints(sizes, json_object_get(description, "shape"));
    int64_t *data = calloc(json_array_size(values) + 1, sizeof *data);
    for (size_t i = 0; i < json_array_size(values); i++)
        model_store(data, (int64_t)i, dtype, number_of(json_array_get(values, i)));
    clt_tensor *tensor = NULL;
    OK(clt_from_data(&tensor, context, dtype, rank, sizes, data));
    free(data);
    keep(tensor);
    const json_t *views = json_object_get(description, "view");
    for (size_t i = 0; i < json_array_size(views); i++)
        tensor = apply_view(tensor, json_array_get(views, i));
    return tensor;
}

static void run_case(void **state) {
    const json_t *test = *state;
    const json_t *positional = json_object_get(test, "args");
    const json_t *named = json_object_get(test, "kwargs");
    const json_t *expected = json_object_get(test, "expect");
    const json_t *out = json_object_get(named, "out");
    call made = {.op = clt_op_find(json_string_value(json_object_get(test, "op")))};
    assert_non_null(made.op);
    size_t used = out != NULL;
    for (int i = 0; i < made.op->param_count; i++) {
        const json_t *value = json_array_get(positional, i);
        value = value ? value : json_object_get(named, made.op->params[i].name);
        used += value != NULL;
        if (json_is_object(value))
            made.args[i] = (clt_arg){CLT_ARG_TENSOR, .tensor = tensor_from(value)};
        else if (value)
            set_plain_arg(&made, i, value);
    }
    assert_int_equal(used, json_array_size(positional) + json_object_size(named));

    clt_tensor *outs[CLT_MAX_OUTS] = {out ? tensor_from(out) : NULL};
    clt_tensor_list *results = list();
    const clt_status status = clt_call(results, made.op, made.args, outs);
    if (json_is_string(expected)) {
        assert_in_range(status, CLT_BAD_ARGUMENT, CLT_ZERO_DIVISION);
        return;
    }
    OK(status);
    assert_int_equal(results->count, json_array_size(expected));
    for (size_t i = 0; i < results->count; i++)
        SAME(out ? outs[0] : results->items[i], tensor_from(json_array_get(expected, i)));
}

int main(void) {
    static struct CMUnitTest tests[MOST_CASES];
    size_t count = 0;
    FILE *file = fopen(TEST_DATA "/reported.jsonl", "r");
    if (!file)
        return 1;
    json_t *cases = json_array();
    char *line = NULL;
    for (size_t capacity = 0; count < MOST_CASES && getline(&line, &capacity, file) > 0;) {
        json_t *test = json_loads(line, 0, NULL);
        if (json_array_append_new(cases, test) != 0)
            abort();
        tests[count++] = (struct CMUnitTest){json_string_value(json_object_get(test, "name")),
                                             run_case, NULL, release_all, test};
    }
    free(line);
    fclose(file);
    const int failures =
        run_tests_on(ON_EACH_ISA | ON_OPENCL | SLOW_ON_MOBILE, "reported", tests, count) +
        run_tests_on(ON_SPECIALIZED | NOT_MOBILE, "reported", tests, count);
    json_decref(cases);
    return failures > 0 || count == 0;
}
