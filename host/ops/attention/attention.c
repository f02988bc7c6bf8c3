/* Checks a call of scaled dot-product attention, and describes it to the kernel. */
#include "ops/attention/attention.h"
#include "ops/attention/kernel.h"
#include "ops/target.h"
#include "program/run.h"

#include <inttypes.h>

enum { QUERY, KEY, VALUE, MASK, DROPOUT, IS_CAUSAL, SCALE, ENABLE_GQA };

/* Dims, counted from the end. */
enum { COLUMNS = 1, ROWS, HEADS, KERNEL_DIMS = ROWS + CLT_ATTENTION_BATCH_DIMS };

static int64_t size_of(const clt_view *view, int dim) {
    return dim <= view->rank ? view->sizes[view->rank - dim] : 1;
}

static int64_t stride_of(const clt_view *view, int dim) {
    return size_of(view, dim) > 1 ? view->strides[view->rank - dim] : 0;
}

static const char *name_of(const clt_op_call *call, int param) {
    return call->row->op.params[param].name;
}

static bool has_mask(const clt_op_call *call) {
    return call->args[MASK].kind != CLT_ARG_ABSENT;
}

static bool has_groups(const clt_op_call *call) {
    return clt_arg_of(call, ENABLE_GQA)->flag;
}

static clt_status check_operand(const clt_op_call *call, int param) {
    const clt_view *query = clt_view_arg(call, QUERY);
    const clt_view *view = clt_view_arg(call, param);
    const char *name = name_of(call, param);
    CLT_TRY(clt_check_context(view, name, call->context));
    if (clt_kind_of(query->dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "query is %s, and must be a float",
                        clt_dtype_name(query->dtype));
    if (view->dtype != query->dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, but query is %s", name,
                        clt_dtype_name(view->dtype), clt_dtype_name(query->dtype));
    if (view->rank < (has_groups(call) ? HEADS : ROWS))
        return clt_fail(CLT_BAD_SHAPE, "%s has shape %s, and needs at least %s", name,
                        clt_view_shape(view).text,
                        has_groups(call) ? "3 dims with enable_gqa" : "2 dims");
    const int64_t heads = size_of(view, HEADS);
    if (has_groups(call) && heads != size_of(query, HEADS) &&
        (heads == 0 || size_of(query, HEADS) % heads != 0))
        return clt_fail(CLT_BAD_SHAPE,
                        "%s has %" PRId64 " heads, which do not divide query's %" PRId64, name,
                        heads, size_of(query, HEADS));
    return CLT_OK;
}

static clt_status check_lengths(const clt_view *query, const clt_view *key, const clt_view *value) {
    if (size_of(query, COLUMNS) != size_of(key, COLUMNS))
        return clt_fail(CLT_BAD_SHAPE, "query %s and key %s must have the same last size",
                        clt_view_shape(query).text, clt_view_shape(key).text);
    if (size_of(key, ROWS) != size_of(value, ROWS))
        return clt_fail(CLT_BAD_SHAPE, "key %s and value %s must have the same number of rows",
                        clt_view_shape(key).text, clt_view_shape(value).text);
    return CLT_OK;
}

/* The shape that the leading dims of query, and of the operands up to `last`, broadcast to. Its
 * last two sizes are the number of queries, and `columns`. */
static clt_status broadcast_heads(clt_view *shape, const clt_op_call *call, int last,
                                  int64_t columns) {
    const clt_view *query = clt_view_arg(call, QUERY);
    clt_view matrices[VALUE + 1];
    const clt_view *views[VALUE + 1];
    for (int param = QUERY; param <= last; param++) {
        clt_view *own = &matrices[param];
        *own = *clt_view_arg(call, param);
        own->sizes[own->rank - COLUMNS] = columns;
        own->sizes[own->rank - ROWS] = size_of(query, ROWS);
        if (has_groups(call))
            own->sizes[own->rank - HEADS] = size_of(query, HEADS);
        views[param] = own;
    }
    *shape = (clt_view){.dtype = query->dtype};
    if (clt_broadcast(shape, views, last + 1) == CLT_OK)
        return CLT_OK;
    return clt_fail(CLT_BAD_SHAPE,
                    "the leading dims of query %s, key %s and value %s do not broadcast%s",
                    clt_view_shape(query).text, clt_view_shape(clt_view_arg(call, KEY)).text,
                    clt_view_shape(clt_view_arg(call, VALUE)).text,
                    has_groups(call) ? "" : "; grouped heads need enable_gqa");
}

static clt_status check_mask(const clt_op_call *call) {
    const clt_view *mask = clt_view_arg(call, MASK);
    const clt_dtype dtype = clt_view_arg(call, QUERY)->dtype;
    CLT_TRY(clt_check_context(mask, name_of(call, MASK), call->context));
    if (mask->dtype != CLT_BOOL && mask->dtype != CLT_FLOAT32 && mask->dtype != dtype)
        return clt_fail(CLT_BAD_DTYPE, "attn_mask is %s, and must be bool, float32 or query's %s",
                        clt_dtype_name(mask->dtype), clt_dtype_name(dtype));
    clt_view scores;
    CLT_TRY(broadcast_heads(&scores, call, KEY, size_of(clt_view_arg(call, KEY), ROWS)));
    bool fits = mask->rank <= scores.rank;
    for (int dim = 1; dim <= mask->rank; dim++)
        fits &= size_of(mask, dim) == 1 || size_of(mask, dim) == size_of(&scores, dim);
    if (!fits)
        return clt_fail(CLT_BAD_SHAPE, "attn_mask %s does not broadcast to the scores' shape, %s",
                        clt_view_shape(mask).text, clt_view_shape(&scores).text);
    return CLT_OK;
}

static clt_status check_dropout(clt_scalar dropout) {
    const double probability = clt_value_of(dropout, CLT_FLOAT64).f64;
    if (!(probability >= 0 && probability <= 1))
        return clt_fail(CLT_BAD_ARGUMENT, "dropout_p is %g, which is no probability", probability);
    if (probability != 0)
        return clt_fail(CLT_UNSUPPORTED,
                        "dropout_p is %g, but only 0 is supported, as in inference", probability);
    return CLT_OK;
}

/* Where PyTorch takes its fused kernel, the result is laid out as query is. Heads that came as a
 * transposed view then need no copy to be joined again. */
static void lay_result_out(clt_view *result, const clt_op_call *call) {
    const clt_view *query = clt_view_arg(call, QUERY);
    bool follows_query = result->rank == 4 && clt_same_shape(result, query);
    for (int param = QUERY; follows_query && param <= VALUE; param++) {
        const clt_view *view = clt_view_arg(call, param);
        follows_query = view->rank == 4 && view->sizes[0] == query->sizes[0] &&
                        (has_groups(call) || view->sizes[1] == query->sizes[1]) &&
                        view->strides[3] == 1;
    }
    if (follows_query)
        clt_view_pack_like(result, &query, 1);
    if (!follows_query || stride_of(result, COLUMNS) > 1)
        clt_view_pack(result, NULL);
}

static clt_status infer(clt_op_call *call) {
    const clt_view *value = clt_view_arg(call, VALUE);
    for (int param = QUERY; param <= VALUE; param++)
        CLT_TRY(check_operand(call, param));
    CLT_TRY(check_lengths(clt_view_arg(call, QUERY), clt_view_arg(call, KEY), value));
    CLT_TRY(broadcast_heads(&call->results[0], call, VALUE, size_of(value, COLUMNS)));
    CLT_TRY(clt_check_sizes(&call->results[0]));
    if (has_mask(call))
        CLT_TRY(check_mask(call));
    CLT_TRY(check_dropout(clt_arg_of(call, DROPOUT)->scalar));
    lay_result_out(&call->results[0], call);
    return CLT_OK;
}

static clt_head_strides strides_of(const clt_view *view) {
    clt_head_strides strides = {.row = stride_of(view, ROWS), .column = stride_of(view, COLUMNS)};
    for (int dim = 0; dim < CLT_ATTENTION_BATCH_DIMS; dim++)
        strides.batch[dim] = stride_of(view, KERNEL_DIMS - dim);
    return strides;
}

static int64_t kind_of_mask(const clt_view *mask, clt_dtype dtype) {
    if (mask->dtype == CLT_BOOL)
        return CLT_BOOL_MASK;
    return mask->dtype == clt_compute_dtype(dtype) ? CLT_WIDE_MASK : CLT_NARROW_MASK;
}

static clt_scalar find_scale(const clt_op_call *call, int64_t depth) {
    if (depth == 0)
        return clt_float(1);
    const clt_arg *given = &call->args[SCALE];
    return given->kind == CLT_ARG_ABSENT ? clt_float(1 / sqrt((double)depth)) : given->scalar;
}

/* In a step of decoding, the heads that share their keys and values become the queries of one
 * head, which reads those only once. */
static void gather_group_of_heads(clt_attention *attention) {
    const int64_t group = attention->key_group;
    if (attention->queries > 1 || attention->value_group != group)
        return;
    clt_head_strides *const by_query[] = {&attention->out, &attention->query, &attention->mask,
                                          NULL};
    for (int i = 0; by_query[i]; i++) {
        by_query[i]->row = by_query[i]->batch[2];
        by_query[i]->batch[2] *= group;
    }
    attention->queries = group;
    attention->batch[2] /= group;
    attention->key_group = attention->value_group = 1;
}

static clt_attention describe(const clt_op_call *call, const clt_view *const *views) {
    const clt_view *out = views[CLT_ATTENTION_OUT];
    const clt_view *mask = views[CLT_ATTENTION_MASK];
    const clt_view *key = clt_view_arg(call, KEY);
    const clt_view *value = clt_view_arg(call, VALUE);
    const clt_scalar scale = find_scale(call, size_of(key, COLUMNS));
    clt_attention attention = {
        .batch = {size_of(out, HEADS + 2), size_of(out, HEADS + 1), size_of(out, HEADS)},
        .queries = size_of(out, ROWS),
        .keys = size_of(key, ROWS),
        .depth = size_of(key, COLUMNS),
        .columns = size_of(out, COLUMNS),
        .key_group = size_of(out, HEADS) / size_of(key, HEADS),
        .value_group = size_of(out, HEADS) / size_of(value, HEADS),
        .out = strides_of(out),
        .query = strides_of(views[CLT_ATTENTION_QUERY]),
        .key = strides_of(views[CLT_ATTENTION_KEY]),
        .value = strides_of(value),
        .scale_bits = clt_value_of(scale, clt_compute_dtype(out->dtype)).u64,
    };
    if (mask) {
        attention.mask = strides_of(mask);
        attention.mask_kind = kind_of_mask(mask, out->dtype);
    }
    if (clt_arg_of(call, IS_CAUSAL)->flag) {
        attention.keys = clt_smaller(attention.keys, attention.queries);
        attention.is_causal = attention.keys > 1;
    }
    gather_group_of_heads(&attention);
    return attention;
}

/* Leaves out the dims before the kernel's. `position` is along those of a result of this rank. */
static clt_view select_batch(const clt_view *view, const int64_t *position, int rank) {
    clt_view part = *view;
    for (int dim = view->rank; dim > KERNEL_DIMS; dim--) {
        part.offset += position[rank - dim] * stride_of(view, dim);
        clt_view_remove_dims(&part, 1);
    }
    return part;
}

/* Each position along the dims that the kernel does not take is a launch of its own. */
static clt_status launch_each_batch(const clt_op_call *call, const clt_view *const *views) {
    const clt_attention attention = describe(call, views);
    const int rank = views[CLT_ATTENTION_OUT]->rank;
    clt_view batches = *views[CLT_ATTENTION_OUT];
    batches.rank = (int)clt_larger(rank - KERNEL_DIMS, 0);
    for (int64_t batch = 0; batch < clt_view_count(&batches); batch++) {
        int64_t position[CLT_MAX_RANK];
        clt_unravel(position, batch, &batches);
        clt_view parts[CLT_ATTENTION_STATES];
        const clt_view *own[CLT_ATTENTION_STATES] = {0};
        for (int i = 0; i < CLT_ATTENTION_STATES && views[i]; i++) {
            parts[i] = select_batch(views[i], position, rank);
            own[i] = &parts[i];
        }
        CLT_TRY(clt_launch_attention(&attention, own));
    }
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view *value = clt_view_arg(call, VALUE);
    if (size_of(value, ROWS) == 0)
        return clt_fill_view(outputs[0], clt_int(0));
    const clt_view *views[CLT_ATTENTION_STATES] = {outputs[0], clt_view_arg(call, QUERY),
                                                   clt_view_arg(call, KEY), value};
    /* Queries and keys of no length are never read, and may have no memory. */
    clt_view unread = *value;
    unread.rank = 0;
    if (size_of(clt_view_arg(call, KEY), COLUMNS) == 0)
        views[CLT_ATTENTION_QUERY] = views[CLT_ATTENTION_KEY] = &unread;
    if (!has_mask(call))
        return launch_each_batch(call, views);

    clt_view mask = clt_view_without_repeats(clt_view_arg(call, MASK));
    clt_tensor *widened = NULL;
    clt_status status = CLT_OK;
    if (mask.dtype == CLT_FLOAT32 && value->dtype == CLT_FLOAT64)
        status = clt_make_dense(&mask, &widened, CLT_FLOAT64, NULL);
    views[CLT_ATTENTION_MASK] = &mask;
    if (status == CLT_OK)
        status = launch_each_batch(call, views);
    clt_release(widened);
    return status;
}

const clt_op_logic clt_attention_logic = {.infer = infer, .lower = lower};
