/* The op table's rows for splits, views and the ops that work in place. */
#include "core/tensor.h"
#include "ops/rows.h"

/* Any list that is too long for a shape gives a rank that the op refuses. */
static int rank_of(const clt_arg *list) {
    return list->ints.count > INT32_MAX ? INT32_MAX : (int)list->ints.count;
}

enum { SPLIT, CHUNK, TENSOR_SPLIT, HSPLIT, VSPLIT, DSPLIT };

static clt_status split_by_number(clt_tensor_list *pieces, const clt_arg *args, int which) {
    const clt_tensor *input = args[0].tensor;
    const int64_t number = args[1].integer;
    switch (which) {
    case SPLIT:
        return clt_split(pieces, input, number, clt_integer_or(&args[2], 0));
    case CHUNK:
        return clt_chunk(pieces, input, number, clt_integer_or(&args[2], 0));
    case TENSOR_SPLIT:
        return clt_tensor_split(pieces, input, number, clt_integer_or(&args[2], 0));
    case HSPLIT:
        return clt_hsplit(pieces, input, number);
    case VSPLIT:
        return clt_vsplit(pieces, input, number);
    default:
        return clt_dsplit(pieces, input, number);
    }
}

static clt_status split_by_list(clt_tensor_list *pieces, const clt_arg *args, int which) {
    const clt_tensor *input = args[0].tensor;
    const size_t count = args[1].ints.count;
    const int64_t *numbers = args[1].ints.values;
    switch (which) {
    case SPLIT:
        return clt_split_with_sizes(pieces, input, count, numbers, clt_integer_or(&args[2], 0));
    case TENSOR_SPLIT:
        return clt_tensor_split_indices(pieces, input, count, numbers, clt_integer_or(&args[2], 0));
    case HSPLIT:
        return clt_hsplit_indices(pieces, input, count, numbers);
    case VSPLIT:
        return clt_vsplit_indices(pieces, input, count, numbers);
    default:
        return clt_dsplit_indices(pieces, input, count, numbers);
    }
}

static clt_status call_split(clt_tensor_list *pieces, const clt_arg *args, int which) {
    if (args[1].kind == CLT_ARG_TENSOR)
        return clt_tensor_split_tensor(pieces, args[0].tensor, args[1].tensor,
                                       clt_integer_or(&args[2], 0));
    return args[1].kind == CLT_ARG_INT ? split_by_number(pieces, args, which)
                                       : split_by_list(pieces, args, which);
}

static clt_status call_unbind(clt_tensor_list *pieces, const clt_arg *args, int which) {
    (void)which;
    return clt_unbind(pieces, args[0].tensor, clt_integer_or(&args[1], 0));
}

static clt_status call_squeeze(clt_tensor **view, const clt_arg *args) {
    const clt_arg *dim = &args[1];
    if (dim->kind == CLT_ARG_INTS && dim->ints.count > 0)
        return clt_squeeze(view, args[0].tensor, rank_of(dim), dim->ints.values);
    return clt_squeeze(view, args[0].tensor, dim->kind == CLT_ARG_INT,
                       dim->kind ? &dim->integer : NULL);
}

static clt_status call_as_strided(clt_tensor **view, const clt_arg *args) {
    if (args[1].ints.count != args[2].ints.count)
        return clt_fail(CLT_BAD_ARGUMENT, "size has %zu entries, but stride has %zu",
                        args[1].ints.count, args[2].ints.count);
    return clt_as_strided(view, args[0].tensor, rank_of(&args[1]), args[1].ints.values,
                          args[2].ints.values,
                          clt_integer_or(&args[3], clt_storage_offset(args[0].tensor)));
}

enum {
    NARROW,
    SELECT,
    SLICE,
    PERMUTE,
    EXPAND,
    TRANSPOSE,
    SQUEEZE,
    UNSQUEEZE,
    AS_STRIDED,
    RESHAPE,
    FLATTEN,
    CONTIGUOUS,
    TO
};

static clt_status call_view(clt_tensor_list *results, const clt_arg *args, int which) {
    clt_tensor **view = results->items;
    const clt_tensor *input = args[0].tensor;
    switch (which) {
    case NARROW:
        return clt_narrow(view, input, args[1].integer, args[2].integer, args[3].integer);
    case SELECT:
        return clt_select(view, input, args[1].integer, args[2].integer);
    case SLICE:
        return clt_slice(view, input, clt_integer_or(&args[1], 0), clt_integer_or(&args[2], 0),
                         clt_integer_or(&args[3], INT64_MAX), clt_integer_or(&args[4], 1));
    case RESHAPE:
        return clt_reshape(view, input, rank_of(&args[1]), args[1].ints.values);
    case PERMUTE:
        return clt_permute(view, input, rank_of(&args[1]), args[1].ints.values);
    case EXPAND:
        return clt_expand(view, input, rank_of(&args[1]), args[1].ints.values);
    case TRANSPOSE:
        return clt_transpose(view, input, args[1].integer, args[2].integer);
    case SQUEEZE:
        return call_squeeze(view, args);
    case UNSQUEEZE:
        return clt_unsqueeze(view, input, args[1].integer);
    case FLATTEN:
        return clt_flatten(view, input, clt_integer_or(&args[1], 0), clt_integer_or(&args[2], -1));
    case AS_STRIDED:
        return call_as_strided(view, args);
    case CONTIGUOUS:
        return clt_contiguous(view, input);
    default:
        return clt_cast(view, input, args[1].dtype);
    }
}

static clt_status call_in_place(clt_tensor_list *results, const clt_arg *args, int which) {
    (void)which;
    clt_tensor *input = (clt_tensor *)args[0].tensor;
    CLT_TRY(args[1].kind == CLT_ARG_TENSOR ? clt_copy(input, args[1].tensor)
                                           : clt_fill(input, args[1].scalar));
    return clt_tensor_share(results->items, &input->view);
}

/* clang-format off */
#define SPLIT_ROW(name, summary, ...) ROW(name, summary, SPLIT, 0, false, call_split, __VA_ARGS__)
#define VIEW_ROW(name, summary, ...)  ROW(name, summary, VIEW, 0, false, call_view, __VA_ARGS__)
#define COPY_ROW(name, summary, ...)  ROW(name, summary, VIEW, 0, true, call_view, __VA_ARGS__)
#define SECTIONS(kinds) ALIASED("indices_or_sections", kinds, "sections")

static const clt_op_row rows[] = {
    SPLIT_ROW("split", "Pieces of one size, or of the listed sizes", SPLIT,
              INPUT, ALIASED("split_size_or_sections", INT_OR_INTS, "split_size"), DIM),
    SPLIT_ROW("split_with_sizes", "Pieces of the listed sizes", SPLIT,
              INPUT, REQUIRED("split_sizes", INTS), DIM),
    SPLIT_ROW("unsafe_split", "The same as split by one size", SPLIT,
              INPUT, REQUIRED("split_size", INT), DIM),
    SPLIT_ROW("unsafe_split_with_sizes", "The same as split_with_sizes", SPLIT,
              INPUT, REQUIRED("split_sizes", INTS), DIM),
    SPLIT_ROW("chunk", "At most this many pieces, of one size but for the last", CHUNK,
              INPUT, REQUIRED("chunks", INT), DIM),
    SPLIT_ROW("tensor_split", "Exactly this many pieces, or the pieces between indices", TENSOR_SPLIT,
              INPUT, SECTIONS(INT_OR_INTS | CLT_ARG_TENSOR), DIM),
    SPLIT_ROW("hsplit", "Equal pieces, or pieces between indices, along dim 1 (0 if 1-D)", HSPLIT,
              INPUT, SECTIONS(INT_OR_INTS)),
    SPLIT_ROW("vsplit", "Equal pieces, or pieces between indices, along dim 0", VSPLIT,
              INPUT, SECTIONS(INT_OR_INTS)),
    SPLIT_ROW("dsplit", "Equal pieces, or pieces between indices, along dim 2", DSPLIT,
              INPUT, SECTIONS(INT_OR_INTS)),
    ROW("unbind", "Each position along a dim, which is removed", SPLIT, 0, false, call_unbind, 0,
        INPUT, DIM),

    VIEW_ROW("narrow", "A run of positions along a dim", NARROW,
             INPUT, REQUIRED("dim", INT), REQUIRED("start", INT), REQUIRED("length", INT)),
    VIEW_ROW("select", "One position along a dim, which is removed", SELECT,
             INPUT, REQUIRED("dim", INT), REQUIRED("index", INT)),
    VIEW_ROW("slice", "Python's [start:end:step] along a dim", SLICE,
             INPUT, DIM, OPTIONAL("start", INT, "None"), OPTIONAL("end", INT, "None"),
             OPTIONAL("step", INT, "1")),
    COPY_ROW("reshape", "The same elements in a new shape; a copy if no view will do", RESHAPE,
             INPUT, REQUIRED("shape", INTS)),
    VIEW_ROW("permute", "The dims in a new order", PERMUTE,
             INPUT, REQUIRED("dims", INTS)),
    VIEW_ROW("transpose", "Two dims swapped", TRANSPOSE,
             INPUT, REQUIRED("dim0", INT), REQUIRED("dim1", INT)),
    VIEW_ROW("squeeze", "Dims of size 1 removed", SQUEEZE,
             INPUT, OPTIONAL("dim", INT_OR_INTS, "None")),
    VIEW_ROW("unsqueeze", "A dim of size 1 added", UNSQUEEZE,
             INPUT, REQUIRED("dim", INT)),
    COPY_ROW("flatten", "A run of dims merged; a copy if no view will do", FLATTEN,
             INPUT, OPTIONAL("start_dim", INT, "0"), OPTIONAL("end_dim", INT, "-1")),
    VIEW_ROW("expand", "Dims of size 1 repeated", EXPAND,
             INPUT, REQUIRED("size", INTS)),
    VIEW_ROW("as_strided", "Any view of the storage", AS_STRIDED,
             INPUT, REQUIRED("size", INTS), REQUIRED("stride", INTS),
             OPTIONAL("storage_offset", INT, "None")),
    COPY_ROW("contiguous", "The elements in row-major order; a copy unless they already are", CONTIGUOUS,
             INPUT),
    COPY_ROW("to", "A copy, cast to a dtype", TO,
             INPUT, REQUIRED("dtype", CLT_ARG_DTYPE)),

    ROW("copy_", "Copy src in, from any device, broadcasting and casting it", IN_PLACE, 0, true, call_in_place, 0,
        INPUT, REQUIRED("src", CLT_ARG_TENSOR)),
    ROW("fill_", "Set every element", IN_PLACE, 0, true, call_in_place, 0,
        INPUT, REQUIRED("value", CLT_ARG_SCALAR)),
};
/* clang-format on */

const clt_op_rows clt_view_rows = ROWS(rows);
