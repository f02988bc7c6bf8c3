/* Chooses the tiles in which a CPU runs an elementwise plan. */
#include "program/plan.h"

enum {
    LINE_ELEMENTS = 64,      /* whole cache lines, whatever the dtype */
    BUFFER_BYTES = 24 << 10, /* for all of a tile's buffers: they stay in the first-level cache */
    /* Loads and streaming stores only overlap if they alternate quickly. */
    STREAMED_TILE_BYTES = 3072, /* of all prefetched inputs, and of the widest operand */
    SHORTEST_STREAMED_LOOP = 192,
    CACHED_OPERAND_BYTES = 256 << 10,
    LONGEST_REPEAT = 1024,
    PREFETCHED_TILES = 2,
    SHORTEST_STREAM = 512,
    TRANSPOSED_SIDE = 64,
    SHORTEST_LOOP = 256, /* a long program outgrows that cache rather than call shorter loops */
};

static int64_t round_down_to_lines(int64_t elements) {
    return elements & -LINE_ELEMENTS;
}

static int64_t bytes_of(const clt_plan *plan, const clt_operand *operand) {
    return clt_smaller(plan->count, clt_operand_span(plan, operand)) *
           clt_item_size(operand->dtype);
}

/* Returns the bytes that the first `count` operands cover. */
static int64_t footprint(const clt_plan *plan, int count) {
    int64_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += bytes_of(plan, &plan->operands[i]);
    return bytes;
}

/* Marks the operands to prefetch, and returns the most elements that a tile should then have. */
static int64_t choose_prefetches(clt_tiling *tiling, const clt_plan *plan) {
    int64_t widest = 1;
    int64_t fetched = 0;
    for (int i = 0; i < plan->operand_count; i++) {
        const int64_t size = clt_item_size(plan->operands[i].dtype);
        const bool is_uncached = bytes_of(plan, &plan->operands[i]) > CACHED_OPERAND_BYTES;
        tiling->prefetched |= is_uncached << i;
        if (is_uncached && i >= plan->output_count)
            fetched += size;
        widest = clt_larger(widest, size);
    }
    return clt_larger(round_down_to_lines(STREAMED_TILE_BYTES / clt_larger(fetched, widest)),
                      SHORTEST_STREAMED_LOOP);
}

static bool outputs_have_long_runs(const clt_plan *plan) {
    bool long_runs = true;
    for (const clt_operand *out = plan->operands; out < plan->operands + plan->output_count;
         out++) {
        const int64_t rows = out->strides[1] == plan->sizes[0] ? plan->sizes[1] : 1;
        long_runs &= out->strides[0] == 1 &&
                     plan->sizes[0] * rows * clt_item_size(out->dtype) >= SHORTEST_STREAM;
    }
    return long_runs;
}

/* Streaming stores pay once the operands outgrow the cache. What they spare is reads, so work that
 * mostly writes must be twice that size to gain. */
static bool suits_streaming(const clt_plan *plan, int64_t bytes, int64_t cache_bytes) {
    const bool mostly_writes = footprint(plan, plan->output_count) > bytes / 4 * 3;
    return !plan->in_place && !plan->transposed && outputs_have_long_runs(plan) &&
           bytes > (mostly_writes ? 2 : 1) * cache_bytes;
}

/* If an operand has a strided row that repeats down dim 1, tiles should move down dim 1 first. The
 * row is then gathered once for many tiles. */
static bool suits_rows_first(const clt_plan *plan) {
    bool gathers = false;
    for (int i = 0; i < plan->operand_count; i++)
        gathers |= plan->operands[i].strides[0] > 1 && plan->operands[i].strides[1] == 0;
    return gathers;
}

/* An operand that repeats one value along each row must fill its buffer again for every row. With
 * long rows, a shorter tile means less filling. */
static bool repeats_along_long_rows(const clt_plan *plan) {
    bool repeats = false;
    for (int i = 0; i < plan->operand_count; i++)
        repeats |= plan->operands[i].strides[0] == 0 && plan->operands[i].strides[1] != 0;
    return repeats && !plan->transposed && plan->sizes[0] > 2L * LONGEST_REPEAT;
}

/* Returns as many rows as fit in `elements`, rounded down if possible so that each tile ends on a
 * cache line. */
static int64_t rows_for(int64_t columns, int64_t elements) {
    const int64_t rows = elements / columns;
    /* This is LINE_ELEMENTS / gcd(columns, LINE_ELEMENTS), since LINE_ELEMENTS is a power of
     * two. */
    const int64_t period = LINE_ELEMENTS >> __builtin_ctzll((uint64_t)columns | LINE_ELEMENTS);
    return rows >= period ? rows - rows % period : rows;
}

static void cut_tiles(clt_tiling *tiling, const clt_plan *plan, int64_t capacity,
                      int64_t cache_bytes) {
    const int64_t bytes = footprint(plan, plan->operand_count);
    if (bytes > cache_bytes && !plan->transposed)
        capacity = clt_smaller(capacity, choose_prefetches(tiling, plan));
    if (repeats_along_long_rows(plan))
        capacity = clt_smaller(capacity, LONGEST_REPEAT);
    int64_t widest = capacity;
    if (plan->transposed)
        widest =
            clt_larger(round_down_to_lines(widest / clt_smaller(tiling->rows, TRANSPOSED_SIDE)),
                       LINE_ELEMENTS);
    tiling->capacity = capacity;
    tiling->columns = clt_smaller(tiling->columns, widest);
    tiling->rows = clt_smaller(tiling->rows, rows_for(tiling->columns, capacity));
    tiling->count = clt_divide_up(plan->sizes[0], tiling->columns) *
                    clt_divide_up(plan->sizes[1], tiling->rows);
    tiling->rows_first = suits_rows_first(plan);
    const bool next_tile_is_below = tiling->rows_first || tiling->columns == plan->sizes[0];
    tiling->lead_dim = next_tile_is_below ? 1 : 0;
    tiling->lead =
        (int16_t)(PREFETCHED_TILES * (tiling->lead_dim ? tiling->rows : tiling->columns));
    if (suits_streaming(plan, bytes, cache_bytes))
        tiling->store = CLT_STORE_STREAMED;
}

clt_tiling clt_plan_tiles(const clt_plan *plan, const clt_program *program, int buffer_bytes,
                          size_t cache_bytes) {
    clt_tiling tiling = {plan->sizes[0], plan->sizes[1], .count = 1};
    if (plan->in_place && (plan->output_count > 1 || program->has_repairs))
        tiling.store = CLT_STORE_BUFFERED;
    const int64_t budget = plan->transposed ? CLT_TILE_SCRATCH_BYTES : BUFFER_BYTES;
    tiling.capacity = clt_round_up(tiling.columns * tiling.rows, LINE_ELEMENTS);
    if (tiling.capacity > budget || tiling.capacity * buffer_bytes > budget) {
        const int64_t capacity = clt_smaller(clt_larger(budget / buffer_bytes, SHORTEST_LOOP),
                                             CLT_TILE_SCRATCH_BYTES / buffer_bytes);
        cut_tiles(&tiling, plan, round_down_to_lines(capacity),
                  (int64_t)cache_bytes - program->bytes_beside);
    }
    for (int dim = 2; dim < plan->rank; dim++)
        tiling.count *= plan->sizes[dim];
    return tiling;
}
