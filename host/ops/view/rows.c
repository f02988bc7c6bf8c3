/* The op table's rows for splits, views and the ops that work in place. */
#include "ops/rows.h"
#include "ops/view/views.h"

/* Views and splits have no work to lower, so their rows call the typed functions. */

enum {
    SPLIT,
    SPLIT_WITH_SIZES,
    UNSAFE_SPLIT,
    UNSAFE_SPLIT_WITH_SIZES,
    CHUNK,
    TENSOR_SPLIT,
    HSPLIT,
    VSPLIT,
    DSPLIT,
    UNBIND,
    NARROW,
    SELECT,
    SLICE,
    RESHAPE,
    VIEW,
    PERMUTE,
    TRANSPOSE,
    TRANSPOSE_MATRIX,
    MOVEDIM,
    SQUEEZE,
    UNSQUEEZE,
    FLATTEN,
    UNFLATTEN,
    EXPAND,
    DIAGONAL,
    UNFOLD,
    AS_STRIDED,
    CONTIGUOUS,
    TO,
    COPY,
    FILL
};

static int64_t integer_arg(const clt_op_call *call, int param) {
    return clt_arg_of(call, param)->integer;
}

/* Reads an integer parameter whose default is None. */
static int64_t integer_arg_or(const clt_op_call *call, int param, int64_t usual) {
    return call->args[param].kind == CLT_ARG_ABSENT ? usual : call->args[param].integer;
}

static clt_status split_by_number(clt_tensor_list *pieces, const clt_op_call *call) {
    const clt_tensor *input = call->args[0].tensor;
    const int64_t number = integer_arg(call, 1);
    switch (call->row->which) {
    case CHUNK:
        return clt_chunk(pieces, input, number, integer_arg(call, 2));
    case TENSOR_SPLIT:
        return clt_tensor_split(pieces, input, number, integer_arg(call, 2));
    case HSPLIT:
        return clt_hsplit(pieces, input, number);
    case VSPLIT:
        return clt_vsplit(pieces, input, number);
    case DSPLIT:
        return clt_dsplit(pieces, input, number);
    case UNBIND:
        return clt_unbind(pieces, input, number);
    default:
        return clt_split(pieces, input, number, integer_arg(call, 2));
    }
}

static clt_status split_by_list(clt_tensor_list *pieces, const clt_op_call *call) {
    const clt_tensor *input = call->args[0].tensor;
    const size_t count = call->args[1].ints.count;
    const int64_t *numbers = call->args[1].ints.values;
    switch (call->row->which) {
    case TENSOR_SPLIT:
        return clt_tensor_split_indices(pieces, input, count, numbers, integer_arg(call, 2));
    case HSPLIT:
        return clt_hsplit_indices(pieces, input, count, numbers);
    case VSPLIT:
        return clt_vsplit_indices(pieces, input, count, numbers);
    case DSPLIT:
        return clt_dsplit_indices(pieces, input, count, numbers);
    default:
        return clt_split_with_sizes(pieces, input, count, numbers, integer_arg(call, 2));
    }
}

static clt_status split(clt_op_call *call, clt_tensor_list *pieces) {
    const clt_arg *args = call->args;
    if (args[1].kind == CLT_ARG_TENSOR)
        return clt_tensor_split_tensor(pieces, args[0].tensor, args[1].tensor,
                                       integer_arg(call, 2));
    return args[1].kind == CLT_ARG_INTS ? split_by_list(pieces, call)
                                        : split_by_number(pieces, call);
}

static clt_status squeeze(clt_tensor **view, const clt_tensor *input, const clt_arg *dim) {
    static const int64_t no_dims[1];
    if (dim->kind == CLT_ARG_ABSENT)
        return clt_squeeze(view, input, 0, NULL);
    if (dim->kind == CLT_ARG_INT)
        return clt_squeeze(view, input, 1, &dim->integer);
    return clt_squeeze(view, input, clt_rank_of_list(dim),
                       dim->ints.count ? dim->ints.values : no_dims);
}

static clt_status movedim(clt_tensor **view, const clt_tensor *input, const clt_arg *source,
                          const clt_arg *destination) {
    if (source->kind != destination->kind ||
        (source->kind == CLT_ARG_INTS && source->ints.count != destination->ints.count))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "source and destination must be two integers, or two lists of one length");
    if (source->kind == CLT_ARG_INT)
        return clt_movedim(view, input, 1, &source->integer, &destination->integer);
    return clt_movedim(view, input, clt_rank_of_list(source), source->ints.values,
                       destination->ints.values);
}

static clt_status as_strided(clt_tensor **view, const clt_op_call *call) {
    const clt_tensor *input = call->args[0].tensor;
    const clt_arg *sizes = &call->args[1];
    const clt_arg *strides = &call->args[2];
    if (sizes->ints.count != strides->ints.count)
        return clt_fail(CLT_BAD_ARGUMENT, "size has %zu entries, but stride has %zu",
                        sizes->ints.count, strides->ints.count);
    return clt_as_strided(view, input, clt_rank_of_list(sizes), sizes->ints.values,
                          strides->ints.values, integer_arg_or(call, 3, clt_storage_offset(input)));
}

static clt_status make_view(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    clt_tensor **view = call->outs;
    const clt_arg *args = call->args;
    const clt_tensor *input = args[0].tensor;
    switch (call->row->which) {
    case NARROW:
        return clt_narrow(view, input, args[1].integer, args[2].integer, args[3].integer);
    case SELECT:
        return clt_select(view, input, args[1].integer, args[2].integer);
    case SLICE:
        return clt_slice(view, input, integer_arg(call, 1), integer_arg_or(call, 2, 0),
                         integer_arg_or(call, 3, INT64_MAX), integer_arg(call, 4));
    case PERMUTE:
        return clt_permute(view, input, clt_rank_of_list(&args[1]), args[1].ints.values);
    case EXPAND:
        return clt_expand(view, input, clt_rank_of_list(&args[1]), args[1].ints.values);
    case TRANSPOSE:
        return clt_transpose(view, input, args[1].integer, args[2].integer);
    case TRANSPOSE_MATRIX:
        return clt_t(view, input);
    case MOVEDIM:
        return movedim(view, input, &args[1], &args[2]);
    case DIAGONAL:
        return clt_diagonal(view, input, integer_arg(call, 1), integer_arg(call, 2),
                            integer_arg(call, 3));
    case UNFOLD:
        return clt_unfold(view, input, args[1].integer, args[2].integer, args[3].integer);
    case SQUEEZE:
        return squeeze(view, input, &args[1]);
    case UNSQUEEZE:
        return clt_unsqueeze(view, input, args[1].integer);
    default:
        return as_strided(view, call);
    }
}

static const clt_op_logic split_logic = {.run = split};
static const clt_op_logic view_logic = {.run = make_view};

/* clang-format off */
#define ROW(which, name, summary, family, logic, ...) \
    [which] = {OP(name, summary, family, PARAMS(INPUT, ##__VA_ARGS__)), &logic, which}
#define SPLIT_ROW(which, name, summary, ...) ROW(which, name, summary, SPLIT, split_logic, __VA_ARGS__)
#define VIEW_ROW(which, name, summary, ...)  ROW(which, name, summary, VIEW, view_logic, __VA_ARGS__)
#define CUTS(kinds) PARAM("indices_or_sections", SECTIONS, kinds, .alias = "sections")
#define SPLIT_SIZES PARAM("split_sizes", SECTIONS, LIST_KIND)

static const clt_op_row rows[] = {
    SPLIT_ROW(SPLIT, "split", "Pieces of one size, or of the listed sizes",
              PARAM("split_size_or_sections", SECTIONS, INT_KIND | LIST_KIND, .alias = "split_size"), DIM_OR(0)),
    SPLIT_ROW(SPLIT_WITH_SIZES, "split_with_sizes", "Pieces of the listed sizes", SPLIT_SIZES, DIM_OR(0)),
    SPLIT_ROW(UNSAFE_SPLIT, "unsafe_split", "The same as split by one size",
              PARAM("split_size", COUNT, INT_KIND), DIM_OR(0)),
    SPLIT_ROW(UNSAFE_SPLIT_WITH_SIZES, "unsafe_split_with_sizes", "The same as split_with_sizes",
              SPLIT_SIZES, DIM_OR(0)),
    SPLIT_ROW(CHUNK, "chunk", "At most this many pieces, of one size but for the last",
              PARAM("chunks", COUNT, INT_KIND), DIM_OR(0)),
    SPLIT_ROW(TENSOR_SPLIT, "tensor_split", "Exactly this many pieces, or the pieces between indices",
              CUTS(INT_KIND | LIST_KIND | TENSOR_KIND), DIM_OR(0)),
    SPLIT_ROW(HSPLIT, "hsplit", "Equal pieces, or pieces between indices, along dim 1 (0 if 1-D)",
              CUTS(INT_KIND | LIST_KIND)),
    SPLIT_ROW(VSPLIT, "vsplit", "Equal pieces, or pieces between indices, along dim 0", CUTS(INT_KIND | LIST_KIND)),
    SPLIT_ROW(DSPLIT, "dsplit", "Equal pieces, or pieces between indices, along dim 2", CUTS(INT_KIND | LIST_KIND)),
    SPLIT_ROW(UNBIND, "unbind", "Each position along a dim, which is removed", DIM_OR(0)),

    VIEW_ROW(NARROW, "narrow", "A run of positions along a dim",
             DIM, PARAM("start", POSITION, INT_KIND), PARAM("length", COUNT, INT_KIND)),
    VIEW_ROW(SELECT, "select", "One position along a dim, which is removed",
             DIM, PARAM("index", POSITION, INT_KIND)),
    VIEW_ROW(SLICE, "slice", "Python's [start:end:step] along a dim",
             DIM_OR(0), PARAM("start", POSITION, INT_KIND, DEFAULT_NONE),
             PARAM("end", POSITION, INT_KIND, DEFAULT_NONE), PARAM("step", COUNT, INT_KIND, DEFAULT_INT(1))),
    ROW(RESHAPE, "reshape", "The same elements in a new shape; a copy if no view will do", VIEW,
        clt_reshape_logic, PARAM("shape", SHAPE, LIST_KIND)),
    ROW(VIEW, "view", "The same elements in a new shape, or the same bytes as another dtype", VIEW,
        clt_view_logic, PARAM("size", SHAPE, LIST_KIND | CLT_ARG_DTYPE, .alias = "dtype")),
    VIEW_ROW(PERMUTE, "permute", "The dims in a new order", PARAM("dims", PERMUTATION, LIST_KIND)),
    VIEW_ROW(TRANSPOSE, "transpose", "Two dims swapped", PARAM("dim0", DIM, INT_KIND), PARAM("dim1", DIM, INT_KIND)),
    ROW(TRANSPOSE_MATRIX, "t", "The transpose of a matrix", VIEW, view_logic),
    VIEW_ROW(MOVEDIM, "movedim", "Some dims moved, and the rest in their old order",
             PARAM("source", DIM, INT_KIND | LIST_KIND), PARAM("destination", DIM, INT_KIND | LIST_KIND)),
    VIEW_ROW(SQUEEZE, "squeeze", "Dims of size 1 removed", PARAM("dim", DIM, INT_KIND | LIST_KIND, DEFAULT_NONE)),
    VIEW_ROW(UNSQUEEZE, "unsqueeze", "A dim of size 1 added", DIM),
    ROW(FLATTEN, "flatten", "A run of dims merged; a copy if no view will do", VIEW, clt_flatten_logic,
        PARAM("start_dim", DIM, INT_KIND, DEFAULT_INT(0)), PARAM("end_dim", DIM, INT_KIND, DEFAULT_INT(-1))),
    ROW(UNFLATTEN, "unflatten", "A dim cut into several", VIEW, clt_unflatten_logic,
        DIM, PARAM("sizes", SHAPE, LIST_KIND)),
    VIEW_ROW(EXPAND, "expand", "Dims of size 1 repeated", PARAM("size", SHAPE, LIST_KIND)),
    VIEW_ROW(DIAGONAL, "diagonal", "A diagonal of two dims, as a new last dim",
             PARAM("offset", POSITION, INT_KIND, DEFAULT_INT(0)),
             PARAM("dim1", DIM, INT_KIND, DEFAULT_INT(0)), PARAM("dim2", DIM, INT_KIND, DEFAULT_INT(1))),
    VIEW_ROW(UNFOLD, "unfold", "Windows along a dim, as PyTorch's method and not its function gives them",
             PARAM("dimension", DIM, INT_KIND), PARAM("size", COUNT, INT_KIND), PARAM("step", COUNT, INT_KIND)),
    VIEW_ROW(AS_STRIDED, "as_strided", "Any view of the storage",
             PARAM("size", SHAPE, LIST_KIND), PARAM("stride", STRIDES, LIST_KIND),
             PARAM("storage_offset", POSITION, INT_KIND, DEFAULT_NONE)),
    ROW(CONTIGUOUS, "contiguous", "The elements with no gaps, row-major by default; a copy unless they already are",
        VIEW, clt_contiguous_logic,
        PARAM("memory_format", OPTION, CLT_ARG_TEXT, DEFAULT_TEXT("contiguous_format"), KEYWORD_ONLY,
              CHOICES("contiguous_format", "channels_last", "channels_last_3d"))),
    ROW(TO, "to", "A copy, cast to a dtype", VIEW, clt_cast_logic, PARAM("dtype", OPTION, CLT_ARG_DTYPE)),

    ROW(COPY, "copy_", "Copy src in, from any device, broadcasting and casting it", IN_PLACE, clt_copy_logic,
        PARAM("src", OPERAND, TENSOR_KIND)),
    ROW(FILL, "fill_", "Set every element", IN_PLACE, clt_fill_logic, PARAM("value", FILL_VALUE, NUMBER_KIND)),
};
/* clang-format on */

const clt_op_rows clt_view_rows = ROWS(rows);

/* The typed functions of the ops that have a logic of their own. */

static clt_status call_for_result(int which, clt_tensor **result, const clt_arg *args) {
    CLT_REQUIRE(result);
    return clt_call_for_handle(&rows[which], result, args);
}

static clt_status reshape(int which, clt_tensor **result, const clt_tensor *input, int rank,
                          const int64_t *sizes) {
    CLT_TRY(clt_check_rank(rank, sizes, "sizes"));
    const clt_arg args[] = {clt_tensor_arg(input), clt_ints_arg((size_t)rank, sizes)};
    return call_for_result(which, result, args);
}

clt_status clt_reshape(clt_tensor **result, const clt_tensor *input, int rank,
                       const int64_t *sizes) {
    return CLT_PUBLIC_CALL("reshape", reshape(RESHAPE, result, input, rank, sizes));
}

clt_status clt_view_shaped(clt_tensor **view, const clt_tensor *input, int rank,
                           const int64_t *sizes) {
    return CLT_PUBLIC_CALL("view", reshape(VIEW, view, input, rank, sizes));
}

clt_status clt_view_dtype(clt_tensor **view, const clt_tensor *input, clt_dtype dtype) {
    const clt_arg args[] = {clt_tensor_arg(input), {CLT_ARG_DTYPE, .dtype = dtype}};
    return CLT_PUBLIC_CALL("view", call_for_result(VIEW, view, args));
}

static clt_status unflatten(clt_tensor **view, const clt_tensor *input, int64_t dim, int count,
                            const int64_t *sizes) {
    CLT_TRY(clt_check_rank(count, sizes, "sizes"));
    const clt_arg args[] = {clt_tensor_arg(input), clt_int_arg(dim),
                            clt_ints_arg((size_t)count, sizes)};
    return call_for_result(UNFLATTEN, view, args);
}

clt_status clt_unflatten(clt_tensor **view, const clt_tensor *input, int64_t dim, int count,
                         const int64_t *sizes) {
    return CLT_PUBLIC_CALL("unflatten", unflatten(view, input, dim, count, sizes));
}

clt_status clt_flatten(clt_tensor **result, const clt_tensor *input, int64_t start_dim,
                       int64_t end_dim) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_int_arg(start_dim), clt_int_arg(end_dim)};
    return CLT_PUBLIC_CALL("flatten", call_for_result(FLATTEN, result, args));
}

clt_status clt_contiguous(clt_tensor **result, const clt_tensor *input) {
    const clt_arg args[] = {clt_tensor_arg(input), {CLT_ARG_ABSENT}};
    return CLT_PUBLIC_CALL("contiguous", call_for_result(CONTIGUOUS, result, args));
}

clt_status clt_channels_last(clt_tensor **result, const clt_tensor *input) {
    const char *format = clt_rank(input) == 5 ? "channels_last_3d" : "channels_last";
    const clt_arg args[] = {clt_tensor_arg(input), {CLT_ARG_TEXT, .text = format}};
    return CLT_PUBLIC_CALL("contiguous", call_for_result(CONTIGUOUS, result, args));
}

clt_status clt_cast(clt_tensor **result, const clt_tensor *tensor, clt_dtype dtype) {
    const clt_arg args[] = {clt_tensor_arg(tensor), {CLT_ARG_DTYPE, .dtype = dtype}};
    return CLT_PUBLIC_CALL("cast", call_for_result(TO, result, args));
}

clt_status clt_copy(clt_tensor *destination, const clt_tensor *source) {
    const clt_arg args[] = {clt_tensor_arg(destination), clt_tensor_arg(source)};
    return CLT_PUBLIC_CALL("copy", clt_call_for_handle(&rows[COPY], NULL, args));
}

clt_status clt_fill(clt_tensor *tensor, clt_scalar value) {
    const clt_arg args[] = {clt_tensor_arg(tensor), {CLT_ARG_SCALAR, .scalar = value}};
    return CLT_PUBLIC_CALL("fill", clt_call_for_handle(&rows[FILL], NULL, args));
}
