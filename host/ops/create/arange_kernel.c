#include "ops/create/arange_kernel.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "kernels/create/arange.h"
#include "program/run.h"

enum { PACKET_BYTES = 16, WORK_PER_ELEMENT = 8 };

static bool plan_elements(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    const clt_range *range = launch->geometry;
    *CLT_PARAMETERS(clt_range, grid) = *range;
    grid->items = range->count;
    grid->work = clt_work(range->count, WORK_PER_ELEMENT);
    return true;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    plan_elements(grid, launch, processor);
    grid->items = clt_divide_up(grid->items, CLT_ARANGE_TILE);
    return true;
}

/* An integer has no negative zero. */
static bool is_an_int32(double number) {
    return fabs(number) <= INT32_MAX && number == floor(number) &&
           !(number == 0 && signbit(number));
}

static bool plan_packets(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_range *range = launch->geometry;
    const double start = clt_from_bits_f64(range->start);
    const double step = clt_from_bits_f64(range->step);
    clt_gpu_range *plan = CLT_PARAMETERS(clt_gpu_range, grid);
    *plan = (clt_gpu_range){*range};
    if (range->kind != CLT_RANGE_OF_INTEGERS && is_an_int32(start) && is_an_int32(step) &&
        is_an_int32(start + (double)(range->count - 1) * step))
        *plan = (clt_gpu_range){*range, true, (int32_t)start, (int32_t)step};
    grid->items = clt_divide_up(range->count, PACKET_BYTES / clt_item_size(launch->dtype));
    return true;
}

/* The floats pass through zero, where a fused or a sloppy rounding shows in every dtype. */
static const struct {
    int64_t kind;
    clt_value start, step;
} probed_ranges[] = {
    {CLT_RANGE_OF_INTEGERS, {.i64 = -0x123456789abcdef}, {.i64 = 0x7edcba987654321}},
    {CLT_RANGE_OF_FLOATS, {.f64 = -30.3}, {.f64 = 0.1}},
    {CLT_RANGE_OF_FLOATS, {.f64 = 7e7}, {.f64 = -200003}},
    {CLT_RANGE_OF_FLOATS, {.f64 = 0x1.5p-1020}, {.f64 = -0x1.33333p-1029}},
    {CLT_RANGE_OF_BFLOAT16, {.f64 = 1e19}, {.f64 = -1e17 / 3}},
    {CLT_RANGE_OF_BFLOAT16, {.f64 = -1000}, {.f64 = 3}},
};

static clt_status draw_probe(clt_probe *probe) {
    const int64_t kind = probed_ranges[probe->number].kind;
    const int size = clt_item_size(probe->launch.dtype);
    if ((kind == CLT_RANGE_OF_FLOATS && size == 1) || (kind == CLT_RANGE_OF_BFLOAT16 && size != 2))
        return CLT_OK;
    const int64_t count = CLT_ARANGE_TILE + 203;
    *CLT_PROBE_GEOMETRY(clt_range, probe) = (clt_range){
        count, kind, probed_ranges[probe->number].start.u64, probed_ranges[probe->number].step.u64};
    return clt_add_probe_operand(probe, 0, probe->launch.dtype, count);
}

static const clt_probes probes = {sizeof probed_ranges / sizeof *probed_ranges, draw_probe};

CLT_DEFINE_CPU_FORM(arange_cpu, "kernels/create/arange_cpu_of.h", plan_tiles);
CLT_DEFINE_GPU_FORM(arange_gpu, "kernels/create/arange_gpu_of.h", plan_packets);
CLT_DEFINE_REFERENCE_FORM(arange_reference, "kernels/create/arange_of.h", plan_elements);
static const clt_kernel arange_kernel = {
    "arange", &probes, {&arange_cpu, &arange_gpu, &arange_reference}};

static int64_t kind_of_range(clt_dtype dtype) {
    if (dtype == CLT_BFLOAT16)
        return CLT_RANGE_OF_BFLOAT16;
    return clt_kind_of(dtype) == CLT_KIND_FLOAT ? CLT_RANGE_OF_FLOATS : CLT_RANGE_OF_INTEGERS;
}

clt_status clt_launch_arange(const clt_view *values, clt_value start, clt_value step) {
    const clt_range range = {values->sizes[0], kind_of_range(values->dtype), start.u64, step.u64};
    return clt_dispatch(&(clt_launch){
        .kernel = &arange_kernel,
        .context = clt_view_context(values),
        .dtype = clt_bits_dtype(values->dtype),
        .outputs = CLT_VIEWS(values),
        .geometry = &range,
    });
}
