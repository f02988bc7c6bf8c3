/* Template: a GPU's form of a reduction. CLT_FOLD is as in reduce_of.h and lines/fold_gpu_of.h. */
#include "kernels/lines/hold_gpu_of.h"

#include "kernels/lines/fold_gpu_of.h"

CLT_INLINE clt_line_part clt_part_of_crew(const clt_lines *lines, const clt_seat *seat) {
    clt_line_part part;
    part.part = seat->part;
    part.first = seat->part * CLT_SPAN;
    part.count = clt_smaller(CLT_SPAN, lines->length - part.first);
    part.width = WIDTH;
    part.from = clt_offset_in_line(seat, &lines->from, part.first);
    part.to = clt_offset_in_line(seat, &lines->to, 0);
    return part;
}

/* Gives a member the totals of its own lanes. It keeps no element, so it reads a batch at a time.
 */
CLT_INLINE void CLT_FOLD(of_member)(CLT_FOLD(total) totals[WIDTH], const clt_teams *teams,
                                    const clt_seat *seat, global const CLT_T *input) {
    const bool has_one_batch = STAGED ? STEPS == BATCH : TEAM == 1;
    CLT_FOLD(total) lanes[WIDTH][CLT_FOLD(own_lanes)];
    EACH_LINE (line)
        CLT_FOLD(empty_lanes)(lanes[line], CLT_FOLD(own_lanes));
    CLT_AS_WRITTEN
    for (int first = 0; first < (has_one_batch ? BATCH : seat->steps); first += BATCH) {
        CLT_T items[HELD];
        clt_read_steps(items, first, BATCH, teams, seat, input);
        EACH_LINE (line)
            CLT_FOLD(add_steps)
        (lanes[line], items + PLACE(line, 0), first, BATCH, seat, &teams->lines.order);
    }
    EACH_LINE (line)
        totals[line] = CLT_FOLD(join_first_lanes)(lanes[line], CLT_FOLD(own_lanes));
}

CLT_GROUP_FORM(CLT_FOLD(gpu), clt_reduce_operands, clt_teams, teams) {
    const clt_lines *lines = &teams->lines;
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    CLT_FOLD(total) totals[WIDTH];
    clt_open_segment(teams, &seat, at.input, false);
    CLT_FOLD(of_member)(totals, teams, &seat, at.input);
    CLT_FOLD(join_crew)(totals, &seat, 0);
    if (clt_leads_crew(&seat)) {
        const clt_line_part part = clt_part_of_crew(lines, &seat);
        EACH_LINE (line)
            CLT_FOLD(store)(lines, at, &part, line, totals[line]);
    }
    return 0;
}
