/* Template: a GPU's form of a slide. A work-group copies its tile's heads, middles and tails to
 * local memory, and turns each block into running totals there. An output then joins at most four
 * of those. INDEXED is 0 or 1. */
#include "kernels/pool/stages/slide_of.h"
#include "kernels/pool/stages/tiles_gpu.h"

#define LOADS_IN_FLIGHT 4

/* A tile's first line, block and column, and its arrays in local memory. */
typedef struct {
    int outer, block, column;
    local CLT_TOTAL *totals;
    local int *indices;
} NAMED(tile);

CLT_INLINE void NAMED(append)(CLT_TOTAL *total, int *index, CLT_TOTAL later, int later_index) {
    if (CLT_FN(join)(total, later, INDEXED && *index < 0))
        *index = later_index;
}

CLT_INLINE void NAMED(append_slot)(CLT_TOTAL *total, int *index, const NAMED(tile) *tile,
                                   uint slot) {
    NAMED(append)(total, index, tile->totals[slot], INDEXED ? tile->indices[slot] : 0);
}

CLT_INLINE void NAMED(put)(const NAMED(tile) *tile, uint slot, CLT_TOTAL total, int index) {
    tile->totals[slot] = total;
    if (INDEXED)
        tile->indices[slot] = index;
}

/* Loads what belongs in a slot of local memory, which may be nothing. */
CLT_INLINE void NAMED(fetch)(CLT_TOTAL *total, int *index, const clt_slide_tiles *tiles,
                             const NAMED(tile) *tile, clt_stage_operands at, uint slot) {
    const int column = tile->column + clt_next_digit(&slot, tiles->columns);
    const int row = slot % CLT_SLIDE_BLOCK_ROWS;
    uint line = slot / CLT_SLIDE_BLOCK_ROWS;
    const int stored = clt_next_digit(&line, tiles->stored_blocks);
    const bool is_head = stored < (int)tiles->blocks.size;
    const int block = tile->block + (is_head ? stored : stored - (int)tiles->blocks.size);
    const int outer = tile->outer + line;
    *total = CLT_FN(empty_total)();
    *index = -1;
    if (line >= tiles->outers.size || outer >= tiles->all_outers || column >= tiles->row_elements ||
        block >= tiles->all_blocks + !is_head)
        return;
    if (row == CLT_POOL_BLOCK) {
        const uint offset = (outer * tiles->all_blocks + block) * tiles->row_elements + column;
        if (is_head)
            *total = ((global const CLT_TOTAL *)at.middles)[offset];
        if (is_head && INDEXED)
            *index = at.middle_indices[offset];
        return;
    }
    const int input_block = tiles->first_block + block + (is_head ? 0 : tiles->blocks_to_tail);
    const uint element = (input_block * CLT_POOL_BLOCK + row) * tiles->row_elements + column;
    if (element >= (uint)tiles->line_elements) /* a negative one has wrapped round */
        return;
    const uint offset = outer * tiles->line_elements + element;
    *total = CLT_TOTAL_OF(((global const CLT_T *)at.input)[offset]);
    uint position = clt_divide_by(offset, tiles->lanes.divider);
    if (INDEXED)
        *index = at.input_indices ? (int)at.input_indices[offset]
                                  : (int)clt_next_digit(&position, tiles->plane);
}

CLT_INLINE void NAMED(load_tile)(const clt_slide_tiles *tiles, const NAMED(tile) *tile,
                                 clt_stage_operands at, uint slots) {
    CLT_ROLLED
    for (uint first = get_local_id(0); first < slots; first += LOADS_IN_FLIGHT * GROUP_SIZE) {
        CLT_TOTAL totals[LOADS_IN_FLIGHT];
        int indices[LOADS_IN_FLIGHT];
        CLT_UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++)
            NAMED(fetch)(&totals[i], &indices[i], tiles, tile, at, first + i * GROUP_SIZE);
        CLT_UNROLL
        for (int i = 0; i < LOADS_IN_FLIGHT; i++) {
            if (first + i * GROUP_SIZE < slots)
                NAMED(put)(tile, first + i * GROUP_SIZE, totals[i], indices[i]);
        }
    }
}

/* Replaces one column of one block by its running totals, which run backwards in a head. */
CLT_INLINE void NAMED(scan)(const clt_slide_tiles *tiles, const NAMED(tile) *tile, uint number) {
    const uint pitch = tiles->columns.size;
    const uint column = clt_next_digit(&number, tiles->columns);
    const uint top = number * CLT_SLIDE_BLOCK_ROWS * pitch + column;
    const bool is_head = clt_next_digit(&number, tiles->stored_blocks) < tiles->blocks.size;
    CLT_TOTAL total = CLT_FN(empty_total)();
    int index = -1;
    CLT_ROLLED
    for (int step = 0; step < CLT_POOL_BLOCK; step++) {
        const uint slot = top + (is_head ? CLT_POOL_BLOCK - 1 - step : step) * pitch;
        if (is_head && !CLT_POOL_SUMS) {
            const CLT_TOTAL later = total;
            const int later_index = index;
            total = tile->totals[slot];
            index = INDEXED ? tile->indices[slot] : 0;
            NAMED(append)(&total, &index, later, later_index);
        } else {
            NAMED(append_slot)(&total, &index, tile, slot);
        }
        NAMED(put)(tile, slot, total, index);
    }
}

/* Joins the window that starts at this row of the head whose first slot is `top`. */
CLT_INLINE void NAMED(join_window)(CLT_TOTAL *total, int *index, const clt_slide_tiles *tiles,
                                   const NAMED(tile) *tile, uint top, int row) {
    const uint pitch = tiles->columns.size;
    *total = CLT_FN(empty_total)();
    *index = -1;
    NAMED(append_slot)(total, index, tile, top + row * pitch);
    NAMED(append_slot)(total, index, tile, top + CLT_POOL_BLOCK * pitch);

    const uint tail_top = top + tiles->blocks.size * CLT_SLIDE_BLOCK_ROWS * pitch;
    const int taps = row + tiles->leftover_taps;
    CLT_TOTAL tail = CLT_FN(empty_total)();
    int tail_index = -1;
    if (taps > 0)
        NAMED(append_slot)(&tail, &tail_index, tile,
                           tail_top + (min(taps, CLT_POOL_BLOCK) - 1) * pitch);
    if (taps > CLT_POOL_BLOCK) /* the row between the blocks makes up for the 1 above */
        NAMED(append_slot)(&tail, &tail_index, tile, tail_top + taps * pitch);
    NAMED(append)(total, index, tail, tail_index);
}

/* As slide_divisor. */
CLT_INLINE CLT_TOTAL NAMED(divisor)(const clt_slide_tiles *tiles, uint outer, uint output) {
    const clt_tile_finish *finish = &tiles->finish;
    uint sizes[CLT_POOL_RANK];
    CLT_UNROLL
    for (int d = CLT_WIDTH; d >= CLT_DEPTH; d--) {
        uint position = d == tiles->axis ? output : 0;
        if (d < tiles->axis)
            position = clt_next_digit(&outer, finish->windows[d - CLT_DEPTH].outputs);
        sizes[d] = clt_tile_counted_size(finish, d, position);
    }
    return CLT_FN(divisor_of)(&finish->division, (long)sizes[CLT_DEPTH] * sizes[CLT_HEIGHT],
                              sizes[CLT_WIDTH]);
}

/* Stores the output whose window starts at element `number` of the tile's heads, if there is one.
 */
CLT_INLINE void NAMED(store_output)(const clt_slide_tiles *tiles, const NAMED(tile) *tile,
                                    clt_stage_operands at, uint number) {
    const int column = clt_next_digit(&number, tiles->columns);
    const int row = number % CLT_POOL_BLOCK;
    uint line = number / CLT_POOL_BLOCK;
    const int block = clt_next_digit(&line, tiles->blocks);
    const int outer = tile->outer + line;
    if (outer >= tiles->all_outers || tile->column + column >= tiles->row_elements ||
        tile->block + block >= tiles->all_blocks)
        return;
    const int input_row = (tiles->first_block + tile->block + block) * CLT_POOL_BLOCK + row;
    const int start =
        input_row * tiles->row_elements + tile->column + column + tiles->padding_elements;
    uint output = max(start, 0);
    const uint element = clt_next_digit(&output, tiles->inner);
    if (start < 0 || clt_next_digit(&output, tiles->stride) != 0 || output >= (uint)tiles->outputs)
        return;

    const uint head = line * tiles->stored_blocks.size + block;
    CLT_TOTAL total;
    int index;
    NAMED(join_window)(&total, &index, tiles, tile,
                       head * CLT_SLIDE_BLOCK_ROWS * tiles->columns.size + column, row);
    const uint offset = (outer * tiles->outputs + output) * tiles->inner.size + element;
    const clt_division *division = &tiles->finish.division;
    CLT_FN(store_total)(at.values, offset, total, division,
                        CLT_POOL_SUMS && division->applies ? NAMED(divisor)(tiles, outer, output)
                                                           : 1);
    if (INDEXED)
        at.indices[offset] = index;
}

CLT_GROUP_FORM(CLT_STAGE_FORM(slide_gpu), clt_stage_operands, clt_slide_tiles, tiles) {
    const uint across = tiles->outers.size * tiles->columns.size;
    const uint scans = across * tiles->stored_blocks.size;
    const uint slots = scans * CLT_SLIDE_BLOCK_ROWS;
    uint rest = number;
    NAMED(tile) tile;
    tile.column = clt_next_digit(&rest, tiles->column_tiles) * tiles->columns.size;
    tile.block = clt_next_digit(&rest, tiles->block_tiles) * tiles->blocks.size;
    tile.outer = rest * tiles->outers.size;
    tile.totals = (local CLT_TOTAL *)shared;
    tile.indices = (local int *)(shared + (slots * sizeof(CLT_TOTAL) + 7) / 8);

    NAMED(load_tile)(tiles, &tile, at, slots);
    barrier(CLK_LOCAL_MEM_FENCE);
    CLT_ROLLED
    for (uint scan = get_local_id(0); scan < scans; scan += GROUP_SIZE)
        NAMED(scan)(tiles, &tile, scan);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint starts = across * tiles->blocks.size * CLT_POOL_BLOCK;
    CLT_ROLLED
    for (uint start = get_local_id(0); start < starts; start += GROUP_SIZE)
        NAMED(store_output)(tiles, &tile, at, start);
    return 0;
}
