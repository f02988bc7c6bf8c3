#include "ops/norm/part_sums.h"

#include "backends/cpu/loop.h"
#include "ops/reduce/probes.h"
#include "ops/reduce/reduce.h"

enum { STRETCH = CLT_LANES * CLT_SPAN }; /* the parts that one launch adds to the lanes */

static bool plan_lanes(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_lines *lines = launch->geometry;
    clt_plan_parts(grid, launch, processor);
    grid->items = lines->outer * CLT_LANES;
    return true;
}

static clt_status draw_probe(clt_probe *probe) {
    enum { LANES, SUMS, EARLIER };
    const clt_dtype dtype = probe->launch.dtype;
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = clt_probed_lines(probe->number);
    const int64_t lanes = lines->outer * CLT_LANES;
    CLT_TRY(clt_add_probe_operand(probe, LANES, dtype, lanes));
    CLT_TRY(clt_add_line_input(probe, SUMS, lines, dtype, false));
    const bool follows_a_launch = probe->number % 2;
    return follows_a_launch
               ? clt_add_probe_input(probe, EARLIER, dtype, lanes, (clt_probe_values){0})
               : CLT_OK;
}

CLT_DEFINE_REFERENCE_FORM(carry_lanes_reference, "kernels/norm/layer_norm_sweeps_of.h", plan_lanes);
static const clt_kernel carry_kernel = {"carry_lanes",
                                        &(const clt_probes){CLT_PROBED_DENSE_SHAPES, draw_probe},
                                        {&carry_lanes_reference}};

static clt_status carry_stretch(clt_tensor **lanes, const clt_tensor *earlier,
                                const clt_view *part_sums, int64_t first) {
    const int64_t parts = part_sums->sizes[1];
    const clt_lines lines = {
        part_sums->sizes[0], clt_smaller(STRETCH, parts - first), 1, {parts, 1, 1}};
    clt_view stretch = *part_sums;
    stretch.offset += first;
    stretch.sizes[1] = lines.length;
    clt_context *context = clt_view_context(part_sums);
    CLT_TRY(clt_empty(lanes, context, stretch.dtype, 2, (int64_t[]){lines.outer, CLT_LANES}));
    return clt_dispatch(&(clt_launch){
        .kernel = &carry_kernel,
        .context = context,
        .dtype = stretch.dtype,
        .outputs = CLT_VIEWS(&(*lanes)->view),
        .inputs = CLT_VIEWS(&stretch, earlier ? &earlier->view : NULL),
        .geometry = &lines,
    });
}

clt_status clt_add_up_parts(clt_tensor **sums, const clt_view *part_sums) {
    clt_reduction sum = {CLT_REDUCE_SUM, .dims = 1U << 1, .dtype = part_sums->dtype};
    /* A longer sum would be cut into parts again, which is another order. */
    if (part_sums->sizes[1] <= CLT_SPAN)
        return clt_reduce_to_new(sums, &sum, part_sums);
    clt_tensor *lanes = NULL;
    clt_status status = CLT_OK;
    int64_t first = 0;
    do {
        clt_tensor *earlier = lanes;
        lanes = NULL;
        status = carry_stretch(&lanes, earlier, part_sums, first);
        clt_release(earlier);
        first += STRETCH;
    } while (status == CLT_OK && first < part_sums->sizes[1]);
    if (status == CLT_OK)
        status = clt_reduce_to_new(sums, &sum, &lanes->view);
    clt_release(lanes);
    return status;
}
