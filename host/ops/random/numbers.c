/* rand_like, randn_like and randint_like, and their kernel. */
#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "ops/random/random.h"
#include "program/run.h"

#include <inttypes.h>

enum { PACKET_BYTES = 16, WORK_PER_UNIFORM_BLOCK = 160, WORK_PER_OTHER_BLOCK = 320 };

static int elements_per_block(clt_dtype dtype) {
    return clt_compute_dtype(dtype) == CLT_FLOAT32 ? 4 : 2;
}

static bool plan_blocks(clt_grid *grid, const clt_launch *launch,
                        CLT_UNUSED const clt_processor *processor) {
    const clt_random_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_random_geometry, grid) = *geometry;
    grid->items = clt_divide_up(geometry->count, elements_per_block(launch->dtype));
    grid->work =
        clt_work(grid->items, geometry->distribution == CLT_UNIFORM ? WORK_PER_UNIFORM_BLOCK
                                                                    : WORK_PER_OTHER_BLOCK);
    return true;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_blocks(grid, launch, processor);
    grid->items = clt_divide_up(grid->items, CLT_RANDOM_TILE);
    return true;
}

static bool plan_packets(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    return elements_per_block(launch->dtype) * clt_item_size(launch->dtype) >= PACKET_BYTES / 2 &&
           clt_view_byte_offset(launch->outputs.views[0]) % PACKET_BYTES == 0 &&
           plan_blocks(grid, launch, processor);
}

/* A probe's number is its distribution. For integers it chooses a range instead. */
static clt_status draw_probe(clt_probe *probe) {
    static const uint64_t ranges[] = {7, 0x9e3779b9, 0xbf58476d1ce4e5b9};
    const clt_dtype dtype = probe->launch.dtype;
    clt_random_geometry *geometry = CLT_PROBE_GEOMETRY(clt_random_geometry, probe);
    *geometry = (clt_random_geometry){
        .stream = {0x0123456789abcdef, 0xfedcba9876543210 + probe->number},
        .count = (int64_t)(CLT_RANDOM_TILE + 100) * elements_per_block(dtype) - 1,
        .distribution = probe->number,
        .low = (uint64_t)-3,
        .range = ranges[probe->number],
    };
    probe->needs_exact_arithmetic = clt_dtype_is_float(dtype);
    return clt_add_probe_operand(probe, 0, dtype, geometry->count);
}

static const clt_probes probes = {CLT_GUMBEL + 1, draw_probe};

CLT_DEFINE_CPU_FORM(random_cpu, "kernels/random/random_cpu_of.h", plan_tiles);
CLT_DEFINE_GPU_FORM(random_gpu, "kernels/random/random_gpu_of.h", plan_packets);
CLT_DEFINE_REFERENCE_FORM(random_reference, "kernels/random/random_of.h", plan_blocks);
static const clt_kernel random_kernel = {
    "random", &probes, {&random_cpu, &random_gpu, &random_reference}};

clt_status clt_draw_numbers(const clt_view *values, clt_random_geometry geometry) {
    geometry.count = clt_view_count(values);
    return clt_dispatch(&(clt_launch){
        .kernel = &random_kernel,
        .context = clt_view_context(values),
        .dtype = clt_dtype_is_float(values->dtype) ? values->dtype : clt_bits_dtype(values->dtype),
        .outputs = CLT_VIEWS(values),
        .geometry = &geometry,
    });
}

/* The largest integer that a dtype holds along with all those from 0 up to it. */
static int64_t last_integer_of(clt_dtype dtype) {
    static const int64_t last[] = {[CLT_BOOL] = 1,
                                   [CLT_UINT8] = UINT8_MAX,
                                   [CLT_INT8] = INT8_MAX,
                                   [CLT_INT16] = INT16_MAX,
                                   [CLT_INT32] = INT32_MAX,
                                   [CLT_INT64] = INT64_MAX,
                                   [CLT_UINT16] = UINT16_MAX,
                                   [CLT_UINT32] = UINT32_MAX,
                                   [CLT_UINT64] = INT64_MAX,
                                   [CLT_FLOAT16] = 1 << 11,
                                   [CLT_BFLOAT16] = 1 << 8,
                                   [CLT_FLOAT32] = 1 << 24,
                                   [CLT_FLOAT64] = (int64_t)1 << 53};
    return last[dtype];
}

static int64_t first_integer_of(clt_dtype dtype) {
    if (clt_dtype_is_float(dtype))
        return -last_integer_of(dtype);
    const bool is_signed = dtype >= CLT_INT8 && dtype <= CLT_INT64;
    return is_signed ? -last_integer_of(dtype) - 1 : 0;
}

static clt_status find_range(clt_random_geometry *geometry, int64_t low, int64_t high,
                             clt_dtype dtype) {
    if (low >= high)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "low is %" PRId64 ", and must be below high, which is %" PRId64, low, high);
    if (low < first_integer_of(dtype) || high - 1 > last_integer_of(dtype))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "%s does not hold every integer from %" PRId64 " to %" PRId64,
                        clt_dtype_name(dtype), low, high - 1);
    geometry->low = (uint64_t)low;
    geometry->range = (uint64_t)high - (uint64_t)low;
    return CLT_OK;
}

/* The call's notes are its geometry. */
static clt_status infer(clt_op_call *call) {
    const clt_random_op op = call->row->which;
    const clt_view *input = clt_view_arg(call, 0);
    const clt_arg *given = &call->args[op == CLT_OP_randint_like ? 3 : 1];
    const clt_dtype dtype = given->kind ? given->dtype : input->dtype;
    clt_random_geometry *geometry = CLT_NOTES(clt_random_geometry, call);
    *geometry = (clt_random_geometry){
        .stream = clt_stream_of(call),
        .distribution = op == CLT_OP_randn_like ? CLT_NORMAL : CLT_UNIFORM,
    };
    if (op == CLT_OP_randint_like)
        CLT_TRY(find_range(geometry, call->args[1].integer, call->args[2].integer, dtype));
    else if (!clt_dtype_is_float(dtype))
        return clt_fail(CLT_BAD_DTYPE,
                        "the dtype is %s, and must be a float; randint makes integers",
                        clt_dtype_name(dtype));
    CLT_TRY(clt_view_init(&call->results[0], dtype, input->rank, input->sizes));
    clt_view_pack_like(&call->results[0], &input, 1);
    return CLT_OK;
}

/* An element's number is its place in row-major order, so any other layout is filled by a copy. So
 * are floats that hold integers. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_random_geometry *geometry = CLT_NOTES(const clt_random_geometry, call);
    const clt_view *out = outputs[0];
    const bool casts = call->row->which == CLT_OP_randint_like && clt_dtype_is_float(out->dtype);
    if (!casts && clt_view_is_contiguous(out))
        return clt_draw_numbers(out, *geometry);
    clt_tensor *drawn = NULL;
    CLT_TRY(
        clt_empty(&drawn, call->context, casts ? CLT_INT64 : out->dtype, out->rank, out->sizes));
    clt_status status = clt_draw_numbers(&drawn->view, *geometry);
    if (status == CLT_OK)
        status = clt_copy_view(out, &drawn->view);
    clt_release(drawn);
    return status;
}

const clt_op_logic clt_random_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_ANYTHING};
