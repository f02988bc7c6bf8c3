/* nonzero: the device counts each part's elements, the host adds the counts up to size the result
 * and place the parts, and the device writes the coordinates. */
#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "kernels/index/index.h"
#include "ops/index/index.h"
#include "ops/reduce/kernels.h"
#include "ops/reduce/stage.h"
#include "program/run.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_PER_COORDINATE = 32 };

static bool plan_parts(clt_grid *grid, const clt_launch *launch,
                       CLT_UNUSED const clt_processor *processor) {
    const clt_mask_shape *mask = launch->geometry;
    *CLT_PARAMETERS(clt_mask_shape, grid) = *mask;
    grid->items = clt_divide_up(mask->count, (int64_t)CLT_NONZERO_SPAN);
    grid->work = mask->count + clt_view_count(launch->outputs.views[0]) * WORK_PER_COORDINATE;
    return true;
}

static bool plan_tiles(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    grid->scratch_bytes = (CLT_NONZERO_SPAN + 1) * sizeof(uint16_t);
    return plan_parts(grid, launch, processor);
}

static bool plan_groups(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = CLT_LANES;
    grid->variant.local_words = CLT_LARGEST_GROUP * sizeof(int32_t) / sizeof(uint64_t);
    return plan_parts(grid, launch, processor);
}

/* Probe number n has a mask of n + 1 dims. */
static clt_status draw_probe(clt_probe *probe) {
    enum { COORDINATES, MASK, FIRST_ROWS };
    enum { PARTS = 3, COUNT = 7 * 13 * 101 };
    static const clt_mask_shape shapes[] = {
        {COUNT, 1, {COUNT}}, {COUNT, 2, {91, 101}}, {COUNT, 3, {7, 13, 101}}};
    *CLT_PROBE_GEOMETRY(clt_mask_shape, probe) = shapes[probe->number];
    CLT_TRY(clt_add_probe_input(probe, MASK, CLT_BOOL, COUNT, (clt_probe_values){0}));
    CLT_TRY(clt_add_probe_operand(probe, FIRST_ROWS, CLT_INT64, PARTS + 1));
    const uint8_t *mask = clt_probe_elements(probe, MASK);
    int64_t *first_rows = clt_probe_elements(probe, FIRST_ROWS);
    int64_t rows = 0;
    for (int i = 0; i < COUNT; i++) {
        if (i % CLT_NONZERO_SPAN == 0)
            first_rows[i / CLT_NONZERO_SPAN] = rows;
        rows += mask[i];
    }
    first_rows[PARTS] = rows;
    return clt_add_probe_operand(probe, COORDINATES, CLT_INT64, rows * shapes[probe->number].rank);
}

static const clt_probes probes = {3, draw_probe};

CLT_DEFINE_CPU_FORM(nonzero_cpu, "kernels/index/nonzero_cpu_of.h", plan_tiles);
CLT_DEFINE_GPU_FORM(nonzero_gpu, "kernels/index/nonzero_gpu_of.h", plan_groups);
CLT_DEFINE_REFERENCE_FORM(nonzero_reference, "kernels/index/nonzero_of.h", plan_parts);
static const clt_kernel nonzero_kernel = {
    "nonzero", &probes, {&nonzero_cpu, &nonzero_gpu, &nonzero_reference}};

typedef struct {
    clt_view mask;
    clt_tensor *copy;   /* of the input as a contiguous mask, if it was not one */
    clt_tensor *starts; /* each part's first row, and then the number of rows */
    int64_t parts;
    int64_t rows;
} search;

static clt_status count_parts(const search *call) {
    clt_lines line = {
        .outer = 1, .length = clt_view_count(&call->mask), .columns = 1, .from = {0, 1, 1}};
    clt_cut_lines(&line, (int64_t)CLT_NONZERO_SPAN, 1);
    return clt_launch_on_stage(&clt_sum_kernel, CLT_BOOL, &line, &(clt_stage){.values = call->mask},
                               &call->starts->view, NULL);
}

static clt_status place_parts(search *call) {
    const size_t bytes = (size_t)call->parts * sizeof(int64_t);
    int64_t *counts = malloc(bytes + sizeof *counts);
    if (!counts)
        return clt_out_of_memory(bytes);
    clt_status status = clt_read_bytes(&call->starts->view, 0, counts, bytes);
    for (int64_t part = 0; part < call->parts && status == CLT_OK; part++) {
        const int64_t count = counts[part];
        counts[part] = call->rows;
        call->rows += count;
    }
    counts[call->parts] = call->rows;
    if (status == CLT_OK)
        status = clt_write_bytes(&call->starts->view, 0, counts, bytes + sizeof *counts);
    free(counts);
    return status;
}

static clt_status write_coordinates(const search *call, const clt_view *out) {
    clt_mask_shape shape = {.count = clt_view_count(&call->mask), .rank = call->mask.rank};
    memcpy(shape.sizes, call->mask.sizes, sizeof shape.sizes);
    return clt_dispatch(&(clt_launch){
        .kernel = &nonzero_kernel,
        .context = clt_view_context(out),
        .dtype = CLT_BOOL,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(&call->mask, &call->starts->view),
        .geometry = &shape,
    });
}

/* The result's shape depends on the values, so this does part of the work before it can infer. */
static clt_status count_and_lower(clt_op_call *call, search *notes) {
    const clt_view *input = clt_view_arg(call, 0);
    notes->parts = clt_divide_up(clt_view_count(input), CLT_NONZERO_SPAN);
    if (notes->parts > 0 && call->context->is_meta)
        return clt_fail(CLT_UNSUPPORTED, "the result's shape depends on the input's values");
    if (notes->parts > 0) {
        CLT_TRY(clt_make_dense(&notes->mask, &notes->copy, CLT_BOOL, NULL));
        CLT_TRY(
            clt_empty(&notes->starts, call->context, CLT_INT64, 1, &(int64_t){notes->parts + 1}));
        CLT_TRY(count_parts(notes));
        CLT_TRY(place_parts(notes));
    }
    CLT_TRY(clt_view_init(&call->results[0], CLT_INT64, 2, (int64_t[]){notes->rows, input->rank}));
    return clt_lower_call(call);
}

static clt_status run(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    search *notes = CLT_NOTES(search, call);
    *notes = (search){.mask = *clt_view_arg(call, 0)};
    const clt_status status = count_and_lower(call, notes);
    clt_release(notes->copy);
    clt_release(notes->starts);
    return status;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return write_coordinates(CLT_NOTES(const search, call), outputs[0]);
}

const clt_op_logic clt_nonzero_logic = {.run = run, .run_launches = true, .lower = lower};
