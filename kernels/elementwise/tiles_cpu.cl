/* Elementwise for a CPU: each work-item walks its share of the tiles, as a host thread does. */
#include "kernels/elementwise/element.cl"
#include "kernels/tiles/tiles.h"

#define TILE_OPEN(k, tag, access, packet)                                                 \
    clt_tile_operand tiled##k;                                                            \
    clt_open_operand(&tiled##k, &tiling, k, (global uchar *)operand##k + plan.offsets[k], \
                     plan.strides[k], sizeof(clt_##tag), scratch);                        \
    scratch += tiling.capacity * sizeof(clt_##tag);
#define TILE_OPEN_STREAM(k, tag, access, packet)     \
    clt_stream stream##k = clt_open_stream(scratch); \
    scratch += CLT_STREAM_BYTES;
#define TILE_CLOSE_STREAM(k, tag, access, packet) clt_close_stream(&stream##k);
#define TILE_READ(k, tag, access, packet)                                                   \
    global clt_##tag *array##k = (global clt_##tag *)clt_read_tile(&tiled##k, &tile, rank); \
    clt_prefetch_tile(&tiled##k, &tile, &tiling);
#define TILE_BEGIN(k, tag, access, packet) \
    global clt_##tag *array##k =           \
        (global clt_##tag *)clt_begin_tile(&tiled##k, &tile, rank, &tiling);
#define TILE_WRITE(k, tag, access, packet) \
    clt_write_tile(&tiled##k, &stream##k, &tile, &tiling, (global uchar *)array##k);

#define TILE_SIZE(k, tag, access, packet) | sizeof(clt_##tag)
#define TILE_F16_f16 1 /* for #if, where the other tags' names count as 0 */
#define TILE_IS_F16(k, tag, access, packet) | TILE_F16_##tag
#define TILE_DECLARE(k, tag, access, packet) clt_##tag result##k;
#define TILE_RESULT(k, tag, access, packet) &result##k,
#define TILE_ELEMENT(k, tag, access, packet) array##k[i],
#define TILE_KEEP(k, tag, access, packet) array##k[i] = result##k;

#define PASS_BUFFER(k, tag, access, packet) operand##k,
#define PASS_ARRAY(k, tag, access, packet) array##k,
#define ARRAY_PARAMETER(k, tag, access, packet) global clt_##tag *array##k,

/* Runs the fast steps on a tile, and returns non-zero if it needs repair. */
CLT_INLINE uint NAMED(pass)(OUTPUTS(ARRAY_PARAMETER) INPUTS(ARRAY_PARAMETER) long count,
                            NAMED(scalars) scalars, bool thorough, uint *fault) {
    uint unsure = 0;
    uint failed = 0;
    /* Two vectors at a time, to overlap their latencies. Left alone, clang passes over AVX-512's,
     * and takes half vectors for float16. */
#ifdef __AVX512F__
    enum { SIZES = 0 OUTPUTS(TILE_SIZE) INPUTS(TILE_SIZE) };
#pragma clang loop vectorize(assume_safety) vectorize_width(SIZES >= 8  ? 16 \
                                                            : SIZES > 1 ? 32 \
                                                                        : 64) interleave_count(1)
#elif defined(__AVX2__) && (0 OUTPUTS(TILE_IS_F16) INPUTS(TILE_IS_F16))
#pragma clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(2)
#else
#pragma clang loop vectorize(assume_safety) interleave_count(2)
#endif
    for (long i = 0; i < count; i++) {
        OUTPUTS(TILE_DECLARE)
        failed |= NAMED(fast)(OUTPUTS(TILE_RESULT) INPUTS(TILE_ELEMENT) scalars, thorough, &unsure);
        OUTPUTS(TILE_KEEP)
    }
    *fault |= failed;
    return unsure;
}

CLT_WORKER uint NAMED(work)(BUFFER_PARAMETERS NAMED(plan) plan, clt_tiling tiling,
                            clt_share share) {
    const int rank = clt_larger(plan.rank, 2);
    const NAMED(scalars) scalars = plan.scalars;
    global uchar *scratch = share.scratch;
    OUTPUTS(TILE_OPEN)
    INPUTS(TILE_OPEN)
    OUTPUTS(TILE_OPEN_STREAM)

    uint fault = 0;
    clt_tile tile;
    clt_seek_tile(&tile, &tiling, rank, plan.sizes, share.first);
    for (long number = share.first; number < share.end; number++) {
        const long count = tile.columns * tile.rows;
        INPUTS(TILE_READ)
        OUTPUTS(TILE_BEGIN)
        uint unsure =
            NAMED(pass)(OUTPUTS(PASS_ARRAY) INPUTS(PASS_ARRAY) count, scalars, false, &fault);
#if REPAIRS_FLOATS
        if (unsure)
            unsure =
                NAMED(pass)(OUTPUTS(PASS_ARRAY) INPUTS(PASS_ARRAY) count, scalars, true, &fault);
#endif
        CLT_AS_WRITTEN
        for (long i = 0; unsure && i < count; i++) {
            OUTPUTS(TILE_DECLARE)
            NAMED(exact)(OUTPUTS(TILE_RESULT) INPUTS(TILE_ELEMENT) scalars);
            OUTPUTS(TILE_KEEP)
        }
        OUTPUTS(TILE_WRITE)
        clt_next_tile(&tile, &tiling, rank, plan.sizes);
    }
    OUTPUTS(TILE_CLOSE_STREAM)
    return fault;
}

typedef struct {
    NAMED(plan) plan;
    clt_tiling tiling;
} NAMED(launch);

KERNEL KERNEL_NAME(BUFFER_PARAMETERS global uint *fault_flag, global uchar *scratch,
                   NAMED(launch) launch) {
    BEGIN_KERNEL(launch.plan);
    const clt_share share = clt_own_share(launch.tiling.count, scratch);
    clt_report_fault(fault_flag, NAMED(work)(OUTPUTS(PASS_BUFFER) INPUTS(PASS_BUFFER) launch.plan,
                                             launch.tiling, share));
}
