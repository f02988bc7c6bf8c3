/* Plans a GPU's form of a stage (kernels/pool/stages/stage_gpu_of.h). */
#include "ops/pool/stages/kernels.h"
#include "ops/pool/stages/tiling.h"
#include "os/threads.h"

#include <string.h>

enum {
    PACKET_BYTES = 16,
    /* Little local memory lets a GPU keep many work-groups in flight. Windows that overlap by
     * WIDE_OVERLAP taps or more need larger tiles. */
    SMALL_LOCAL_BYTES = 17 << 10,
    LARGE_LOCAL_BYTES = 40 << 10,
    WIDE_OVERLAP = 4,
    FEWEST_SPECIALISED = 4096, /* elements of input that get a kernel for their kind of stage */
};

static bool is_aligned(const clt_launch *launch, int packed_dim, int packet) {
    const clt_pool_geometry *pool = &((const clt_pool_stage *)launch->geometry)->pool;
    int64_t misalignment = launch->inputs.views[0]->offset | pool->dims[packed_dim].input_size;
    for (int d = 0; d < packed_dim; d++)
        misalignment |= pool->dims[d].input_size > 1 ? pool->input.strides[d] : 0;
    return pool->input.strides[packed_dim] == 1 && misalignment % packet == 0;
}

static bool has_wide_overlap(const clt_pool_geometry *pool) {
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        const clt_pool_dim *dim = &pool->dims[d];
        if (dim->output_size > 1 &&
            (dim->taps - 1) * dim->dilation + 1 - dim->stride >= WIDE_OVERLAP)
            return true;
    }
    return false;
}

/* A tile has at least a packet of lanes. Where it needs the room for its plane, that is fewer. */
static int choose_packet(const clt_launch *launch, const clt_stage_key *key, bool needs_room) {
    int packet = PACKET_BYTES / clt_item_size(launch->dtype);
    if (needs_room && key->has_lanes) {
        const int bytes = clt_item_size(clt_total_dtype(launch->dtype, key->sums));
        packet = (int)clt_smaller(PACKET_BYTES / bytes, 8) / (key->indexed ? 2 : 1);
    }
    while (packet > 1 && !is_aligned(launch, key->has_lanes ? CLT_LANE : CLT_WIDTH, packet))
        packet /= 2;
    return packet;
}

/* Whether neighbouring work-items would read local memory at a stride that crowds its banks. */
static bool crowds_banks(const clt_pool_stage *stage) {
    const clt_pool_dim *width = &stage->pool.dims[CLT_WIDTH];
    const int64_t stride = width->taps ? width->stride : width->input_size / width->output_size;
    return stage->pieces[CLT_WIDTH] > 1 || (stride > 0 && stride % 4 == 0);
}

static bool is_small_work(const clt_launch *launch) {
    const clt_pool_dim *dims = ((const clt_pool_stage *)launch->geometry)->pool.dims;
    int64_t elements = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        elements = clt_work(elements, dims[d].input_size);
    return elements < FEWEST_SPECIALISED && launch->context->kernels != CLT_KERNELS_SPECIALIZED;
}

/* Drops from a general key what the launch does not need. Returns the local bytes that it wants. */
static int64_t narrow_key(clt_stage_key *key, const clt_launch *launch) {
    const clt_pool_stage *stage = launch->geometry;
    const clt_pool_dim *dims = stage->pool.dims;
    const bool pools_depth = !clt_is_unpooled(&dims[CLT_DEPTH]);
    const bool divides_by_depth = !clt_is_unpooled(&stage->finish.windows[0]);
    key->has_depth = dims[CLT_DEPTH].input_size > 1 || pools_depth || divides_by_depth;
    key->has_lanes = dims[CLT_LANE].input_size > 1;
    key->two_passes =
        (pools_depth || !clt_is_unpooled(&dims[CLT_HEIGHT])) && !clt_is_unpooled(&dims[CLT_WIDTH]);
    key->skewed = !key->has_lanes && crowds_banks(stage);
    const bool needs_room = key->two_passes && has_wide_overlap(&stage->pool);
    key->packet = choose_packet(launch, key, needs_room);
    return needs_room ? LARGE_LOCAL_BYTES : SMALL_LOCAL_BYTES;
}

/* Small work of every kind shares one general kernel. */
static bool specialise(clt_variant *variant, const clt_launch *launch,
                       const clt_processor *processor) {
    clt_stage_key *key = (clt_stage_key *)variant->key;
    variant->key_bytes = sizeof *key;
    *key = (clt_stage_key){.dtype = launch->dtype,
                           .packet = 1,
                           .sums = clt_stage_sums(launch),
                           .indexed = launch->outputs.views[1] != NULL,
                           .has_depth = true,
                           .has_lanes = true,
                           .two_passes = true};
    const int64_t wanted = is_small_work(launch) ? SMALL_LOCAL_BYTES : narrow_key(key, launch);
    variant->local_words = clt_smaller(wanted, (int64_t)processor->local_bytes) / sizeof(uint64_t);
    return !((const clt_pool_stage *)launch->geometry)->has_phases && variant->local_words > 0;
}

static bool fits_31_bits(const clt_pool_stage *stage) {
    const clt_pool_geometry *pool = &stage->pool;
    double inputs = 1;
    int64_t values_span = 0;
    int64_t indices_span = 0;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        if (!clt_fits_pool_axis(&pool->dims[d]))
            return false;
        inputs *= d >= CLT_DEPTH ? (double)pool->dims[d].input_size : 1;
        values_span += (clt_stage_outputs(stage, d) - 1) * pool->values.strides[d];
        indices_span += (clt_stage_outputs(stage, d) - 1) * pool->indices.strides[d];
    }
    return inputs < INT32_MAX && clt_pool_span(pool, &pool->input) < INT32_MAX &&
           values_span < INT32_MAX && indices_span < INT32_MAX;
}

static clt_tile_shape make_shape(const int64_t *extents) {
    clt_tile_shape shape = {.count = 1};
    for (int d = CLT_GROUP; d < CLT_POOL_RANK; d++) {
        shape.extents[d - CLT_GROUP] = clt_make_radix(extents[d]);
        shape.count *= (clt_u32)extents[d];
    }
    return shape;
}

static clt_tile_shape make_fans(const int64_t *results, const clt_stage_key *key,
                                bool is_first_pass) {
    int64_t fans[CLT_POOL_RANK];
    memcpy(fans, results, sizeof fans);
    const int d = clt_fan_dim(key->sums, is_first_pass);
    fans[d] = clt_divide_up(fans[d], key->two_passes ? CLT_POOL_FAN : 1);
    return make_shape(fans);
}

static bool plan(clt_grid *grid, const clt_launch *launch,
                 CLT_UNUSED const clt_processor *processor) {
    const clt_pool_stage *stage = launch->geometry;
    const clt_pool_geometry *pool = &stage->pool;
    clt_stage_tiles *tiles = CLT_PARAMETERS(clt_stage_tiles, grid);
    _Static_assert(sizeof *tiles / 8 + CLT_LAUNCH_WORDS(sizeof(clt_stage_operands) / 8) <=
                       CLT_ARGUMENT_WORDS,
                   "a device may refuse arguments of this size");
    const clt_stage_key *key = (const clt_stage_key *)grid->variant.key;
    clt_stage_tiling tiling;
    if (!fits_31_bits(stage) || !clt_make_tile_finish(&tiles->finish, &stage->finish) ||
        !clt_choose_stage_tiling(&tiling, stage, key,
                                 grid->variant.local_words * (int64_t)sizeof(uint64_t)))
        return false;
    tiles->grid = make_shape(tiling.grid);
    tiles->box = make_shape(tiling.box);
    tiles->between = make_shape(tiling.between);
    tiles->tile = make_shape(tiling.tile);
    tiles->first_fans = make_fans(tiling.between, key, true);
    tiles->last_fans = make_fans(tiling.tile, key, false);
    tiles->groups = (clt_u32)pool->dims[CLT_GROUP].input_size;
    tiles->lanes = (clt_u32)pool->dims[CLT_LANE].input_size;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        const int64_t parts = stage->pieces[d];
        tiles->axes[d - CLT_DEPTH] =
            (clt_tile_axis){clt_make_pool_axis(&pool->dims[d]), clt_make_radix(parts),
                            clt_make_radix(clt_divide_up(parts, tiling.tile[d]))};
    }
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        tiles->input_strides[d] = (clt_u32)pool->input.strides[d];
        tiles->value_strides[d] = (clt_u32)pool->values.strides[d];
        tiles->index_strides[d] = (clt_u32)pool->indices.strides[d];
    }
    grid->items = pool->dims[CLT_BATCH].input_size * tiles->grid.count;
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    return true;
}

static void define_macros(FILE *out, const void *bytes) {
    const clt_stage_key *key = bytes;
    clt_define_number(out, "CLT_POOL_SUMS", key->sums);
    clt_define_text(out, "PACKET", clt_packet_type(key->dtype, key->packet));
    clt_define_number(out, "LANES", key->packet);
    clt_define_number(out, "INDEXED", key->indexed);
    clt_define_number(out, "HAS_DEPTH", key->has_depth);
    clt_define_number(out, "HAS_LANES", key->has_lanes);
    clt_define_number(out, "TWO_PASSES", key->two_passes);
    clt_define_number(out, "SKEWED", key->skewed);
}

static clt_status draw_probe(clt_probe *probe) {
    const clt_stage_key *key = (const clt_stage_key *)probe->variant->key;
    return clt_draw_stage(probe, (clt_probed_stage){
                                     .indexed = key->indexed,
                                     .has_depth = key->has_depth,
                                     .pools_width_and_more = key->two_passes,
                                     .lanes = key->has_lanes ? 3 * key->packet : 1,
                                     .width_multiple = key->has_lanes ? 1 : key->packet,
                                 });
}

static const clt_probes probes = {CLT_STAGE_PROBES, draw_probe};

const clt_form clt_max_stage_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise,
    .plan = plan,
    .probes = &probes,
    .source = &(const clt_form_source){"kernels/pool/stages/stage_gpu_of.h", "max_stage_gpu",
                                       define_macros},
};

const clt_form clt_average_stage_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise,
    .plan = plan,
    .probes = &probes,
    .source = &(const clt_form_source){"kernels/pool/stages/stage_gpu_of.h", "average_stage_gpu",
                                       define_macros},
};
