#include "ops/vision/taps.h"

#include "base/error.h"

#include <stdlib.h>

/* One dim, and how it is resampled. */
typedef struct {
    clt_filter filter;
    int64_t input_size, output_size;
    int64_t taps; /* the most in a window */
    bool is_kept;
    /* PyTorch finds positions in float32, unless the tensor is float64 or uint8. In a large image
     * that shows in the results, so we do the same. */
    bool in_float32;
    double scale; /* inputs for each output */
} sampling;

static double rounded(const sampling *dim, double number) {
    return dim->in_float32 ? (float)number : number;
}

static double find_scale(const clt_filter *filter, const clt_resized_dim *dim) {
    if (filter->align_corners && dim->output_size == 1)
        return 0;
    if (filter->align_corners)
        return (double)(dim->input_size - 1) / (double)(dim->output_size - 1);
    return dim->scale_factor ? 1 / dim->scale_factor
                             : (double)dim->input_size / (double)dim->output_size;
}

/* Where a scale factor is too near 1 to change the size, PyTorch ignores it in some modes. */
bool clt_keeps_dim(const clt_filter *filter, const clt_resized_dim *dim, clt_dtype dtype) {
    const bool is_plain_cubic =
        filter->mode == CLT_INTERPOLATE_BICUBIC && !filter->antialias && dtype != CLT_UINT8;
    const bool heeds_scale = is_plain_cubic || clt_picks_nearest(filter);
    return dim->input_size == dim->output_size &&
           (!heeds_scale || dim->input_size == 1 || find_scale(filter, dim) == 1);
}

/* How far the filter reaches on each side of a position. An antialiasing filter is stretched by the
 * factor that the image shrinks by. */
static double find_reach(const clt_filter *filter, double scale) {
    const double reach = filter->mode == CLT_INTERPOLATE_BICUBIC ? 2 : 1;
    return filter->antialias && scale > 1 ? reach * scale : reach;
}

int64_t clt_most_taps(const clt_filter *filter, const clt_resized_dim *dim) {
    const double scale = find_scale(filter, dim);
    const double width = filter->mode == CLT_INTERPOLATE_AREA
                             ? ceil(scale) + 1
                             : 2 * ceil(find_reach(filter, scale)) + filter->antialias;
    return clt_smaller((int64_t)width, dim->input_size);
}

static int64_t clamp(int64_t number, int64_t lowest, int64_t highest) {
    return clt_smaller(clt_larger(number, lowest), highest);
}

static int64_t nearest_source(const clt_filter *filter, const clt_resized_dim *dim, float scale,
                              int64_t output) {
    const float offset = filter->mode == CLT_INTERPOLATE_NEAREST_EXACT ? 0.5f : 0;
    const float position = ((float)output + offset) * scale;
    return clt_smaller((int64_t)position, dim->input_size - 1);
}

static void list_nearest_sources(int64_t *sources, const clt_filter *filter,
                                 const clt_resized_dim *dim) {
    const float scale = (float)find_scale(filter, dim);
    /* A float32 could not count the positions of a very long dim. */
    const bool is_exact = scale == 1 || scale == 0.5f;
    for (int64_t i = 0; i < dim->output_size; i++)
        sources[i] = is_exact ? clt_smaller(i >> (scale < 1), dim->input_size - 1)
                              : nearest_source(filter, dim, scale, i);
}

clt_status clt_make_nearest_table(clt_table *table, clt_nearest_geometry *geometry,
                                  const clt_filter *filter, const clt_resized_dim dims[3]) {
    const clt_resized_dim *depth = &dims[0];
    const clt_resized_dim *height = &dims[1];
    const clt_resized_dim *width = &dims[2];
    clt_resize_shape *shape = &geometry->shape;
    shape->input_rows = depth->input_size * height->input_size;
    shape->output_rows = depth->output_size * height->output_size;
    shape->input_columns = width->input_size;
    shape->output_columns = width->output_size;
    geometry->doubles_columns =
        width->output_size == 2 * width->input_size && find_scale(filter, width) == 0.5;

    /* The sources of the depth and of the height are listed after the table's end. */
    const int64_t entries = shape->output_rows + shape->output_columns;
    table->size = (size_t)entries * sizeof(int64_t);
    int64_t *rows =
        calloc((size_t)(entries + depth->output_size + height->output_size), sizeof *rows);
    table->bytes = (uint8_t *)rows;
    if (!rows)
        return clt_out_of_memory(table->size);
    int64_t *slices = rows + entries;
    int64_t *slice_rows = slices + depth->output_size;
    list_nearest_sources(slices, filter, depth);
    list_nearest_sources(slice_rows, filter, height);
    list_nearest_sources(rows + shape->output_rows, filter, width);
    for (int64_t slice = 0; slice < depth->output_size; slice++) {
        for (int64_t row = 0; row < height->output_size; row++)
            *rows++ = slices[slice] * height->input_size + slice_rows[row];
    }
    return CLT_OK;
}

/* Keys' cubic, whose slope at a distance of 1 is `slope`. */
static double cubic(double distance, double slope) {
    if (distance < 1)
        return ((slope + 2) * distance - (slope + 3)) * distance * distance + 1;
    if (distance < 2)
        return ((slope * distance - 5 * slope) * distance + 8 * slope) * distance - 4 * slope;
    return 0;
}

static double antialiasing_weight(const clt_filter *filter, double offset) {
    const double distance = fabs(offset);
    if (filter->mode == CLT_INTERPOLATE_BICUBIC)
        return cubic(distance, -0.5);
    return distance < 1 ? 1 - distance : 0;
}

static clt_tap_window make_window(int64_t first, int64_t end) {
    return (clt_tap_window){.first = (int32_t)first, .count = (int32_t)(end - first)};
}

/* A product of two float32s is exact, so only float64 needs a call of fma. */
static double find_position(const sampling *dim, int64_t output) {
    if (dim->filter.align_corners)
        return rounded(dim, dim->scale * (double)output);
    const double centre = rounded(dim, (double)output + 0.5);
    return dim->in_float32 ? (float)(dim->scale * centre - 0.5) : fma(dim->scale, centre, -0.5);
}

/* This and the next three give an output's window, and fill in its weights. */
static clt_tap_window linear_window(double *weights, const sampling *dim, int64_t output) {
    const double found = find_position(dim, output);
    const double position = found > 0 ? found : 0;
    const int64_t below = (int64_t)position;
    if (below >= dim->input_size - 1) {
        weights[0] = 1;
        return make_window(dim->input_size - 1, dim->input_size);
    }
    weights[1] = position - (double)below;
    weights[0] = 1 - weights[1];
    return make_window(below, below + 2);
}

/* A tap beyond the image's edge adds its weight to that of the edge. */
static clt_tap_window cubic_window(double *weights, const sampling *dim, int64_t output) {
    const int64_t last = dim->input_size - 1;
    const double position = find_position(dim, output);
    const int64_t below = clt_smaller((int64_t)position - (position < 0), last);
    const double fraction = position - (double)below < 1 ? position - (double)below : 1;
    const clt_tap_window window =
        make_window(clamp(below - 1, 0, last), clamp(below + 2, 0, last) + 1);
    for (int tap = 0; tap < window.count; tap++)
        weights[tap] = 0;
    for (int tap = -1; tap <= 2; tap++)
        weights[clamp(below + tap, 0, last) - window.first] += cubic(fabs(tap - fraction), -0.75);
    return window;
}

/* Taps beyond the image's edge are left out, and the rest are scaled to add up to 1. */
static clt_tap_window antialiasing_window(double *weights, const sampling *dim, int64_t output) {
    const double centre = rounded(dim, dim->scale * ((double)output + 0.5));
    const double reach = find_reach(&dim->filter, dim->scale);
    const double shrink = dim->scale > 1 ? 1 / dim->scale : 1;
    const int64_t first = clamp((int64_t)(centre - reach + 0.5), 0, dim->input_size - 1);
    const int64_t end = clamp((int64_t)(centre + reach + 0.5), first + 1,
                              clt_smaller(first + dim->taps, dim->input_size));
    double total = 0;
    for (int64_t i = first; i < end; i++) {
        weights[i - first] = antialiasing_weight(&dim->filter, ((double)i - centre + 0.5) * shrink);
        total += weights[i - first];
    }
    for (int64_t tap = 0; total != 0 && tap < end - first; tap++)
        weights[tap] /= total;
    return make_window(first, end);
}

static clt_tap_window area_window(double *weights, const sampling *dim, int64_t output) {
    const int64_t first = output * dim->input_size / dim->output_size;
    const int64_t end = clt_divide_up((output + 1) * dim->input_size, dim->output_size);
    for (int64_t tap = 0; tap < end - first; tap++)
        weights[tap] = 1 / (double)(end - first);
    return make_window(first, end);
}

static clt_tap_window find_window(double *weights, const sampling *dim, int64_t output) {
    if (dim->is_kept) {
        weights[0] = 1;
        return make_window(output, output + 1);
    }
    if (dim->filter.mode == CLT_INTERPOLATE_AREA)
        return area_window(weights, dim, output);
    if (dim->filter.antialias)
        return antialiasing_window(weights, dim, output);
    return dim->filter.mode == CLT_INTERPOLATE_BICUBIC ? cubic_window(weights, dim, output)
                                                       : linear_window(weights, dim, output);
}

/* PyTorch's weights for uint8 have as many fraction bits as let the largest fit an int16. Returns
 * that number. */
static int store_integer_weights(int32_t *stored, const double *weights, int64_t count) {
    enum { MOST_FRACTION_BITS = 22 };
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = weights[i] > largest ? weights[i] : largest;
    int shift = 0;
    while (shift < MOST_FRACTION_BITS && largest * (2 << shift) + 0.5 < INT16_MAX + 1)
        shift++;
    for (int64_t i = 0; i < count; i++)
        stored[i] = (int32_t)(weights[i] * (1 << shift) + copysign(0.5, weights[i]));
    return shift;
}

/* A float's taps must stay, since a weight of 0 makes a NaN of an infinity. */
static void drop_last_zeros(clt_tap_window *windows, int64_t count, const int32_t *weights,
                            int64_t taps) {
    for (int64_t i = 0; i < count; i++) {
        while (windows[i].count > 1 && weights[i * taps + windows[i].count - 1] == 0)
            windows[i].count--;
    }
}

/* Lists the inputs that are in some window, and gives the windows their ranks. Returns how many. */
static int64_t list_reads(int32_t *reads, clt_tap_window *windows, int64_t window_count) {
    int32_t count = 0;
    int32_t next = 0; /* the input after the last that is listed */
    for (clt_tap_window *window = windows; window < windows + window_count; window++) {
        next = next > window->first ? next : window->first;
        window->rank = count - (next - window->first);
        while (next < window->first + window->count)
            reads[count++] = next++;
    }
    return count;
}

/* Each output's weights are stored as soon as they are found. */
CLT_FLATTEN static clt_status fill_float32s(clt_tap_window *windows, float *stored, sampling dim) {
    double *weights = calloc((size_t)dim.taps, sizeof *weights);
    if (!weights)
        return clt_out_of_memory((size_t)dim.taps * sizeof *weights);
    for (int64_t i = 0; i < dim.output_size; i++, stored += dim.taps) {
        const clt_tap_window window = find_window(weights, &dim, i);
        for (int tap = 0; tap < window.count; tap++)
            stored[tap] = (float)weights[tap];
        windows[i] = window;
    }
    free(weights);
    return CLT_OK;
}

CLT_FLATTEN static void fill_float64s(clt_tap_window *windows, double *stored, sampling dim) {
    for (int64_t i = 0; i < dim.output_size; i++)
        windows[i] = find_window(stored + i * dim.taps, &dim, i);
}

static clt_status fill_integers(clt_tap_window *windows, int32_t *stored, int64_t *shift,
                                sampling dim) {
    const int64_t count = dim.output_size * dim.taps;
    double *weights = calloc((size_t)count, sizeof *weights);
    if (!weights)
        return clt_out_of_memory((size_t)count * sizeof *weights);
    fill_float64s(windows, weights, dim);
    *shift = store_integer_weights(stored, weights, count);
    drop_last_zeros(windows, dim.output_size, stored, dim.taps);
    free(weights);
    return CLT_OK;
}

static clt_status fill_dim(uint8_t *table, clt_dim_taps *taps, const clt_filter *filter,
                           const clt_resized_dim *dim, clt_dtype dtype) {
    sampling how = {.filter = *filter,
                    .input_size = dim->input_size,
                    .output_size = dim->output_size,
                    .taps = taps->taps,
                    .is_kept = clt_keeps_dim(filter, dim, dtype),
                    .in_float32 = clt_compute_dtype(dtype) == CLT_FLOAT32};
    how.scale = rounded(&how, find_scale(filter, dim));
    clt_tap_window *windows = (clt_tap_window *)(table + taps->windows);
    void *weights = table + taps->weights;
    if (dtype == CLT_UINT8)
        return fill_integers(windows, weights, &taps->shift, how);
    if (how.in_float32)
        return fill_float32s(windows, weights, how);
    fill_float64s(windows, weights, how);
    return CLT_OK;
}

/* Returns the offset of new room at the table's end. */
static int64_t reserve(clt_table *table, int64_t count, size_t item_bytes) {
    const int64_t offset = (int64_t)table->size;
    table->size += (size_t)clt_round_up(count * (int64_t)item_bytes, sizeof(double));
    return offset;
}

static clt_dim_taps lay_out_dim(clt_table *table, const clt_filter *filter,
                                const clt_resized_dim *dim, clt_dtype dtype) {
    clt_dim_taps taps = {.taps =
                             clt_keeps_dim(filter, dim, dtype) ? 1 : clt_most_taps(filter, dim)};
    taps.windows = reserve(table, dim->output_size, sizeof(clt_tap_window));
    taps.weights = reserve(table, dim->output_size * taps.taps,
                           dtype == CLT_FLOAT64 ? sizeof(double) : sizeof(float));
    return taps;
}

clt_status clt_make_resample_table(clt_table *table, clt_resample_geometry *geometry,
                                   const clt_filter *filter, const clt_resized_dim *rows,
                                   const clt_resized_dim *columns, clt_dtype dtype) {
    geometry->shape.input_rows = rows->input_size;
    geometry->shape.output_rows = rows->output_size;
    geometry->shape.input_columns = columns->input_size;
    geometry->shape.output_columns = columns->output_size;
    table->size = 0;
    geometry->rows = lay_out_dim(table, filter, rows, dtype);
    geometry->columns = lay_out_dim(table, filter, columns, dtype);
    const int64_t most_reads = rows->output_size * geometry->rows.taps;
    geometry->read_rows =
        reserve(table, clt_smaller(most_reads, rows->input_size), sizeof(int32_t));
    table->bytes = calloc(table->size, 1);
    if (!table->bytes)
        return clt_out_of_memory(table->size);
    CLT_TRY(fill_dim(table->bytes, &geometry->rows, filter, rows, dtype));
    geometry->read_count =
        list_reads((int32_t *)(table->bytes + geometry->read_rows),
                   (clt_tap_window *)(table->bytes + geometry->rows.windows), rows->output_size);
    return fill_dim(table->bytes, &geometry->columns, filter, columns, dtype);
}
