/* nonzero: a scan of the mask places each part's rows, its total sizes the result, and then each
 * part writes its coordinates. Only the total comes back from a device. */
#include "kernels/index/nonzero.h"
#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "ops/index/index.h"
#include "ops/scan/scan.h"
#include "program/run.h"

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

/* The key is one byte, which says whether the mask's count fits 31 bits. */
static bool specialise_groups(clt_variant *variant, const clt_launch *launch,
                              CLT_UNUSED const clt_processor *processor) {
    const clt_mask_shape *mask = launch->geometry;
    variant->key[0] = mask->count <= INT32_MAX;
    variant->key_bytes = 1;
    return true;
}

static void define_macros(FILE *out, const void *key) {
    clt_define_number(out, "IS_NARROW", *(const uint8_t *)key);
}

static void divide_dims(clt_mask_dim *dims, const clt_mask_shape *mask) {
    uint64_t stride = 1;
    for (int64_t dim = mask->rank - 1; dim >= 0; dim--) {
        dims[dim] = (clt_mask_dim){stride, mask->sizes[dim]};
        if (mask->count <= INT32_MAX) {
            dims[dim].by_stride = clt_make_divider((uint32_t)stride);
            dims[dim].by_size = clt_make_divider((uint32_t)mask->sizes[dim]);
        }
        stride *= mask->sizes[dim];
    }
}

static bool plan_groups(clt_grid *grid, const clt_launch *launch, const clt_processor *processor) {
    const clt_mask_shape *mask = launch->geometry;
    plan_parts(grid, launch, processor);
    clt_mask_division *division = CLT_PARAMETERS(clt_mask_division, grid);
    *division = (clt_mask_division){
        .count = mask->count,
        .rank = mask->rank,
        .is_aligned = launch->inputs.views[0]->offset % CLT_MASK_LANES == 0,
        .by_rank = clt_make_divider((uint32_t)mask->rank),
    };
    divide_dims(division->dims, mask);
    const size_t local_bytes = CLT_GROUP_SCAN_VALUES * sizeof(uint32_t) +
                               CLT_LIST_SLOT(CLT_NONZERO_SPAN) * sizeof(uint16_t);
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    /* The scan takes a whole run of work-items, and a row takes one for each dim. */
    grid->variant.least_group_size = clt_larger(CLT_SCAN_RUN, CLT_MAX_RANK);
    grid->variant.local_words = clt_divide_up((int64_t)local_bytes, sizeof(uint64_t));
    return true;
}

enum { FULL_PART_PROBE, EMPTY_PART_PROBE, MISALIGNED_PROBE, PROBE_COUNT };

/* Probe number n has a mask of n + 1 dims. */
static clt_status draw_probe(clt_probe *probe) {
    enum { COORDINATES, MASK, FIRST_ROWS };
    enum { PARTS = 3, COUNT = 7 * 13 * 101 };
    static const clt_mask_shape shapes[] = {
        {COUNT, 1, {COUNT}}, {COUNT, 2, {91, 101}}, {COUNT, 3, {7, 13, 101}}};
    *CLT_PROBE_GEOMETRY(clt_mask_shape, probe) = shapes[probe->number];
    CLT_TRY(clt_add_probe_input(probe, MASK, CLT_BOOL, COUNT + 1, (clt_probe_values){0}));
    CLT_TRY(clt_add_probe_operand(probe, FIRST_ROWS, CLT_INT64, PARTS + 1));
    if (probe->number == MISALIGNED_PROBE)
        clt_misalign_probe_operand(probe, MASK);
    uint8_t *mask = clt_probe_elements(probe, MASK);
    /* Any byte but 0 is true. */
    for (int i = 0; i < CLT_NONZERO_SPAN && probe->number != MISALIGNED_PROBE; i++)
        mask[i] = probe->number == FULL_PART_PROBE ? 1 + i % UINT8_MAX : 0;

    int64_t *first_rows = clt_probe_elements(probe, FIRST_ROWS);
    int64_t rows = 0;
    for (int i = 0; i < COUNT; i++) {
        if (i % CLT_NONZERO_SPAN == 0)
            first_rows[i / CLT_NONZERO_SPAN] = rows;
        rows += mask[i] != 0;
    }
    first_rows[PARTS] = rows;
    return clt_add_probe_operand(probe, COORDINATES, CLT_INT64, rows * shapes[probe->number].rank);
}

static const clt_probes probes = {PROBE_COUNT, draw_probe};

CLT_DEFINE_CPU_FORM(nonzero_cpu, "kernels/index/nonzero_cpu_of.h", plan_tiles);
static const clt_form nonzero_gpu = {
    .runs_on = CLT_ON_GPU,
    .specialise = specialise_groups,
    .plan = plan_groups,
    .source =
        &(const clt_form_source){"kernels/index/nonzero_gpu_of.h", "nonzero_gpu", define_macros},
};
CLT_DEFINE_REFERENCE_FORM(nonzero_reference, "kernels/index/nonzero_of.h", plan_parts);
static const clt_kernel nonzero_kernel = {
    "nonzero", &probes, {&nonzero_cpu, &nonzero_gpu, &nonzero_reference}};

typedef struct {
    clt_view mask;
    clt_tensor *copy;   /* of the input as a contiguous mask, if it was not one */
    clt_tensor *starts; /* each part's first row, and then the number of rows */
} search;

static clt_status count_rows(int64_t *rows, search *call) {
    CLT_TRY(clt_make_dense(&call->mask, &call->copy, CLT_BOOL, NULL));
    CLT_TRY(clt_scan_parts(&call->starts, &call->mask, (int64_t)CLT_NONZERO_SPAN));
    return clt_read_bytes(&call->starts->view, clt_nbytes(call->starts) - sizeof *rows, rows,
                          sizeof *rows);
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

static clt_status find_layout(clt_view *layout, search *call) {
    int64_t rows = 0;
    if (!clt_view_is_empty(&call->mask)) {
        if (clt_view_context(&call->mask)->is_meta)
            return clt_fail(CLT_UNSUPPORTED, "the result's shape depends on the input's values");
        CLT_TRY(count_rows(&rows, call));
    }
    return clt_view_init(layout, CLT_INT64, 2, (int64_t[]){rows, call->mask.rank});
}

static clt_status end_search(const search *call, clt_status status) {
    clt_release(call->copy);
    clt_release(call->starts);
    return status;
}

clt_status clt_find_nonzero(clt_tensor **coordinates, const clt_view *input) {
    search call = {.mask = *input};
    clt_view layout;
    clt_status status = find_layout(&layout, &call);
    if (status == CLT_OK)
        status = clt_tensor_allocate(coordinates, clt_view_context(input), &layout);
    if (status == CLT_OK && !clt_view_is_empty(&layout))
        status = write_coordinates(&call, &(*coordinates)->view);
    return end_search(&call, status);
}

/* The result's shape depends on the values, so this does part of the work before it can infer. */
static clt_status run(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    search *notes = CLT_NOTES(search, call);
    *notes = (search){.mask = *clt_view_arg(call, 0)};
    const clt_status status = find_layout(&call->results[0], notes);
    return end_search(notes, status == CLT_OK ? clt_lower_call(call) : status);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    return write_coordinates(CLT_NOTES(const search, call), outputs[0]);
}

const clt_op_logic clt_nonzero_logic = {.run = run, .run_launches = true, .lower = lower};
