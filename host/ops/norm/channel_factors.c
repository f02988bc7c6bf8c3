#include "ops/norm/channel_factors.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"

enum { WORK_PER_CHANNEL = 512 };

static bool plan_channels(clt_grid *grid, const clt_launch *launch,
                          CLT_UNUSED const clt_processor *processor) {
    const clt_channel_factors_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_channel_factors_geometry, grid) = *geometry;
    grid->items = geometry->samples * geometry->channels;
    grid->work = clt_work(grid->items, WORK_PER_CHANNEL);
    return true;
}

enum { RUNNING_PROBE, MOMENTS_PROBE, NARROW_PROBE, PROBE_COUNT };

static clt_status draw_probe(clt_probe *probe) {
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype wide = clt_compute_dtype(dtype);
    const int last = probe->number == RUNNING_PROBE ? CLT_SQUARES_OPERAND : CLT_BIAS_OPERAND;
    const int narrow = 1 << CLT_CENTRES_OPERAND | 1 << CLT_SQUARES_OPERAND |
                       1 << CLT_WEIGHT_OPERAND | 1 << CLT_BIAS_OPERAND;
    clt_channel_factors_geometry *geometry =
        CLT_PROBE_GEOMETRY(clt_channel_factors_geometry, probe);
    *geometry = (clt_channel_factors_geometry){
        .samples = 3,
        .channels = 105,
        .group_channels = probe->number == MOMENTS_PROBE ? 5 : 1,
        .epsilon_bits = clt_value_of(clt_float(1e-3), wide).u64,
        .narrow_operands = probe->number == NARROW_PROBE ? narrow : 0,
    };
    probe->needs_exact_arithmetic = true;
    const int64_t count = geometry->samples * geometry->channels;
    for (int operand = CLT_CENTRES_OPERAND; operand <= last; operand++)
        CLT_TRY(clt_add_probe_input(probe, operand,
                                    geometry->narrow_operands >> operand & 1 ? dtype : wide, count,
                                    (clt_probe_values){.special_one_in = 50}));
    return clt_add_probe_operand(probe, 0, wide, CLT_FACTOR_PLANES * count);
}

CLT_DEFINE_REFERENCE_FORM(channel_factors_reference, "kernels/norm/channel_factors_of.h",
                          plan_channels);
static const clt_kernel factors_kernel = {
    "channel_factors", &(const clt_probes){PROBE_COUNT, draw_probe}, {&channel_factors_reference}};

clt_status clt_find_channel_factors(clt_tensor **factors, clt_dtype dtype,
                                    const clt_channel_statistics *given,
                                    clt_channel_factors_geometry geometry) {
    clt_context *context = clt_view_context(given->centres);
    const clt_dtype wide = clt_compute_dtype(dtype);
    CLT_TRY(clt_empty(factors, context, wide, 2,
                      (int64_t[]){CLT_FACTOR_PLANES, geometry.samples * geometry.channels}));
    const clt_launch launch = {
        .kernel = &factors_kernel,
        .context = context,
        .dtype = dtype,
        .outputs = CLT_VIEWS(&(*factors)->view),
        .inputs = CLT_VIEWS(given->centres, given->squares, given->corrections, given->counts,
                            given->weight, given->bias),
        .geometry = &geometry,
    };
    for (int operand = CLT_CENTRES_OPERAND; operand <= CLT_BIAS_OPERAND; operand++) {
        const clt_view *view = clt_launch_operand(&launch, operand);
        geometry.narrow_operands |= (view && view->dtype != wide) << operand;
    }
    return clt_dispatch(&launch);
}
