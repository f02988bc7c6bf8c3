#include "ops/index/walk.h"

enum {
    LARGEST_PACKET_BYTES = 16,
    /* A long step is a multiple of this many packets, so that every turn starts on a cache line. */
    STEP_MULTIPLE = 32,
    LONG_STEP = 8 * STEP_MULTIPLE,
    PROBED_WORK_ITEMS = CLT_LARGEST_GROUP + 40,
};

/* What the kernel is specialised for. It has only bytes, and so no padding. */
typedef struct {
    uint8_t packet_bytes;
    uint8_t rank; /* a power of two, so that several ranks share a kernel */
} walk_key;

static const walk_key *key_of(const clt_variant *variant) {
    return (const walk_key *)variant->key;
}

/* Small packets need more loads in flight to keep the memory busy. */
static uint32_t count_turns(uint32_t packet_bytes) {
    return packet_bytes == LARGEST_PACKET_BYTES ? 4 : 8;
}

int64_t clt_packet_limit(const clt_view *view, const uint32_t *strides, int64_t rank) {
    int64_t limit = strides[0] == 1 ? view->offset : 1;
    for (int dim = 1; dim < rank; dim++)
        limit |= strides[dim];
    return limit;
}

void clt_specialise_walk(clt_variant *variant, int64_t rank, int64_t packet_limits) {
    const uint64_t limits = packet_limits * clt_item_size(variant->dtype) | LARGEST_PACKET_BYTES;
    walk_key *key = (walk_key *)variant->key;
    variant->key_bytes = sizeof *key;
    variant->dtype = CLT_INT8; /* the kernel moves bytes, whatever they mean */
    key->packet_bytes = 1 << __builtin_ctzll(limits);
    key->rank = 2;
    while (key->rank < rank)
        key->rank *= 2;
}

void clt_define_walk_macros(FILE *out, const void *key) {
    const walk_key *walk = key;
    clt_define_text(out, "PACKET", clt_packet_type(CLT_INT8, walk->packet_bytes));
    clt_define_number(out, "RANK", walk->rank);
    clt_define_number(out, "TURNS", count_turns(walk->packet_bytes));
}

/* The elements that one work-item covers along a dim, in one turn. */
static uint32_t packet_size_along(const clt_walk *walk, uint32_t dim) {
    return dim == 0 ? walk->lanes : 1;
}

uint32_t clt_turn_step(const clt_walk *walk, uint32_t size) {
    const uint32_t each = packet_size_along(walk, walk->turn_dim);
    const int64_t step = clt_divide_up(size / each, count_turns(walk->lanes * walk->item_bytes));
    return (uint32_t)(step < LONG_STEP ? step : clt_round_up(step, STEP_MULTIPLE)) * each;
}

void clt_resize_walk(clt_walk *walk, clt_grid *grid, uint32_t dim, uint32_t size) {
    walk->counts[dim] = size / packet_size_along(walk, dim);
    walk->dividers[dim] = clt_make_divider(walk->counts[dim]);
    grid->items = 1;
    for (int each = 0; each < CLT_WALK_RANK; each++)
        grid->items *= walk->counts[each];
}

/* The outermost dim with room for every turn, which leaves neighbouring work-items the longest
 * runs; or failing that the longest dim. */
static uint32_t choose_turn_dim(const clt_walk *walk) {
    const uint32_t turns = count_turns(walk->lanes * walk->item_bytes);
    uint32_t chosen = 0;
    for (uint32_t dim = 1; dim < CLT_WALK_RANK; dim++) {
        if (walk->counts[dim] >= clt_smaller(turns, walk->counts[chosen]))
            chosen = dim;
    }
    return chosen;
}

void clt_begin_walk(clt_walk *walk, clt_grid *grid, clt_dtype dtype, int64_t rank,
                    const uint32_t *sizes) {
    *walk = (clt_walk){.item_bytes = clt_item_size(dtype)};
    walk->lanes = key_of(&grid->variant)->packet_bytes / walk->item_bytes;
    for (uint32_t dim = 0; dim < CLT_WALK_RANK; dim++)
        clt_resize_walk(walk, grid, dim, dim < rank ? sizes[dim] : 1);
}

void clt_plan_walk(clt_walk *walk, clt_grid *grid, clt_dtype dtype, int64_t rank,
                   const uint32_t *sizes) {
    clt_begin_walk(walk, grid, dtype, rank, sizes);
    walk->turn_dim = choose_turn_dim(walk);
    walk->turn_end = walk->counts[walk->turn_dim] * packet_size_along(walk, walk->turn_dim);
    walk->turn_step = clt_turn_step(walk, walk->turn_end);
    clt_resize_walk(walk, grid, walk->turn_dim, walk->turn_step);
}

clt_probed_walk clt_shape_probed_walk(const clt_probe *probe) {
    const walk_key *key = key_of(probe->variant);
    clt_probed_walk shape = {key->rank, key->packet_bytes / clt_item_size(probe->launch.dtype)};
    const int turn_dim = probe->number % 2 ? 0 : shape.rank - 1;
    int64_t others = 1;
    for (int dim = 0; dim < shape.rank; dim++) {
        shape.sizes[dim] = dim < 3 ? 3 : 2;
        others *= dim == turn_dim ? 1 : shape.sizes[dim];
    }
    const uint32_t step = (uint32_t)clt_divide_up(PROBED_WORK_ITEMS, others);
    shape.sizes[turn_dim] = step * count_turns(key->packet_bytes) - 1;
    shape.sizes[0] *= shape.lanes;
    return shape;
}

int64_t clt_lay_out_probed_operand(uint32_t *strides, const clt_probed_walk *shape,
                                   const uint32_t *sizes, uint32_t gap) {
    uint32_t count = 1;
    for (int dim = 0; dim < shape->rank; dim++) {
        strides[dim] = count;
        count = count * sizes[dim] + (dim == 0 ? gap * shape->lanes : 0);
    }
    return count;
}
