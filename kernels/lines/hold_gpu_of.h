/* Template: a team's members read their elements into registers, and write their results (teams.h).
 *
 *   clt_open_segment   comes before any reading; `is_repeat` says that it is open already
 *   clt_read_steps     reads a constant `count` of steps, and 0 for any that the member lacks
 *   clt_read_segment   does both, for all STEPS
 *   clt_write_segment  writes a result for each element
 *
 * The whole work-group must make each call, except that of clt_read_steps. */
#include "kernels/base/packets_gpu.h"
#include "kernels/lines/seat_gpu_of.h"

#if STAGED
#include "kernels/lines/tile_gpu_of.h"

CLT_INLINE void clt_open_segment(const clt_teams *teams, const clt_seat *seat,
                                 global const CLT_T *input, bool is_repeat) {
    const clt_tile tile = clt_find_tile(teams, seat, &teams->lines.from, teams->from);
#if STREAMED
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (!is_repeat)
        clt_fill_tile(teams, seat, &tile, input);
    barrier(CLK_LOCAL_MEM_FENCE);
}

CLT_INLINE void clt_read_steps(CLT_T items[HELD], int first, int count, const clt_teams *teams,
                               const clt_seat *seat, CLT_UNUSED global const CLT_T *input) {
    const clt_tile tile = clt_find_tile(teams, seat, &teams->lines.from, teams->from);
    local const CLT_T *own = clt_seat_in_tile(teams, seat, &tile) + first * CREW;
    EACH_STEP (step) {
        items[step] = 0;
        if (step < count && first + step < seat->steps)
            items[step] = own[step * CREW];
    }
}

/* The results take the elements' places in the tile, so this must be the elements' last use. */
CLT_INLINE void clt_write_segment(global CLT_T *output, const clt_teams *teams,
                                  const clt_seat *seat, const CLT_T results[HELD]) {
    const clt_tile tile = clt_find_tile(teams, seat, &teams->lines.to, teams->to);
    local CLT_T *own = clt_seat_in_tile(teams, seat, &tile);
    EACH_STEP (step) {
        if (step < seat->steps)
            own[step * CREW] = results[step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    clt_empty_tile(teams, seat, &tile, output);
}

#else

CLT_INLINE void clt_open_segment(CLT_UNUSED const clt_teams *teams, CLT_UNUSED const clt_seat *seat,
                                 CLT_UNUSED global const CLT_T *input, CLT_UNUSED bool is_repeat) {}

CLT_INLINE void clt_read_steps(CLT_T items[HELD], int first, int count, const clt_teams *teams,
                               const clt_seat *seat, global const CLT_T *input) {
    const clt_line_strides *strides = &teams->lines.from;
    const long stride = CREW * (BY_ROWS ? 1 : strides->line);
    global const CLT_T *from =
        input + clt_offset_in_line(seat, strides, seat->position) + first * stride;
    EACH_STEP (step) {
        PACKET packet = 0;
        if (step < count && first + step < seat->steps)
            packet = *(global const PACKET *)from;
        from += stride;
        const uint4 words = CLT_PASTE(clt_words_of_, PACKET)(packet);
        EACH_LINE (line)
            items[PLACE(line, step)] = CLT_FN(from_bits)(clt_get_lane(words, line, sizeof(CLT_T)));
    }
}

CLT_INLINE void clt_write_segment(global CLT_T *output, const clt_teams *teams,
                                  const clt_seat *seat, const CLT_T results[HELD]) {
    const clt_line_strides *strides = &teams->lines.to;
    global CLT_T *to = output + clt_offset_in_line(seat, strides, seat->position);
    EACH_STEP (step) {
        uint4 words = 0U;
        EACH_LINE (line)
            words = clt_set_lane(words, line, sizeof(CLT_T),
                                 CLT_FN(bits_of)(results[PLACE(line, step)]));
        if (step < seat->steps)
            *(global PACKET *)to = CLT_PASTE(clt_packet_, PACKET)(words);
        to += CREW * (BY_ROWS ? 1 : strides->line);
    }
}

#endif

CLT_INLINE void clt_read_segment(CLT_T items[HELD], const clt_teams *teams, const clt_seat *seat,
                                 global const CLT_T *input, bool is_repeat) {
    clt_open_segment(teams, seat, input, is_repeat);
    clt_read_steps(items, 0, STEPS, teams, seat, input);
}
