/* What top-k's kernels share.
 *
 * Elements are ordered by rank, and then by position, so that no two tie. The topk kernel makes a
 * sorted list of the k best in each part of a line, and the merge kernel joins lists.
 *
 * Top-k need not look at the whole line. Cut the line into chunks, and call the best value of each
 * its peak. The k best elements all lie in the k chunks with the best peaks. So the topk kernel can
 * take a shortlist of chunks, and its line is then those chunks, end to end. */
#ifndef CLT_SELECT_SELECT_H
#define CLT_SELECT_SELECT_H

#include "kernels/lines/lines.h"
#include "kernels/maths/division.h"

typedef struct {
    CLT_GLOBAL void *values;
    CLT_GLOBAL clt_i64 *indices; /* null for the peaks */
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_i64 *index; /* a merge's indices, top-k's shortlists, or null */
} clt_select_operands;

/* The geometry of all three kernels. */
typedef struct {
    clt_lines lines;
    clt_i64 input_length;     /* of the lines that positions refer to */
    clt_i64 input_phase;      /* the offset of the input in its buffer, in elements */
    clt_i64 chunk_bits;       /* the logarithm of a chunk's length */
    clt_i64 skew_mask;        /* see clt_skew_of_line */
    clt_i64 shortlist_stride; /* from one line's shortlist to the next's */
    clt_i64 merged_lists;     /* that a merge makes into one */
} clt_selection;

/* Where there are chunks, positions have 32 bits. */
#define CLT_LONGEST_CHUNKED_LINE 0x7fffffff

/* A line's first chunk starts this many elements before the line does, which aligns every chunk.
 * Positions before the line wrap round, and so are beyond its end. An element beyond the end has
 * the lowest rank, and therefore loses to every real one. */
CLT_INLINE clt_u32 clt_skew_of_line(const clt_selection *selection, clt_i64 start) {
    return (clt_u32)(selection->input_phase + start) & (clt_u32)selection->skew_mask;
}

/* Returns the offset of the list that holds a part's k best elements. */
CLT_INLINE clt_i64 clt_place_of_list(const clt_lines *lines, const clt_line_part *part) {
    return part->to + part->part * clt_smaller(lines->k, lines->span) * lines->to.line;
}

CLT_INLINE clt_i64 clt_size_of_list(const clt_lines *lines, clt_i64 list) {
    return clt_smaller(clt_smaller(lines->k, lines->span), lines->length - list * lines->span);
}

/* The elements of one part, which are numbered by slots from 0. */
typedef struct {
    clt_i64 from;      /* the offset of the element at position 0 */
    clt_i64 origin;    /* that element's index in its line */
    clt_i64 list;      /* the offset of the results */
    clt_i64 shortlist; /* the offset of the line's own */
    clt_u32 first;     /* the part's place among the line's shortlisted elements */
    clt_u32 count;
    clt_u32 end; /* of the positions that hold an element */
    clt_u32 skew;
} clt_candidates;

CLT_INLINE clt_candidates clt_find_candidates(const clt_selection *selection, bool has_shortlist,
                                              clt_i64 outer, clt_i64 part, clt_i64 column) {
    const clt_lines *lines = &selection->lines;
    const clt_i64 start = outer * lines->from.outer + column * lines->from.column;
    const clt_i64 first = part * lines->span;
    clt_candidates found;
    found.origin = has_shortlist ? 0 : first;
    found.from = start + found.origin * lines->from.line;
    found.list = outer * lines->to.outer + column * lines->to.column +
                 part * clt_smaller(lines->k, lines->span) * lines->to.line;
    found.shortlist = (outer * lines->columns + column) * selection->shortlist_stride;
    found.first = (clt_u32)first;
    found.count = (clt_u32)clt_smaller(lines->span, lines->length - first);
    found.end = has_shortlist ? (clt_u32)selection->input_length : found.count;
    found.skew = clt_skew_of_line(selection, start);
    return found;
}

CLT_INLINE clt_u32 clt_position_of_slot(const clt_selection *selection,
                                        CLT_GLOBAL const clt_i64 *shortlists,
                                        const clt_candidates *part, clt_u32 slot) {
    if (!shortlists)
        return slot;
    const clt_u32 bits = (clt_u32)selection->chunk_bits;
    const clt_u32 place = part->first + slot;
    const clt_u32 chunk = (clt_u32)shortlists[part->shortlist + (place >> bits)];
    return (chunk << bits) + (place & ((1U << bits) - 1)) - part->skew;
}

#define CLT_TAG i8
#include "kernels/select/element_of.h"
#undef CLT_TAG

#define CLT_TAG i16
#include "kernels/select/element_of.h"
#undef CLT_TAG

#define CLT_TAG i32
#include "kernels/select/element_of.h"
#undef CLT_TAG

#define CLT_TAG i64
#include "kernels/select/element_of.h"
#undef CLT_TAG

/* A CPU sorts a part in its scratch, which holds two entries of up to 16 bytes for each element. */
#define CLT_SORTED_ENTRY_BYTES 16
#define CLT_LONGEST_SORTED_PART (CLT_SCRATCH_BYTES / (2 * CLT_SORTED_ENTRY_BYTES))
#define CLT_LONGEST_COUNTED_SORT 128
#define CLT_MERGED_STRETCH 2048

/* A GPU's work-group holds a tile of entries in local memory, and a work-item takes a few at once.
 */
#define CLT_TILE_ENTRY_BITS 11
#define CLT_TILE_ENTRIES (1 << CLT_TILE_ENTRY_BITS)
#define CLT_OWN_ENTRY_BITS 3
#define CLT_OWN_ENTRIES (1 << CLT_OWN_ENTRY_BITS)

/* The 8-byte words of a tile. An element of up to 4 bytes shares one with its position. */
#define CLT_TILE_WORDS(item_size) (CLT_TILE_ENTRIES + (item_size) / 8 * CLT_TILE_ENTRIES / 2)

/* A work-group finds the peaks of this many packets of a dense line. */
#define CLT_PEAK_PACKETS 1024
#define CLT_MOST_CHUNK_PACKETS 32
#define CLT_SHORTEST_CHUNK 4

/* The parameters of the GPU's forms, whose items are numbered by column, part and outer line. */
typedef struct {
    clt_selection selection;
    clt_u32 count;
    clt_u32 columns, parts, list_capacity;
    clt_divider by_columns, by_parts, by_list_capacity;
} clt_selection_grid;

#endif
