/* Template: a GPU's form of peaks_of.h, for lines that lie side by side in aligned rows. A
 * work-item takes one chunk of a packet's worth of lines, so the grid's columns are packets. */
#include "kernels/select/select_gpu.h"

#undef LANES
#define LANES (16 / CLT_ITEM_BYTES)

CLT_FORM(CLT_FN(peaks_across_gpu), clt_select_operands, clt_selection_grid, grid) {
    const clt_lines *lines = &grid->selection.lines;
    const clt_grid_place place = clt_find_grid_place(grid, (uint)number);
    global const CLT_T *from = (global const CLT_T *)at.input + place.outer * lines->from.outer +
                               (long)place.column * LANES;
    const uint first = place.part * (uint)lines->span;
    const uint last = min(first + (uint)lines->span, (uint)lines->length) - 1;
    CLT_T best[LANES];
    EACH_LANE (lane)
        best[lane] = CLT_FN(lowest)();
    for (uint row = first; row <= last; row += CLT_SHORTEST_CHUNK) {
        uint4 words[CLT_SHORTEST_CHUNK];
        EACH_OF (i, CLT_SHORTEST_CHUNK) /* to read the last row again changes no peak */
            words[i] = *(global const uint4 *)(from + min(row + i, last) * lines->from.line);
        EACH_OF (i, CLT_SHORTEST_CHUNK) {
            EACH_LANE (lane) {
                const CLT_T element = (CLT_T)clt_get_lane(words[i], lane, sizeof(CLT_T));
                best[lane] = CLT_FN(maximum)(best[lane], CLT_FN(key)(element, &lines->order));
            }
        }
    }
    EACH_LANE (lane)
        best[lane] = CLT_FN(bits_of_key)(best[lane], &lines->order);
    STORE_PACKET(best, CLT_TAG, uint4, (global CLT_T *)at.values + number * LANES)
    return 0;
}
