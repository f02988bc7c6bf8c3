/* How a CPU's forms cut attention into items, and lay their scratch out. */
#include "ops/attention/kernel.h"

enum {
    LONGEST_HEAD = 1 << 16, /* far more than any scratch holds */
    STEPS_PER_WORK = 2,     /* of a chain, in the time that a copy takes for a byte */
    STEPS_PER_WEIGHT = 24,
};

/* A launch that was lowered for a GPU may read or write states. */
static bool suits_a_cpu(const clt_attention *attention) {
    return !attention->writes_states && !attention->earlier_parts && attention->depth > 0 &&
           attention->depth < LONGEST_HEAD && attention->columns < LONGEST_HEAD;
}

static int64_t wide_size(const clt_launch *launch) {
    return clt_item_size(clt_compute_dtype(launch->dtype));
}

/* Room for a block of keys or of values, either way round. */
static int64_t packed_block_size(const clt_attention *attention, int64_t granule) {
    return CLT_ATTENTION_BLOCK *
           clt_round_up(clt_larger(attention->depth, attention->columns), granule);
}

/* Fewer queries than a granule's take as long, because of packing or of idle lanes. */
static int64_t count_work(const clt_attention *attention, int64_t granule) {
    const int64_t queries = clt_count_heads(attention) * clt_larger(attention->queries, granule);
    const int64_t steps = attention->depth + attention->columns + STEPS_PER_WEIGHT;
    return clt_work(clt_work(queries, attention->keys), steps / STEPS_PER_WORK);
}

bool clt_plan_few_queries(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    const clt_attention *attention = launch->geometry;
    if (!suits_a_cpu(attention) || attention->is_causal ||
        attention->queries > 2L * CLT_FEW_QUERIES)
        return false;
    const int64_t granule = CLT_GRANULE_BYTES / wide_size(launch);
    clt_attention_strips *plan = CLT_PARAMETERS(clt_attention_strips, grid);
    plan->attention = *attention;
    plan->pieces = clt_divide_up(attention->queries, CLT_FEW_QUERIES);
    plan->query_stride = clt_round_up(attention->depth, granule);
    plan->value_stride = clt_round_up(attention->columns, granule);
    plan->queries = packed_block_size(attention, granule);
    plan->scores = plan->queries + CLT_FEW_QUERIES * plan->query_stride;
    plan->biases = plan->scores + (int64_t)CLT_FEW_QUERIES * CLT_ATTENTION_BLOCK;
    plan->chains = plan->biases + CLT_ATTENTION_BLOCK;
    plan->totals = plan->chains + CLT_FEW_QUERIES * plan->value_stride;
    grid->scratch_bytes = (plan->totals + CLT_FEW_QUERIES * plan->value_stride) * wide_size(launch);
    grid->items = clt_count_heads(attention) * plan->pieces;
    grid->work = count_work(attention, granule);
    return true;
}

/* As many bands as fit, since they share the packing, but few enough to give every core work. */
static int64_t choose_piece_queries(const clt_attention_bands *plan, int64_t most_bands,
                                    const clt_processor *processor) {
    const int64_t bands = clt_divide_up(plan->attention.queries, plan->band_queries);
    const int64_t pieces =
        clt_larger(clt_divide_up(bands, most_bands),
                   clt_divide_up(processor->busy_items, clt_count_heads(&plan->attention)));
    return clt_divide_up(bands, pieces) * plan->band_queries;
}

bool clt_plan_bands(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_attention *attention = launch->geometry;
    /* A band hides a key by scaling a product of 0, and adding -inf. */
    const clt_dtype wide = clt_compute_dtype(launch->dtype);
    if (!suits_a_cpu(attention) || !isfinite(clt_scalar_at(&attention->scale_bits, 0, wide).f))
        return false;
    const int64_t size = wide_size(launch);
    const int64_t granule = CLT_GRANULE_BYTES / size;
    const int64_t widest = CLT_PANEL_BYTES / size;
    clt_attention_bands *plan = CLT_PARAMETERS(clt_attention_bands, grid);
    plan->attention = *attention;
    plan->key_stride = clt_round_up(attention->depth, granule);
    plan->chains = packed_block_size(attention, granule);
    plan->biases = plan->chains + CLT_TILE_ROWS * widest;
    plan->bands = plan->biases + 2L * CLT_ATTENTION_BLOCK * granule;

    const int64_t band_rows =
        attention->depth + CLT_ATTENTION_BLOCK + attention->columns + CLT_BAND_EXTRAS;
    const int64_t room = (CLT_SCRATCH_BYTES / size - plan->bands) / band_rows / granule * granule;
    if (room < granule)
        return false;
    plan->band_queries =
        clt_smaller(clt_smaller(room, widest), clt_round_up(attention->queries, granule));
    plan->band_size = band_rows * plan->band_queries;
    plan->piece_queries = choose_piece_queries(plan, room / plan->band_queries, processor);
    plan->pieces = clt_divide_up(attention->queries, plan->piece_queries);
    grid->scratch_bytes = (plan->bands + band_rows * plan->piece_queries) * size;
    grid->items = clt_count_heads(attention) * plan->pieces;
    grid->work = count_work(attention, granule);
    return true;
}
