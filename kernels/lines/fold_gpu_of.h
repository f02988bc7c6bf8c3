/* Template: a team folds the elements that its members hold (teams.h), in the order of lines.h.
 *
 * CLT_FOLD is as in fold_of.h, and CLT_SHUFFLE_TOTAL is its totals' shuffle (shuffles_gpu.h).
 * The whole work-group must call the functions that take a seat. Their `fold` numbers the uses that
 * a form makes of them. Each has local memory of its own, since PoCL 7 loads a total again after
 * each later barrier. */
#include "kernels/base/shuffles_gpu.h"

/* Joins `count` neighbouring lanes, which is a power of two, as if the lanes after them were empty.
 */
CLT_INLINE CLT_FOLD(total) CLT_FOLD(join_first_lanes)(CLT_FOLD(total) * lanes, int count) {
    CLT_UNROLL
    for (int level = 1; level <= 5; level++) {
        const int upper = CLT_LANES >> level;
        CLT_UNROLL
        for (int lane = 0; lane < CLT_LANES / 2; lane++) {
            if (lane < upper && upper < count)
                lanes[lane] = CLT_FOLD(join)(lanes[lane], lanes[lane + upper]);
        }
    }
    return lanes[0];
}

/* The total of a member's lanes in one line. Only a member that has one lane can go on from an
 * earlier total. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(of_steps)(CLT_FOLD(total) earlier, const CLT_FOLD(item) items[STEPS],
                       const clt_seat *seat, int first_step, const CLT_FOLD(context) * context) {
    enum {
        OWN_LANES = CLT_FOLD(lane_count) == 1 ? 1 : CLT_LANES / CREW,
        USED = OWN_LANES < STEPS ? OWN_LANES : STEPS
    };
    CLT_FOLD(total) lanes[USED];
    lanes[0] = earlier;
    CLT_UNROLL
    for (int lane = 1; lane < USED; lane++)
        lanes[lane] = CLT_FOLD(nothing)();
    EACH_STEP (step) {
        const int position = seat->lane + (first_step + step) * CREW;
        if (first_step + step < seat->steps)
            lanes[step % USED] =
                CLT_FOLD(join)(lanes[step % USED], CLT_FOLD(load)(items[step], position, context));
    }
    return CLT_FOLD(join_first_lanes)(lanes, USED);
}

/* Joins `count` totals that lie `pitch` apart, as the elements of one part. `most` is a constant
 * power of two that is no smaller. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(of_totals)(local const CLT_FOLD(total) * totals, int pitch, int count, int most) {
    CLT_FOLD(total) lanes[CLT_FOLD(lane_count)];
    CLT_UNROLL
    for (int i = 0; i < CLT_MOST_TEAM_PARTS; i++) {
        const int lane = i % CLT_FOLD(lane_count);
        if (i < CLT_FOLD(lane_count))
            lanes[lane] = CLT_FOLD(nothing)();
        if (i < most && i < count)
            lanes[lane] = CLT_FOLD(join)(lanes[lane], totals[i * pitch]);
    }
    return CLT_FOLD(join_first_lanes)(lanes,
                                      most < CLT_FOLD(lane_count) ? most : CLT_FOLD(lane_count));
}

/* A fold's local memory has a total for each line of each crew, and then one for each part. */
CLT_INLINE local CLT_FOLD(total) * CLT_FOLD(crew_totals)(const clt_seat *seat, int fold) {
    return (local CLT_FOLD(total) *)(seat->folds + fold * FOLD_WORDS);
}

CLT_INLINE local CLT_FOLD(total) * CLT_FOLD(part_totals)(const clt_seat *seat, int fold) {
    return CLT_FOLD(crew_totals)(seat, fold) + CREWS * WIDTH + seat->team * (TEAM / CREW);
}

/* Turns each member's totals into those of its crew's part. */
CLT_INLINE void CLT_FOLD(join_crew)(CLT_FOLD(total) totals[WIDTH], const clt_seat *seat, int fold) {
#if MAY_SHUFFLE && CLT_CAN_SHUFFLE && BY_ROWS && CREW <= CLT_SHUFFLE_WIDTH
    CLT_UNROLL
    for (int upper = CREW / 2; upper > 0; upper /= 2)
        totals[0] = CLT_FOLD(join)(totals[0], CLT_SHUFFLE_TOTAL(totals[0], upper));
#elif CREW > 1
    /* With this pitch, neighbouring work-items write to different banks. */
    const int pitch = BY_ROWS ? CREWS + CLT_LANES / CREW : CREWS * (WIDTH | 1);
    local CLT_FOLD(total) *exchange = (local CLT_FOLD(total) *)seat->exchange;
    local CLT_FOLD(total) *joined = CLT_FOLD(crew_totals)(seat, fold);
    EACH_LINE (line)
        exchange[seat->lane * pitch + line * CREWS + seat->crew] = totals[line];
    barrier(CLK_LOCAL_MEM_FENCE);
    CLT_UNROLL
    for (int first = 0; first < CREWS * WIDTH; first += GROUP_SIZE) {
        const int i = first + get_local_id(0);
        if (i < CREWS * WIDTH)
            joined[i] = CLT_FOLD(of_totals)(exchange + i, pitch, CREW, CREW);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_LINE (line)
        totals[line] = joined[line * CREWS + seat->crew];
#endif
}

/* Gives each member the total of its crew's part of each line. */
CLT_INLINE void CLT_FOLD(of_parts)(CLT_FOLD(total) totals[WIDTH], const CLT_FOLD(item) items[HELD],
                                   const clt_seat *seat, const CLT_FOLD(context) * context,
                                   int fold) {
    EACH_LINE (line)
        totals[line] =
            CLT_FOLD(of_steps)(CLT_FOLD(nothing)(), items + PLACE(line, 0), seat, 0, context);
    CLT_FOLD(join_crew)(totals, seat, fold);
}

/* A team that takes whole lines calls this for each of their segments, in any order... */
CLT_INLINE void CLT_FOLD(add_segment)(CLT_FOLD(total) totals[WIDTH],
                                      const CLT_FOLD(item) items[HELD], const clt_seat *seat,
                                      const CLT_FOLD(context) * context, int fold) {
    CLT_FOLD(of_parts)(totals, items, seat, context, fold);
#if TEAM > CREW || STREAMED
    if (seat->lane == 0)
        CLT_FOLD(part_totals)(seat, fold)[seat->part] = totals[0];
#endif
}

/* ...and then this, which gives each member the total of each line. */
CLT_INLINE void CLT_FOLD(finish_lines)(CLT_FOLD(total) totals[WIDTH], const clt_teams *teams,
                                       const clt_seat *seat, int fold) {
#if TEAM > CREW || STREAMED
    const int most = STREAMED ? CLT_MOST_TEAM_PARTS : TEAM / CREW;
    const int count = STREAMED ? clt_count_segments(teams) * (TEAM / CREW) : most;
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[0] = CLT_FOLD(of_totals)(CLT_FOLD(part_totals)(seat, fold), 1, count, most);
#endif
}
