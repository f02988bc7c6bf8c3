/* Template: a GPU's forms of layer_norm_sweeps_of.h. A work-group takes one segment. */
#include "kernels/norm/layer_norm_gpu_of.h"

#include "kernels/lines/sweep_gpu_of.h"

CLT_GROUP_FORM(CLT_FN(layer_norm_measure_gpu), clt_layer_norm_sweep_operands, clt_layer_norm_teams,
               plan) {
    const clt_teams *teams = &plan->teams;
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    local CLT_WIDE *sum = clt_line_totals(&seat);
    if (get_local_id(0) == 0)
        *sum = ((global const CLT_WIDE *)at.sums)[seat.outer];
    CLT_T items[STEPS];
    clt_read_segment_and_totals(items, teams, &seat, at.input);
    const CLT_WIDE centre = CLT_FN(per_element)(&plan->geometry, *sum);
    CLT_WIDE deviations, squares;
    CLT_FN(deviations_of_parts)(&deviations, items, &seat, &centre, FIRST_SWEEP_FOLD);
    CLT_FN(squares_of_parts)(&squares, items, &seat, &centre, FIRST_SWEEP_FOLD + 1);
    if (clt_leads_crew(&seat)) {
        global CLT_WIDE *moments = (global CLT_WIDE *)at.results + clt_number_of_part(teams, &seat);
        moments[0] = deviations;
        moments[teams->lines.outer * teams->lines.parts] = squares;
    }
    return 0;
}

CLT_GROUP_FORM(CLT_FN(layer_norm_scale_gpu), clt_layer_norm_sweep_operands, clt_layer_norm_teams,
               plan) {
    enum { SUM, DEVIATIONS, SQUARES };
    const clt_teams *teams = &plan->teams;
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    local CLT_WIDE *totals = clt_line_totals(&seat);
    if (get_local_id(0) == 0) {
        global const CLT_WIDE *moments = (global const CLT_WIDE *)at.moments + seat.outer;
        totals[SUM] = ((global const CLT_WIDE *)at.sums)[seat.outer];
        totals[DEVIATIONS] = moments[0];
        totals[SQUARES] = moments[teams->lines.outer];
    }
    CLT_T items[STEPS];
    clt_read_segment_and_totals(items, teams, &seat, at.input);
    const CLT_WIDE centre = CLT_FN(per_element)(&plan->geometry, totals[SUM]);
    const clt_layer_norm_operands whole = {at.results, at.input, at.weight, at.bias};
    clt_write_normalised(
        whole, teams, &seat, items,
        CLT_FN(statistics_of_sums)(&plan->geometry, centre, totals[DEVIATIONS], totals[SQUARES]));
    return 0;
}
