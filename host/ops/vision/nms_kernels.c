#include "ops/vision/nms_kernels.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "kernels/vision/nms.h"

#include <string.h>

enum { WORK_PER_BOX = 64, WORK_PER_PAIR = 4 };

static bool plan_items(clt_grid *grid, const clt_launch *launch, int64_t items, int64_t work) {
    *CLT_PARAMETERS(clt_nms_geometry, grid) = *(const clt_nms_geometry *)launch->geometry;
    grid->items = items;
    grid->work = work;
    return true;
}

static bool plan_arrange(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_nms_geometry *geometry = launch->geometry;
    return plan_items(grid, launch, geometry->padded, clt_work(geometry->padded, WORK_PER_BOX));
}

static bool plan_overlap_rows(clt_grid *grid, const clt_launch *launch,
                              CLT_UNUSED const clt_processor *processor) {
    const int64_t size = ((const clt_nms_geometry *)launch->geometry)->size;
    return plan_items(grid, launch, size, size * size / 2 * WORK_PER_PAIR);
}

static bool plan_overlap_words(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    plan_overlap_rows(grid, launch, processor);
    grid->items *= grid->items / CLT_BOXES_PER_WORD;
    return true;
}

static bool plan_settle(clt_grid *grid, const clt_launch *launch,
                        CLT_UNUSED const clt_processor *processor) {
    return plan_items(grid, launch, 1, 0);
}

static bool plan_settle_group(clt_grid *grid, const clt_launch *launch,
                              const clt_processor *processor) {
    enum { LOCAL_UINTS = CLT_LARGEST_BATCH + CLT_LARGEST_BATCH / CLT_BOXES_PER_WORD };
    grid->work_items_per_item = CLT_WHOLE_GROUP;
    grid->variant.least_group_size = CLT_BOXES_PER_WORD;
    grid->variant.local_words = LOCAL_UINTS * sizeof(uint32_t) / sizeof(uint64_t);
    return plan_settle(grid, launch, processor);
}

/* The work is a guess, since only the device knows how many of the batch were kept. */
static bool plan_later_boxes(clt_grid *grid, const clt_launch *launch,
                             CLT_UNUSED const clt_processor *processor) {
    const clt_nms_geometry *geometry = launch->geometry;
    const int64_t later = geometry->padded - geometry->first - geometry->size;
    return plan_items(grid, launch, later, clt_work(later, geometry->size / 2 * WORK_PER_PAIR));
}

static bool plan_later_tiles(clt_grid *grid, const clt_launch *launch,
                             const clt_processor *processor) {
    plan_later_boxes(grid, launch, processor);
    grid->items /= CLT_BOXES_PER_TILE;
    return true;
}

/* Each kernel has two probes. The second has categories, and is of a later batch. */
enum { PROBES = 2, PROBED_COUNT = 500, PROBED_PADDED = 512 };

static const clt_nms_geometry *draw_geometry(clt_probe *probe) {
    clt_nms_geometry *geometry = CLT_PROBE_GEOMETRY(clt_nms_geometry, probe);
    *geometry = (clt_nms_geometry){PROBED_COUNT, PROBED_PADDED, 64L * probe->number, 128};
    geometry->threshold_bits = clt_value_of(clt_float(0.25), probe->launch.dtype).u64;
    return geometry;
}

static void set_element(clt_probe *probe, int operand, int64_t position, clt_scalar number) {
    const clt_dtype dtype = probe->operands[operand].view.dtype;
    const clt_value value = clt_value_of(number, dtype);
    memcpy((char *)clt_probe_elements(probe, operand) + position * clt_item_size(dtype), &value,
           clt_item_size(dtype));
}

static clt_status add_integers(clt_probe *probe, int operand, clt_dtype dtype, int64_t count,
                               int64_t limit) {
    CLT_TRY(clt_add_probe_operand(probe, operand, dtype, count));
    for (int64_t i = 0; i < count; i++)
        set_element(probe, operand, i, clt_int(clt_draw_below(probe, limit)));
    return CLT_OK;
}

/* Adds three operands in a row: which boxes are alive, their fields, and perhaps their categories.
 * The coordinates are coarse, so that some overlaps equal the threshold. */
static clt_status add_arranged_boxes(clt_probe *probe, int alive) {
    const int fields = alive + 1;
    probe->needs_exact_arithmetic = true;
    CLT_TRY(add_integers(probe, alive, CLT_INT32, PROBED_PADDED, 2));
    CLT_TRY(clt_add_probe_operand(probe, fields, probe->launch.dtype,
                                  (int64_t)CLT_BOX_FIELDS * PROBED_PADDED));
    for (int64_t box = 0; box < PROBED_PADDED; box++) {
        const double left = box % 61 ? (double)clt_draw_below(probe, 24) : NAN;
        const double top = (double)clt_draw_below(probe, 24);
        const double width = (double)clt_draw_below(probe, 10);
        const double height = (double)clt_draw_below(probe, 10);
        const double values[] = {left, top, left + width, top + height, width * height};
        for (int64_t field = 0; field < CLT_BOX_FIELDS; field++)
            set_element(probe, fields, field * PROBED_PADDED + box, clt_float(values[field]));
    }
    return probe->number ? add_integers(probe, fields + 1, CLT_INT64, PROBED_PADDED, 2) : CLT_OK;
}

static clt_status draw_arrange_probe(clt_probe *probe) {
    enum { ALIVE, FIELDS, CATEGORIES, GIVEN_BOXES, GIVEN_CATEGORIES, ORDER };
    const clt_dtype dtype = probe->launch.dtype;
    draw_geometry(probe);
    CLT_TRY(clt_add_probe_operand(probe, ALIVE, CLT_INT32, PROBED_PADDED));
    CLT_TRY(clt_add_probe_operand(probe, FIELDS, dtype, (int64_t)CLT_BOX_FIELDS * PROBED_PADDED));
    CLT_TRY(clt_add_probe_input(probe, GIVEN_BOXES, dtype, 4L * PROBED_COUNT,
                                (clt_probe_values){.special_one_in = 50}));
    if (probe->number) {
        CLT_TRY(clt_add_probe_operand(probe, CATEGORIES, CLT_INT64, PROBED_PADDED));
        CLT_TRY(clt_add_probe_input(probe, GIVEN_CATEGORIES, CLT_INT64, PROBED_COUNT,
                                    (clt_probe_values){0}));
    }
    return add_integers(probe, ORDER, CLT_INT64, PROBED_COUNT, PROBED_COUNT);
}

static clt_status draw_overlaps_probe(clt_probe *probe) {
    enum { MATRIX, ALIVE };
    const int64_t size = draw_geometry(probe)->size;
    CLT_TRY(clt_add_probe_operand(probe, MATRIX, CLT_UINT32, size * size / CLT_BOXES_PER_WORD));
    return add_arranged_boxes(probe, ALIVE);
}

static clt_status draw_suppress_probe(clt_probe *probe) {
    enum { ALIVE, WINNERS = 3, WINNER_COUNT = 40 };
    const int64_t size = draw_geometry(probe)->size;
    CLT_TRY(add_integers(probe, WINNERS, CLT_INT32, 1 + WINNER_COUNT, size));
    set_element(probe, WINNERS, 0, clt_int(WINNER_COUNT));
    return add_arranged_boxes(probe, ALIVE);
}

/* Most boxes are alive, and each would suppress two later ones. */
static void draw_matrix(clt_probe *probe, uint32_t *matrix, int64_t size) {
    const int64_t words = size / CLT_BOXES_PER_WORD;
    memset(matrix, 0, (size_t)(size * words) * sizeof *matrix);
    for (int64_t row = 0; row < size; row++) {
        const int64_t columns[] = {row, row + clt_draw_below(probe, size - row),
                                   clt_smaller(row + clt_draw_below(probe, 8), size - 1)};
        for (int i = 0; i < (row % 7 ? 3 : 0); i++)
            matrix[row * words + columns[i] / CLT_BOXES_PER_WORD] |=
                1U << columns[i] % CLT_BOXES_PER_WORD;
    }
}

static clt_status draw_settle_probe(clt_probe *probe) {
    enum { INDICES, TOTAL, WINNERS, EARLIER_TOTAL, MATRIX, ORDER };
    const int64_t first = 64L * probe->number;
    const int64_t size = probe->number ? 192 : CLT_LARGEST_BATCH;
    *CLT_PROBE_GEOMETRY(clt_nms_geometry, probe) =
        (clt_nms_geometry){first + size, first + size, first, size};
    CLT_TRY(clt_add_probe_operand(probe, INDICES, CLT_INT64, first + size));
    CLT_TRY(clt_add_probe_operand(probe, TOTAL, CLT_INT64, 1));
    CLT_TRY(clt_add_probe_operand(probe, WINNERS, CLT_INT32, 1 + size));
    if (first > 0)
        CLT_TRY(add_integers(probe, EARLIER_TOTAL, CLT_INT64, 1, first));
    CLT_TRY(clt_add_probe_operand(probe, MATRIX, CLT_UINT32, size * size / CLT_BOXES_PER_WORD));
    draw_matrix(probe, clt_probe_elements(probe, MATRIX), size);
    return clt_add_probe_input(probe, ORDER, CLT_INT64, first + size, (clt_probe_values){0});
}

CLT_DEFINE_REFERENCE_FORM(arrange_boxes_reference, "kernels/vision/nms_of.h", plan_arrange);
const clt_kernel clt_arrange_boxes_kernel = {
    "arrange_boxes", &(const clt_probes){PROBES, draw_arrange_probe}, {&arrange_boxes_reference}};

CLT_DEFINE_CPU_FORM(box_overlaps_cpu, "kernels/vision/nms_cpu_of.h", plan_overlap_rows);
CLT_DEFINE_REFERENCE_FORM(box_overlaps_reference, "kernels/vision/nms_of.h", plan_overlap_words);
const clt_kernel clt_box_overlaps_kernel = {"box_overlaps",
                                            &(const clt_probes){PROBES, draw_overlaps_probe},
                                            {&box_overlaps_cpu, &box_overlaps_reference}};

CLT_DEFINE_GPU_FORM(settle_boxes_gpu, "kernels/vision/settle_gpu_of.h", plan_settle_group);
CLT_DEFINE_REFERENCE_FORM(settle_boxes_reference, "kernels/vision/settle_of.h", plan_settle);
const clt_kernel clt_settle_boxes_kernel = {"settle_boxes",
                                            &(const clt_probes){PROBES, draw_settle_probe},
                                            {&settle_boxes_gpu, &settle_boxes_reference}};

CLT_DEFINE_CPU_FORM(suppress_boxes_cpu, "kernels/vision/nms_cpu_of.h", plan_later_tiles);
CLT_DEFINE_REFERENCE_FORM(suppress_boxes_reference, "kernels/vision/nms_of.h", plan_later_boxes);
const clt_kernel clt_suppress_boxes_kernel = {"suppress_boxes",
                                              &(const clt_probes){PROBES, draw_suppress_probe},
                                              {&suppress_boxes_cpu, &suppress_boxes_reference}};
