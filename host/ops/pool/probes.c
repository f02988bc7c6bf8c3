#include "ops/pool/probes.h"

#include "kernels/pool/windows.h"
#include "ops/reduce/order.h"

/* The operands, as in clt_pool_operands and clt_pool_backward_operands. */
enum { VALUES, INDICES, INPUT };
enum { RESULT, GRADIENTS, CHOSEN };

typedef struct {
    int64_t outputs[CLT_POOL_RANK]; /* a depth, a height or a width of 1 is not pooled */
    int64_t taps, stride, dilation;
} pool_shape;

static const pool_shape shapes[] = {
    {{2, 2, 1, 11, 21, 1}, 3, 2, 1}, {{1, 2, 1, 9, 45, 1}, 3, 1, 1},
    {{1, 3, 1, 7, 37, 1}, 2, 2, 1},  {{1, 2, 1, 4, 5, 19}, 3, 2, 1},
    {{1, 2, 1, 13, 23, 1}, 6, 1, 1}, {{1, 2, 3, 4, 7, 1}, 3, 2, 1},
    {{2, 3, 1, 1, 99, 1}, 20, 3, 1}, {{1, 2, 1, 9, 19, 1}, 3, 1, 2},
};

enum { SHAPE_COUNT = sizeof shapes / sizeof *shapes };

clt_pool_dim clt_probed_pool_dim(int64_t outputs, int64_t taps, int64_t stride, int64_t dilation) {
    const int64_t padding = (taps - 1) / 2;
    const int64_t inputs = (outputs - 1) * stride + (taps - 1) * dilation + 1 - 2 * padding;
    return (clt_pool_dim){inputs, outputs, taps, stride, padding, dilation};
}

void clt_lay_out_probed_pool(clt_pool_geometry *pool) {
    int64_t inputs = 1;
    pool->count = 1;
    for (int d = CLT_LANE; d >= 0; d--) {
        pool->input.strides[d] = inputs;
        pool->values.strides[d] = pool->indices.strides[d] = pool->count;
        inputs *= pool->dims[d].input_size;
        pool->count *= pool->dims[d].output_size;
    }
}

static void draw_pool(clt_pool_geometry *pool, int number, bool may_dilate) {
    const pool_shape *shape = &shapes[number % SHAPE_COUNT];
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        const bool is_pooled = d >= CLT_DEPTH && d <= CLT_WIDTH && shape->outputs[d] > 1;
        pool->dims[d] = is_pooled
                            ? clt_probed_pool_dim(shape->outputs[d], shape->taps, shape->stride,
                                                  may_dilate ? shape->dilation : 1)
                            : clt_unpooled_dim(shape->outputs[d]);
    }
    clt_lay_out_probed_pool(pool);
}

/* Returns false if the shape has a depth, which an adaptive pool cannot. */
static bool draw_adaptive_pool(clt_pool_geometry *pool, int number) {
    draw_pool(pool, number, false);
    for (int d = CLT_HEIGHT; d <= CLT_WIDTH; d++)
        pool->dims[d] = (clt_pool_dim){pool->dims[d].input_size, pool->dims[d].output_size};
    return pool->dims[CLT_DEPTH].input_size == 1;
}

static clt_status add_input(clt_probe *probe, const clt_pool_geometry *pool, clt_dtype dtype,
                            bool has_ties) {
    const clt_probe_values values = {.special_one_in = 3 * (int)clt_larger(clt_pool_taps(pool), 9),
                                     .has_ties = has_ties};
    return clt_add_probe_input(probe, INPUT, dtype, clt_pool_span(pool, &pool->input), values);
}

clt_status clt_add_max_pool_operands(clt_probe *probe, const clt_pool_geometry *pool,
                                     bool has_indices) {
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, pool->count));
    if (has_indices)
        CLT_TRY(clt_add_probe_operand(probe, INDICES, CLT_INT64, pool->count));
    return add_input(probe, pool, probe->launch.dtype, true);
}

static clt_status draw_max_pool(clt_probe *probe) {
    clt_pool_geometry *pool = CLT_PROBE_GEOMETRY(clt_pool_geometry, probe);
    draw_pool(pool, probe->number, true);
    return clt_add_max_pool_operands(probe, pool, probe->number >= SHAPE_COUNT);
}

static clt_status draw_average(clt_probe *probe) {
    clt_windows *windows = CLT_PROBE_GEOMETRY(clt_windows, probe);
    if (probe->number < SHAPE_COUNT) {
        draw_pool(&windows->pool, probe->number, false);
        windows->counts_padding = probe->number % 2;
        windows->divisor = probe->number == 2 ? 7 : 0;
    } else {
        draw_adaptive_pool(&windows->pool, 3 * probe->number);
    }
    probe->needs_exact_arithmetic = clt_kind_of(probe->launch.dtype) == CLT_KIND_FLOAT;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, windows->pool.count));
    return add_input(probe, &windows->pool, probe->launch.dtype, false);
}

static clt_status draw_adaptive_max(clt_probe *probe) {
    clt_pool_geometry pool;
    if (!draw_adaptive_pool(&pool, probe->number))
        return CLT_OK;
    clt_windows *windows = CLT_PROBE_GEOMETRY(clt_windows, probe);
    const clt_dtype dtype = clt_probed_dtype_for_bits(probe->launch.dtype);
    windows->pool = pool;
    windows->order = clt_make_order(dtype, CLT_LARGEST);
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, pool.count));
    CLT_TRY(clt_add_probe_operand(probe, INDICES, CLT_INT64, pool.count));
    return add_input(probe, &pool, dtype, true);
}

/* The position in its plane of a random tap of an output's window. */
static int64_t draw_tap(clt_probe *probe, const clt_pool_geometry *pool, int64_t output) {
    int64_t index = 0;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++) {
        const clt_pool_dim *dim = &pool->dims[d];
        const clt_tap_range taps =
            clt_taps_inside(dim, output / pool->values.strides[d] % dim->output_size);
        const int64_t tap =
            clt_draw_below(probe, clt_divide_up(taps.end - taps.first, dim->dilation));
        index = index * dim->input_size + taps.first + tap * dim->dilation;
    }
    return index;
}

static clt_status draw_backward(clt_probe *probe) {
    const clt_dtype dtype = probe->launch.dtype;
    clt_pool_backward *backward = CLT_PROBE_GEOMETRY(clt_pool_backward, probe);
    clt_pool_geometry *pool = &backward->pool;
    draw_pool(pool, probe->number, true);
    backward->end = pool->values.strides[CLT_GROUP];
    if (probe->number % 2) {
        backward->first = 5 * pool->dims[CLT_LANE].output_size;
        backward->end -= backward->first;
    }
    /* A probe's spare work-items do nothing, so each element is added to once. */
    backward->continues = probe->number % 4 == 1;
    CLT_TRY(clt_add_probe_input(probe, RESULT, dtype, clt_pool_span(pool, &pool->input),
                                (clt_probe_values){0}));
    CLT_TRY(clt_add_probe_input(probe, GRADIENTS, dtype, pool->count,
                                (clt_probe_values){.special_one_in = 20}));
    CLT_TRY(clt_add_probe_operand(probe, CHOSEN, CLT_INT64, pool->count));
    int64_t *indices = clt_probe_elements(probe, CHOSEN);
    for (int64_t output = 0; output < pool->count; output++)
        indices[output] = draw_tap(probe, pool, output);
    if (probe->number == SHAPE_COUNT)
        indices[pool->count - 1] = -2;
    return CLT_OK;
}

/* The probes after the shapes' own have indices, adaptive windows, and a bad index, in turn. */
const clt_probes clt_max_pool_probes = {2 * SHAPE_COUNT, draw_max_pool};
const clt_probes clt_average_probes = {SHAPE_COUNT + 2, draw_average};
const clt_probes clt_max_pool_backward_probes = {SHAPE_COUNT + 1, draw_backward};
const clt_probes clt_adaptive_max_probes = {SHAPE_COUNT, draw_adaptive_max};
