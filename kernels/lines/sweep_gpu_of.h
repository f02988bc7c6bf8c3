/* Template: a work-group takes one segment of a long line, and is given totals of the whole line
 * that earlier launches found. One work-item loads those for all. It follows hold_gpu_of.h. */

/* The totals take the local memory of fold 0. */
#define FIRST_SWEEP_FOLD 1

CLT_INLINE local CLT_WIDE *clt_line_totals(const clt_seat *seat) {
    return (local CLT_WIDE *)seat->folds;
}

/* After this, every member can read what has been written to clt_line_totals. */
CLT_INLINE void clt_read_segment_and_totals(CLT_T items[STEPS], const clt_teams *teams,
                                            const clt_seat *seat, global const CLT_T *input) {
    clt_read_segment(items, teams, seat, input, false);
#if !STAGED
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Of the crew's part, among those of all the lines. */
CLT_INLINE long clt_number_of_part(const clt_teams *teams, const clt_seat *seat) {
    return seat->outer * teams->lines.parts + seat->part;
}
