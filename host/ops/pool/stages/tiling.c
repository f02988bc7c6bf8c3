#include "ops/pool/stages/tiling.h"

#include "ops/pool/stages/kernels.h"

enum {
    MOST_TILE_OUTPUTS = 8192,
    BUSY_TILES = 512,
    ALIGNMENT_BYTES = 32, /* that the arrays in local memory may lose between them */
    /* Rough costs, in bytes loaded. */
    RUN_COST = 24, /* of each contiguous run of a box */
    TILE_COST = 512,
    EXCESS_READ_COST = 1000, /* more than any tile's cost for a byte */
};

/* Tiles are kept from reading the input more often than this, even at the cost of shorter runs. */
static const double most_reads = 2.4;
/* A tile that costs no more than this, relative to a copy, ends the search. */
static const double good_cost = 1.25;
/* Costs fall and then rise as an extent shrinks. A rise by this factor is past the turn. */
static const double clear_rise = 1.05;

typedef struct {
    const clt_pool_stage *stage;
    const clt_stage_key *key;
    int total_bytes; /* of one total */
    int64_t budget;  /* of local memory */
    clt_stage_tiling best;
    double best_cost, best_reads;
} tile_search;

/* The extent of a tile along a dim is a multiple of this, unless it is below it. */
static int64_t granule(const tile_search *search, int d) {
    return d == CLT_LANE && search->key->has_lanes ? search->key->packet : search->stage->pieces[d];
}

static int64_t least_extent(const tile_search *search, int d) {
    return d == CLT_LANE ? granule(search, d) : 1;
}

static int64_t box_extent(const tile_search *search, int d, int64_t extent) {
    const clt_pool_dim *dim = &search->stage->pool.dims[d];
    const int64_t parts = search->stage->pieces[d];
    int64_t span = extent * CLT_POOL_PART * dim->dilation;
    if (extent >= parts) {
        const int64_t windows = parts == 1 ? extent : extent / parts;
        span = dim->taps ? (windows - 1) * dim->stride + (dim->taps - 1) * dim->dilation + 1
                         : clt_divide_up(windows * dim->input_size, dim->output_size) + 1;
    }
    if (d == CLT_WIDTH && !search->key->has_lanes) { /* the box starts at a whole packet */
        const int64_t packet = search->key->packet;
        span = (span + 2 * (packet - 1)) & -packet;
    }
    return clt_smaller(span, dim->input_size);
}

static void set_extent(clt_stage_tiling *tiling, const tile_search *search, int d, int64_t extent) {
    const bool is_in_first_pass = (d == CLT_WIDTH) != search->key->sums;
    tiling->tile[d] = extent;
    tiling->box[d] = box_extent(search, d, extent);
    tiling->between[d] = is_in_first_pass ? extent : tiling->box[d];
}

static double volume(const int64_t *extents) {
    double product = 1;
    for (int d = CLT_GROUP; d < CLT_POOL_RANK; d++)
        product *= (double)extents[d];
    return product;
}

static double local_bytes_of(const clt_stage_tiling *tiling, const tile_search *search) {
    const clt_stage_key *key = search->key;
    const double between = key->two_passes ? volume(tiling->between) : 0;
    const double slots =
        (volume(tiling->box) + between) * (1 + (double)key->skewed / CLT_POOL_BANKS);
    return slots * search->total_bytes + between * key->indexed * sizeof(uint16_t) +
           ALIGNMENT_BYTES;
}

static bool fits(const clt_stage_tiling *tiling, const tile_search *search) {
    return local_bytes_of(tiling, search) <= (double)search->budget &&
           volume(tiling->tile) <= MOST_TILE_OUTPUTS;
}

/* Cuts a dim into the fewest tiles of at most this extent, and makes those as even as it can. */
static void cut(clt_stage_tiling *tiling, const tile_search *search, int d, int64_t extent) {
    const int64_t unit = granule(search, d);
    const int64_t units = clt_stage_outputs(search->stage, d) / unit;
    if (extent < unit) {
        const int64_t tiles_per_unit = clt_divide_up(unit, extent);
        tiling->grid[d] = units * tiles_per_unit;
        set_extent(tiling, search, d, clt_divide_up(unit, tiles_per_unit));
    } else {
        tiling->grid[d] = clt_divide_up(units, extent / unit);
        set_extent(tiling, search, d, clt_divide_up(units, tiling->grid[d]) * unit);
    }
}

/* Makes a tile that fits as long as it can be along a dim. */
static void stretch(clt_stage_tiling *tiling, const tile_search *search, int d) {
    int64_t fitting = tiling->tile[d];
    int64_t most = clt_smaller(clt_stage_outputs(search->stage, d), MOST_TILE_OUTPUTS);
    for (int64_t tried = most; fitting < most; tried = (fitting + most + 1) / 2) {
        set_extent(tiling, search, d, tried);
        if (fits(tiling, search))
            fitting = tried;
        else
            most = tried - 1;
    }
    cut(tiling, search, d, fitting);
}

static double reads_of(const clt_stage_tiling *tiling, const clt_pool_dim *dims) {
    double reads = 1;
    for (int d = CLT_GROUP; d < CLT_POOL_RANK; d++)
        reads *= (double)tiling->grid[d] * (double)tiling->box[d] / (double)dims[d].input_size;
    return reads;
}

/* The cost of loading one byte of a box. */
static double cost_per_byte(const clt_stage_tiling *tiling, const tile_search *search) {
    double run = clt_item_size(search->key->dtype);
    for (int d = CLT_LANE; d >= CLT_GROUP; d--) {
        run *= (double)tiling->box[d];
        if (tiling->box[d] < search->stage->pool.dims[d].input_size)
            break;
    }
    return 1 + RUN_COST / run + TILE_COST / (volume(tiling->box) * search->total_bytes);
}

/* Gives the height, and then the planes, all the room that the other dims leave. Returns the cost.
 */
static double complete(tile_search *search, clt_stage_tiling tiling) {
    stretch(&tiling, search, CLT_HEIGHT);
    stretch(&tiling, search, CLT_GROUP);
    const double reads = reads_of(&tiling, search->stage->pool.dims);
    const double cost =
        reads * (reads > most_reads ? EXCESS_READ_COST : cost_per_byte(&tiling, search));
    if (cost < search->best_cost) {
        search->best = tiling;
        search->best_cost = cost;
        search->best_reads = reads;
    }
    return cost;
}

/* Tries ever shorter extents along the lanes, the width and the depth, from the longest that fits.
 * Returns the lowest cost that it met. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes three deep */
static double try_extents(tile_search *search, clt_stage_tiling tiling, int d) {
    double lowest = INFINITY;
    stretch(&tiling, search, d);
    for (;;) {
        const double cost =
            d == CLT_DEPTH ? complete(search, tiling)
                           : try_extents(search, tiling, d == CLT_LANE ? CLT_WIDTH : CLT_DEPTH);
        const bool is_past_the_turn =
            cost > clear_rise * lowest && search->best_reads <= most_reads;
        lowest = fmin(lowest, cost);
        if (tiling.tile[d] == least_extent(search, d) || is_past_the_turn ||
            search->best_cost <= good_cost)
            return lowest;
        const int64_t shorter = d == CLT_WIDTH ? tiling.tile[d] * 2 / 3 : tiling.tile[d] / 2;
        cut(&tiling, search, d, clt_larger(shorter, least_extent(search, d)));
    }
}

/* A tile must stay large beside its windows, or it would read mostly what its neighbours read. */
static int64_t choose_budget(const tile_search *search, const clt_stage_tiling *least,
                             int64_t local_bytes) {
    enum { LEAST_SHARE = 4, LEAST_WINDOWS = 64 };
    const clt_pool_geometry *pool = &search->stage->pool;
    double bytes = (double)search->total_bytes / BUSY_TILES;
    for (int d = 0; d < CLT_POOL_RANK; d++)
        bytes *= (double)pool->dims[d].input_size;
    bytes = fmax(bytes, LEAST_WINDOWS * local_bytes_of(least, search));
    return clt_larger((int64_t)fmin(bytes, (double)local_bytes), local_bytes / LEAST_SHARE);
}

bool clt_choose_stage_tiling(clt_stage_tiling *tiling, const clt_pool_stage *stage,
                             const clt_stage_key *key, int64_t local_bytes) {
    tile_search search = {stage, key, clt_item_size(clt_total_dtype(key->dtype, key->sums)),
                          .best_cost = INFINITY};
    clt_stage_tiling least = {0};
    for (int d = CLT_GROUP; d < CLT_POOL_RANK; d++)
        cut(&least, &search, d, least_extent(&search, d));
    search.budget = choose_budget(&search, &least, local_bytes);
    if (!fits(&least, &search))
        return false;
    try_extents(&search, least, CLT_LANE);
    *tiling = search.best;
    return true;
}
