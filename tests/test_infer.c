/* clt_infer and the meta context. */
#include "support/harness.h"
#include "support/model.h"

#include <stdio.h>
#include <string.h>

#define INT_ARG(value) ((clt_arg){CLT_ARG_INT, .integer = value})
#define INTS_ARG(...) ((clt_arg){CLT_ARG_INTS, .ints = {INTS(__VA_ARGS__)}})
#define FLAG_ARG(value) ((clt_arg){CLT_ARG_BOOL, .flag = value})
#define TEXT_ARG(value) ((clt_arg){CLT_ARG_TEXT, .text = value})
#define LIST_ARG(...) \
    ((clt_arg){CLT_ARG_LIST, .list = {COUNT(((clt_arg[]){__VA_ARGS__})), (clt_arg[]){__VA_ARGS__}}})
#define ARGS(...) ((const clt_arg[CLT_MAX_PARAMS]){__VA_ARGS__})
#define OUTS(...) ((clt_tensor *const[CLT_MAX_OUTS]){__VA_ARGS__})

static clt_tensor *empty(clt_dtype dtype, shape extents) {
    return MADE_BY(clt_empty, context, dtype, extents.rank, extents.sizes);
}

/* It also checks that the device does nothing. */
static clt_tensor **inferred(const char *op, const clt_arg *args, clt_tensor *const *outs,
                             size_t count) {
    clt_tensor_list *results = list();
    const clt_stats before = clt_context_stats(context);
    OK(clt_infer(results, clt_op_find(op), args, outs));
    const clt_stats after = clt_context_stats(context);
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(results->count, count);
    for (size_t i = 0; i < count; i++)
        assert_ptr_equal(clt_context_of(results->items[i]), clt_meta_context());
    return results->items;
}

static clt_status infer(const char *op, const clt_arg *args, clt_tensor *const *outs) {
    return clt_infer(list(), clt_op_find(op), args, outs);
}

#define DESCRIBES(tensor, dtype, extents, ...)         \
    do {                                               \
        assert_int_equal(clt_dtype_of(tensor), dtype); \
        LAID_OUT(tensor, extents, __VA_ARGS__);        \
    } while (0)

TEST(each_family_gives_pytorchs_shapes_dtypes_and_strides) {
    const clt_arg x = clt_tensor_arg(empty(CLT_FLOAT32, SHAPE(2, 4, 6)));
    const clt_arg turned =
        clt_tensor_arg(MADE_BY(clt_transpose, empty(CLT_INT32, SHAPE(6, 4)), 0, 1));
    clt_tensor **made = inferred("div", ARGS(turned, clt_scalar_arg(clt_int(2))), NULL, 1);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(4, 6), 1, 4);
    made = inferred("max_pool2d", ARGS(x, INT_ARG(2), [6] = FLAG_ARG(true)), NULL, 2);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(2, 2, 3), 6, 3, 1);
    DESCRIBES(made[1], CLT_INT64, SHAPE(2, 2, 3), 6, 3, 1);
    made = inferred("split", ARGS(x, INT_ARG(4), INT_ARG(2)), NULL, 2);
    DESCRIBES(made[1], CLT_FLOAT32, SHAPE(2, 4, 2), 24, 6, 1);
    assert_int_equal(clt_storage_offset(made[1]), 4);
    made = inferred("permute", ARGS(x, INTS_ARG(2, 0, 1)), NULL, 1);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(6, 2, 4), 1, 24, 6);
    made = inferred("reshape", ARGS(turned, INTS_ARG(3, -1)), NULL, 1);
    DESCRIBES(made[0], CLT_INT32, SHAPE(3, 8), 8, 1);
    made = inferred("copy_", ARGS(x, turned), NULL, 1);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(2, 4, 6), 24, 6, 1);
    made = inferred("sum", ARGS(turned, INT_ARG(0)), NULL, 1);
    DESCRIBES(made[0], CLT_INT64, SHAPE(6), 1);
    made = inferred("softmax", ARGS(x, INT_ARG(1)), NULL, 1);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(2, 4, 6), 24, 6, 1);
    made = inferred("cat", ARGS(LIST_ARG(x, x), INT_ARG(1)), NULL, 1);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(2, 8, 6), 48, 6, 1);
    made = inferred("fused", ARGS(TEXT_ARG("a: a + 1, a > 0"), LIST_ARG(turned)), NULL, 2);
    DESCRIBES(made[0], CLT_INT32, SHAPE(4, 6), 1, 4);
    DESCRIBES(made[1], CLT_BOOL, SHAPE(4, 6), 1, 4);
}

TEST(an_out_is_described_as_the_call_would_leave_it_and_is_not_changed) {
    const clt_arg x = clt_tensor_arg(counting(CLT_FLOAT32, SHAPE(2, 3)));
    clt_tensor *wider = MADE_BY(clt_transpose, TENSOR(CLT_FLOAT64, SHAPE(3, 2), 7), 0, 1);
    clt_tensor *growing = resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1, 1));
    clt_tensor **made = inferred("sub", ARGS(x, x), OUTS(wider), 1);
    DESCRIBES(made[0], CLT_FLOAT64, SHAPE(2, 3), 1, 2);
    made = inferred("topk", ARGS(x, INT_ARG(2)), OUTS(growing), 2);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(2, 2), 2, 1);
    DESCRIBES(made[1], CLT_INT64, SHAPE(2, 2), 2, 1);
    inferred("fill_", ARGS(clt_tensor_arg(wider), clt_scalar_arg(clt_int(1))), NULL, 1);
    HOLDS(wider, SHAPE(2, 3), 7);
    HOLDS(growing, SHAPE(1, 1), 0);
    REFUSED(infer("sub", ARGS(x, x), OUTS(resizable(CLT_RESIZE_BOUNDED, SHAPE(1, 5)))),
            CLT_BAD_SHAPE, "sub: out is bounded to 5 elements");
}

TEST(outs_that_coincide_are_refused) {
    const clt_arg x = clt_tensor_arg(empty(CLT_INT64, SHAPE(2, 3)));
    clt_tensor *out = empty(CLT_INT64, SHAPE(2));
    clt_tensor *alias = MADE_BY(clt_narrow, out, 0, 0, 2);
    REFUSED(infer("max", ARGS(x, INT_ARG(1)), OUTS(out, out)), CLT_BAD_ARGUMENT, "same tensor");
    REFUSED(infer("max", ARGS(x, INT_ARG(1)), OUTS(out, alias)), CLT_BAD_ARGUMENT, "same memory");
    inferred("max", ARGS(x, INT_ARG(1)), OUTS(out, empty(CLT_INT64, SHAPE(2))), 2);
    inferred("max", ARGS(x, INT_ARG(1)), OUTS(out), 2);
}

TEST(two_wraps_of_one_memory_coincide) {
    int64_t values[2];
    const clt_arg x = clt_tensor_arg(empty(CLT_INT64, SHAPE(2, 3)));
    clt_tensor *out = MADE_BY(clt_wrap, reference, CLT_INT64, INTS(2), &(clt_host_memory){values});
    clt_tensor *alias =
        MADE_BY(clt_wrap, reference, CLT_INT64, INTS(2), &(clt_host_memory){values});
    REFUSED(infer("max", ARGS(x, INT_ARG(1)), OUTS(out, alias)), CLT_BAD_ARGUMENT, "same memory");
}

TEST(a_shape_that_depends_on_values_is_unsupported) {
    const clt_arg x = clt_tensor_arg(counting(CLT_INT64, SHAPE(3)));
    REFUSED(infer("nonzero", ARGS(x), NULL), CLT_UNSUPPORTED, "depends on the input's values");
    REFUSED(infer("tensor_split", ARGS(x, x), NULL), CLT_UNSUPPORTED, "values");
    clt_tensor **made =
        inferred("nonzero", ARGS(clt_tensor_arg(empty(CLT_BOOL, SHAPE(0, 2)))), NULL, 1);
    DESCRIBES(made[0], CLT_INT64, SHAPE(0, 2), 2, 1);
}

TEST(arguments_may_be_of_any_contexts_but_not_null) {
    const clt_arg x = clt_tensor_arg(empty(CLT_FLOAT32, SHAPE(3)));
    const clt_arg meta =
        clt_tensor_arg(MADE_BY(clt_empty, clt_meta_context(), CLT_INT8, INTS(2, 1)));
    clt_tensor **made = inferred("mul", ARGS(x, meta), NULL, 1);
    DESCRIBES(made[0], CLT_FLOAT32, SHAPE(2, 3), 3, 1);
    REFUSED(clt_infer(NULL, clt_op_find("neg"), ARGS(x), NULL), CLT_BAD_ARGUMENT, "is NULL");
    REFUSED(clt_infer(list(), NULL, ARGS(x), NULL), CLT_BAD_ARGUMENT, "op is NULL");
    REFUSED(infer("neg", NULL, NULL), CLT_BAD_ARGUMENT, "args is NULL");
    REFUSED(infer("neg", ARGS(clt_tensor_arg(NULL)), NULL), CLT_BAD_ARGUMENT, "input is NULL");
}

TEST(typed_functions_take_meta_tensors_of_any_size) {
    const int64_t batch = 1LL << 40;
    clt_tensor *x =
        MADE_BY(clt_full, clt_meta_context(), CLT_FLOAT16, INTS(batch, 8, 8), clt_int(1));
    x = MADE_BY(clt_max_pool2d, NULL, x, &(clt_pool_params){.kernel_size = {2, 2}});
    x = MADE_BY(clt_flatten, MADE_BY(clt_sigmoid, x), 1, 2);
    x = MADE_BY(clt_argmax, x, (clt_dims){1, {1}});
    DESCRIBES(x, CLT_INT64, SHAPE(batch), 1);
}

TEST(a_meta_tensor_cannot_be_read) {
    clt_tensor *real = FLOATS(SHAPE(1), 5);
    clt_tensor *meta = MADE_BY(clt_to_context, real, clt_meta_context());
    float value = 0;
    void *data = NULL;
    clt_scalar item;
    clt_comparison comparison;
    REFUSED(clt_download(meta, &value, sizeof value), CLT_UNSUPPORTED, "meta tensor");
    REFUSED(clt_item(&item, meta), CLT_UNSUPPORTED, "meta tensor");
    REFUSED(clt_data(&data, meta), CLT_UNSUPPORTED, "meta tensor");
    REFUSED(clt_copy(real, meta), CLT_UNSUPPORTED, "meta tensor");
    REFUSED(clt_compare(&comparison, real, meta, NULL), CLT_UNSUPPORTED, "meta tensor");
    REFUSED(clt_sub(slot(), real, meta, clt_none()), CLT_BAD_ARGUMENT, "another context");
    HOLDS(real, SHAPE(1), 5);
}

TEST(the_meta_context_survives_a_release) {
    clt_context_release(clt_meta_context());
    assert_string_equal(clt_context_device(clt_meta_context())->id, "meta");
    assert_int_equal(clt_numel(MADE_BY(clt_empty, clt_meta_context(), CLT_BOOL, INTS(3))), 3);
}

/* The rest holds clt_infer against clt_call, on random calls of every op, of which many are bad. */

static int64_t below(size_t limit) {
    return draw(0, (int64_t)limit - 1);
}

/* The tensors of one call mostly have this shape and dtype, so that they fit together. */
static shape usual_shape;
static clt_dtype usual_dtype;

static shape random_shape(void) {
    shape extents = {(int)below(6)};
    for (int dim = 0; dim < extents.rank; dim++)
        extents.sizes[dim] = below(20) ? 1 + below(3) : 0;
    return extents;
}

static clt_dtype random_dtype(void) {
    return below(2) ? CLT_FLOAT32 : (clt_dtype)below(CLT_DTYPE_COUNT);
}

/* Indices are 0 and the rest are 1, so that few calls fail for their values. */
static clt_tensor *random_tensor(clt_role role) {
    const bool is_index = role == CLT_ROLE_INDEX || role == CLT_ROLE_INDEX_LIST ||
                          role == CLT_ROLE_INDICES || role == CLT_ROLE_SAVED_INDICES;
    const clt_dtype dtype = is_index ? CLT_INT64 : role == CLT_ROLE_MASK ? CLT_BOOL : usual_dtype;
    const shape extents = role == CLT_ROLE_INDEX_LIST ? SHAPE(2) : usual_shape;
    clt_tensor *tensor =
        TENSOR(below(8) ? dtype : random_dtype(), below(8) ? extents : random_shape(), !is_index);
    const int64_t change = clt_rank(tensor) > 0 ? below(8) : -1;
    if (change == 0)
        return MADE_BY(clt_transpose, tensor, 0, -1);
    if (change == 1)
        return MADE_BY(clt_as_strided, tensor, clt_rank(tensor), clt_sizes(tensor),
                       (int64_t[CLT_MAX_RANK]){0}, 0);
    return tensor;
}

static int64_t random_integer(clt_role role) {
    const bool is_often_zero = role == CLT_ROLE_WINDOW_PADDING || role == CLT_ROLE_DIM;
    return below(4) ? !is_often_zero : below(6) - 2;
}

static const char *random_text(const clt_param *param) {
    static const char *const formulas[] = {"a, b: a + b * 2", "a, b: a // 0", "a, b: a < b, -b"};
    size_t count = 0;
    while (param->choices && param->choices[count])
        count++;
    return count ? param->choices[below(count)] : formulas[below(COUNT(formulas))];
}

/* What a list argument points to. */
typedef struct {
    int64_t integers[3];
    clt_arg items[2];
} list_memory;

static clt_arg random_arg(const clt_param *param, list_memory *memory) {
    const clt_scalar numbers[] = {clt_int(0),     clt_int(2),       clt_int(-1),   clt_int(1000),
                                  clt_bool(true), clt_float(1e300), clt_float(0.5)};
    if (param->default_text && below(2))
        return (clt_arg){CLT_ARG_ABSENT};
    unsigned kind = 0;
    while (!(kind & param->accepts))
        kind = 1U << below(8);
    switch (kind) {
    case CLT_ARG_TENSOR:
        return clt_tensor_arg(random_tensor(param->role));
    case CLT_ARG_SCALAR:
        return clt_scalar_arg(numbers[below(COUNT(numbers))]);
    case CLT_ARG_INT:
        return INT_ARG(random_integer(param->role));
    case CLT_ARG_BOOL:
        return FLAG_ARG(below(2));
    case CLT_ARG_DTYPE:
        return (clt_arg){CLT_ARG_DTYPE, .dtype = random_dtype()};
    case CLT_ARG_TEXT:
        return TEXT_ARG(random_text(param));
    case CLT_ARG_INTS:
        for (size_t i = 0; i < COUNT(memory->integers); i++)
            memory->integers[i] = random_integer(param->role);
        return (clt_arg){CLT_ARG_INTS, .ints = {(size_t)below(4), memory->integers}};
    default:
        for (size_t i = 0; i < COUNT(memory->items); i++)
            memory->items[i] = clt_tensor_arg(random_tensor(param->role));
        return (clt_arg){CLT_ARG_LIST, .list = {COUNT(memory->items), memory->items}};
    }
}

/* None, a new tensor of any resize mode, the first argument, or the previous out. */
static clt_tensor *random_out(const clt_arg *first, clt_tensor *previous) {
    const int64_t choice = below(12);
    if (choice > 3)
        return NULL;
    if (choice == 0)
        return previous && clt_rank(previous) && below(2) ? MADE_BY(clt_transpose, previous, 0, 0)
                                                          : previous;
    if (choice == 1 && first->kind == CLT_ARG_TENSOR)
        return (clt_tensor *)first->tensor;
    clt_tensor *out = below(3) ? random_tensor(CLT_ROLE_OPERAND) : empty(usual_dtype, SHAPE(0));
    (void)clt_set_resize_mode(out, (clt_resize_mode)below(CLT_RESIZE_IF_EMPTY + 1));
    return out;
}

typedef struct {
    char text[2048];
} outcome;

static outcome describe(clt_status status, const clt_tensor_list *results,
                        clt_tensor *const *outs) {
    outcome found = {""};
    FILE *text = fmemopen(found.text, sizeof found.text - 1, "w");
    fprintf(text, "%s %s", clt_status_name(status), status ? clt_last_error() : "");
    for (size_t i = 0; i < results->count; i++) {
        const clt_tensor *result = results->items[i] ? results->items[i] : outs[i];
        fprintf(text, "; %s at %lld", clt_dtype_name(clt_dtype_of(result)),
                (long long)clt_storage_offset(result));
        for (int dim = 0; dim < clt_rank(result); dim++)
            fprintf(text, ", %lld by %lld", (long long)clt_sizes(result)[dim],
                    (long long)clt_strides(result)[dim]);
    }
    fclose(text);
    return found;
}

/* Returns whether the call succeeded. */
static bool check_random_call(const clt_op *op) {
    clt_arg args[CLT_MAX_PARAMS] = {0};
    list_memory memory[CLT_MAX_PARAMS];
    clt_tensor *outs[CLT_MAX_OUTS] = {0};
    usual_shape = random_shape();
    usual_dtype = random_dtype();
    for (int i = 0; i < op->param_count; i++)
        args[i] = random_arg(&op->params[i], &memory[i]);
    for (int i = 0; i < op->out_count && i < 2; i++)
        outs[i] = random_out(args, outs[0]);

    clt_tensor_list *described = list(), *made = list();
    const clt_stats before = clt_context_stats(context);
    const clt_status status = clt_infer(described, op, args, outs);
    const clt_stats after = clt_context_stats(context);
    assert_memory_equal(&before, &after, sizeof before);
    const outcome inference = describe(status, described, outs);
    if (status == CLT_UNSUPPORTED && strstr(inference.text, "values"))
        return false;
    /* A large scale factor asks for more memory than a machine may have. */
    if (status == CLT_OK && described->count > 0 && described->items[0] &&
        clt_numel(described->items[0]) > 1 << 26)
        return false;
    const outcome actual = describe(clt_call(made, op, args, outs), made, outs);
    const bool refused_for_values = status == CLT_OK && strstr(actual.text, " holds ");
    if (!refused_for_values && strcmp(actual.text, inference.text) != 0)
        fail_msg("%s: clt_call gives %s\nand clt_infer gives %s", op->name, actual.text,
                 inference.text);
    return status == CLT_OK;
}

TEST(infer_agrees_with_call_on_every_op) {
    seed_draws(setting("CLT_TEST_SEED", 1));
    size_t ops_that_ran = 0;
    for (size_t i = 0; i < clt_op_count(); i++) {
        bool ran = false;
        for (int trial = 0; trial < 400; trial++) {
            ran |= check_random_call(clt_op_at(i));
            assert_int_equal(release_all(NULL), 0);
        }
        ops_that_ran += ran;
    }
    assert_true(ops_that_ran * 10 >= clt_op_count() * 9);
    assert_int_equal(clt_context_stats(clt_meta_context()).bytes_live, 0);
}

int main(void) {
    const struct CMUnitTest inference[] = {
        ENTRY(each_family_gives_pytorchs_shapes_dtypes_and_strides),
        ENTRY(an_out_is_described_as_the_call_would_leave_it_and_is_not_changed),
        ENTRY(outs_that_coincide_are_refused),
        ENTRY(two_wraps_of_one_memory_coincide),
        ENTRY(a_shape_that_depends_on_values_is_unsupported),
        ENTRY(arguments_may_be_of_any_contexts_but_not_null),
        ENTRY(typed_functions_take_meta_tensors_of_any_size),
        ENTRY(a_meta_tensor_cannot_be_read),
        ENTRY(the_meta_context_survives_a_release),
    };
    const struct CMUnitTest random_calls[] = {ENTRY(infer_agrees_with_call_on_every_op)};
    return RUN_TESTS(EVERYWHERE | NOT_GPU | NOT_MOBILE, inference) +
               RUN_TESTS(ON_HOST, random_calls) >
           0;
}
