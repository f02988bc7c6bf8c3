/* The probes of stages and slides. */
#include "ops/pool/stages/kernels.h"

#include <string.h>

/* The operands, as in clt_stage_operands. */
enum { VALUES, INDICES, INPUT, INPUT_INDICES, MIDDLES, MIDDLE_INDICES };

/* The windows of a stage's probes, in turn. Only a kernel's own probes come to PHASES. */
enum { STRIDED, ADAPTIVE, PARTS, OVERLAPPING, PHASES };

enum { STAGE_ELEMENTS = 4000, LARGEST_INDEX = 1 << 30 };

/* Four probes in a row make each kind of store. */
static clt_division draw_division(const clt_probe *probe) {
    const clt_dtype total = clt_total_dtype(probe->launch.dtype, true);
    const clt_dtype narrowed[] = {CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT32, CLT_FLOAT32};
    const int turn = probe->number % 4;
    return (clt_division){.applies = clt_stage_sums(&probe->launch) && turn != PARTS,
                          .result_tag = total == CLT_FLOAT32 ? narrowed[turn] : total,
                          .divisor = turn == 3 ? 7 : 0,
                          .counts_padding = turn == 0};
}

static clt_status add_outputs(clt_probe *probe, const clt_division *division, int64_t count,
                              bool indexed) {
    const bool sums = clt_stage_sums(&probe->launch);
    probe->needs_exact_arithmetic = sums && clt_kind_of(probe->launch.dtype) == CLT_KIND_FLOAT;
    const clt_dtype dtype = division->applies ? (clt_dtype)division->result_tag
                                              : clt_total_dtype(probe->launch.dtype, sums);
    CLT_TRY(clt_add_probe_operand(probe, VALUES, dtype, count));
    return indexed ? clt_add_probe_operand(probe, INDICES, CLT_INT64, count) : CLT_OK;
}

/* Adds an input, and the operand after it if it has indices. */
static clt_status add_input(clt_probe *probe, int number, clt_dtype dtype, int64_t count,
                            bool has_indices) {
    const clt_probe_values values = {.special_one_in = 150,
                                     .has_ties = !clt_stage_sums(&probe->launch)};
    CLT_TRY(clt_add_probe_input(probe, number, dtype, count, values));
    if (!has_indices)
        return CLT_OK;
    CLT_TRY(clt_add_probe_operand(probe, number + 1, CLT_INT64, count));
    int64_t *indices = clt_probe_elements(probe, number + 1);
    for (int64_t i = 0; i < count; i++)
        indices[i] = clt_draw_below(probe, LARGEST_INDEX);
    return CLT_OK;
}

/* The last window hangs over the end of the padding, as in ceil mode. */
static clt_pool_dim sliding_dim(int64_t size, int64_t taps, int64_t stride, int64_t dilation) {
    const int64_t padding = taps / 2;
    const int64_t room = size + 2 * padding - (taps - 1) * dilation - 1;
    const int64_t outputs =
        clt_smaller(clt_divide_up(room, stride), (size + padding - 1) / stride) + 1;
    return (clt_pool_dim){size, outputs, taps, stride, padding, dilation};
}

static void draw_windows(clt_pool_stage *stage, int d, int windows, int64_t dilation) {
    clt_pool_dim *dim = &stage->pool.dims[d];
    const int64_t size = dim->input_size;
    switch (windows) {
    case STRIDED:
        *dim = sliding_dim(size, 3, 2, dilation);
        break;
    case ADAPTIVE:
        *dim = (clt_pool_dim){size, size * 2 / 3, .dilation = 1};
        break;
    case PARTS:
        *dim = sliding_dim(size, size / 2 + 1, size / 2, 1);
        stage->pieces[d] = clt_divide_up(dim->taps, CLT_POOL_PART);
        break;
    case OVERLAPPING:
        *dim = sliding_dim(size, 2, 1, 1);
        break;
    default:
        *dim =
            (clt_pool_dim){size, clt_divide_up(size, 12), .taps = 4, .stride = 12, .dilation = 3};
        stage->pieces[d] = 3;
        stage->has_phases = true;
    }
}

/* A stage of one pass takes the width in even probes, and the other dims in odd ones. */
static void draw_stage_dims(clt_pool_stage *stage, const clt_probe *probe, clt_probed_stage kind) {
    int64_t sizes[CLT_POOL_RANK] = {1, 1, 1, 1, 1, kind.lanes};
    if (probe->number == PARTS) {
        sizes[CLT_WIDTH] = 2 * STAGE_ELEMENTS / kind.lanes;
    } else {
        sizes[CLT_BATCH] = 2;
        sizes[CLT_DEPTH] = kind.has_depth ? 3 : 1;
        sizes[CLT_HEIGHT] = kind.lanes > 1 ? 5 : 19;
        const int64_t row =
            STAGE_ELEMENTS / (2 * sizes[CLT_DEPTH] * sizes[CLT_HEIGHT] * kind.lanes);
        sizes[CLT_GROUP] = probe->number == ADAPTIVE ? 3 : 1;
        sizes[CLT_WIDTH] = clt_larger(row / sizes[CLT_GROUP], 5);
    }
    sizes[CLT_WIDTH] = clt_round_up(sizes[CLT_WIDTH], kind.width_multiple);
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        stage->pool.dims[d] = clt_unpooled_dim(sizes[d]);
        stage->pieces[d] = 1;
        const bool has_turn = kind.pools_width_and_more || (d == CLT_WIDTH) != probe->number % 2;
        if (d >= CLT_DEPTH && d <= CLT_WIDTH && sizes[d] > 1 && has_turn)
            draw_windows(stage, d, probe->number, clt_stage_sums(&probe->launch) ? 1 : 2);
    }
}

clt_status clt_draw_stage(clt_probe *probe, clt_probed_stage kind) {
    clt_pool_stage *stage = CLT_PROBE_GEOMETRY(clt_pool_stage, probe);
    clt_pool_geometry *pool = &stage->pool;
    draw_stage_dims(stage, probe, kind);
    int64_t inputs[CLT_POOL_RANK];
    int64_t outputs[CLT_POOL_RANK];
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        inputs[d] = pool->dims[d].input_size;
        outputs[d] = clt_stage_outputs(stage, d);
    }
    pool->count = clt_pack_pool_layout(&pool->values, outputs);
    pool->indices = pool->values;
    stage->finish.division = draw_division(probe);
    memcpy(stage->finish.windows, &pool->dims[CLT_DEPTH], sizeof stage->finish.windows);
    CLT_TRY(add_outputs(probe, &stage->finish.division, pool->count, kind.indexed));
    return add_input(probe, INPUT, probe->launch.dtype, clt_pack_pool_layout(&pool->input, inputs),
                     kind.indexed && probe->number >= PARTS);
}

clt_status clt_draw_slide(clt_probe *probe, bool indexed) {
    static const struct {
        int64_t axis, outers, size, inner, taps, stride, dilation;
    } shapes[CLT_SLIDE_PROBES] = {
        {CLT_WIDTH, 1, 2100, 1, 47, 1, 1},
        {CLT_WIDTH, 11, 150, 1, 70, 3, 2},
        {CLT_HEIGHT, 1, 100, 19, 48, 1, 1},
        {CLT_DEPTH, 2, 90, 5, 37, 2, 1},
    };
    const bool sums = clt_stage_sums(&probe->launch);
    const __auto_type shape = &shapes[probe->number];
    clt_pool_slide *slide = CLT_PROBE_GEOMETRY(clt_pool_slide, probe);
    slide->dim = sliding_dim(shape->size, shape->taps, shape->stride, sums ? 1 : shape->dilation);
    slide->axis = shape->axis;
    slide->outers = shape->outers;
    slide->inner = slide->lanes = shape->inner;
    slide->plane = shape->size;
    clt_find_slide_blocks(slide);
    slide->finish.division = draw_division(probe);
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        const clt_pool_dim other = d < shape->axis ? sliding_dim(3, 3, 1, 1) : clt_unpooled_dim(1);
        slide->finish.windows[d - CLT_DEPTH] = d == shape->axis ? slide->dim : other;
    }
    const int64_t lines = slide->outers * slide->inner;
    CLT_TRY(add_outputs(probe, &slide->finish.division, lines * slide->dim.output_size, indexed));
    CLT_TRY(add_input(probe, INPUT, probe->launch.dtype, lines * shape->size,
                      indexed && probe->number == 2));
    return add_input(probe, MIDDLES, clt_total_dtype(probe->launch.dtype, sums),
                     lines * slide->blocks * slide->dim.dilation, indexed);
}

/* An average has neither indices nor phases. */
static clt_status draw_any_stage(clt_probe *probe) {
    const bool sums = clt_stage_sums(&probe->launch);
    if (sums && probe->number == PHASES)
        return CLT_OK;
    return clt_draw_stage(probe, (clt_probed_stage){
                                     .indexed = !sums && probe->number != OVERLAPPING,
                                     .has_depth = probe->number % 2,
                                     .lanes = probe->number >= OVERLAPPING ? 19 : 1,
                                     .width_multiple = 1,
                                 });
}

static clt_status draw_any_slide(clt_probe *probe) {
    return clt_draw_slide(probe, !clt_stage_sums(&probe->launch) && probe->number > 0);
}

const clt_probes clt_stage_probes = {CLT_STAGE_PROBES + 1, draw_any_stage};
const clt_probes clt_slide_probes = {CLT_SLIDE_PROBES, draw_any_slide};
