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

CLT_GROUP_FORM(CLT_FOLD(gpu), clt_reduce_operands, clt_teams, teams) {
    const clt_lines *lines = &teams->lines;
    const clt_seat seat = clt_take_seat(teams, number, 0, shared);
    CLT_T items[HELD];
    CLT_FOLD(total) totals[WIDTH];
#if STAGED
    clt_read_segment(items, teams, &seat, at.input, false);
    CLT_FOLD(of_parts)(totals, items, &seat, &lines->order, 0);
#else
    EACH_LINE (line)
        totals[line] = CLT_FOLD(nothing)();
    CLT_AS_WRITTEN
    for (int first = 0; first < (CREW < CLT_LANES ? STEPS : seat.steps); first += STEPS) {
        clt_read_steps(items, teams, &seat, at.input, first);
        EACH_LINE (line)
            totals[line] = CLT_FOLD(of_steps)(totals[line], items + PLACE(line, 0), &seat, first,
                                              &lines->order);
    }
    CLT_FOLD(join_crew)(totals, &seat, 0);
#endif
    if (clt_leads_crew(&seat)) {
        const clt_line_part part = clt_part_of_crew(lines, &seat);
        EACH_LINE (line)
            CLT_FOLD(store)(lines, at, &part, line, totals[line]);
    }
    return 0;
}
