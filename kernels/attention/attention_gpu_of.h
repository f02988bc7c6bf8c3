/* Template: attention on a GPU. A work-group makes a tile of one head's results, in one part.
 *
 * A team of CLT_QUERY_TEAM work-items has ITEM_ROWS queries. For each block, its members share
 * out the keys, leave their weights in local memory, and then share out the columns, ITEM_QUADS
 * quads each. Every member keeps the whole team's peaks and sums.
 *
 * Where a loop with a barrier always runs, it tests at its end. Otherwise PoCL copies all the code
 * after it. */
#include "kernels/attention/pieces.h"
#include "kernels/attention/scores_of.h"
#include "kernels/matmul/quads_gpu_of.h"

#define TEAMS (GROUP_SIZE / CLT_QUERY_TEAM)
#define TILE_QUERIES (TEAMS * ITEM_ROWS)
#define TILE_QUADS (CLT_QUERY_TEAM * ITEM_QUADS)
#define MEMBER ((int)(tile->id % CLT_QUERY_TEAM))
/* The place in the tile of a work-item's query number i, and likewise of its keys and its quads. */
#define OWN_QUERY(i) ((int)(tile->id / CLT_QUERY_TEAM) + (i)*TEAMS)
#define OWN_SHARE(i) (MEMBER + (i)*CLT_QUERY_TEAM)
#define EACH_OF(i, count) \
    CLT_UNROLL            \
    for (int i = 0; i < (count); i++)

typedef struct {
    long first;
    int keys;
    int reach; /* how many of them the causal mask lets the tile's first query see */
} clt_key_block;

typedef struct {
    clt_head head;
    long part, first_query, first_column;
    int queries, columns;
    uint id; /* the work-item's */
    local CLT_QUAD *weights, *member_peaks, *slices;
} CLT_FN(query_tile);

/* The work-item's id, given a number that is not negative and that changes in a loop. A compiler
 * then works out each address in each turn, where Intel's would keep them all, and spill. */
CLT_INLINE uint clt_id_in_turn(int turn) {
    return get_local_id(0) + ((uint)turn >> 31);
}

/* Copies `rows` rows of `quads` quads to local memory, with zeros beyond the matrix's own size. */
CLT_INLINE void CLT_FN(stage_slice)(local CLT_QUAD *to, int to_stride, int rows, int quads,
                                    global const CLT_T *from, const clt_head_strides *strides,
                                    int2 size, bool has_quads) {
#pragma unroll 1
    for (int i = clt_id_in_turn(size.x | size.y); i < rows * quads; i += GROUP_SIZE) {
        const int row = i / quads;
        const int column = i % quads * 4;
        to[row * to_stride + i % quads] =
            CLT_FN(load_quad)(from + row * strides->row + column * strides->column,
                              (int)strides->column, row < size.x ? size.y - column : 0, has_quads);
    }
}

CLT_INLINE CLT_WIDE CLT_FN(extend_chain)(CLT_WIDE chain, CLT_QUAD a, CLT_QUAD b) {
    chain = CLT_WIDE_FN(fma)(a.x, b.x, chain);
    chain = CLT_WIDE_FN(fma)(a.y, b.y, chain);
    chain = CLT_WIDE_FN(fma)(a.z, b.z, chain);
    return CLT_WIDE_FN(fma)(a.w, b.w, chain);
}

CLT_INLINE void CLT_FN(multiply_slices)(CLT_WIDE products[ITEM_ROWS][4],
                                        const CLT_FN(query_tile) *tile,
                                        local const CLT_QUAD *keys) {
#pragma unroll 1
    for (int quad = 0; quad < CLT_SLICE / 4; quad++) {
        CLT_QUAD own_keys[4];
        EACH_OF (j, 4)
            own_keys[j] = keys[OWN_SHARE(j) * CLT_SLICE_ROW_QUADS + quad];
        EACH_OF (i, ITEM_ROWS) {
            const CLT_QUAD query = tile->slices[OWN_QUERY(i) * CLT_SLICE_ROW_QUADS + quad];
            EACH_OF (j, 4)
                products[i][j] = CLT_FN(extend_chain)(products[i][j], query, own_keys[j]);
        }
    }
}

CLT_INLINE void CLT_FN(find_products)(CLT_WIDE products[ITEM_ROWS][4],
                                      const clt_attention_tiles *plan, clt_attention_operands at,
                                      const CLT_FN(query_tile) *tile, clt_key_block block) {
    const clt_attention *attention = &plan->attention;
    global const CLT_T *query = (global const CLT_T *)at.query + tile->head.query +
                                tile->first_query * attention->query.row;
    global const CLT_T *key =
        (global const CLT_T *)at.key + tile->head.key + block.first * attention->key.row;
    local CLT_QUAD *key_slice = tile->slices + TILE_QUERIES * CLT_SLICE_ROW_QUADS;
    EACH_OF (i, ITEM_ROWS) {
        EACH_OF (j, 4)
            products[i][j] = 0;
    }
    int rest = (int)attention->depth;
    do {
        CLT_FN(stage_slice)(tile->slices, CLT_SLICE_ROW_QUADS, TILE_QUERIES, CLT_SLICE / 4, query,
                            &attention->query, (int2)(tile->queries, rest), plan->query_has_quads);
        CLT_FN(stage_slice)(key_slice, CLT_SLICE_ROW_QUADS, CLT_ATTENTION_BLOCK, CLT_SLICE / 4, key,
                            &attention->key, (int2)(block.keys, rest), plan->key_has_quads);
        query += CLT_SLICE * attention->query.column;
        key += CLT_SLICE * attention->key.column;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (OWN_QUERY(0) < tile->queries)
            CLT_FN(multiply_slices)(products, tile, key_slice);
        barrier(CLK_LOCAL_MEM_FENCE);
        rest -= CLT_SLICE;
    } while (rest > 0);
}

/* How many keys of a block a query of the tile sees. It may be 0 or less. */
CLT_INLINE int CLT_FN(keys_seen)(const CLT_FN(query_tile) *tile, int query, clt_key_block block) {
    return query < tile->queries ? min(block.keys, block.reach + query) : 0;
}

CLT_INLINE local CLT_WIDE *CLT_FN(weights_of_query)(const CLT_FN(query_tile) *tile, int query) {
    return (local CLT_WIDE *)(tile->weights + query * CLT_WEIGHT_ROW_QUADS);
}

/* A work-item keeps what the mask adds to its scores where their weights will go. Read in unrolled
 * code, the mask would take several registers for each address. */
CLT_INLINE void CLT_FN(stage_mask)(const clt_attention *attention, global const void *mask,
                                   const CLT_FN(query_tile) *tile, clt_key_block block) {
    const long start = tile->head.mask + tile->first_query * attention->mask.row +
                       block.first * attention->mask.column;
#pragma unroll 1
    for (int i = 0; i < ITEM_ROWS * 4; i++) {
        const int query = OWN_QUERY(i / 4);
        const int key = OWN_SHARE(i % 4);
        const long place = start + query * attention->mask.row + key * attention->mask.column;
        if (key < CLT_FN(keys_seen)(tile, query, block))
            CLT_FN(weights_of_query)(tile, query)[key] =
                CLT_FN(mask_bias)(attention->mask_kind, mask, place);
    }
}

/* Turns products into scores, and leaves the highest of each query's in local memory. */
CLT_INLINE void CLT_FN(find_scores)(CLT_WIDE scores[ITEM_ROWS][4], const clt_attention *attention,
                                    const CLT_FN(query_tile) *tile, clt_key_block block) {
    EACH_OF (i, ITEM_ROWS) {
        const int seen = CLT_FN(keys_seen)(tile, OWN_QUERY(i), block);
        local const CLT_WIDE *biases = CLT_FN(weights_of_query)(tile, OWN_QUERY(i));
        CLT_WIDE peak = CLT_WIDE_FN(lowest_peak)();
        EACH_OF (j, 4) {
            CLT_WIDE score = -INFINITY;
            if (OWN_SHARE(j) < seen)
                score = CLT_FN(score_of)(
                    scores[i][j], CLT_FN(scale_of)(attention),
                    attention->mask_kind == CLT_NO_MASK ? 0 : biases[OWN_SHARE(j)]);
            scores[i][j] = score;
            peak = CLT_WIDE_FN(higher_peak)(peak, score);
        }
        ((local CLT_WIDE *)tile->member_peaks)[OWN_QUERY(i) * CLT_QUERY_TEAM + MEMBER] = peak;
    }
}

CLT_INLINE CLT_WIDE CLT_FN(peak_of_team)(const CLT_FN(query_tile) *tile, int query) {
    CLT_WIDE peak = CLT_WIDE_FN(lowest_peak)();
    EACH_OF (quad, CLT_QUERY_TEAM / 4) {
        const CLT_QUAD peaks = tile->member_peaks[query * (CLT_QUERY_TEAM / 4) + quad];
        peak = CLT_WIDE_FN(higher_peak)(CLT_WIDE_FN(higher_peak)(peak, peaks.x), peaks.y);
        peak = CLT_WIDE_FN(higher_peak)(CLT_WIDE_FN(higher_peak)(peak, peaks.z), peaks.w);
    }
    return peak;
}

/* A work-item's share of its queries' states, or of one block's. */
typedef struct {
    CLT_WIDE peak, sum;
    CLT_QUAD totals[ITEM_QUADS];
} CLT_FN(share);

CLT_INLINE void CLT_FN(clear_shares)(CLT_FN(share) *shares) {
    EACH_OF (i, ITEM_ROWS) {
        shares[i].peak = CLT_WIDE_FN(lowest_peak)();
        shares[i].sum = 0;
        EACH_OF (j, ITEM_QUADS)
            shares[i].totals[j] = 0;
    }
}

CLT_INLINE void CLT_FN(merge_shares)(CLT_FN(share) *states, const CLT_FN(share) *blocks) {
    EACH_OF (i, ITEM_ROWS) {
        const CLT_WIDE_FN(merger) merger = CLT_WIDE_FN(find_merger)(states[i].peak, blocks[i].peak);
        states[i].peak = merger.peak;
        states[i].sum = CLT_WIDE_FN(merged)(merger, states[i].sum, blocks[i].sum);
        EACH_OF (j, ITEM_QUADS)
            states[i].totals[j] = CLT_FN(quad_fma)(merger.state_factor, states[i].totals[j],
                                                   blocks[i].totals[j] * merger.block_factor);
    }
}

/* Adds the slice of values that starts at key number `first` of the block. */
CLT_INLINE void CLT_FN(add_slice_of_values)(CLT_FN(share) *blocks, const CLT_FN(query_tile) *tile,
                                            const int *seen, int first) {
#pragma unroll 1
    for (int key = first; key < first + CLT_SLICE; key += 4) {
        CLT_QUAD weights[ITEM_ROWS];
        EACH_OF (i, ITEM_ROWS)
            weights[i] = tile->weights[OWN_QUERY(i) * CLT_WEIGHT_ROW_QUADS + key / 4];
#pragma unroll 2 /* with more, NVIDIA's compiler spills */
        for (int step = 0; step < 4; step++) {
            CLT_QUAD values[ITEM_QUADS];
            EACH_OF (j, ITEM_QUADS)
                values[j] = tile->slices[(key - first + step) * TILE_QUADS + OWN_SHARE(j)];
            EACH_OF (i, ITEM_ROWS) {
                if (key + step < seen[i]) {
                    blocks[i].sum += weights[i].x;
                    EACH_OF (j, ITEM_QUADS)
                        blocks[i].totals[j] =
                            CLT_FN(quad_fma)(weights[i].x, values[j], blocks[i].totals[j]);
                }
                weights[i] = weights[i].yzwx;
            }
        }
    }
}

CLT_INLINE void CLT_FN(add_values)(CLT_FN(share) *blocks, const clt_attention_tiles *plan,
                                   clt_attention_operands at, const CLT_FN(query_tile) *tile,
                                   clt_key_block block) {
    const clt_attention *attention = &plan->attention;
    global const CLT_T *value = (global const CLT_T *)at.value + tile->head.value +
                                block.first * attention->value.row +
                                tile->first_column * attention->value.column;
    int seen[ITEM_ROWS];
    EACH_OF (i, ITEM_ROWS)
        seen[i] = CLT_FN(keys_seen)(tile, OWN_QUERY(i), block);
    int first = 0;
    do {
        CLT_FN(stage_slice)(tile->slices, TILE_QUADS, CLT_SLICE, TILE_QUADS,
                            value + first * attention->value.row, &attention->value,
                            (int2)(block.keys - first, tile->columns), plan->value_has_quads);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (OWN_QUERY(0) < tile->queries)
            CLT_FN(add_slice_of_values)(blocks, tile, seen, first);
        barrier(CLK_LOCAL_MEM_FENCE);
        first += CLT_SLICE;
    } while (first < block.keys);
}

CLT_INLINE void CLT_FN(attend_to_block)(CLT_FN(share) *states, const clt_attention_tiles *plan,
                                        clt_attention_operands at, const CLT_FN(query_tile) *tile,
                                        clt_key_block block) {
    if (plan->attention.mask_kind != CLT_NO_MASK)
        CLT_FN(stage_mask)(&plan->attention, at.mask, tile, block);
    CLT_WIDE scores[ITEM_ROWS][4];
    CLT_FN(find_products)(scores, plan, at, tile, block);
    CLT_FN(find_scores)(scores, &plan->attention, tile, block);
    barrier(CLK_LOCAL_MEM_FENCE);
    CLT_FN(share) blocks[ITEM_ROWS];
    CLT_FN(clear_shares)(blocks);
    EACH_OF (i, ITEM_ROWS) {
        blocks[i].peak = CLT_FN(peak_of_team)(tile, OWN_QUERY(i));
        local CLT_WIDE *weights = CLT_FN(weights_of_query)(tile, OWN_QUERY(i));
        EACH_OF (j, 4)
            weights[OWN_SHARE(j)] = CLT_WIDE_FN(weight_of)(scores[i][j], blocks[i].peak);
    }
    CLT_FN(add_values)(blocks, plan, at, tile, block);
    CLT_FN(merge_shares)(states, blocks);
}

CLT_INLINE long CLT_FN(place_of_own_state)(const clt_attention *attention,
                                           const CLT_FN(query_tile) *tile, long part, int query) {
    return clt_place_of_state(attention, part, tile->head.first_row + tile->first_query + query);
}

CLT_INLINE void CLT_FN(merge_earlier_part)(CLT_FN(share) *states, const clt_attention *attention,
                                           global const CLT_WIDE *earlier,
                                           const CLT_FN(query_tile) *tile, long part) {
    CLT_FN(share) parts[ITEM_ROWS];
    EACH_OF (i, ITEM_ROWS) {
        const int query = min(OWN_QUERY(i), tile->queries - 1);
        global const CLT_WIDE *from =
            earlier + CLT_FN(place_of_own_state)(attention, tile, part, query);
        parts[i].peak = from[attention->columns + CLT_STATE_PEAK];
        parts[i].sum = from[attention->columns + CLT_STATE_SUM];
        EACH_OF (j, ITEM_QUADS) {
            const int column = 4 * OWN_SHARE(j);
            parts[i].totals[j] = CLT_FN(load_left_quad)(from + tile->first_column + column,
                                                        tile->columns - column, false);
        }
    }
    CLT_FN(merge_shares)(states, parts);
}

CLT_INLINE void CLT_FN(store_own_state)(const CLT_FN(share) *state, const clt_attention *attention,
                                        global CLT_WIDE *out, const CLT_FN(query_tile) *tile,
                                        int query) {
    global CLT_WIDE *to = out + CLT_FN(place_of_own_state)(attention, tile, tile->part, query);
    EACH_OF (j, ITEM_QUADS) {
        CLT_QUAD totals = state->totals[j];
        const int first = 4 * OWN_SHARE(j);
#pragma unroll 1
        for (int column = first; column < min(first + 4, tile->columns); column++) {
            to[tile->first_column + column] = totals.x;
            totals = totals.yzwx;
        }
    }
    if (tile->first_column == 0 && MEMBER == 0) {
        to[attention->columns + CLT_STATE_PEAK] = state->peak;
        to[attention->columns + CLT_STATE_SUM] = state->sum;
    }
}

CLT_INLINE void CLT_FN(store_own_means)(const CLT_FN(share) *state, const clt_attention_tiles *plan,
                                        global CLT_T *out, const CLT_FN(query_tile) *tile,
                                        int query) {
    global CLT_T *to = out + tile->head.out + tile->first_column +
                       (tile->first_query + query) * plan->attention.out.row;
    const CLT_WIDE reciprocal = CLT_WIDE_FN(reciprocal_of_sum)(state->sum);
    EACH_OF (j, ITEM_QUADS) {
        const CLT_QUAD wide = CLT_FN(quad_fma)(reciprocal, state->totals[j], 0);
        CLT_NARROW_QUAD means = (CLT_NARROW_QUAD)(CLT_NARROW(wide.x), CLT_NARROW(wide.y),
                                                  CLT_NARROW(wide.z), CLT_NARROW(wide.w));
        const int first = 4 * OWN_SHARE(j);
        if (plan->out_has_quads && first + 4 <= tile->columns) {
            *(global CLT_NARROW_QUAD *)(to + first) = means;
        } else {
#pragma unroll 1
            for (int column = first; column < min(first + 4, tile->columns); column++) {
                to[column] = means.x;
                means = means.yzwx;
            }
        }
    }
}

CLT_INLINE void CLT_FN(store_shares)(const CLT_FN(share) *states, const clt_attention_tiles *plan,
                                     global void *out, const CLT_FN(query_tile) *tile) {
    EACH_OF (i, ITEM_ROWS) {
        const int query = OWN_QUERY(i);
        if (query < tile->queries && plan->attention.writes_states)
            CLT_FN(store_own_state)(&states[i], &plan->attention, out, tile, query);
        else if (query < tile->queries)
            CLT_FN(store_own_means)(&states[i], plan, out, tile, query);
    }
}

CLT_GROUP_FORM(CLT_FN(attention_gpu), clt_attention_operands, clt_attention_tiles, plan) {
    const clt_attention *attention = &plan->attention;
    CLT_FN(query_tile) tile;
    tile.id = get_local_id(0);
    tile.first_column = clt_take_digit(&number, plan->column_pieces) * (4 * TILE_QUADS);
    /* Under a causal mask the last queries take longest, so they start first. */
    tile.first_query =
        (plan->query_pieces - 1 - clt_take_digit(&number, plan->query_pieces)) * TILE_QUERIES;
    tile.part = clt_take_digit(&number, attention->parts);
    tile.head = clt_find_head(attention, number);
    tile.queries = (int)clt_smaller(attention->queries - tile.first_query, TILE_QUERIES);
    tile.columns = (int)clt_smaller(attention->columns - tile.first_column, 4 * TILE_QUADS);
    tile.weights = (local CLT_QUAD *)shared;
    tile.member_peaks = tile.weights + TILE_QUERIES * CLT_WEIGHT_ROW_QUADS;
    tile.slices = tile.member_peaks + TILE_QUERIES * (CLT_QUERY_TEAM / 4);

    CLT_FN(share) states[ITEM_ROWS];
    CLT_FN(clear_shares)(states);
    global const CLT_WIDE *earlier = (global const CLT_WIDE *)at.earlier_states;
#pragma unroll 1
    for (long part = 0; part < attention->earlier_parts; part++)
        CLT_FN(merge_earlier_part)(states, attention, earlier, &tile, part);
    const long end = clt_end_of_keys(attention, tile.part, tile.first_query + tile.queries - 1);
    for (long key = clt_first_key_of_part(attention, tile.part); key < end;
         key += CLT_ATTENTION_BLOCK) {
        const long reach = attention->is_causal ? tile.first_query + 1 - key : CLT_ATTENTION_BLOCK;
        const clt_key_block block = {key, (int)clt_smaller(end - key, CLT_ATTENTION_BLOCK),
                                     (int)clt_smaller(reach, CLT_ATTENTION_BLOCK)};
        tile.id = clt_id_in_turn((int)key);
        CLT_FN(attend_to_block)(states, plan, at, &tile, block);
    }

    CLT_FN(store_shares)(states, plan, at.out, &tile);
    return 0;
}

#undef TEAMS
#undef TILE_QUERIES
#undef TILE_QUADS
#undef MEMBER
#undef OWN_QUERY
#undef OWN_SHARE
#undef EACH_OF
