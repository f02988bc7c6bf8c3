/* Template: a work-group moves its dense lines between global memory and a tile in local memory.
 *
 * All its work-items move neighbouring packets, whatever the length of a line. An element has the
 * same place in its packet in both memories, so only the tile's two ends go an element at a time.
 */

#define IN_PACKET (CLT_PACKET_BYTES / (int)sizeof(CLT_T))
#define PACKETS_EACH ((STEPS + IN_PACKET - 1) / IN_PACKET)

/* Elements and packets are counted from the start of the packet that has the first element. */
typedef struct {
    long origin; /* that packet's offset in the operand */
    int first, end;
    int first_packet, end_packet; /* of those that are whole */
} clt_tile;

CLT_INLINE clt_tile clt_find_tile(const clt_teams *teams, const clt_seat *seat,
                                  const clt_line_strides *strides, clt_staged_operand operand) {
    const long outer = seat->outer - seat->team;
    const long position = (long)seat->segment * SEGMENT;
    const long start = outer * strides->outer + position;
    const int lines = clt_smaller(TEAMS, teams->lines.outer - outer);
    clt_tile tile;
    tile.first = (uint)(start + operand.misalignment) % IN_PACKET;
    tile.end = tile.first + lines * (int)clt_smaller(SEGMENT, teams->lines.length - position);
    tile.origin = start - tile.first;
    tile.first_packet = tile.first > 0;
    tile.end_packet = max(tile.end / IN_PACKET, tile.first_packet);
    return tile;
}

CLT_INLINE int clt_own_packet(const clt_seat *seat, const clt_tile *tile, int turn) {
    return tile->first_packet + turn * GROUP_SIZE + seat->id;
}

/* A packet's index, if so many packets lie between runs. */
CLT_INLINE int clt_spread_packet(const clt_teams *teams, int packet, int between) {
    return TEAMS == 1 ? packet : packet + (int)clt_divide_by(packet, teams->by_run) * between;
}

/* The element at an end of the tile that this work-item moves, or -1. */
CLT_INLINE int clt_own_loose_element(const clt_seat *seat, const clt_tile *tile) {
    const int id = seat->id;
    const int before_packets = tile->first_packet * IN_PACKET - tile->first;
    const int element =
        id < before_packets ? tile->first + id : tile->end_packet * IN_PACKET + id - before_packets;
    return element < tile->end ? element : -1;
}

/* The member's first element. Its others are CREW apart. */
CLT_INLINE local CLT_T *clt_seat_in_tile(const clt_teams *teams, const clt_seat *seat,
                                         const clt_tile *tile) {
    const int in_segment = seat->crew % (TEAM / CREW) * CLT_SPAN + seat->lane;
    return (local CLT_T *)seat->tile + tile->first + seat->team * teams->pitch + in_segment;
}

CLT_INLINE void clt_fill_tile(const clt_teams *teams, const clt_seat *seat, const clt_tile *tile,
                              global const CLT_T *input) {
    global const CLT_T *from = input + tile->origin;
    /* All the loads start before the first is waited for. */
    uint4 packets[PACKETS_EACH];
    CLT_UNROLL
    for (int turn = 0; turn < PACKETS_EACH; turn++) {
        const int packet = clt_own_packet(seat, tile, turn);
        packets[turn] = 0U;
        if (packet < tile->end_packet)
            packets[turn] =
                ((global const uint4 *)from)[clt_spread_packet(teams, packet, teams->from.gap)];
    }
    const int element = clt_own_loose_element(seat, tile);
    if (element >= 0)
        ((local CLT_T *)seat->tile)[element] = from[element];
    CLT_UNROLL
    for (int turn = 0; turn < PACKETS_EACH; turn++) {
        const int packet = clt_own_packet(seat, tile, turn);
        if (packet < tile->end_packet)
            ((local uint4 *)seat->tile)[clt_spread_packet(teams, packet, teams->padding)] =
                packets[turn];
    }
}

CLT_INLINE void clt_empty_tile(const clt_teams *teams, const clt_seat *seat, const clt_tile *tile,
                               global CLT_T *output) {
    global CLT_T *to = output + tile->origin;
    CLT_UNROLL
    for (int turn = 0; turn < PACKETS_EACH; turn++) {
        const int packet = clt_own_packet(seat, tile, turn);
        if (packet < tile->end_packet)
            ((global uint4 *)to)[clt_spread_packet(teams, packet, teams->to.gap)] =
                ((local const uint4 *)seat->tile)[clt_spread_packet(teams, packet, teams->padding)];
    }
    const int element = clt_own_loose_element(seat, tile);
    if (element >= 0)
        to[element] = ((local const CLT_T *)seat->tile)[element];
}
