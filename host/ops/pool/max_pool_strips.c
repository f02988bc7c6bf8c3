/* Plans a GPU's form of max-pool (kernels/pool/max_pool_gpu_of.h). */
#include "ops/pool/max_pool.h"
#include "ops/pool/probes.h"

enum {
    PACKET_BYTES = 16,
    /* These bound the strips kernel's code and registers. */
    MOST_TAPS = 3,
    MOST_STRIP_ROWS = 16,
    MOST_STRIP_OUTPUTS = 16,
};

/* What the kernel is specialised for. It has only bytes, and so no padding. */
typedef struct {
    uint8_t dtype;
    bool indexed;
    uint8_t lanes;
    uint8_t strip;
    uint8_t used_dims;
    uint8_t taps_h, taps_w, stride_h, dilation_h, dilation_w;
} strips_key;

bool clt_suits_strips(const clt_pool_geometry *pool) {
    const double most_reads = 2.5; /* of each element, were no load shared among windows */
    double reads = 1;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        if (pool->dims[d].taps > MOST_TAPS)
            return false;
        reads *= (double)pool->dims[d].taps / (double)pool->dims[d].stride;
    }
    return reads <= most_reads;
}

static bool fits_31_bits(const clt_pool_geometry *pool) {
    int64_t plane = 1;
    bool fits = pool->count < 1 << 30;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        plane *= pool->dims[d].input_size;
        fits &= clt_box_extent(&pool->dims[d], pool->dims[d].output_size) < 1 << 30;
    }
    return fits && plane <= INT32_MAX && clt_pool_span(pool, &pool->input) <= INT32_MAX &&
           clt_pool_span(pool, &pool->values) <= INT32_MAX &&
           clt_pool_span(pool, &pool->indices) <= INT32_MAX;
}

static bool has_aligned_lanes(const clt_view *view, const clt_pool_layout *layout, int lanes) {
    int64_t misalignment = view->offset;
    for (int d = 0; d < CLT_LANE; d++)
        misalignment |= layout->strides[d];
    return layout->strides[CLT_LANE] == 1 && misalignment % lanes == 0;
}

static int choose_lanes(const clt_launch *launch) {
    const clt_pool_geometry *pool = launch->geometry;
    int lanes = (int)clt_smaller(PACKET_BYTES / clt_item_size(launch->dtype), 8);
    while (lanes > 1 && (pool->dims[CLT_LANE].output_size % lanes != 0 ||
                         !has_aligned_lanes(launch->inputs.views[0], &pool->input, lanes) ||
                         !has_aligned_lanes(launch->outputs.views[0], &pool->values, lanes)))
        lanes /= 2;
    return lanes;
}

static bool fits_registers(const clt_pool_geometry *pool, int strip, int lanes) {
    const clt_pool_dim *height = &pool->dims[CLT_HEIGHT];
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const int64_t rows = (strip - 1) * height->stride + (height->taps - 1) * height->dilation + 1;
    return rows <= MOST_STRIP_ROWS && (width->taps == 1 || width->dilation <= UINT8_MAX) &&
           strip * lanes <= MOST_STRIP_OUTPUTS;
}

static bool specialise_strips(clt_variant *variant, const clt_launch *launch,
                              CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    const clt_pool_dim *height = &pool->dims[CLT_HEIGHT];
    const clt_pool_dim *width = &pool->dims[CLT_WIDTH];
    const int lanes = choose_lanes(launch);
    int strip = height->output_size < 4 ? 1 : 4;
    while (strip > 1 && !fits_registers(pool, strip, lanes))
        strip /= 2;
    if (!clt_suits_strips(pool) || !fits_registers(pool, strip, lanes) || !fits_31_bits(pool))
        return false;

    strips_key *key = (strips_key *)variant->key;
    variant->key_bytes = sizeof *key;
    key->dtype = launch->dtype;
    key->indexed = clt_wants_indices(launch);
    key->lanes = lanes;
    key->strip = strip;
    key->taps_h = height->taps;
    key->taps_w = width->taps;
    key->stride_h = strip > 1 ? height->stride : 1;
    key->dilation_h = height->taps > 1 ? height->dilation : 1;
    key->dilation_w = width->taps > 1 ? width->dilation : 1;
    key->used_dims = 1 << CLT_GROUP | 1 << CLT_HEIGHT | 1 << CLT_WIDTH;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        if (pool->dims[d].input_size > 1 || pool->dims[d].taps > 1)
            key->used_dims |= 1 << d;
    }
    return true;
}

static bool plan_strips(clt_grid *grid, const clt_launch *launch,
                        CLT_UNUSED const clt_processor *processor) {
    const clt_pool_geometry *pool = launch->geometry;
    const strips_key *key = (const strips_key *)grid->variant.key;
    grid->compile = CLT_COMPILE_WHEN_IT_PAYS;
    grid->elements = clt_pool_elements(pool);

    int64_t outputs_per_item[CLT_POOL_RANK] = {1, 1, 1, 1, 1, 1};
    outputs_per_item[CLT_HEIGHT] = key->strip;
    outputs_per_item[CLT_LANE] = key->lanes;
    clt_pool_strips *strips = CLT_PARAMETERS(clt_pool_strips, grid);
    strips->pool = *pool;
    grid->items = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        strips->sizes[d] = (clt_u32)clt_divide_up(pool->dims[d].output_size, outputs_per_item[d]);
        strips->dividers[d] = clt_make_divider(strips->sizes[d]);
        grid->items *= strips->sizes[d];
    }
    return true;
}

static void define_macros(FILE *out, const void *bytes) {
    const strips_key *key = bytes;
    clt_define_text(out, "PACKET", clt_packet_type(key->dtype, key->lanes));
    clt_define_number(out, "LANES", key->lanes);
    clt_define_number(out, "INDEXED", key->indexed);
    clt_define_number(out, "USED_DIMS", key->used_dims);
    clt_define_number(out, "STRIP", key->strip);
    clt_define_number(out, "TAPS_H", key->taps_h);
    clt_define_number(out, "TAPS_W", key->taps_w);
    clt_define_number(out, "STRIDE_H", key->stride_h);
    clt_define_number(out, "DILATION_H", key->dilation_h);
    clt_define_number(out, "DILATION_W", key->dilation_w);
}

/* The key's own window, over a few strips, with enough planes for several work-groups. */
static clt_status draw_probe(clt_probe *probe) {
    enum { WORK_ITEMS = 600, COLUMNS = 13, PACKETS = 3 };
    const strips_key *key = (const strips_key *)probe->variant->key;
    clt_pool_geometry *pool = CLT_PROBE_GEOMETRY(clt_pool_geometry, probe);
    clt_pool_dim *dims = pool->dims;
    const int packets = key->used_dims >> CLT_LANE & 1 ? PACKETS : 1;
    dims[CLT_BATCH] = clt_unpooled_dim(key->used_dims >> CLT_BATCH & 1 ? 2 : 1);
    dims[CLT_DEPTH] =
        key->used_dims >> CLT_DEPTH & 1 ? clt_probed_pool_dim(2, 3, 2, 1) : clt_unpooled_dim(1);
    dims[CLT_HEIGHT] =
        clt_probed_pool_dim(2L * key->strip + 1, key->taps_h, key->stride_h, key->dilation_h);
    dims[CLT_WIDTH] = clt_probed_pool_dim(COLUMNS, key->taps_w, 2, key->dilation_w);
    dims[CLT_LANE] = clt_unpooled_dim((int64_t)packets * key->lanes);
    const int64_t items_per_group =
        dims[CLT_BATCH].output_size * dims[CLT_DEPTH].output_size * 3 * COLUMNS * packets;
    dims[CLT_GROUP] = clt_unpooled_dim(clt_divide_up(WORK_ITEMS, items_per_group));
    clt_lay_out_probed_pool(pool);
    return clt_add_max_pool_operands(probe, pool, key->indexed);
}

const clt_form clt_max_pool_strips = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_strips,
    .plan = plan_strips,
    .probes = &(const clt_probes){1, draw_probe},
    .source =
        &(const clt_form_source){"kernels/pool/max_pool_gpu_of.h", "max_pool_gpu", define_macros},
};
