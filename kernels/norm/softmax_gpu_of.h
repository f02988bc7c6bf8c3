/* Template: a GPU's form of softmax_of.h. A team takes whole lines (kernels/lines/teams.h). If it
 * cannot hold them, it sweeps to and fro, so that each sweep starts with the segment at hand. */
#include "kernels/lines/hold_gpu_of.h"
#include "kernels/norm/softmax_of.h"

#define CLT_SHUFFLE_TOTAL CLT_WIDE_FN(shuffle)
#define CLT_FOLD(name) CLT_FN(peak_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

#define CLT_FOLD(name) CLT_FN(weights_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD
#undef CLT_SHUFFLE_TOTAL

/* It skips the steps that the member lacks a few at a time, so that a compiler can interleave the
 * rest. */
CLT_INLINE void clt_weigh_segment(CLT_WIDE weights[HELD], const CLT_T items[HELD],
                                  const clt_seat *seat, const CLT_WIDE peaks[WIDTH]) {
    enum { TOGETHER = 4 };
    CLT_UNROLL
    for (int i = 0; i < HELD; i++)
        weights[i] = 0;
    CLT_UNROLL
    for (int first = 0; first < STEPS; first += TOGETHER) {
        if (first < seat->steps) {
            CLT_UNROLL
            for (int step = first; step < first + TOGETHER; step++) {
                EACH_LINE (line)
                    weights[PLACE(line, step)] =
                        CLT_FN(weight)(items[PLACE(line, step)], peaks[line]);
            }
        }
    }
}

/* OPTION is gives_logarithms. Those need no weights, and other results no items or peaks. */
CLT_INLINE void clt_write_shares(global CLT_T *output, const clt_teams *teams, const clt_seat *seat,
                                 const CLT_T items[HELD], const CLT_WIDE peaks[WIDTH],
                                 const CLT_WIDE weights[HELD], const CLT_WIDE sums[WIDTH]) {
    CLT_T results[HELD];
    EACH_LINE (line) {
        const CLT_WIDE normaliser = CLT_FN(normaliser)(sums[line], OPTION);
        EACH_STEP (step)
            results[PLACE(line, step)] =
                OPTION ? CLT_FN(log_of_share)(items[PLACE(line, step)], peaks[line], normaliser)
                       : CLT_NARROW(weights[PLACE(line, step)] * normaliser);
    }
    clt_write_segment(output, teams, seat, results);
}

CLT_GROUP_FORM(CLT_FN(softmax_gpu), clt_softmax_operands, clt_teams, teams) {
    enum { PEAKS, SUMS };
    const int last = clt_count_segments(teams) - 1;
    const clt_seat first_seat = clt_take_seat(teams, number, 0, shared);
    CLT_T items[HELD];
    CLT_WIDE weights[HELD], peaks[WIDTH], sums[WIDTH];
    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, turn, shared);
        clt_read_segment(items, teams, &seat, at.input, false);
        CLT_FN(peak_add_segment)(peaks, items, &seat, 0, PEAKS);
    }
    CLT_FN(peak_finish_lines)(peaks, teams, &first_seat, PEAKS);

    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, last - turn, shared);
        if (STREAMED)
            clt_read_segment(items, teams, &seat, at.input, turn == 0);
        clt_weigh_segment(weights, items, &seat, peaks);
        CLT_FN(weights_add_segment)(sums, weights, &seat, 0, SUMS);
    }
    CLT_FN(weights_finish_lines)(sums, teams, &first_seat, SUMS);

    EACH_SEGMENT (turn, teams) {
        const clt_seat seat = clt_take_seat(teams, number, turn, shared);
        if (STREAMED) {
            clt_read_segment(items, teams, &seat, at.input, turn == 0);
            clt_weigh_segment(weights, items, &seat, peaks);
        }
        clt_write_shares(at.values, teams, &seat, items, peaks, weights, sums);
    }
    return 0;
}
