#include "ops/scan/totals.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "kernels/scan/scan.h"
#include "ops/reduce/kernels.h"
#include "ops/reduce/stage.h"

enum { PACKET_BYTES = 16 };

static bool plan_parts(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_totals_geometry *list = launch->geometry;
    *CLT_PARAMETERS(clt_totals_geometry, grid) = *list;
    grid->items = clt_divide_up(list->count, list->span);
    grid->work = clt_work(list->count, clt_item_size(launch->dtype));
    return true;
}

static bool plan_groups(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    grid->work_items_per_item = CLT_TOTALS_SHARERS;
    grid->variant.least_group_size = CLT_TOTALS_SHARERS;
    grid->variant.local_words = CLT_LARGEST_GROUP;
    return plan_parts(grid, launch, processor);
}

enum { ALIGNED_PROBE, MISALIGNED_PROBE, PROBE_COUNT };

/* A part has more packets than its work-items load at once, and the last part is short. */
static clt_status draw_probe(clt_probe *probe) {
    enum { TOTALS, VALUES };
    enum { PACKETS_IN_PART = 150 };
    const clt_dtype dtype = probe->launch.dtype;
    const bool is_aligned = probe->number == ALIGNED_PROBE;
    const int64_t parts = is_aligned ? CLT_LARGEST_GROUP / CLT_TOTALS_SHARERS + 1 : 2;
    const int64_t span = PACKETS_IN_PART * PACKET_BYTES / clt_item_size(dtype);
    const int64_t count = parts * span - 101;
    *CLT_PROBE_GEOMETRY(clt_totals_geometry, probe) =
        (clt_totals_geometry){count, span, is_aligned};
    CLT_TRY(clt_add_probe_input(probe, VALUES, dtype, count + 1,
                                (clt_probe_values){.special_one_in = 8}));
    if (!is_aligned)
        clt_misalign_probe_operand(probe, VALUES);
    return clt_add_probe_operand(probe, TOTALS, CLT_INT64, parts);
}

static const clt_probes probes = {PROBE_COUNT, draw_probe};

CLT_DEFINE_GPU_FORM(totals_gpu, "kernels/scan/totals_gpu_of.h", plan_groups);
CLT_DEFINE_REFERENCE_FORM(totals_reference, "kernels/scan/totals_of.h", plan_parts);
static const clt_kernel totals_kernel = {"totals", &probes, {&totals_gpu, &totals_reference}};

static clt_status sum_as_a_line(const clt_view *totals, const clt_view *values, int64_t span) {
    clt_lines line = {
        .outer = 1, .length = clt_view_count(values), .columns = 1, .from = {0, 1, 1}};
    clt_cut_lines(&line, span, 1);
    return clt_launch_on_stage(&clt_sum_kernel, values->dtype, &line,
                               &(clt_stage){.values = *values}, totals, NULL);
}

/* On a CPU the sum's kernel is as fast as any. On a GPU that is shaped for the fixed order of a
 * float sum, where integers can simply be added a packet at a time. */
clt_status clt_total_parts(const clt_view *totals, const clt_view *values, int64_t span) {
    clt_context *context = clt_view_context(values);
    if (clt_is_tuned_for(context, values->dtype, CLT_ON_CPU))
        return sum_as_a_line(totals, values, span);
    const int lanes = PACKET_BYTES / clt_item_size(values->dtype);
    const bool is_aligned = (values->offset | span) % lanes == 0;
    return clt_dispatch(&(clt_launch){
        .kernel = &totals_kernel,
        .context = context,
        .dtype = values->dtype,
        .outputs = CLT_VIEWS(totals),
        .inputs = CLT_VIEWS(values),
        .geometry = &(clt_totals_geometry){clt_view_count(values), span, is_aligned},
    });
}
