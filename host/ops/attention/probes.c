/* The probes of attention. */
#include "ops/attention/kernel.h"

#include <string.h>

typedef enum { DENSE, TRANSPOSED, GAPPED } head_layout;

typedef struct {
    int heads, queries, keys, depth, columns;
    head_layout layout;
    int mask_kind;
    bool is_causal, shares_mask_row, has_infinite_value;
    bool has_blocks_apart; /* and so writes states */
    int earlier_parts;
} probe_shape;

/* Each tuned form takes some of each mask, layout and tail. */
static const probe_shape shapes[] = {
    {1, 68, 70, 20, 20, DENSE, CLT_NO_MASK, .is_causal = true, .has_infinite_value = true},
    {2, 19, 65, 3, 5, GAPPED, CLT_BOOL_MASK},
    {1, 17, 67, 17, 3, TRANSPOSED, CLT_NARROW_MASK, .shares_mask_row = true},
    {1, 33, 64, 4, 2, DENSE, CLT_WIDE_MASK},
    {1, 16, 17, 4, 132, DENSE, CLT_NO_MASK},
    {4, 1, 83, 18, 48, DENSE, CLT_BOOL_MASK},
    {1, 2, 80, 32, 208, DENSE, CLT_NO_MASK},
    {1, 11, 66, 5, 19, TRANSPOSED, CLT_WIDE_MASK},
    {1, 3, 64, 2, 70, GAPPED, CLT_NARROW_MASK},
    {2, 3, 130, 4, 7, DENSE, CLT_NO_MASK, .has_blocks_apart = true},
    {1, 18, 5, 4, 69, DENSE, CLT_NO_MASK, .earlier_parts = 2},
};

static clt_head_strides lay_out(int64_t rows, int64_t columns, head_layout layout) {
    clt_head_strides strides = {.row = columns, .column = 1};
    if (layout == TRANSPOSED)
        strides = (clt_head_strides){.row = 1, .column = rows};
    else if (layout == GAPPED)
        strides = (clt_head_strides){.row = 2 * columns + 1, .column = 2};
    strides.batch[2] = layout == GAPPED ? rows * strides.row : rows * columns;
    return strides;
}

static void describe(clt_attention *attention, const probe_shape *shape, clt_dtype wide) {
    *attention = (clt_attention){
        .batch = {1, 1, shape->heads},
        .queries = shape->queries,
        .keys = shape->keys,
        .depth = shape->depth,
        .columns = shape->columns,
        .key_group = 2,
        .value_group = 1,
        .out = lay_out(shape->queries, shape->columns, DENSE),
        .query = lay_out(shape->queries, shape->depth, shape->layout),
        .key = lay_out(shape->keys, shape->depth, shape->layout),
        .value = lay_out(shape->keys, shape->columns, shape->layout),
        .mask_kind = shape->mask_kind,
        .is_causal = shape->is_causal,
        /* It is small, so that every key has a weight that shows. */
        .scale_bits = clt_value_of(clt_float(1e-3), wide).u64,
        .earlier_parts = shape->earlier_parts,
        .writes_states = shape->has_blocks_apart,
    };
    if (shape->mask_kind != CLT_NO_MASK)
        attention->mask = lay_out(shape->queries, shape->keys, DENSE);
    if (shape->shares_mask_row)
        attention->mask.row = 0;
    clt_attend_to_all_keys(attention);
    if (shape->has_blocks_apart) {
        attention->parts = attention->part_keys / CLT_ATTENTION_BLOCK;
        attention->part_keys = CLT_ATTENTION_BLOCK;
    }
}

static clt_status add_heads(clt_probe *probe, int operand, clt_dtype dtype,
                            const clt_head_strides *strides) {
    const clt_attention *attention = probe->launch.geometry;
    return clt_add_probe_input(probe, operand, dtype, attention->batch[2] * strides->batch[2],
                               (clt_probe_values){0});
}

static clt_status add_mask(clt_probe *probe, const clt_attention *attention) {
    const clt_dtype dtype = probe->launch.dtype;
    switch (attention->mask_kind) {
    case CLT_BOOL_MASK:
        CLT_TRY(add_heads(probe, CLT_ATTENTION_MASK, CLT_BOOL, &attention->mask));
        /* The first query sees no key. */
        memset(clt_probe_elements(probe, CLT_ATTENTION_MASK), 0, (size_t)attention->keys);
        return CLT_OK;
    case CLT_NARROW_MASK:
        return add_heads(probe, CLT_ATTENTION_MASK, dtype, &attention->mask);
    case CLT_WIDE_MASK:
        return add_heads(probe, CLT_ATTENTION_MASK, clt_compute_dtype(dtype), &attention->mask);
    default:
        return CLT_OK;
    }
}

/* A causal mask must keep it out of the earlier queries' results. */
static void plant_infinite_value(clt_probe *probe, const clt_attention *attention) {
    const clt_value infinity = clt_value_of(clt_float(INFINITY), probe->launch.dtype);
    const int size = clt_item_size(probe->launch.dtype);
    char *values = clt_probe_elements(probe, CLT_ATTENTION_VALUE);
    memcpy(values + attention->keys / 2 * attention->value.row * size, &infinity, (size_t)size);
}

static clt_status draw_probe(clt_probe *probe) {
    const probe_shape *shape = &shapes[probe->number];
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype wide = clt_compute_dtype(dtype);
    clt_attention *attention = CLT_PROBE_GEOMETRY(clt_attention, probe);
    describe(attention, shape, wide);
    probe->needs_exact_arithmetic = true;
    probe->processor.busy_items = 1; /* so that a CPU's piece has several bands */
    if (attention->writes_states)
        CLT_TRY(clt_add_probe_operand(probe, CLT_ATTENTION_OUT, wide,
                                      clt_place_of_state(attention, attention->parts, 0)));
    else
        CLT_TRY(clt_add_probe_operand(probe, CLT_ATTENTION_OUT, dtype,
                                      clt_count_queries(attention) * attention->columns));
    CLT_TRY(add_heads(probe, CLT_ATTENTION_QUERY, dtype, &attention->query));
    CLT_TRY(add_heads(probe, CLT_ATTENTION_KEY, dtype, &attention->key));
    CLT_TRY(add_heads(probe, CLT_ATTENTION_VALUE, dtype, &attention->value));
    if (shape->has_infinite_value)
        plant_infinite_value(probe, attention);
    if (attention->earlier_parts)
        CLT_TRY(clt_add_probe_input(probe, CLT_ATTENTION_STATES, wide,
                                    clt_place_of_state(attention, attention->earlier_parts, 0),
                                    (clt_probe_values){0}));
    return add_mask(probe, attention);
}

const clt_probes clt_attention_probes = {sizeof shapes / sizeof *shapes, draw_probe};
