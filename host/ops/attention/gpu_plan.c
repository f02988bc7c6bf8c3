/* How a GPU cuts attention into tiles. */
#include "ops/attention/kernel.h"

#include <string.h>

enum {
    QUAD = 4,
    FEWEST_BLOCKS_APART = 3,
    MOST_BLOCKS_APART = 1024, /* one work-item merges them all */
    MOST_STATE_ELEMENTS = 1 << 24,
    LARGEST_INT = 1 << 28, /* the form keeps depths and steps along rows as ints */
};

typedef struct {
    uint8_t item_queries, item_quads;
} tile_key;

void clt_define_attention_macros(FILE *out, const void *key) {
    const tile_key *own = key;
    clt_define_number(out, "ITEM_ROWS", own->item_queries);
    clt_define_number(out, "ITEM_QUADS", own->item_quads);
}

/* The queries of a work-item, where there are enough of them. */
static uint8_t tall_item(const clt_processor *processor) {
    return processor->has_few_registers ? 2 : 4;
}

static int64_t tile_queries(int item_queries, const clt_processor *processor) {
    return clt_larger((int64_t)processor->group_size / CLT_QUERY_TEAM, 1) * item_queries;
}

static int64_t count_local_words(tile_key key, clt_dtype dtype, const clt_processor *processor) {
    const int64_t queries = tile_queries(key.item_queries, processor);
    const int64_t slice_quads = clt_larger((queries + CLT_ATTENTION_BLOCK) * CLT_SLICE_ROW_QUADS,
                                           (int64_t)CLT_SLICE * CLT_QUERY_TEAM * key.item_quads);
    const int64_t quads = queries * (CLT_WEIGHT_ROW_QUADS + CLT_QUERY_TEAM / QUAD) + slice_quads;
    return quads * QUAD * clt_item_size(clt_compute_dtype(dtype)) / (int64_t)sizeof(uint64_t);
}

bool clt_choose_attention_tile(clt_variant *variant, const clt_launch *launch,
                               const clt_processor *processor) {
    const clt_attention *attention = launch->geometry;
    tile_key key = {tall_item(processor),
                    attention->columns > (int64_t)QUAD * CLT_QUERY_TEAM ? 2 : 1};
    if (attention->queries <= 2 * tile_queries(1, processor) || launch->dtype == CLT_FLOAT64 ||
        count_local_words(key, launch->dtype, processor) * sizeof(uint64_t) >
            processor->local_bytes)
        key.item_queries = 1;
    memcpy(variant->key, &key, sizeof key);
    variant->key_bytes = sizeof key;
    return true;
}

bool clt_gpu_needs_blocks_apart(const clt_attention *attention, const clt_processor *processor) {
    const int64_t blocks = clt_divide_up(attention->keys, CLT_ATTENTION_BLOCK);
    const int64_t tiles =
        clt_count_heads(attention) *
        clt_divide_up(attention->queries, tile_queries(tall_item(processor), processor));
    const int64_t state_elements =
        clt_work(clt_count_queries(attention), attention->columns + CLT_STATE_EXTRAS);
    return blocks >= FEWEST_BLOCKS_APART && blocks <= MOST_BLOCKS_APART &&
           attention->queries <= tile_queries(tall_item(processor), processor) &&
           tiles < processor->busy_items && clt_work(blocks, state_elements) <= MOST_STATE_ELEMENTS;
}

static bool has_quads(const clt_launch *launch, int operand, const clt_head_strides *strides) {
    int64_t steps = clt_launch_operand(launch, operand)->offset | strides->row;
    for (int dim = 0; dim < CLT_ATTENTION_BATCH_DIMS; dim++)
        steps |= strides->batch[dim];
    return strides->column == 1 && steps % QUAD == 0;
}

bool clt_plan_attention_tiles(clt_grid *grid, const clt_launch *launch,
                              const clt_processor *processor) {
    const clt_attention *attention = launch->geometry;
    const tile_key key = *(const tile_key *)grid->variant.key;
    if (processor->group_size < CLT_QUERY_TEAM || attention->depth == 0 ||
        (attention->depth | attention->keys | attention->query.column | attention->key.column |
         attention->value.column) >= LARGEST_INT)
        return false;
    clt_attention_tiles *plan = CLT_PARAMETERS(clt_attention_tiles, grid);
    *plan = (clt_attention_tiles){
        .attention = *attention,
        .query_pieces =
            clt_divide_up(attention->queries, tile_queries(key.item_queries, processor)),
        .column_pieces =
            clt_divide_up(attention->columns, (int64_t)QUAD * CLT_QUERY_TEAM * key.item_quads),
        .query_has_quads = has_quads(launch, CLT_ATTENTION_QUERY, &attention->query),
        .key_has_quads = has_quads(launch, CLT_ATTENTION_KEY, &attention->key),
        .value_has_quads = has_quads(launch, CLT_ATTENTION_VALUE, &attention->value),
        .out_has_quads = has_quads(launch, CLT_ATTENTION_OUT, &attention->out),
    };
    grid->items =
        clt_count_heads(attention) * attention->parts * plan->query_pieces * plan->column_pieces;
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    /* The size of a tile depends on that of the group. */
    grid->variant.least_group_size = (uint16_t)processor->group_size;
    grid->variant.local_words = (uint16_t)count_local_words(key, launch->dtype, processor);
    return true;
}
