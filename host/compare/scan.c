/* Finds where two arrays of elements differ, a block at a time, on the host's threads. */
#include "compare/boxes.h"
#include "kernels/elementwise/interpret.h"
#include "os/host_memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1024 };

/* This is small and passed by value, so that the compiler can specialise the loop for two float32
 * sides. */
typedef struct {
    clt_dtype sides[2];
    clt_dtype ulp_dtype; /* the dtype in which ULP are counted */
} dtype_pair;

typedef struct {
    const clt_elements *sides[2]; /* actual, expected */
    clt_compare_options options;
    dtype_pair dtypes;
    clt_box_plan plan;
    bool stops_at_first;
    atomic_bool found;
    atomic_bool read_failed;
    atomic_bool out_of_memory;
    pthread_mutex_t lock; /* guards the rest */
    clt_comparison *total;
    int64_t first;
    int64_t worst;
} scan_job;

/* What one thread has found. Positions are row-major, and -1 until there is one. */
typedef struct {
    int64_t differing, nans, infinities, first, worst;
    uint64_t worst_ulp;
    double max_absolute, max_relative;
    clt_error_map *map;
} tally;

typedef struct {
    clt_value bits[BLOCK]; /* packed at the dtype's own size */
    double values[BLOCK];
} block;

static void gather(void *to, const clt_elements *from, int64_t first, int64_t count) {
    const clt_view *layout = &from->layout;
    const size_t size = (size_t)clt_item_size(layout->dtype);
    if (clt_view_is_contiguous(layout)) {
        memcpy(to, from->data + first * size, count * size);
    } else {
        const int last = layout->rank - 1;
        for (int64_t done = 0; done < count;) {
            int64_t position[CLT_MAX_RANK];
            int64_t offset = 0;
            clt_unravel(position, first + done, layout);
            for (int dim = 0; dim <= last; dim++)
                offset += position[dim] * layout->strides[dim];
            const int64_t end = clt_smaller(count, done + layout->sizes[last] - position[last]);
            for (; done < end; done++, offset += layout->strides[last])
                memcpy((char *)to + done * size, from->data + offset * size, size);
        }
    }
    if (from->big_endian)
        clt_swap_bytes(to, count * size, (int)size);
}

static void widen(block *elements, clt_dtype dtype, int64_t count) {
    switch ((int)dtype) {
#define WIDEN_CASE(tag, kind, wide)                                                                \
    case CLT_TAG_##tag:                                                                            \
        for (int64_t i = 0; i < count; i++)                                                        \
            elements->values[i] = (double)clt_widen_##tag(((const clt_##tag *)elements->bits)[i]); \
        break;
        CLT_DTYPES(WIDEN_CASE)
    }
}

/* Returns a float's place among all values of the dtype `as`, so that neighbours differ by 1. It
 * inverts every bit of a negative number, and sets the sign bit of a positive one. */
CLT_INLINE uint64_t ordinal_of(const block *elements, int64_t i, clt_dtype from, clt_dtype as) {
    const uint64_t sign = (uint64_t)1 << (8 * clt_tag_size(as) - 1);
    const uint64_t bits =
        from == as ? clt_load_bits(elements->bits, i, as) : clt_cast_f64(elements->values[i], as);
    const uint64_t flip = 0 - (uint64_t)((bits & sign) != 0);
    return (bits ^ (flip | sign)) & (2 * sign - 1);
}

static inline bool is_wide_integer(clt_dtype dtype) {
    return dtype == CLT_INT64 || dtype == CLT_UINT64;
}

static inline bool is_float(clt_dtype dtype) {
    return dtype >= CLT_FLOAT16;
}

static inline bool fit_doubles(dtype_pair dtypes) {
    return !is_wide_integer(dtypes.sides[0]) && !is_wide_integer(dtypes.sides[1]);
}

static long double exact_value(const block *elements, int64_t i, clt_dtype dtype) {
    if (is_wide_integer(dtype))
        return dtype == CLT_INT64 ? (long double)elements->bits[i].i64 : elements->bits[i].u64;
    return elements->values[i];
}

/* Sets absolute, relative and ulp, and returns true, if the two elements differ. */
CLT_INLINE bool measure(clt_difference *found, const clt_compare_options *options, dtype_pair types,
                        const block pair[2], int64_t i) {
    const clt_dtype *dtypes = types.sides;
    const double actual = pair[0].values[i];
    const double expected = pair[1].values[i];
    if (isnan(actual) || isnan(expected)) {
        found->absolute = found->relative = INFINITY;
        found->ulp = CLT_ULP_UNORDERED;
        return !isnan(actual) || !isnan(expected);
    }
    double absolute = actual == expected ? 0 : fabs(actual - expected);
    if (is_float(types.ulp_dtype)) {
        const uint64_t actual_place = ordinal_of(&pair[0], i, dtypes[0], types.ulp_dtype);
        const uint64_t expected_place = ordinal_of(&pair[1], i, dtypes[1], types.ulp_dtype);
        found->ulp = actual_place > expected_place ? actual_place - expected_place
                                                   : expected_place - actual_place;
    } else {
        found->ulp = (uint64_t)fmin(absolute, 0x1p63);
    }
    if (!fit_doubles(types) && isfinite(absolute)) {
        const long double gap =
            fabsl(exact_value(&pair[0], i, dtypes[0]) - exact_value(&pair[1], i, dtypes[1]));
        absolute = (double)gap;
        if (!is_float(types.ulp_dtype))
            found->ulp = gap < CLT_ULP_UNORDERED ? (uint64_t)gap : CLT_ULP_UNORDERED - 1;
    }
    const bool finite = isfinite(actual) && isfinite(expected);
    found->absolute = absolute;
    found->relative = absolute == 0 || !finite ? absolute : absolute / fabs(expected);
    if (absolute == 0)
        return found->ulp > 0 && is_float(dtypes[0]) && is_float(dtypes[1]) &&
               !options->use_tolerance && !options->use_ulp;
    const bool tolerated =
        options->use_tolerance && absolute <= options->atol + options->rtol * fabs(expected);
    return !finite || !(tolerated || (options->use_ulp && found->ulp <= options->ulp));
}

/* Returns true only if every element is within the tolerance. This test vectorises, so most blocks
 * never reach the slower one. */
static bool is_plainly_tolerated(const scan_job *job, const block pair[2], int64_t count) {
    const double rtol = job->options.rtol;
    const double atol = job->options.atol;
    if (!job->options.use_tolerance || !fit_doubles(job->dtypes))
        return false;
    double doubtful = 0;
#pragma omp simd reduction(+ : doubtful)
    for (int64_t i = 0; i < count; i++) {
        const double allowed = atol + rtol * fabs(pair[1].values[i]);
        doubtful += fabs(pair[0].values[i] - pair[1].values[i]) - allowed <= 0 ? 0.0 : 1.0;
    }
    return doubtful == 0;
}

static void add_to_map(clt_error_map *map, int64_t position, uint64_t ulp) {
    const int bits = ulp ? 64 - __builtin_clzll(ulp) : 0;
    map->histogram[ulp == CLT_ULP_UNORDERED ? CLT_HISTOGRAM_BINS - 1 : bits]++;
    map->cells[position / map->matrix_columns / map->rows_per_cell]
              [position % map->matrix_columns / map->columns_per_cell]++;
}

/* Loads a block of each side and widens both to doubles. If their bytes are the same it returns
 * false, and does not widen them. */
static bool load_pair(block pair[2], const clt_elements boxes[2], int64_t first, int64_t count) {
    const clt_dtype dtypes[] = {boxes[0].layout.dtype, boxes[1].layout.dtype};
    for (int side = 0; side < 2; side++)
        gather(pair[side].bits, &boxes[side], first, count);
    if (dtypes[0] == dtypes[1] &&
        memcmp(pair[0].bits, pair[1].bits, count * clt_item_size(dtypes[0])) == 0)
        return false;
    for (int side = 0; side < 2; side++)
        widen(&pair[side], dtypes[side], count);
    return true;
}

CLT_INLINE void tally_block(tally *sum, clt_compare_options options, dtype_pair dtypes,
                            const block pair[2], int64_t first, int64_t count) {
    tally running = *sum; /* A local copy can stay in registers. */
    for (int64_t i = 0; i < count; i++) {
        clt_difference found;
        if (!measure(&found, &options, dtypes, pair, i))
            continue;
        if (running.differing == 0)
            running.first = first + i;
        running.differing++;
        if (running.worst < 0 || found.ulp > running.worst_ulp) {
            running.worst = first + i;
            running.worst_ulp = found.ulp;
        }
        const bool has_nan = found.ulp == CLT_ULP_UNORDERED;
        running.nans += has_nan;
        running.infinities += !has_nan && (isinf(pair[0].values[i]) || isinf(pair[1].values[i]));
        running.max_absolute =
            found.absolute > running.max_absolute ? found.absolute : running.max_absolute;
        running.max_relative =
            found.relative > running.max_relative ? found.relative : running.max_relative;
        if (running.map)
            add_to_map(running.map, first + i, found.ulp);
    }
    *sum = running;
}

/* This is ordinal_of in 32-bit arithmetic, which vectorises better. */
CLT_INLINE uint32_t float32_ordinal(uint32_t bits) {
    const uint32_t ones_if_negative = (uint32_t)((int32_t)bits >> 31);
    return bits ^ (ones_if_negative | 1U << 31);
}

/* When two float32 dumps differ nearly everywhere, few blocks raise any of the maximum errors. The
 * rest only need counting, which vectorises. Returns false, having done nothing, if this block may
 * raise one. */
static bool count_if_no_new_maximum(tally *sum, const block pair[2], int64_t count) {
    const uint32_t *const bits[] = {(const uint32_t *)pair[0].bits, (const uint32_t *)pair[1].bits};
    const uint32_t worst_ulp = sum->worst_ulp > UINT32_MAX ? UINT32_MAX : (uint32_t)sum->worst_ulp;
    int differing = 0;
    int new_maxima = 0;
    for (int64_t i = 0; i < count; i++) {
        const uint32_t actual_place = float32_ordinal(bits[0][i]);
        const uint32_t expected_place = float32_ordinal(bits[1][i]);
        differing += actual_place != expected_place;
        new_maxima += (actual_place > expected_place ? actual_place - expected_place
                                                     : expected_place - actual_place) > worst_ulp;
    }
    /* The cap makes an infinite error always count as a new maximum. */
    const double max_absolute = fmin(sum->max_absolute, DBL_MAX);
    const double max_relative = sum->max_relative;
    double doubtful = new_maxima;
#pragma omp simd reduction(+ : doubtful)
    for (int64_t i = 0; i < count; i++) {
        const double absolute = fabs(pair[0].values[i] - pair[1].values[i]);
        doubtful += (absolute <= max_absolute ? 0.0 : 1.0) +
                    (absolute / fabs(pair[1].values[i]) > max_relative ? 1.0 : 0.0);
    }
    sum->differing += doubtful == 0 ? differing : 0;
    return doubtful == 0;
}

/* `first` counts within the boxes, and `position` within the whole. */
static void scan_block(tally *sum, const scan_job *job, const clt_elements boxes[2], int64_t first,
                       int64_t position, int64_t count) {
    const dtype_pair floats = {{CLT_FLOAT32, CLT_FLOAT32}, CLT_FLOAT32};
    block pair[2];
    if (!load_pair(pair, boxes, first, count) || is_plainly_tolerated(job, pair, count))
        return;
    const bool both_float32 =
        job->dtypes.sides[0] == CLT_FLOAT32 && job->dtypes.sides[1] == CLT_FLOAT32;
    const bool exact = !job->options.use_tolerance && !job->options.use_ulp;
    if (both_float32 && exact && !sum->map && sum->differing > 0 &&
        count_if_no_new_maximum(sum, pair, count))
        return;
    if (both_float32)
        tally_block(sum, job->options, floats, pair, position, count);
    else
        tally_block(sum, job->options, job->dtypes, pair, position, count);
}

static void merge(scan_job *job, const tally *sum) {
    clt_comparison *total = job->total;
    pthread_mutex_lock(&job->lock);
    if (total->differing == 0 || sum->first < job->first)
        job->first = sum->first;
    if (total->differing == 0 || sum->worst_ulp > total->worst.ulp ||
        (sum->worst_ulp == total->worst.ulp && sum->worst < job->worst)) {
        job->worst = sum->worst;
        total->worst.ulp = sum->worst_ulp;
    }
    total->differing += sum->differing;
    total->nan_mismatches += sum->nans;
    total->infinity_mismatches += sum->infinities;
    total->max_absolute = fmax(total->max_absolute, sum->max_absolute);
    total->max_relative = fmax(total->max_relative, sum->max_relative);
    for (int bin = 0; sum->map && bin < CLT_HISTOGRAM_BINS; bin++)
        job->options.map->histogram[bin] += sum->map->histogram[bin];
    for (int row = 0; sum->map && row < CLT_MAP_ROWS; row++) {
        for (int column = 0; column < CLT_MAP_COLUMNS; column++)
            job->options.map->cells[row][column] += sum->map->cells[row][column];
    }
    pthread_mutex_unlock(&job->lock);
}

static void begin_map(clt_error_map *map, const clt_view *shape) {
    const int64_t count = clt_larger(clt_view_count(shape), 1);
    int64_t columns = 1;
    for (int dim = shape->rank - 1; dim >= 0 && columns == 1; dim--)
        columns = clt_larger(shape->sizes[dim], 1);
    if (columns == count)
        columns =
            clt_smaller(count, clt_round_up(clt_divide_up(count, CLT_MAP_ROWS), CLT_MAP_COLUMNS));
    const int64_t rows = clt_divide_up(count, columns);
    *map = (clt_error_map){.matrix_rows = rows,
                           .matrix_columns = columns,
                           .rows_per_cell = clt_divide_up(rows, CLT_MAP_ROWS),
                           .columns_per_cell = clt_divide_up(columns, CLT_MAP_COLUMNS)};
}

static bool is_over(const scan_job *job) {
    return job->read_failed || job->out_of_memory || (job->stops_at_first && job->found);
}

static size_t buffer_bytes(const scan_job *job, int side) {
    const clt_elements *elements = job->sides[side];
    return (size_t)job->plan.box_elements * clt_item_size(elements->layout.dtype);
}

static bool load_boxes(clt_elements boxes[2], scan_job *job, const clt_box *box,
                       void *const buffers[2]) {
    for (int side = 0; side < 2; side++) {
        if (!clt_load_box(&boxes[side], job->sides[side], box, buffers[side])) {
            job->read_failed = true;
            return false;
        }
    }
    return true;
}

static void scan_box(tally *sum, scan_job *job, int64_t number, void *const buffers[2]) {
    const clt_box box = clt_box_at(&job->plan, number);
    clt_elements boxes[2];
    if (!load_boxes(boxes, job, &box, buffers))
        return;
    const int64_t run = clt_run_length(&box, &job->plan.row_major);
    for (int64_t first = 0; first < box.elements; first += run) {
        const int64_t position = clt_offset_in(&box, &job->plan.row_major, first);
        for (int64_t done = 0; done < run; done += BLOCK) {
            scan_block(sum, job, boxes, first + done, position + done,
                       clt_smaller(BLOCK, run - done));
            if (job->stops_at_first && sum->differing > 0) {
                job->found = true;
                return;
            }
        }
    }
}

/* A tally keeps the first of equals that it meets, so its boxes must come in row-major order. */
static void tally_boxes(scan_job *job, int64_t first, int64_t end, void *const buffers[2]) {
    clt_error_map map;
    tally sum = {.first = -1, .worst = -1, .map = job->options.map ? &map : NULL};
    if (sum.map)
        begin_map(&map, &job->sides[1]->layout);
    for (int64_t number = first; number < end && !is_over(job); number++)
        scan_box(&sum, job, number, buffers);
    if (sum.differing > 0)
        merge(job, &sum);
}

static void scan_boxes(void *argument, int64_t first, int64_t end) {
    scan_job *job = argument;
    void *buffers[2] = {0};
    for (int side = 0; side < 2; side++) {
        if (!job->sides[side]->file)
            continue;
        buffers[side] = malloc(buffer_bytes(job, side));
        if (!buffers[side])
            job->out_of_memory = true;
    }
    const int64_t step = job->plan.in_order ? end - first : 1;
    for (int64_t number = first; number < end && !is_over(job); number += step)
        tally_boxes(job, number, number + step, buffers);
    free(buffers[0]);
    free(buffers[1]);
}

static void record(clt_difference *difference, scan_job *job, int64_t position) {
    const clt_box box = clt_box_of_element(&job->plan.row_major, position);
    clt_value values[2];
    clt_elements boxes[2];
    block pair[2];
    if (!load_boxes(boxes, job, &box, (void *[]){&values[0], &values[1]}))
        return;
    load_pair(pair, boxes, 0, 1);
    measure(difference, &job->options, job->dtypes, pair, 0);
    difference->actual = clt_scalar_at(pair[0].bits, 0, job->sides[0]->layout.dtype);
    difference->expected = clt_scalar_at(pair[1].bits, 0, job->sides[1]->layout.dtype);
    clt_unravel(difference->coordinates, position, &job->sides[1]->layout);
}

static clt_dtype coarser(clt_dtype a, clt_dtype b) {
    static const clt_dtype fewest_digits_first[] = {CLT_BFLOAT16, CLT_FLOAT16, CLT_FLOAT32,
                                                    CLT_FLOAT64};
    for (size_t i = 0; i < sizeof fewest_digits_first / sizeof *fewest_digits_first; i++) {
        if (a == fewest_digits_first[i] || b == fewest_digits_first[i])
            return fewest_digits_first[i];
    }
    return a;
}

clt_status clt_scan_elements(clt_comparison *comparison, clt_threads *threads,
                             const clt_elements *actual, const clt_elements *expected,
                             const clt_compare_options *options, bool stops_at_first) {
    const clt_dtype dtypes[] = {actual->layout.dtype, expected->layout.dtype};
    scan_job job = {.sides = {actual, expected},
                    .options = *options,
                    .dtypes = {{dtypes[0], dtypes[1]}, coarser(dtypes[0], dtypes[1])},
                    .stops_at_first = stops_at_first,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .total = comparison};
    if (options->map)
        begin_map(options->map, &expected->layout);
    comparison->elements = clt_view_count(&expected->layout);
    if (comparison->elements > 0) {
        job.plan = clt_plan_boxes(&actual->layout, &expected->layout);
        const int64_t work = clt_smaller(comparison->elements, INT32_MAX) * 16;
        clt_parallel(threads, clt_view_count(&job.plan.grid), work, scan_boxes, &job);
    }
    if (job.out_of_memory)
        return clt_out_of_memory(buffer_bytes(&job, 0) + buffer_bytes(&job, 1));
    if (comparison->differing > 0) {
        record(&comparison->first, &job, job.first);
        record(&comparison->worst, &job, job.worst);
    }
    if (job.read_failed)
        return clt_fail(CLT_IO_ERROR, "cannot read");
    comparison->agree = comparison->differing == 0;
    return CLT_OK;
}
