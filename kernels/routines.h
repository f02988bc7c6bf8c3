/* Routines are the kernels other than the elementwise ones and the general max-pool. Each is a
 * template NAME_of.h that does item number `number` of a task, in up to three shapes:
 *   clt_NAME_one_T    the simplest loop for one output: the reference, and a GPU's work-item
 *   clt_NAME_tile_T   a CPU's cache-sized share of the outputs, in vectorised loops
 *   clt_NAME_team_T   a GPU's work-group, with local memory
 * All three give the same bits. They return non-zero for an index out of range. */
#ifndef CLT_ROUTINES_H
#define CLT_ROUTINES_H

#include "maths.h"
#include "pool.h"
#include "tiling.h"

#if CLT_CPU_SHAPED
#include "tiles.h"
#endif

/* Those that only order or move elements take every dtype as the signed integer of its size. */
#define CLT_DOMAIN_WIDTHS(X, context) X(i8, context) X(i16, context) X(i32, context) X(i64, context)
#define CLT_DOMAIN_REAL(X, context) X(f16, context) X(bf16, context) CLT_DOMAIN_FLOAT(X, context)
#define CLT_DOMAIN_SUMMED(X, context) CLT_DOMAIN_BITS(X, context) CLT_DOMAIN_REAL(X, context)
#define CLT_DOMAIN_AVERAGED(X, context) X(i64, context) CLT_DOMAIN_REAL(X, context)
#define CLT_DOMAIN_FLOAT32(X, context) X(f32, context)
#define CLT_DOMAIN_BOOL(X, context) X(b8, context)

/* X(CODE, name, the type of its geometry, DOMAIN), for those with both a `one` and a `tile`, those
 * with no tile, and those with no `one`. */
#define CLT_FULL_ROUTINES(X)                   \
    X(SUM, sum, clt_lines, SUMMED)             \
    X(EXTREME, extreme, clt_lines, WIDTHS)     \
    X(BEST, best, clt_lines, WIDTHS)           \
    X(TOP, top, clt_lines, WIDTHS)             \
    X(GATHER, gather, clt_gathering, WIDTHS)   \
    X(LOCATE, locate, clt_locating, BOOL)      \
    X(AVERAGE, average, clt_windows, AVERAGED) \
    X(ADAPTIVE_MAX, adaptive_max, clt_windows, WIDTHS)
#define CLT_UNTILED_ROUTINES(X) \
    X(MERGE, merge, clt_lines, WIDTHS) X(UNPOOL, unpool, clt_windows, REAL)
#define CLT_TILED_ROUTINES(X)                           \
    CLT_FULL_ROUTINES(X)                                \
    X(SOFTMAX, softmax, clt_lines, REAL)                \
    X(SMALL_MAX, small_max, clt_small_windows, FLOAT32) \
    X(SMALL_BEST, small_best, clt_small_windows, FLOAT32)

#define CLT_SIMPLE_ROUTINES(X) CLT_FULL_ROUTINES(X) CLT_UNTILED_ROUTINES(X)
#define CLT_ROUTINES(X) CLT_TILED_ROUTINES(X) CLT_UNTILED_ROUTINES(X)

/* A routine's parameters. A tile has CLT_POOL_SCRATCH_BYTES of scratch at most. */
#define CLT_ONE(name, type, geometry) \
    CLT_INLINE clt_u32 CLT_FN(name##_one)(const type *geometry, clt_task_memory at, clt_i64 number)
#define CLT_TILE(name, type, geometry)                                               \
    CLT_INLINE clt_u32 CLT_FN(name##_tile)(const type *geometry, clt_task_memory at, \
                                           clt_i64 number, CLT_UNUSED CLT_GLOBAL clt_u8 *scratch)
#define CLT_TEAM(name, type, geometry)                                               \
    CLT_INLINE clt_u32 CLT_FN(name##_team)(const type *geometry, clt_task_memory at, \
                                           clt_i64 number, CLT_UNUSED local ulong *shared)

/* A team is a work-group: a power of two of work-items, from CLT_LANES up to this many. */
#define CLT_LARGEST_TEAM 256

/* The 8-byte words of local memory that a team has, and that one which sorts has. */
#define CLT_TEAM_WORDS (2 * CLT_LARGEST_TEAM)
#define CLT_SORT_WORDS (CLT_SPAN + CLT_SPAN / 4)

/* The first element of each tensor. Those that a routine does not use are null. */
typedef struct {
    CLT_GLOBAL const void *input;
    CLT_GLOBAL const clt_i64 *index;
    CLT_GLOBAL void *values;
    CLT_GLOBAL clt_i64 *indices;
} clt_task_memory;

/* The type that a dtype is added in, which holds a part's sum of small integers. */
#define CLT_WIDE_b8 i32
#define CLT_WIDE_u8 i32
#define CLT_WIDE_i8 i32
#define CLT_WIDE_i16 i32
#define CLT_WIDE_i32 i64
#define CLT_WIDE_i64 i64
#define CLT_WIDE_f16 f32
#define CLT_WIDE_bf16 f32
#define CLT_WIDE_f32 f32
#define CLT_WIDE_f64 f64
#define CLT_WIDE_TAG CLT_PASTE(CLT_WIDE_, CLT_TAG)
#define CLT_WIDE CLT_PASTE(clt_, CLT_WIDE_TAG)
#define CLT_WIDE_FN(name) CLT_PASTE(clt_##name##_, CLT_WIDE_TAG)
#define CLT_WIDE_IS_FLOAT ((CLT_WIDE)0.5f != 0)
#define CLT_WIDEN(x) ((CLT_WIDE)CLT_FN(widen)(x))
#define CLT_NARROW CLT_PASTE(CLT_PASTE(CLT_T, _from_), CLT_WIDE_TAG)
#define clt_i64_from_i64(x) (x)

/* It truncates. */
CLT_INLINE clt_i64 clt_divide_i64(clt_i64 a, clt_i64 b) {
    return b == -1 ? clt_neg_i64(a) : a / b;
}

/* Takes number % size off number, and returns it. Most divisions get by with 32 bits. */
CLT_INLINE clt_i64 clt_take_digit(clt_i64 *number, clt_i64 size) {
    if (size == 1)
        return 0;
    const clt_i64 whole = *number;
    if (CLT_CPU_SHAPED && whole < size) {
        *number = 0;
        return whole;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a task with a size of 0 has no items */
    *number = (whole | size) >> 32 ? whole / size : (clt_i64)((clt_u32)whole / (clt_u32)size);
    return whole - *number * size;
}

CLT_INLINE clt_i64 clt_quotient(clt_i64 a, clt_i64 b) {
    clt_take_digit(&a, b);
    return a;
}

/* How order_of.h ranks the bits of a dtype. host/plan/task.c makes it. */
typedef struct {
    clt_i64 fold, flip, bias;
    clt_i64 lowest, highest; /* keys beyond these tie with them, as NaNs do */
    clt_i64 high_zero, low_zero;
} clt_order;

/* A float sum is the same on every device because its order is fixed. A line is cut into parts of
 * CLT_SPAN. Element i of a part goes to lane i % CLT_LANES, each lane adds its own in turn, and the
 * upper half of the lanes is added to the lower until one is left. The parts' sums are a new line.
 */
#define CLT_SPAN 1024
#define CLT_LANES 32
#define CLT_LANES_f32 CLT_LANES
#define CLT_LANES_f64 CLT_LANES
#define CLT_LANES_i32 1
#define CLT_LANES_i64 1

/* A GPU keeps lanes in registers only if their loops are unrolled. A CPU makes vectors of them. */
#if CLT_CPU_SHAPED
#define CLT_EACH_LANE
#else
#define CLT_EACH_LANE CLT_UNROLL
#endif

#define CLT_MERGED_LISTS 8

typedef struct {
    clt_i64 outer, line, column;
} clt_line_strides;

/* A tensor as outer * columns lines of `length` elements. An item is a part of `width` lines. */
typedef struct {
    clt_i64 outer, length, columns;
    clt_line_strides from, to;
    clt_i64 span, parts;
    clt_i64 width, blocks; /* of columns */
    clt_i64 lanes;         /* in a block */
    clt_i64 totals_bytes;  /* at the start of a block's scratch */
    clt_i64 origin;        /* the first element's position, if these are pieces of longer lines */
    clt_i64 k;
    clt_order order;
} clt_lines;

typedef struct {
    clt_i64 from, to; /* offsets of the first element, and of the start of its line of results */
    clt_i64 part, first, count;
    clt_i64 width;
} clt_line_part;

CLT_INLINE clt_line_part clt_find_part(const clt_lines *lines, clt_i64 number) {
    const clt_i64 column = clt_take_digit(&number, lines->blocks) * lines->width;
    clt_line_part found;
    found.part = clt_take_digit(&number, lines->parts);
    found.first = found.part * lines->span;
    found.count = clt_smaller(lines->span, lines->length - found.first);
    found.width = clt_smaller(lines->width, lines->columns - column);
    found.from =
        number * lines->from.outer + found.first * lines->from.line + column * lines->from.column;
    found.to = number * lines->to.outer + column * lines->to.column;
    return found;
}

CLT_INLINE clt_i64 clt_place_of_total(const clt_lines *lines, const clt_line_part *part,
                                      clt_i64 column) {
    return part->to + part->part * lines->to.line + column * lines->to.column;
}

/* Of a part's k best. */
CLT_INLINE clt_i64 clt_place_of_list(const clt_lines *lines, const clt_line_part *part) {
    return part->to + part->part * clt_smaller(lines->k, lines->span) * lines->to.line;
}

/* Whether a tile is one dense line, rather than a block whose rows run across the lines. */
CLT_INLINE bool clt_tile_is_a_line(const clt_lines *lines) {
    return lines->width == 1 && lines->from.line == 1;
}

/* Whether a block must be copied, to make its rows dense or to join short ones. */
CLT_INLINE bool clt_block_is_copied(const clt_lines *lines) {
    return lines->width < 16
               ? lines->from.line != lines->width || (lines->from.column != 1 && lines->width > 1)
               : lines->from.column != 1;
}

#if CLT_CPU_SHAPED
/* The part's elements, in rows *pitch apart. A copy goes to buffer. */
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

#else

/* A work-item's place in a team, which gives CLT_LANES to each of several parts. Neighbours take
 * neighbouring elements: of one line if it is dense, else of adjacent lines. A spare seat has a
 * part with a count of 0. */
typedef struct {
    clt_line_part part;
    int lane;
    int lane_step; /* from a work-item to the one with its line's next lane */
} clt_seat;

CLT_INLINE clt_seat clt_find_seat(const clt_lines *lines, clt_i64 team) {
    const int parts = GROUP_SIZE / CLT_LANES;
    const int own = get_local_id(0);
    const bool along = lines->from.line == 1;
    const clt_i64 number = team * parts + (along ? own / CLT_LANES : own % parts);
    const bool spare = number >= lines->outer * lines->parts * lines->columns;
    clt_seat seat = {clt_find_part(lines, spare ? 0 : number),
                     along ? own % CLT_LANES : own / parts, along ? 1 : parts};
    seat.part.count = spare ? 0 : seat.part.count;
    return seat;
}

#endif

/* A plan (host/plan/plan.h) of the result, the index, and the input without its indexed dim. */
typedef struct {
    clt_i64 rank;
    clt_i64 sizes[CLT_TILE_MAX_RANK];
    clt_i64 strides[3][CLT_TILE_MAX_RANK];
    clt_i64 limit, stride; /* of the indexed dim */
    clt_tiling tiling;
} clt_gathering;

/* A contiguous mask of `count` elements, in parts of CLT_LOCATE_SPAN. Dims run outermost first. */
#define CLT_LOCATE_SPAN (16 * CLT_LARGEST_TEAM)
typedef struct {
    clt_i64 count;
    clt_i64 rank;
    clt_i64 sizes[CLT_TILE_MAX_RANK];
} clt_locating;

/* A pool whose rows are dense. A dim with no taps is adaptive. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 rows, columns; /* of outputs in a tile */
    clt_i64 capacity;      /* elements in a row of a tile's input */
    clt_i64 divisor;       /* 0 for the window's size */
    clt_i64 counts_padding;
    clt_order order;
} clt_windows;

/* A pool of height and width. A tile is one of the `blocks` of columns of some rows. */
typedef struct {
    clt_pool_geometry pool;
    clt_i64 rows, all_rows, blocks;
    clt_i64 inner_first, inner_end; /* the columns that need no padding; none if there are lanes */
} clt_small_windows;

#endif
