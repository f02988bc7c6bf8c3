#include "ops/reduce/probes.h"

#include "kernels/elementwise/interpret.h"
#include "kernels/reduce/reduce.h"
#include "ops/reduce/order.h"

/* The operands, as in clt_reduce_operands. */
enum { VALUES, INDICES, INPUT, INDEX };

clt_lines clt_probed_lines(int number) {
    /*   outer, length, columns, and their strides */
    static const clt_lines shapes[CLT_PROBED_LINE_SHAPES] = {
        {11, 1100, 1, {1100, 1, 1}}, {70, 75, 1, {77, 1, 1}}, {600, 5, 1, {5, 1, 1}},
        {2, 70, 37, {2590, 37, 1}},  {1, 1100, 3, {0, 3, 1}}, {3, 40, 19, {1600, 39, 2}},
        {2, 3, 300, {900, 300, 1}},
    };
    return shapes[number % CLT_PROBED_LINE_SHAPES];
}

clt_lines clt_draw_lines(const clt_probe *probe) {
    const clt_team_key *key = clt_team_key_of(probe->variant);
    return key ? clt_probed_team_lines(key, probe->number) : clt_probed_lines(probe->number);
}

/* Whether the probe's lines start in the middle of a packet. */
static bool is_misaligned(const clt_probe *probe) {
    const clt_team_key *key = clt_team_key_of(probe->variant);
    return key && key->by_rows && probe->number == CLT_RAGGED_TEAMS;
}

clt_status clt_add_line_output(clt_probe *probe, int number, const clt_lines *lines) {
    const int64_t count = lines->outer * lines->to.outer + is_misaligned(probe);
    CLT_TRY(clt_add_probe_operand(probe, number, probe->launch.dtype, count));
    if (is_misaligned(probe))
        clt_misalign_probe_operand(probe, number);
    return CLT_OK;
}

static int64_t input_span(const clt_lines *lines) {
    return (lines->outer - 1) * lines->from.outer + (lines->length - 1) * lines->from.line +
           (lines->columns - 1) * lines->from.column + 1;
}

clt_status clt_add_line_input(clt_probe *probe, int number, const clt_lines *lines, clt_dtype dtype,
                              bool has_ties) {
    const clt_probe_values values = {.special_one_in = 3 * (int)lines->length,
                                     .has_ties = has_ties};
    const int64_t count = input_span(lines) + is_misaligned(probe);
    CLT_TRY(clt_add_probe_input(probe, number, dtype, count, values));
    if (is_misaligned(probe))
        clt_misalign_probe_operand(probe, number);
    return CLT_OK;
}

/* Returns the dtype that the order ranks. */
static clt_dtype choose_order(clt_order *order, const clt_probe *probe) {
    static const clt_ranking rankings[] = {CLT_LARGEST, CLT_SMALLEST, CLT_SMALLEST_FIRST};
    const clt_dtype bits = probe->launch.dtype;
    const clt_dtype dtype = probe->number % 4 == 3 ? bits : clt_probed_dtype_for_bits(bits);
    *order = clt_make_order(dtype, rankings[probe->number % 3]);
    return dtype;
}

static clt_lines *draw_lines(clt_probe *probe) {
    clt_lines *lines = CLT_PROBE_GEOMETRY(clt_lines, probe);
    *lines = clt_draw_lines(probe);
    return lines;
}

clt_status clt_draw_sum_probe(clt_probe *probe) {
    clt_lines *lines = draw_lines(probe);
    clt_cut_lines(lines, CLT_SPAN, 1);
    const clt_dtype dtype = probe->launch.dtype;
    const clt_dtype total =
        clt_kind_of(dtype) == CLT_KIND_FLOAT ? clt_compute_dtype(dtype) : CLT_INT64;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, total, clt_part_count(lines)));
    return clt_add_line_input(probe, INPUT, lines, dtype, false);
}

/* The values are compared as bits, since each is one of the input's elements. */
static clt_status add_ranked_operands(clt_probe *probe, clt_lines *lines, int64_t results) {
    const clt_dtype dtype = choose_order(&lines->order, probe);
    CLT_TRY(clt_add_probe_operand(probe, VALUES, probe->launch.dtype, results));
    return clt_add_line_input(probe, INPUT, lines, dtype, true);
}

clt_status clt_draw_extreme_probe(clt_probe *probe) {
    clt_lines *lines = draw_lines(probe);
    clt_cut_lines(lines, CLT_SPAN, 1);
    return add_ranked_operands(probe, lines, clt_part_count(lines));
}

clt_status clt_draw_argmax_probe(clt_probe *probe) {
    CLT_TRY(clt_draw_extreme_probe(probe));
    const clt_lines *lines = probe->launch.geometry;
    CLT_TRY(clt_add_probe_operand(probe, INDICES, CLT_INT64, clt_part_count(lines)));
    const bool follows_a_launch = probe->number % 2;
    return follows_a_launch ? clt_add_line_input(probe, INDEX, lines, CLT_INT64, false) : CLT_OK;
}

const clt_probes clt_sum_probes = {CLT_PROBED_LINE_SHAPES, clt_draw_sum_probe};
const clt_probes clt_extreme_probes = {CLT_PROBED_LINE_SHAPES, clt_draw_extreme_probe};
const clt_probes clt_argmax_probes = {CLT_PROBED_LINE_SHAPES, clt_draw_argmax_probe};
