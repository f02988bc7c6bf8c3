#include "support/layouts.h"

#include "support/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void draw_order(int *order, int rank) {
    const bool shuffled = one_in(3);
    for (int i = 0; i < rank; i++) {
        const int place = shuffled ? (int)draw(0, i) : i;
        order[i] = place < i ? order[place] : 0;
        order[place] = rank - 1 - i;
    }
}

static void draw_strides(twin *made, const int *order, bool tidy) {
    static const int64_t gaps[] = {1, 3, 4, 16};
    int64_t stride = !tidy && one_in(6) ? draw(2, 3) : 1;
    int gaps_left = tidy ? 0 : 2;
    for (int i = 0; i < made->extents.rank; i++) {
        made->strides[order[i]] = stride;
        stride *= made->extents.sizes[order[i]];
        if (gaps_left > 0 && one_in(3)) {
            stride += DRAW_FROM(gaps);
            gaps_left--;
        }
    }
    made->offset = tidy || one_in(2) ? 64 : draw(33, 95);
    made->storage_count = made->offset + stride + 64;
}

void draw_twin(twin *made, clt_dtype dtype, shape extents, const int *order, bool tidy,
               void (*adjust)(void *elements, int64_t count, clt_dtype dtype)) {
    int drawn_order[CLT_MAX_RANK] = {0};
    draw_order(drawn_order, extents.rank);
    *made = (twin){.dtype = dtype, .extents = extents};
    draw_strides(made, order ? order : drawn_order, tidy);
    made->initial = malloc(made->storage_count * clt_dtype_size(dtype));
    draw_elements(made->initial, made->storage_count, dtype);
    if (adjust)
        adjust(made->initial, made->storage_count, dtype);
    for (int side = 0; side < SIDES; side++) {
        OK(clt_from_data(&made->storage[side], side == TESTED ? context : reference, dtype, 1,
                         &made->storage_count, made->initial));
        OK(clt_as_strided(&made->view[side], made->storage[side], extents.rank, extents.sizes,
                          made->strides, made->offset));
    }
}

void check_twin(const twin *out) {
    SAME(out->storage[TESTED], out->storage[REFERENCE]);
    const size_t size = clt_dtype_size(out->dtype);
    char *now = bytes_of(out->storage[TESTED]);
    for (int64_t element = clt_numel(out->view[TESTED]) - 1; element >= 0; element--) {
        int64_t offset = out->offset;
        int64_t rest = element;
        for (int dim = 0; dim < out->extents.rank; rest /= out->extents.sizes[dim++])
            offset += rest % out->extents.sizes[dim] * out->strides[dim];
        memcpy(now + offset * size, (const char *)out->initial + offset * size, size);
    }
    const bool guards_intact = memcmp(now, out->initial, out->storage_count * size) == 0;
    free(now);
    assert_true(guards_intact);
}

void free_twin(twin *made) {
    for (int side = 0; side < SIDES; side++) {
        clt_release(made->view[side]);
        clt_release(made->storage[side]);
    }
    free(made->initial);
    *made = (twin){0};
}

void print_twin(const char *name, const twin *made) {
    if (!made->initial)
        return;
    print_error("%s: %s at %" PRId64 ", size:stride", name, clt_dtype_name(made->dtype),
                made->offset);
    for (int dim = 0; dim < made->extents.rank; dim++)
        print_error(" %" PRId64 ":%" PRId64, made->extents.sizes[dim], made->strides[dim]);
    print_error("\n");
}

static uint64_t programs_built(void) {
    const clt_stats stats = clt_context_stats(context);
    return stats.compiles + stats.cache_hits;
}

budget make_budget(uint64_t cases, uint64_t programs) {
    const char *text = getenv("CLT_TEST_SCALE");
    const double scale = text ? strtod(text, NULL) : 1;
    assert_true(scale > 0);
    return (budget){(uint64_t)ceil((double)cases * scale),
                    programs_built() + (uint64_t)ceil((double)programs * scale)};
}

bool spend(budget *left) {
    return left->cases_left > 0 && left->cases_left-- && programs_built() <= left->last_program;
}
