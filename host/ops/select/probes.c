#include "ops/select/probes.h"

#include "kernels/elementwise/interpret.h"
#include "kernels/select/select.h"
#include "ops/reduce/order.h"
#include "ops/reduce/probes.h"

/* The operands, as in clt_select_operands. */
enum { VALUES, INDICES, INPUT, INDEX };

/* Returns the dtype that the order ranks. */
static clt_dtype choose_order(clt_order *order, const clt_probe *probe) {
    static const clt_ranking rankings[] = {CLT_LARGEST, CLT_SMALLEST_FIRST};
    const clt_dtype bits = probe->launch.dtype;
    const clt_dtype dtype = probe->number % 4 == 3 ? bits : clt_probed_dtype_for_bits(bits);
    *order = clt_make_order(dtype, rankings[probe->number / 2 % 2]);
    return dtype;
}

static clt_status draw_topk(clt_probe *probe) {
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = clt_probed_lines(probe->number);
    lines->k = clt_smaller(lines->length, probe->number % 2 ? 40 : 4);
    int64_t span = 1;
    while (span < clt_smaller(lines->length, CLT_SPAN))
        span *= 2;
    clt_cut_lines(lines, span, lines->k);
    const int64_t results = clt_part_count(lines) * lines->k;
    CLT_TRY(clt_add_probe_operand(probe, INDICES, CLT_INT64, results));
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, results));
    return clt_add_line_input(probe, INPUT, lines, choose_order(&lines->order, probe), true);
}

/* Each list falls by small steps, so that many entries tie. */
static void fill_sorted_lists(clt_probe *probe, const clt_lines *lines) {
    const int64_t count = probe->operands[INPUT].view.sizes[0];
    const clt_dtype dtype = probe->launch.dtype;
    void *elements = clt_probe_elements(probe, INPUT);
    for (int64_t i = 0; i < count; i++) {
        const bool starts_list = i / lines->columns % lines->k == 0;
        const int64_t above =
            starts_list ? 10 : clt_scalar_at(elements, i - lines->columns, dtype).i;
        clt_store_bits(elements, i, dtype, (uint64_t)(above - clt_draw_below(probe, 4)));
    }
}

static clt_status draw_merge(clt_probe *probe) {
    enum { K = 7, SPAN = 16, LISTS = 2 * CLT_MERGED_LISTS + 3, MERGED = 3 };
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    const clt_dtype dtype = probe->launch.dtype;
    *lines = (clt_lines){.outer = 3, .length = (LISTS - 1) * SPAN + K, .k = K};
    lines->columns = probe->number ? 2 : 1;
    lines->order = clt_make_order(dtype, CLT_LARGEST);
    clt_cut_lines(lines, SPAN, K);
    lines->from = lines->to;
    lines->to.outer = lines->columns * MERGED * K;

    const int64_t entries = lines->outer * lines->from.outer;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, dtype, lines->outer * lines->to.outer));
    CLT_TRY(clt_add_probe_operand(probe, INDICES, CLT_INT64, lines->outer * lines->to.outer));
    CLT_TRY(clt_add_probe_operand(probe, INPUT, dtype, entries));
    fill_sorted_lists(probe, lines);
    return clt_add_probe_input(probe, INDEX, CLT_INT64, entries, (clt_probe_values){0});
}

const clt_probes clt_topk_probes = {CLT_PROBED_LINE_SHAPES, draw_topk};
const clt_probes clt_merge_probes = {2, draw_merge};
