#include "ops/select/probes.h"

#include "kernels/elementwise/interpret.h"
#include "ops/reduce/order.h"
#include "ops/reduce/probes.h"
#include "ops/select/kernels.h"

/* The operands, as in clt_select_operands. */
enum { VALUES, INDICES, INPUT, INDEX };

typedef struct {
    int64_t outer, length, columns;
    clt_line_strides from;
    int64_t k;
    int chunk_bits;
    int64_t shortlisted; /* chunks of each line, or 0 */
} probed_shape;

static const probed_shape topk_shapes[] = {
    {2, 3200, 1, {3200, 1, 1}, .k = 5},
    {1, 2100, 1, {0, 1, 1}, .k = 2100},
    {35, 75, 1, {77, 1, 1}, .k = 40},
    {600, 5, 1, {5, 1, 1}, .k = 4},
    {2, 70, 19, {1330, 19, 1}, .k = 9},
    {3, 12, 19, {480, 39, 2}, .k = 4},
    {2, 2501, 1, {2501, 1, 1}, .k = 100, .chunk_bits = 4, .shortlisted = 131},
    {2, 90, 5, {450, 5, 1}, .k = 27, .chunk_bits = 0, .shortlisted = 27},
};

static const probed_shape peaks_shapes[] = {
    {7, 2501, 1, {2501, 1, 1}, .chunk_bits = 4},
    {3, 1600, 1, {1600, 1, 1}, .chunk_bits = 6},
    {2, 18, 528, {9504, 528, 1}, .chunk_bits = 3},
    {3, 41, 19, {1600, 39, 2}, .chunk_bits = 2},
};

typedef struct {
    int64_t outer, length, columns, span, k, merged_lists;
} probed_merge;

static const probed_merge merge_shapes[] = {
    {3, 295, 2, .span = 16, .k = 7, .merged_lists = 8},
    {2, 100, 3, .span = 16, .k = 7, .merged_lists = 2},
    {1, 4300, 1, .span = 2048, .k = 3000, .merged_lists = 2},
};

#define COUNT_OF(array) (int)(sizeof(array) / sizeof *(array))

/* Adds the input, whose elements are compared as bits. */
static clt_status draw_lines(clt_probe *probe, clt_selection *selection,
                             const probed_shape *shape) {
    const clt_dtype bits = probe->launch.dtype;
    const clt_dtype dtype = probe->number % 4 == 3 ? bits : clt_probed_dtype_for_bits(bits);
    selection->input_length = shape->length;
    selection->lines = (clt_lines){
        .outer = shape->outer,
        .length = shape->length,
        .columns = shape->columns,
        .from = shape->from,
        .k = shape->k,
        .order = clt_make_order(dtype, probe->number % 3 ? CLT_LARGEST : CLT_SMALLEST_FIRST),
    };
    return clt_add_line_input(probe, INPUT, &selection->lines, dtype, true);
}

/* Chunks are taken from the two ends of a line in turn, since those may reach beyond it. */
static clt_status add_shortlists(clt_probe *probe, clt_selection *selection,
                                 const probed_shape *shape) {
    clt_lines *lines = &selection->lines;
    clt_cut_into_chunks(selection, probe->launch.dtype, shape->chunk_bits);
    const int64_t count = lines->outer * lines->columns * shape->shortlisted;
    CLT_TRY(clt_add_probe_operand(probe, INDEX, CLT_INT64, count));
    int64_t *chunks = clt_probe_elements(probe, INDEX);
    for (int64_t i = 0; i < count; i++) {
        const int64_t turn = (i + i / shape->shortlisted) % shape->shortlisted;
        chunks[i] = turn % 2 ? turn / 2 : lines->parts - 1 - turn / 2;
    }
    selection->shortlist_stride = shape->shortlisted;
    lines->length = shape->shortlisted << shape->chunk_bits;
    return CLT_OK;
}

static clt_status add_lists(clt_probe *probe, const clt_lines *lines) {
    const int64_t count = lines->outer * lines->to.outer;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, count));
    return clt_add_probe_operand(probe, INDICES, CLT_INT64, count);
}

static clt_status draw_topk(clt_probe *probe) {
    const probed_shape *shape = &topk_shapes[probe->number];
    clt_selection *selection = CLT_PROBE_GEOMETRY(clt_selection, probe);
    clt_lines *lines = &selection->lines;
    CLT_TRY(draw_lines(probe, selection, shape));
    if (shape->shortlisted)
        CLT_TRY(add_shortlists(probe, selection, shape));
    const int64_t span = clt_network_span(lines->length);
    clt_cut_lines(lines, span, clt_smaller(lines->k, span));
    return add_lists(probe, lines);
}

static clt_status draw_peaks(clt_probe *probe) {
    const probed_shape *shape = &peaks_shapes[probe->number];
    clt_selection *selection = CLT_PROBE_GEOMETRY(clt_selection, probe);
    CLT_TRY(draw_lines(probe, selection, shape));
    clt_cut_into_chunks(selection, probe->launch.dtype, shape->chunk_bits);
    return clt_add_probe_operand(probe, VALUES, probe->launch.dtype,
                                 clt_part_count(&selection->lines));
}

/* Each list falls by a few dozen steps, so that many entries tie. The lists take turns at the
 * indices, and so no list wins every tie. */
static clt_status add_sorted_lists(clt_probe *probe, const clt_lines *lines, int64_t capacity) {
    enum { HIGHEST = 3, LOWEST = -100, STEPS = 32 };
    const clt_dtype dtype = probe->launch.dtype;
    const int64_t count = lines->outer * lines->from.outer;
    CLT_TRY(clt_add_probe_operand(probe, INPUT, dtype, count));
    CLT_TRY(clt_add_probe_operand(probe, INDEX, CLT_INT64, count));
    void *values = clt_probe_elements(probe, INPUT);
    int64_t *indices = clt_probe_elements(probe, INDEX);
    for (int64_t list = 0; list < count / capacity; list++) {
        int64_t level = HIGHEST;
        for (int64_t slot = 0; slot < capacity; slot++) {
            level -= level > LOWEST && clt_draw_below(probe, capacity + STEPS) < STEPS;
            clt_store_bits(values, list * capacity + slot, dtype,
                           (uint64_t)level << (8 * clt_item_size(dtype) - 8));
            indices[list * capacity + slot] = slot * lines->parts + (list + slot) % lines->parts;
        }
    }
    return CLT_OK;
}

static clt_status draw_merge(clt_probe *probe) {
    const probed_merge *shape = &merge_shapes[probe->number];
    clt_selection *selection = CLT_PROBE_GEOMETRY(clt_selection, probe);
    clt_lines *lines = &selection->lines;
    const int64_t span = shape->span;
    *lines = (clt_lines){.outer = shape->outer,
                         .length = shape->length,
                         .columns = shape->columns,
                         .k = shape->k,
                         .order = clt_make_order(probe->launch.dtype, CLT_LARGEST)};
    selection->input_length = lines->length;
    selection->merged_lists = shape->merged_lists;

    const int64_t capacity = clt_smaller(lines->k, span);
    const int64_t merged_span = span * selection->merged_lists;
    clt_cut_lines(lines, span, capacity);
    lines->from = (clt_line_strides){lines->to.outer, 1, lines->parts * capacity};
    lines->to.outer = lines->columns * clt_divide_up(lines->length, merged_span) *
                      clt_smaller(lines->k, merged_span);
    CLT_TRY(add_sorted_lists(probe, lines, capacity));
    return add_lists(probe, lines);
}

const clt_probes clt_topk_probes = {COUNT_OF(topk_shapes), draw_topk};
const clt_probes clt_merge_probes = {COUNT_OF(merge_shapes), draw_merge};
const clt_probes clt_peaks_probes = {COUNT_OF(peaks_shapes), draw_peaks};
