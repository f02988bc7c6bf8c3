/* The lines on which a form with teams is probed. */
#include "ops/reduce/teams/teams.h"

/* Dense lines for two groups: whole packets, then odd lengths, and then gaps or several segments.
 */
static clt_lines probed_rows(const clt_team_key *key, int number) {
    const int64_t reach = clt_team_reach(key);
    const int64_t teams = key->group_size / key->team;
    const bool takes_segments = key->is_staged ? teams == 1 : key->team >= CLT_LANES;
    if (number == CLT_FULL_TEAMS)
        return (clt_lines){teams + 1, reach, 1, {reach, 1, 1}};
    int64_t length = reach * 5 / 8 | 1;
    if (number == CLT_RAGGED_TEAMS)
        return (clt_lines){teams + 2, length, 1, {length, 1, 1}};
    if (key->is_streamed) { /* some lanes get a second part */
        length = (CLT_LANES + 1) * CLT_SPAN + 37;
        return (clt_lines){1, length, 1, {length, 1, 1}};
    }
    if (takes_segments && key->task != CLT_HOLD_LINES)
        return (clt_lines){2, reach + 37, 1, {reach + 37, 1, 1}};
    const int64_t packet = CLT_PACKET_BYTES / clt_item_size(key->dtype);
    if (reach < packet)
        return (clt_lines){3, 1, 1, {1, 1, 1}};
    length = clt_round_up(reach / 3, packet);
    return (clt_lines){3, length, 1, {length + packet, 1, 1}};
}

/* A few long lines, then short ones for two groups, and then lines with gaps. */
static clt_lines probed_columns(const clt_team_key *key, int number) {
    const bool folds = key->task == CLT_FOLD_PARTS;
    const int64_t reach = folds ? clt_team_reach(key) : (int64_t)key->team * key->steps;
    int64_t length = reach + (folds && key->team == CLT_LANES ? 37 : 0);
    int64_t columns = key->width * (key->width == 1 ? 3L : 1L);
    if (number == CLT_RAGGED_TEAMS) {
        length = 2L * key->team + 1;
        columns = key->width * (key->group_size / key->team / 2 + 1L);
    } else if (number == CLT_FURTHER_LINES) {
        length = reach / 4 + 1;
    }
    const int64_t stride = number == CLT_FURTHER_LINES && key->width == 1 ? 2 : 1;
    const int64_t pitch = columns * stride + (number == CLT_FURTHER_LINES ? key->width : 0);
    return (clt_lines){2, length, columns, {length * pitch, pitch, stride}};
}

clt_lines clt_probed_team_lines(const clt_team_key *key, int number) {
    return key->by_rows ? probed_rows(key, number) : probed_columns(key, number);
}
