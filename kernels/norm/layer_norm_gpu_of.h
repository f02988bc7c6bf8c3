/* Template: a GPU's form of layer_norm_of.h. A team takes a whole line (kernels/lines/teams.h). If
 * it cannot hold it, it sweeps to and fro, so that each sweep starts with the segment at hand. */
#include "kernels/lines/hold_gpu_of.h"
#include "kernels/norm/layer_norm_of.h"

#define CLT_SHUFFLE_TOTAL CLT_WIDE_FN(shuffle)
#define CLT_FOLD(name) CLT_FN(deviations_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

#define CLT_FOLD(name) CLT_FN(squares_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD
#undef CLT_SHUFFLE_TOTAL

/* The weight or the bias of a step. A step that the member lacks gets its last one's, or the line's
 * first, so that no load needs a branch. */
CLT_INLINE CLT_WIDE clt_parameter_of_step(global const CLT_WIDE *parameters, const clt_seat *seat,
                                          int step) {
    global const CLT_WIDE *own = parameters + (seat->steps ? seat->position : 0);
    return own[min(step, max(seat->steps - 1, 0)) * CREW];
}

CLT_INLINE void clt_write_normalised(clt_layer_norm_operands at, const clt_teams *teams,
                                     const clt_seat *seat, const CLT_T items[STEPS],
                                     CLT_FN(line_statistics) statistics) {
    CLT_WIDE values[STEPS];
    EACH_STEP (step)
        values[step] = CLT_FN(standardised)(items[step], statistics);
    if (at.weight) {
        EACH_STEP (step)
            values[step] *= clt_parameter_of_step(at.weight, seat, step);
    }
    if (at.bias) {
        EACH_STEP (step)
            values[step] += clt_parameter_of_step(at.bias, seat, step);
    }
    CLT_T results[STEPS];
    EACH_STEP (step)
        results[step] = CLT_NARROW(values[step]);
    clt_write_segment(at.values, teams, seat, results);
}

CLT_GROUP_FORM(CLT_FN(layer_norm_gpu), clt_layer_norm_operands, clt_layer_norm_teams, plan) {
    enum { SUM, DEVIATIONS, SQUARES };
    const clt_teams *teams = &plan->teams;
    const int last = clt_count_segments(teams) - 1;
    const clt_seat first_seat = clt_take_seat(teams, number, 0, shared);
    const CLT_WIDE zero = 0;
    CLT_T items[STEPS];
    CLT_WIDE sum, deviations, squares;
    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, turn, shared);
        clt_read_segment(items, teams, &seat, at.input, false);
        CLT_FN(deviations_add_segment)(&sum, items, &seat, &zero, SUM);
    }
    CLT_FN(deviations_finish_lines)(&sum, teams, &first_seat, SUM);
    const CLT_WIDE centre = CLT_FN(per_element)(&plan->geometry, sum);

    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, last - turn, shared);
        if (STREAMED)
            clt_read_segment(items, teams, &seat, at.input, turn == 0);
        CLT_FN(deviations_add_segment)(&deviations, items, &seat, &centre, DEVIATIONS);
        CLT_FN(squares_add_segment)(&squares, items, &seat, &centre, SQUARES);
    }
    CLT_FN(deviations_finish_lines)(&deviations, teams, &first_seat, DEVIATIONS);
    CLT_FN(squares_finish_lines)(&squares, teams, &first_seat, SQUARES);
    const CLT_FN(line_statistics) statistics =
        CLT_FN(statistics_of_sums)(&plan->geometry, centre, deviations, squares);

    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, turn, shared);
        if (STREAMED)
            clt_read_segment(items, teams, &seat, at.input, turn == 0);
        clt_write_normalised(at, teams, &seat, items, statistics);
    }
    return 0;
}
