/* The op table: every op's name and parameters, and how its arguments reach its C function. */
#include "ops/op_table.h"

#include "core/tensor.h"
#include "ops/elementwise.h"
#include "ops/max_pool.h"

#include <string.h>

static int64_t integer_or(const clt_arg *arg, int64_t absent) {
    return arg->kind == CLT_ARG_ABSENT ? absent : arg->integer;
}

static bool is_set(const clt_arg *arg) {
    return arg->kind == CLT_ARG_BOOL && arg->flag;
}

/* Any list that is too long for a shape gives a rank that the op refuses. */
static int rank_of(const clt_arg *list) {
    return list->ints.count > INT32_MAX ? INT32_MAX : (int)list->ints.count;
}

static clt_status call_elementwise(clt_tensor_list *results, const clt_arg *args, int which) {
    return clt_elementwise(results->items, which, args, clt_none());
}

static clt_status call_with_alpha(clt_tensor_list *results, const clt_arg *args, int which) {
    return clt_elementwise(results->items, which, args, args[2].kind ? args[2].scalar : clt_none());
}

/* One number stands for every pooled dim. An absent argument leaves values as they are. */
static clt_status spread(int64_t *values, const clt_arg *arg, int pooled, const char *name) {
    const bool is_list = arg->kind == CLT_ARG_INTS;
    if (is_list && arg->ints.count != 1 && arg->ints.count != (size_t)pooled)
        return clt_fail(CLT_BAD_ARGUMENT, "%s has %zu entries, and must have 1 or %d", name,
                        arg->ints.count, pooled);
    for (int i = 0; i < pooled; i++)
        values[i] = is_list ? arg->ints.values[i % arg->ints.count] : integer_or(arg, values[i]);
    return CLT_OK;
}

static clt_status read_pool_args(clt_pool_params *params, const clt_arg *args, int pooled) {
    *params = (clt_pool_params){.dilation = {1, 1, 1}, .ceil_mode = is_set(&args[5])};
    CLT_TRY(spread(params->kernel_size, &args[1], pooled, "kernel_size"));
    memcpy(params->stride, params->kernel_size, sizeof params->stride);
    if (args[2].kind != CLT_ARG_INTS || args[2].ints.count > 0)
        CLT_TRY(spread(params->stride, &args[2], pooled, "stride"));
    CLT_TRY(spread(params->padding, &args[3], pooled, "padding"));
    return spread(params->dilation, &args[4], pooled, "dilation");
}

int clt_read_pool_args(clt_pool_params *params, const clt_op *op, const clt_arg *args) {
    const int pooled = ((const clt_op_row *)op)->which;
    (void)read_pool_args(params, args, pooled);
    return pooled;
}

static clt_status call_max_pool(clt_tensor_list *results, const clt_arg *args, int pooled) {
    clt_pool_params params;
    CLT_TRY(read_pool_args(&params, args, pooled));
    const bool indexed = is_set(&args[6]);
    if (!indexed && results->items[1])
        return clt_fail(CLT_BAD_ARGUMENT, "an out for the indices needs return_indices");
    results->count = indexed ? 2 : 1;
    return clt_max_pool(results->items, indexed ? &results->items[1] : NULL, args[0].tensor, pooled,
                        &params);
}

enum { SPLIT, CHUNK, TENSOR_SPLIT, HSPLIT, VSPLIT, DSPLIT };

static clt_status split_by_number(clt_tensor_list *pieces, const clt_arg *args, int which) {
    const clt_tensor *input = args[0].tensor;
    const int64_t number = args[1].integer;
    switch (which) {
    case SPLIT:
        return clt_split(pieces, input, number, integer_or(&args[2], 0));
    case CHUNK:
        return clt_chunk(pieces, input, number, integer_or(&args[2], 0));
    case TENSOR_SPLIT:
        return clt_tensor_split(pieces, input, number, integer_or(&args[2], 0));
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
        return clt_split_with_sizes(pieces, input, count, numbers, integer_or(&args[2], 0));
    case TENSOR_SPLIT:
        return clt_tensor_split_indices(pieces, input, count, numbers, integer_or(&args[2], 0));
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
                                       integer_or(&args[2], 0));
    return args[1].kind == CLT_ARG_INT ? split_by_number(pieces, args, which)
                                       : split_by_list(pieces, args, which);
}

static clt_status call_as_strided(clt_tensor **view, const clt_arg *args) {
    if (args[1].ints.count != args[2].ints.count)
        return clt_fail(CLT_BAD_ARGUMENT, "size has %zu entries, but stride has %zu",
                        args[1].ints.count, args[2].ints.count);
    return clt_as_strided(view, args[0].tensor, rank_of(&args[1]), args[1].ints.values,
                          args[2].ints.values,
                          integer_or(&args[3], clt_storage_offset(args[0].tensor)));
}

/* Those from RESHAPE on may copy. */
enum { NARROW, SELECT, SLICE, PERMUTE, EXPAND, AS_STRIDED, RESHAPE, CONTIGUOUS, TO };

bool clt_op_computes(const clt_op *op) {
    return op->family == CLT_FAMILY_VIEW ? ((const clt_op_row *)op)->which >= RESHAPE
                                         : op->family != CLT_FAMILY_SPLIT;
}

static clt_status call_view(clt_tensor_list *results, const clt_arg *args, int which) {
    clt_tensor **view = results->items;
    const clt_tensor *input = args[0].tensor;
    switch (which) {
    case NARROW:
        return clt_narrow(view, input, args[1].integer, args[2].integer, args[3].integer);
    case SELECT:
        return clt_select(view, input, args[1].integer, args[2].integer);
    case SLICE:
        return clt_slice(view, input, integer_or(&args[1], 0), integer_or(&args[2], 0),
                         integer_or(&args[3], INT64_MAX), integer_or(&args[4], 1));
    case RESHAPE:
        return clt_reshape(view, input, rank_of(&args[1]), args[1].ints.values);
    case PERMUTE:
        return clt_permute(view, input, rank_of(&args[1]), args[1].ints.values);
    case EXPAND:
        return clt_expand(view, input, rank_of(&args[1]), args[1].ints.values);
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
#define REQUIRED(name, kinds)       {name, kinds, NULL, false, NULL}
#define ALIASED(name, kinds, alias) {name, kinds, NULL, false, alias}
#define OPTIONAL(name, kinds, text) {name, kinds, text, false, NULL}

#define INT         CLT_ARG_INT
#define INTS        CLT_ARG_INTS
#define INT_OR_INTS (CLT_ARG_INT | CLT_ARG_INTS)
#define INPUT       REQUIRED("input", CLT_ARG_TENSOR)
#define DIM         OPTIONAL("dim", INT, "0")

#define ROW(name, summary, family, call, which, ...)                                               \
    {{name, summary, CLT_FAMILY_##family, sizeof((clt_param[]){__VA_ARGS__}) / sizeof(clt_param),  \
      (const clt_param[]){__VA_ARGS__}}, call, which}

#define OPERAND(name, traits)                                                                      \
    REQUIRED(name, CLT_ARG_TENSOR | ((traits) & CLT_TAKES_SCALARS ? CLT_ARG_SCALAR : 0))

#define ELEMENTWISE_ROW(name, step, traits, summary)                                               \
    {{#name, summary, CLT_FAMILY_ELEMENTWISE, (traits) & CLT_TAKES_ALPHA ? 3 : 2,                  \
      (const clt_param[]){OPERAND("input", traits), OPERAND("other", traits),                      \
                          {"alpha", CLT_ARG_SCALAR, "1", true, NULL}}},                            \
     (traits) & CLT_TAKES_ALPHA ? call_with_alpha : call_elementwise, CLT_OP_##step},

#define POOL_ROW(name, summary, pooled)                                                            \
    ROW(name, summary, POOL, call_max_pool, pooled, INPUT, REQUIRED("kernel_size", INT_OR_INTS),   \
        OPTIONAL("stride", INT_OR_INTS, "None"), OPTIONAL("padding", INT_OR_INTS, "0"),            \
        OPTIONAL("dilation", INT_OR_INTS, "1"), OPTIONAL("ceil_mode", CLT_ARG_BOOL, "False"),      \
        OPTIONAL("return_indices", CLT_ARG_BOOL, "False"))

#define SPLIT_ROW(name, summary, which, ...) ROW(name, summary, SPLIT, call_split, which, __VA_ARGS__)
#define VIEW_ROW(name, summary, which, ...)  ROW(name, summary, VIEW, call_view, which, __VA_ARGS__)
#define SECTIONS(kinds) ALIASED("indices_or_sections", kinds, "sections")

static const clt_op_row rows[] = {
    CLT_ELEMENTWISE_OPS(ELEMENTWISE_ROW)

    POOL_ROW("max_pool1d", "The largest value in each window of the last dim", 1),
    POOL_ROW("max_pool2d", "The largest value in each window of the last two dims", 2),
    POOL_ROW("max_pool3d", "The largest value in each window of the last three dims", 3),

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

    VIEW_ROW("narrow", "A run of positions along a dim", NARROW,
             INPUT, REQUIRED("dim", INT), REQUIRED("start", INT), REQUIRED("length", INT)),
    VIEW_ROW("select", "One position along a dim, which is removed", SELECT,
             INPUT, REQUIRED("dim", INT), REQUIRED("index", INT)),
    VIEW_ROW("slice", "Python's [start:end:step] along a dim", SLICE,
             INPUT, DIM, OPTIONAL("start", INT, "None"), OPTIONAL("end", INT, "None"),
             OPTIONAL("step", INT, "1")),
    VIEW_ROW("reshape", "The same elements in a new shape; a copy if no view will do", RESHAPE,
             INPUT, REQUIRED("shape", INTS)),
    VIEW_ROW("permute", "The dims in a new order", PERMUTE,
             INPUT, REQUIRED("dims", INTS)),
    VIEW_ROW("expand", "Dims of size 1 repeated", EXPAND,
             INPUT, REQUIRED("size", INTS)),
    VIEW_ROW("as_strided", "Any view of the storage", AS_STRIDED,
             INPUT, REQUIRED("size", INTS), REQUIRED("stride", INTS),
             OPTIONAL("storage_offset", INT, "None")),
    VIEW_ROW("contiguous", "The elements in row-major order; a copy unless they already are", CONTIGUOUS,
             INPUT),
    VIEW_ROW("to", "A copy, cast to a dtype", TO,
             INPUT, REQUIRED("dtype", CLT_ARG_DTYPE)),

    ROW("copy_", "Copy src in, from any device, broadcasting and casting it", IN_PLACE, call_in_place, 0,
        INPUT, REQUIRED("src", CLT_ARG_TENSOR)),
    ROW("fill_", "Set every element", IN_PLACE, call_in_place, 0,
        INPUT, REQUIRED("value", CLT_ARG_SCALAR)),
};
/* clang-format on */

size_t clt_op_count(void) {
    return sizeof rows / sizeof *rows;
}

const clt_op *clt_op_at(size_t index) {
    return index < clt_op_count() ? &rows[index].op : NULL;
}

const clt_op *clt_op_find(const char *name) {
    for (size_t i = 0; name && i < clt_op_count(); i++) {
        if (strcmp(name, rows[i].op.name) == 0)
            return &rows[i].op;
    }
    return NULL;
}
