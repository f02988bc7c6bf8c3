/* Template: a GPU's forms of softmax_sweeps_of.h. A work-group takes one segment. */
#include "kernels/norm/softmax_gpu_of.h"

#include "kernels/lines/sweep_gpu_of.h"

/* Returns the line's sum, if the launch has that. */
CLT_INLINE CLT_WIDE clt_read_weights(CLT_T items[STEPS], CLT_WIDE *peak, CLT_WIDE weights[STEPS],
                                     clt_softmax_sweep_operands at, const clt_teams *teams,
                                     const clt_seat *seat) {
    enum { PEAK, SUM };
    local CLT_WIDE *totals = clt_line_totals(seat);
    if (get_local_id(0) == 0) {
        totals[PEAK] = CLT_WIDEN(((global const CLT_T *)at.peaks)[seat->outer]);
        totals[SUM] = at.sums ? ((global const CLT_WIDE *)at.sums)[seat->outer] : 0;
    }
    clt_read_segment_and_totals(items, teams, seat, at.input);
    *peak = totals[PEAK];
    clt_weigh_segment(weights, items, seat, peak);
    return totals[SUM];
}

CLT_GROUP_FORM(CLT_FN(softmax_weigh_gpu), clt_softmax_sweep_operands, clt_teams, teams) {
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    CLT_T items[STEPS];
    CLT_WIDE peak, weights[STEPS], sum;
    clt_read_weights(items, &peak, weights, at, teams, &seat);
    CLT_FN(weights_of_parts)(&sum, weights, &seat, 0, FIRST_SWEEP_FOLD);
    if (clt_leads_crew(&seat))
        ((global CLT_WIDE *)at.results)[clt_number_of_part(teams, &seat)] = sum;
    return 0;
}

CLT_GROUP_FORM(CLT_FN(softmax_scale_gpu), clt_softmax_sweep_operands, clt_teams, teams) {
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    CLT_T items[STEPS];
    CLT_WIDE peak, weights[STEPS];
    const CLT_WIDE sum = clt_read_weights(items, &peak, weights, at, teams, &seat);
    clt_write_shares(at.results, teams, &seat, items, &peak, weights, &sum);
    return 0;
}
