/* A scan in levels: the parts' totals are scanned in the same way as the list that they came from,
 * until one part holds them all. So no loop grows with the input. */
#include "ops/scan/scan.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "kernels/scan/scan.h"
#include "ops/scan/totals.h"

static bool plan_parts(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_scan_geometry *list = launch->geometry;
    *CLT_PARAMETERS(clt_scan_geometry, grid) = *list;
    grid->items = clt_divide_up(list->count, (int64_t)CLT_SCAN_SPAN);
    grid->work = clt_work(list->count, 2 * sizeof(int64_t));
    return true;
}

static bool plan_groups(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = 2 * CLT_SCAN_RUN; /* which bounds a work-item's registers */
    grid->variant.local_words = CLT_GROUP_SCAN_VALUES;
    return plan_parts(grid, launch, processor);
}

enum { ONE_PART_PROBE, SEVERAL_PARTS_PROBE, PROBE_COUNT };

static clt_status draw_probe(clt_probe *probe) {
    enum { SUMS, TERMS, CARRIES };
    const int64_t parts = probe->number == ONE_PART_PROBE ? 1 : 2;
    const int64_t count = parts * CLT_SCAN_SPAN - (parts > 1 ? 1001 : 0);
    CLT_PROBE_GEOMETRY(clt_scan_geometry, probe)->count = count;
    CLT_TRY(clt_add_probe_operand(probe, SUMS, CLT_INT64, count + 1));
    if (parts > 1)
        CLT_TRY(clt_add_probe_input(probe, CARRIES, CLT_INT64, parts, (clt_probe_values){0}));
    return clt_add_probe_input(probe, TERMS, CLT_INT64, count, (clt_probe_values){0});
}

static const clt_probes probes = {PROBE_COUNT, draw_probe};

CLT_DEFINE_GPU_FORM(scan_gpu, "kernels/scan/scan_gpu_of.h", plan_groups);
CLT_DEFINE_REFERENCE_FORM(scan_reference, "kernels/scan/scan_of.h", plan_parts);
static const clt_kernel scan_kernel = {"scan", &probes, {&scan_gpu, &scan_reference}};

/* NOLINTBEGIN(misc-no-recursion): each level is CLT_SCAN_SPAN times as short as the last */

static clt_status scan(const clt_view *sums, const clt_view *terms) {
    const clt_scan_geometry list = {clt_view_count(terms)};
    clt_tensor *carries = NULL;
    if (list.count > (int64_t)CLT_SCAN_SPAN)
        CLT_TRY(clt_scan_parts(&carries, terms, (int64_t)CLT_SCAN_SPAN));
    const clt_status status = clt_dispatch(&(clt_launch){
        .kernel = &scan_kernel,
        .context = clt_view_context(sums),
        .dtype = CLT_INT64,
        .outputs = CLT_VIEWS(sums),
        .inputs = CLT_VIEWS(terms, carries ? &carries->view : NULL),
        .geometry = &list,
    });
    clt_release(carries);
    return status;
}

clt_status clt_scan_parts(clt_tensor **sums, const clt_view *values, int64_t span) {
    clt_context *context = clt_view_context(values);
    const int64_t parts = clt_divide_up(clt_view_count(values), span);
    clt_tensor *totals = NULL;
    clt_tensor *made = NULL;
    CLT_TRY(clt_empty(&totals, context, CLT_INT64, 1, &parts));
    clt_status status = clt_empty(&made, context, CLT_INT64, 1, &(int64_t){parts + 1});
    if (status == CLT_OK)
        status = clt_total_parts(&totals->view, values, span);
    if (status == CLT_OK)
        status = scan(&made->view, &totals->view);
    clt_release(totals);
    return clt_deliver(sums, made, status);
}

/* NOLINTEND(misc-no-recursion) */
