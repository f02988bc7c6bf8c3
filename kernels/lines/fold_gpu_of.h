/* Template: a team folds the elements that its members hold (teams.h), in the order of lines.h.
 *
 * CLT_FOLD is as in fold_of.h, and CLT_SHUFFLE_TOTAL is its totals' shuffle (shuffles_gpu.h).
 * The whole work-group must call the functions that take a seat. Their `fold` numbers the uses that
 * a form makes of them. Each has local memory of its own, since PoCL 7 loads a total again after
 * each later barrier. */
#include "kernels/base/shuffles_gpu.h"

/* Joins the first `count` lanes, a constant power of two, as if the others were empty. */
CLT_INLINE CLT_FOLD(total) CLT_FOLD(join_first_lanes)(CLT_FOLD(total) * lanes, int count) {
    CLT_UNROLL
    for (int upper = CLT_LANES / 2; upper > 0; upper /= 2) {
        CLT_UNROLL
        for (int lane = 0; lane < CLT_LANES / 2; lane++) {
            if (lane < upper && upper < count)
                lanes[lane] = CLT_FOLD(join)(lanes[lane], lanes[lane + upper]);
        }
    }
    return lanes[0];
}

/* The lanes that a member has in each line, less those that are always empty. */
enum {
    CLT_FOLD(own_lanes) = CLT_FOLD(lane_count) == 1  ? 1
                          : CLT_LANES / CREW < STEPS ? CLT_LANES / CREW
                                                     : STEPS
};

CLT_INLINE void CLT_FOLD(empty_lanes)(CLT_FOLD(total) * lanes, int count) {
    CLT_UNROLL
    for (int lane = 0; lane < CLT_LANES; lane++) {
        if (lane < count)
            lanes[lane] = CLT_FOLD(nothing)();
    }
}

/* Adds steps of one line, as clt_read_steps has read them, to the member's lanes. `first` is a
 * multiple of their number. */
CLT_INLINE void CLT_FOLD(add_steps)(CLT_FOLD(total) * lanes, const CLT_FOLD(item) items[STEPS],
                                    int first, int count, const clt_seat *seat,
                                    const CLT_FOLD(context) * context) {
    EACH_STEP (step) {
        const int lane = step % CLT_FOLD(own_lanes);
        const int position = seat->lane + (first + step) * CREW;
        if (step < count && first + step < seat->steps)
            lanes[lane] =
                CLT_FOLD(join)(lanes[lane], CLT_FOLD(load)(items[step], position, context));
    }
}

/* Joins totals that lie `pitch` apart as the first `count` lanes, a constant power of two. It
 * finishes one branch of their tree before it loads the next, to need fewer registers. */
CLT_INLINE CLT_FOLD(total)
    CLT_FOLD(of_totals)(local const CLT_FOLD(total) * totals, int pitch, int count) {
    enum { MOST_LEAVES = 8, MOST_BRANCHES = CLT_LANES / MOST_LEAVES };
    const int leaves = count < MOST_LEAVES ? count : MOST_LEAVES;
    const int branches = count / leaves;
    CLT_FOLD(total) of_branches[MOST_BRANCHES], of_leaves[MOST_LEAVES];
    CLT_UNROLL
    for (int branch = 0; branch < MOST_BRANCHES; branch++) {
        if (branch < branches) {
            CLT_UNROLL
            for (int leaf = 0; leaf < MOST_LEAVES; leaf++) {
                if (leaf < leaves)
                    of_leaves[leaf] = totals[(leaf * branches + branch) * pitch];
            }
            of_branches[branch] = CLT_FOLD(join_first_lanes)(of_leaves, leaves);
        }
    }
    return CLT_FOLD(join_first_lanes)(of_branches, branches);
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
        const int i = first + seat->id;
        if (i < CREWS * WIDTH)
            joined[i] = CLT_FOLD(of_totals)(exchange + i, pitch, CREW);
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
    EACH_LINE (line) {
        CLT_FOLD(total) lanes[CLT_FOLD(own_lanes)];
        CLT_FOLD(empty_lanes)(lanes, CLT_FOLD(own_lanes));
        CLT_FOLD(add_steps)(lanes, items + PLACE(line, 0), 0, STEPS, seat, context);
        totals[line] = CLT_FOLD(join_first_lanes)(lanes, CLT_FOLD(own_lanes));
    }
    CLT_FOLD(join_crew)(totals, seat, fold);
}

/* A team that takes whole lines calls this for each of their segments, in any order. */
CLT_INLINE void CLT_FOLD(add_segment)(CLT_FOLD(total) totals[WIDTH],
                                      const CLT_FOLD(item) items[HELD], const clt_seat *seat,
                                      const CLT_FOLD(context) * context, int fold) {
    CLT_FOLD(of_parts)(totals, items, seat, context, fold);
#if TEAM > CREW || STREAMED
    if (seat->lane == 0)
        CLT_FOLD(part_totals)(seat, fold)[seat->part] = totals[0];
#endif
}

/* After the last add_segment, this gives each member the total of each line. */
CLT_INLINE void CLT_FOLD(finish_lines)(CLT_FOLD(total) totals[WIDTH], const clt_teams *teams,
                                       const clt_seat *seat, int fold) {
#if STREAMED
    const int parts = clt_count_segments(teams) * (TEAM / CREW);
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[0] = CLT_FOLD(nothing)();
    CLT_UNROLL
    for (int first = 0; first < CLT_MOST_TEAM_PARTS; first += CLT_LANES) {
        if (first + seat->lane < parts)
            totals[0] =
                CLT_FOLD(join)(totals[0], CLT_FOLD(part_totals)(seat, fold)[first + seat->lane]);
    }
    CLT_FOLD(join_crew)(totals, seat, fold);
#elif TEAM > CREW
    barrier(CLK_LOCAL_MEM_FENCE);
    totals[0] = CLT_FOLD(of_totals)(CLT_FOLD(part_totals)(seat, fold), 1, TEAM / CREW);
#endif
}
