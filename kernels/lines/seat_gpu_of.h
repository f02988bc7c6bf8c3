/* Template: finds a work-item's place in its team, and the team's segment (teams.h). */
#include "kernels/lines/teams.h"

#define TEAMS (GROUP_SIZE / TEAM)
#define CREW (TEAM < CLT_LANES ? TEAM : CLT_LANES)
#define CREWS (GROUP_SIZE / CREW)
#define SEGMENT (TEAM * CLT_MOST_STEPS)

#define EACH_LINE(line) \
    CLT_UNROLL          \
    for (int line = 0; line < WIDTH; line++)
#define EACH_STEP(step) \
    CLT_UNROLL          \
    for (int step = 0; step < STEPS; step++)

/* Work that needs many registers for each step takes a batch of them at a time. */
#define BATCH (STEPS < 8 ? STEPS : 8)
#define EACH_IN_BATCH(i) \
    CLT_UNROLL           \
    for (int i = 0; i < BATCH; i++)

/* A member holds its elements in an array, in which this is the index of each. */
#define HELD (WIDTH * STEPS)
#define PLACE(line, step) ((line)*STEPS + (step))

typedef struct {
    int id, team, crew; /* in the group */
    int lane;           /* the first of this member's */
    int segment;
    long outer, column;
    long part;     /* the crew's, in the line */
    long position; /* of the member's first element, in the line */
    int steps;     /* for which the member has an element; none if its team or its crew is spare */
    local ulong *tile, *exchange, *folds;
} clt_seat;

/* The segments that each team takes. */
CLT_INLINE int clt_count_segments(const clt_teams *teams) {
    return STREAMED ? ((int)teams->lines.length + SEGMENT - 1) / SEGMENT : 1;
}

#if STREAMED
/* A team has at least one segment. A loop that says so lets no path skip the barriers in it. */
#define EACH_SEGMENT(turn, teams) \
    CLT_AS_WRITTEN                \
    for (int turn = 0; turn == 0 || turn < clt_count_segments(teams); turn++)
#else
/* With a jump back, Intel's compiler would hoist every step's address out of the loop, and spill.
 */
#define EACH_SEGMENT(turn, teams) for (int turn = 0, is_done = 0; !is_done; is_done = 1)
#endif

/* `segment` counts only those that the team takes. */
CLT_INLINE clt_seat clt_take_seat(const clt_teams *teams, long group, int segment,
                                  local ulong *shared) {
    /* The quotient is 0. Since a compiler cannot tell, it works out each step's address in each
     * turn of a loop over segments, where Intel's would keep them all, and spill. */
    const uint id = get_local_id(0) + (uint)segment / CLT_MOST_TEAM_PARTS;
    const uint member = BY_ROWS ? id % TEAM : id / TEAMS;
    clt_seat seat;
    seat.id = id;
    seat.team = BY_ROWS ? id / TEAM : id % TEAMS;
    seat.crew = seat.team * (TEAM / CREW) + member / CREW;
    seat.lane = member % CREW;

    const uint number = (uint)group * TEAMS + seat.team;
    const uint row = BY_ROWS ? number : clt_divide_by(number, teams->by_blocks);
    const uint outer = TEAM < CLT_LANES ? row : clt_divide_by(row, teams->by_segments);
    seat.outer = outer;
    seat.column = BY_ROWS ? 0 : (long)(number - row * teams->blocks) * WIDTH;
    seat.segment = TEAM < CLT_LANES ? 0 : row - outer * teams->segments + segment;
    seat.part = (long)seat.segment * (TEAM / CREW) + member / CREW;
    seat.position = seat.part * CLT_SPAN + seat.lane;

    const long left = seat.outer < teams->lines.outer ? teams->lines.length - seat.position : 0;
    seat.steps = ((uint)clt_larger(clt_smaller(left, CLT_SPAN - seat.lane), 0) + CREW - 1) / CREW;
    seat.tile = shared;
    seat.exchange = shared + TILE_WORDS;
    seat.folds = seat.exchange + EXCHANGE_WORDS;
    return seat;
}

/* The offset of the element at this position in the team's first line. */
CLT_INLINE long clt_offset_in_line(const clt_seat *seat, const clt_line_strides *strides,
                                   long position) {
    if (BY_ROWS)
        return seat->outer * strides->outer + position;
    return seat->outer * strides->outer + position * strides->line + seat->column * strides->column;
}

/* Whether this member is the one to store its part's total. */
CLT_INLINE bool clt_leads_crew(const clt_seat *seat) {
    return seat->lane == 0 && seat->steps > 0;
}
