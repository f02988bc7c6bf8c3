/* The op table's rows for advanced indexing, and their typed functions. */
#include "ops/rows.h"
#include "ops/index/advanced/ops.h"

/* Each op that writes is followed by its form that works in place. */
enum {
    INDEX,
    MASKED_SELECT,
    EMBEDDING,
    TAKE_ALONG_DIM,
    ONE_HOT,
    INDEX_PUT,
    SCATTER = INDEX_PUT + 2,
    SCATTER_ADD = SCATTER + 2,
    INDEX_ADD = SCATTER_ADD + 2
};

/* clang-format off */
#define READING(which, name, summary, logic, ...) \
    [which] = {OP(name, summary, MOVEMENT, PARAMS(__VA_ARGS__), OUTS(1)), &logic}
#define WRITING(which, name, summary, logic, ...)        \
    READING(which, name, summary, logic, __VA_ARGS__),   \
    [which + 1] = {OP(name "_", "Do " name " in place", IN_PLACE, PARAMS(__VA_ARGS__)), &logic}
#define INDEX_ITEMS PARAM("indices", INDICES, CLT_ARG_LIST)

static const clt_op_row rows[] = {
    READING(INDEX, "index", "input[indices], where each item is positions, a mask or None", clt_index_logic,
            INPUT, INDEX_ITEMS),
    READING(MASKED_SELECT, "masked_select", "A list of the elements where mask is true", clt_masked_select_logic,
            INPUT, PARAM("mask", MASK, TENSOR_KIND)),
    READING(EMBEDDING, "embedding", "The row of weight at each position in the input; max_norm must be None",
            clt_embedding_logic, PARAM("input", INDEX_LIST, TENSOR_KIND), PARAM("weight", OPERAND, TENSOR_KIND),
            PARAM("padding_idx", POSITION, INT_KIND, DEFAULT_NONE),
            PARAM("max_norm", FACTOR, NUMBER_KIND, DEFAULT_NONE),
            PARAM("norm_type", EXPONENT, NUMBER_KIND, DEFAULT_FLOAT(2.0)),
            FLAG("scale_grad_by_freq", DEFAULT_FALSE), FLAG("sparse", DEFAULT_FALSE)),
    READING(TAKE_ALONG_DIM, "take_along_dim", "A gather that broadcasts, and takes negative indices",
            clt_take_along_logic, INPUT, PARAM("indices", INDEX, TENSOR_KIND),
            PARAM("dim", DIM, INT_KIND, DEFAULT_NONE)),
    READING(ONE_HOT, "one_hot", "For each class in the input, a row of zeros with a 1 at that position",
            clt_one_hot_logic, PARAM("input", INDEX_LIST, TENSOR_KIND),
            PARAM("num_classes", COUNT, INT_KIND, DEFAULT_INT(-1))),
    WRITING(INDEX_PUT, "index_put", "The input, with values put or added at input[indices]", clt_index_put_logic,
            INPUT, INDEX_ITEMS, PARAM("values", OPERAND, TENSOR_KIND), FLAG("accumulate", DEFAULT_FALSE)),
    WRITING(SCATTER, "scatter", "The input, with src put at the positions that index gives along a dim",
            clt_scatter_logic, INPUT, DIM, PARAM("index", INDEX, TENSOR_KIND),
            PARAM("src", OPERAND, TENSOR_KIND | NUMBER_KIND, .alias = "value"),
            PARAM("reduce", OPTION, CLT_ARG_TEXT, DEFAULT_NONE, KEYWORD_ONLY, CHOICES("add", "multiply"))),
    WRITING(SCATTER_ADD, "scatter_add", "The input, with src added at the positions that index gives along a dim",
            clt_scatter_add_logic, INPUT, DIM, PARAM("index", INDEX, TENSOR_KIND),
            PARAM("src", OPERAND, TENSOR_KIND)),
    WRITING(INDEX_ADD, "index_add", "The input, with alpha * source's slices added to the listed ones along a dim",
            clt_index_add_logic, INPUT, DIM, PARAM("index", INDEX_LIST, TENSOR_KIND),
            PARAM("source", OPERAND, TENSOR_KIND),
            PARAM("alpha", FACTOR, NUMBER_KIND, DEFAULT_WHOLE_NUMBER(1), KEYWORD_ONLY)),
};
/* clang-format on */

const clt_op_rows clt_advanced_index_rows = ROWS(rows);

#define CALL(op, ...) \
    clt_call_row(&rows[op], out, NULL, (const clt_arg[CLT_MAX_PARAMS]){__VA_ARGS__})

static clt_status list_indices(clt_arg *items, size_t count, const clt_tensor *const *indices) {
    if (count > 0)
        CLT_REQUIRE(indices);
    if (count > CLT_MAX_RANK)
        return clt_fail(CLT_BAD_INDEX, "there are %zu indices, and the most is %d", count,
                        CLT_MAX_RANK);
    for (size_t i = 0; i < count; i++)
        items[i] = clt_optional_tensor_arg(indices[i]);
    return CLT_OK;
}

clt_status clt_index(clt_tensor **out, const clt_tensor *input, size_t count,
                     const clt_tensor *const *indices) {
    clt_arg items[CLT_MAX_RANK];
    CLT_TRY(CLT_PUBLIC_CALL("index", list_indices(items, count, indices)));
    return CALL(INDEX, clt_tensor_arg(input), {CLT_ARG_LIST, .list = {count, items}});
}

clt_status clt_index_put(clt_tensor **out, const clt_tensor *input, size_t count,
                         const clt_tensor *const *indices, const clt_tensor *values,
                         bool accumulate) {
    clt_arg items[CLT_MAX_RANK];
    CLT_TRY(CLT_PUBLIC_CALL("index_put", list_indices(items, count, indices)));
    return CALL(INDEX_PUT, clt_tensor_arg(input), {CLT_ARG_LIST, .list = {count, items}},
                clt_tensor_arg(values), clt_flag_arg(accumulate));
}

clt_status clt_embedding(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight) {
    return CALL(EMBEDDING, clt_tensor_arg(input), clt_tensor_arg(weight));
}

clt_status clt_masked_select(clt_tensor **out, const clt_tensor *input, const clt_tensor *mask) {
    return CALL(MASKED_SELECT, clt_tensor_arg(input), clt_tensor_arg(mask));
}

clt_status clt_take_along_dim(clt_tensor **out, const clt_tensor *input, const clt_tensor *indices,
                              const int64_t *dim) {
    return CALL(TAKE_ALONG_DIM, clt_tensor_arg(input), clt_tensor_arg(indices),
                dim ? clt_int_arg(*dim) : (clt_arg){CLT_ARG_ABSENT});
}

clt_status clt_one_hot(clt_tensor **out, const clt_tensor *input, int64_t num_classes) {
    return CALL(ONE_HOT, clt_tensor_arg(input), clt_int_arg(num_classes));
}

clt_status clt_scatter(clt_tensor **out, const clt_tensor *input, int64_t dim,
                       const clt_tensor *index, const clt_tensor *src) {
    return CALL(SCATTER, clt_tensor_arg(input), clt_int_arg(dim), clt_tensor_arg(index),
                clt_tensor_arg(src));
}

clt_status clt_scatter_value(clt_tensor **out, const clt_tensor *input, int64_t dim,
                             const clt_tensor *index, clt_scalar value) {
    return CALL(SCATTER, clt_tensor_arg(input), clt_int_arg(dim), clt_tensor_arg(index),
                clt_scalar_arg(value));
}

clt_status clt_scatter_add(clt_tensor **out, const clt_tensor *input, int64_t dim,
                           const clt_tensor *index, const clt_tensor *src) {
    return CALL(SCATTER_ADD, clt_tensor_arg(input), clt_int_arg(dim), clt_tensor_arg(index),
                clt_tensor_arg(src));
}

clt_status clt_index_add(clt_tensor **out, const clt_tensor *input, int64_t dim,
                         const clt_tensor *index, const clt_tensor *source, clt_scalar alpha) {
    return CALL(INDEX_ADD, clt_tensor_arg(input), clt_int_arg(dim), clt_tensor_arg(index),
                clt_tensor_arg(source), clt_scalar_arg(alpha));
}
