/* How a CPU reads a block of lines. */
#ifndef CLT_LINES_LINES_CPU_H
#define CLT_LINES_LINES_CPU_H

#include "kernels/lines/lines.h"
#include "kernels/tiles/blocks.h"

/* Returns the part's elements, in rows that are *pitch apart. If they must be copied to be so, the
 * copy goes to `buffer`. */
CLT_INLINE CLT_GLOBAL const void *clt_read_block(clt_i64 *pitch, const clt_lines *lines,
                                                 const clt_line_part *part,
                                                 CLT_GLOBAL const void *input, int item_size,
                                                 CLT_GLOBAL clt_u8 *buffer) {
    const clt_block place = {(CLT_GLOBAL clt_u8 *)input + part->from * item_size,
                             lines->from.column, lines->from.line};
    *pitch = lines->from.line;
    if (!clt_block_is_copied(lines))
        return place.start;
    const clt_block dense = {buffer, 1, part->width};
    clt_copy_block(dense, place, part->width, part->count, item_size);
    *pitch = part->width;
    return buffer;
}

#endif
