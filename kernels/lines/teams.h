/* How a GPU shares out lines.
 *
 * A line is cut into segments, and a team of work-items takes each. A work-group has several teams,
 * or one. The members of a team that share one part are a crew. A crew has a member for each of the
 * part's CLT_LANES lanes, or fewer for a short line, and then each member has several lanes. The
 * members take the part's elements in turn: one each is a step.
 *
 * host/ops/reduce/teams chooses these, and the templates get them as macros:
 *   TEAM         the work-items of a team
 *   STEPS        the elements of a line that a member holds at once
 *   WIDTH        the lines, side by side, that a team takes together; a step of them is one packet
 *   PACKET       the type of that packet
 *   BY_ROWS      lines are dense, so a team's members are neighbours; or else the teams are
 *   STAGED       a group's lines pass through local memory, so that it can move whole packets
 *   STREAMED     a team takes all the segments of its line, one after another
 *   MAY_SHUFFLE  a crew may join its totals by shuffles (kernels/base/shuffles_gpu.h)
 *   OPTION       a number that means something to one form alone
 *   TILE_WORDS, EXCHANGE_WORDS, FOLD_WORDS   the sizes of the areas of local memory */
#ifndef CLT_LINES_TEAMS_H
#define CLT_LINES_TEAMS_H

#include "kernels/lines/lines.h"

#define CLT_PACKET_BYTES 16

/* A member's steps in a whole part. */
#define CLT_MOST_STEPS (CLT_SPAN / CLT_LANES)

/* The most parts in a line that one team takes whole. */
#define CLT_MOST_TEAM_PARTS 64

/* What staging needs to know of an operand. */
typedef struct {
    clt_i32 misalignment; /* the elements from a packet's boundary to the operand's first */
    clt_i32 gap;          /* the packets from the end of a run to the start of the next */
} clt_staged_operand;

/* Teams are numbered by outer position, then by segment, and then by block of WIDTH columns. */
typedef struct {
    clt_lines lines;
    clt_u32 blocks, segments; /* a line that is streamed counts as one segment */
    clt_divider by_blocks, by_segments;

    /* A group stages its lines as runs of packets. If lines are whole packets, each is a run, and
     * is padded in local memory. Otherwise they have no gaps, and are all one run. */
    clt_divider by_run;
    clt_i32 padding; /* in packets */
    clt_i32 pitch;   /* the elements from one line to the next in local memory */
    clt_staged_operand from, to;
} clt_teams;

#endif
