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

/* The weight or the bias of a step. A step that the member lacks gets its last one's, so that the
 * load needs no branch. */
CLT_INLINE CLT_WIDE clt_parameter_of_step(global const void *parameters, const clt_seat *seat,
                                          int step) {
    const uint offset = min(step, seat->steps - 1) * CREW;
    return CLT_FN(parameter)(parameters, seat->position + offset, OPTION & CLT_NARROW_OPTION);
}

CLT_INLINE void clt_normalise_batch(CLT_T results[STEPS], const CLT_T items[STEPS], int first,
                                    clt_layer_norm_operands at, const clt_seat *seat,
                                    CLT_FN(line_statistics) statistics) {
    CLT_WIDE values[BATCH];
    EACH_IN_BATCH (i)
        values[i] = CLT_FN(standardised)(items[first + i], statistics);
    if (at.weight && first < seat->steps) {
        EACH_IN_BATCH (i)
            values[i] *= clt_parameter_of_step(at.weight, seat, first + i);
    }
    if (at.bias && first < seat->steps) {
        EACH_IN_BATCH (i)
            values[i] += clt_parameter_of_step(at.bias, seat, first + i);
    }
    EACH_IN_BATCH (i)
        results[first + i] = CLT_NARROW(values[i]);
}

CLT_INLINE void clt_write_normalised(clt_layer_norm_operands at, const clt_teams *teams,
                                     const clt_seat *seat, const CLT_T items[STEPS],
                                     CLT_FN(line_statistics) statistics) {
    CLT_T results[STEPS];
    CLT_UNROLL
    for (int first = 0; first < STEPS; first += BATCH)
        clt_normalise_batch(results, items, first, at, seat, statistics);
    clt_write_segment(at.values, teams, seat, results);
}

CLT_GROUP_FORM(CLT_FN(layer_norm_gpu), clt_layer_norm_operands, clt_layer_norm_teams, plan) {
    enum { SUM, DEVIATIONS, SQUARES };
    const clt_teams *teams = &plan->teams;
    const int last = clt_count_segments(teams) - 1;
    const clt_seat first_seat = clt_take_seat(teams, number, 0, shared);
    const CLT_WIDE zero = 0;
    CLT_T items[STEPS];
    const bool finds_mean = !(OPTION & CLT_RMS_OPTION);
    CLT_WIDE sum, squares, centre = 0, deviations = 0;
    if (finds_mean) {
        EACH_SEGMENT (turn, teams) {
            const clt_seat seat = clt_take_seat(teams, number, turn, shared);
            clt_read_segment(items, teams, &seat, at.input, false);
            CLT_FN(deviations_add_segment)(&sum, items, &seat, &zero, SUM);
        }
        CLT_FN(deviations_finish_lines)(&sum, teams, &first_seat, SUM);
        centre = CLT_FN(per_element)(&plan->geometry, sum);
    }

    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, last - turn, shared);
        if (STREAMED || !finds_mean)
            clt_read_segment(items, teams, &seat, at.input, finds_mean && turn == 0);
        if (finds_mean)
            CLT_FN(deviations_add_segment)(&deviations, items, &seat, &centre, DEVIATIONS);
        CLT_FN(squares_add_segment)(&squares, items, &seat, &centre, SQUARES);
    }
    if (finds_mean)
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
