#include "ops/select/choices.h"

#include "core/tensor.h"
#include "program/run.h"

enum {
    /* On a CPU each part fills a heap afresh, so parts must be long beside k. */
    SPAN_PER_RESULT = 256,
    SHORTEST_SPAN = 1 << 15,
    /* A GPU's compute unit works on about this many tiles at once. While all the tiles run
     * together, to do less work in more launches saves no time. */
    TILES_PER_UNIT = 4,
    SHORTEST_CHUNKED_LINE = 128,
    LONGEST_STRIDED_CHUNK = 32, /* which one work-item reads */
    STRIDED_CANDIDATE_COST = 2, /* since no neighbour shares its load */
    FEWEST_LISTS_IN_A_TILE = 4,
    LISTS_MERGED_BY_SEARCH = 8,
};

static bool is_tuned_for(const clt_view *input, unsigned kinds) {
    return clt_is_tuned_for(clt_view_context(input), clt_bits_dtype(input->dtype), kinds);
}

int64_t clt_choose_span(const clt_view *input, const clt_lines *lines) {
    if (is_tuned_for(input, CLT_ON_GPU))
        return clt_network_span(lines->length);
    if (!is_tuned_for(input, CLT_ON_CPU))
        return lines->length;
    if (clt_selects_by_sorting(lines->k, lines->length))
        return clt_divide_up(lines->length, clt_divide_up(lines->length, CLT_LONGEST_SORTED_PART));
    const int64_t wanted_parts =
        clt_divide_up(clt_view_context(input)->processor.busy_items, lines->outer * lines->columns);
    const int64_t shortest = clt_larger(clt_work(lines->k, SPAN_PER_RESULT), SHORTEST_SPAN);
    const int64_t parts = clt_smaller(wanted_parts, lines->length / shortest);
    return clt_divide_up(lines->length, clt_larger(parts, 1));
}

/* The slots of the network that a line takes, padding included. */
static int64_t count_slots(int64_t length) {
    return clt_round_up(length, clt_network_span(length));
}

static bool fills_device(const clt_view *input, const clt_lines *lines) {
    const int64_t units = clt_view_context(input)->device.compute_units;
    return lines->outer * lines->columns * lines->length >
           units * TILES_PER_UNIT * CLT_TILE_ENTRIES;
}

/* With a large k, the lists are as long as their parts, and each merge would read them all again.
 */
static bool may_gain_from_chunks(const clt_view *input, const clt_lines *lines) {
    return is_tuned_for(input, CLT_ON_GPU) && lines->length >= SHORTEST_CHUNKED_LINE &&
           lines->length <= CLT_LONGEST_CHUNKED_LINE &&
           (fills_device(input, lines) || lines->k > CLT_TILE_ENTRIES / 2);
}

/* The network sees the peaks, and then k chunks. Together they must at least halve its work. */
int clt_choose_chunk_bits(const clt_view *input, const clt_lines *lines) {
    if (!may_gain_from_chunks(input, lines))
        return 0;
    const bool is_dense = clt_are_dense_rows(lines);
    const int64_t lanes = clt_select_lanes(input->dtype);
    const int64_t shortest = clt_larger(is_dense ? lanes : 1, CLT_SHORTEST_CHUNK);
    const int64_t longest = is_dense ? lanes * CLT_MOST_CHUNK_PACKETS : LONGEST_STRIDED_CHUNK;
    int64_t least_cost = count_slots(lines->length) / 2;
    int best = 0;
    for (int64_t chunk = shortest; chunk <= longest; chunk *= 2) {
        const int64_t cost =
            count_slots(clt_divide_up(lines->length, chunk)) +
            count_slots(lines->k * chunk) * (is_dense ? 1 : STRIDED_CANDIDATE_COST);
        if (cost <= least_cost) {
            least_cost = cost;
            best = __builtin_ctzll(chunk);
        }
    }
    return best;
}

int clt_choose_merged_lists(const clt_view *input, const clt_selection *selection) {
    if (is_tuned_for(input, CLT_ON_CPU) &&
        clt_selects_by_sorting(selection->lines.k, selection->lines.length))
        return 2;
    if (!is_tuned_for(input, CLT_ON_GPU) || selection->input_length > CLT_LONGEST_CHUNKED_LINE)
        return LISTS_MERGED_BY_SEARCH;
    return selection->lines.k * FEWEST_LISTS_IN_A_TILE <= CLT_TILE_ENTRIES ? 0 : 2;
}
