/* Template: a GPU's form of moments_of.h. A crew goes over its part twice. Dense lines are in local
 * memory by then, and others in the cache. */
#include "kernels/lines/hold_gpu_of.h"
#include "kernels/statistics/moments_of.h"

#define CLT_SHUFFLE_TOTAL CLT_WIDE_FN(shuffle)
#define CLT_FOLD(name) CLT_FN(deviations_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD

#define CLT_FOLD(name) CLT_FN(squares_##name)
#include "kernels/lines/fold_gpu_of.h"
#undef CLT_FOLD
#undef CLT_SHUFFLE_TOTAL

/* Gives a member the totals of its own lanes. It keeps no element, so it reads a batch at a time.
 */
CLT_INLINE void clt_deviations_of_member(CLT_WIDE deviations[WIDTH], CLT_WIDE squares[WIDTH],
                                         const CLT_WIDE centres[WIDTH], const clt_teams *teams,
                                         const clt_seat *seat, global const CLT_T *input) {
    enum { LANES = CLT_FN(deviations_own_lanes) };
    const bool has_one_batch = STAGED ? STEPS == BATCH : TEAM == 1;
    CLT_WIDE deviation_lanes[WIDTH][LANES], square_lanes[WIDTH][LANES];
    EACH_LINE (line) {
        CLT_FN(deviations_empty_lanes)(deviation_lanes[line], LANES);
        CLT_FN(squares_empty_lanes)(square_lanes[line], LANES);
    }
    CLT_AS_WRITTEN
    for (int first = 0; first < (has_one_batch ? BATCH : seat->steps); first += BATCH) {
        CLT_T items[HELD];
        clt_read_steps(items, first, BATCH, teams, seat, input);
        EACH_LINE (line) {
            const CLT_T *own = items + PLACE(line, 0);
            CLT_FN(deviations_add_steps)(deviation_lanes[line], own, first, BATCH, seat,
                                         centres + line);
            CLT_FN(squares_add_steps)(square_lanes[line], own, first, BATCH, seat, centres + line);
        }
    }
    EACH_LINE (line) {
        deviations[line] = CLT_FN(deviations_join_first_lanes)(deviation_lanes[line], LANES);
        squares[line] = CLT_FN(squares_join_first_lanes)(square_lanes[line], LANES);
    }
}

CLT_GROUP_FORM(CLT_FN(moments_gpu), clt_moments_operands, clt_teams, teams) {
    enum { SUMS, DEVIATIONS, SQUARES };
    const clt_lines *lines = &teams->lines;
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    const CLT_WIDE count =
        (CLT_WIDE)(int)clt_smaller(CLT_SPAN, lines->length - seat.part * CLT_SPAN);
    CLT_WIDE centres[WIDTH], deviations[WIDTH], squares[WIDTH];
    EACH_LINE (line)
        centres[line] = 0;
    clt_open_segment(teams, &seat, at.input, false);
    clt_deviations_of_member(deviations, squares, centres, teams, &seat, at.input);
    CLT_FN(deviations_join_crew)(deviations, &seat, SUMS);
    EACH_LINE (line)
        centres[line] = CLT_WIDE_FN(divide)(deviations[line], count);

    clt_deviations_of_member(deviations, squares, centres, teams, &seat, at.input);
    CLT_FN(deviations_join_crew)(deviations, &seat, DEVIATIONS);
    CLT_FN(squares_join_crew)(squares, &seat, SQUARES);
    if (clt_leads_crew(&seat)) {
        const long place = clt_offset_in_line(&seat, &lines->to, seat.part);
        EACH_LINE (line)
            CLT_FN(store_moments)(at.moments, lines, place + line * lines->to.column, count,
                                  centres[line], deviations[line], squares[line]);
    }
    return 0;
}
