#include "ops/vision/resize_kernels.h"

#include "backends/cpu/loop.h"
#include "dispatch/probe.h"
#include "ops/vision/taps.h"

#include <stdlib.h>
#include <string.h>

enum { VALUES, INPUT, TABLE };

enum {
    PACKET_BYTES = 16,
    MOST_LANES = CLT_WIDEST_VECTOR_BYTES / sizeof(float),
    LONG_PIXEL_BYTES = 256, /* loops over so many channels lose little to their tails */
    RING_BYTES = 128 << 10,
    WORK_PER_TAP = 2,
};

static int64_t row_length(const clt_resize_shape *shape) {
    return shape->output_columns * shape->channels;
}

static int64_t output_count(const clt_resize_shape *shape) {
    return shape->planes * shape->output_rows * row_length(shape);
}

/* A band is worth starting, and there are enough of them for the cores. */
static int64_t choose_band_rows(const clt_resize_shape *shape, int64_t strips, int64_t least_rows,
                                const clt_processor *processor) {
    const int64_t rows = shape->planes * shape->output_rows;
    const int64_t most_bands = rows / least_rows;
    const int64_t bands = clt_smaller(clt_divide_up(processor->busy_items, strips), most_bands);
    return clt_divide_up(rows, clt_larger(bands, 1));
}

static bool is_aligned(const clt_launch *launch, int operand) {
    return clt_view_byte_offset(clt_launch_operand(launch, operand)) % PACKET_BYTES == 0;
}

/* Packets are stored within a row, and are loaded too if they lie within a pixel. */
static bool plan_packets(clt_grid *grid, const clt_launch *launch, const clt_resize_shape *shape) {
    const int lanes = PACKET_BYTES / clt_item_size(launch->dtype);
    grid->items = output_count(shape) / lanes;
    return row_length(shape) % lanes == 0 && is_aligned(launch, VALUES) &&
           (shape->channels % lanes != 0 || is_aligned(launch, INPUT));
}

static bool plan_nearest_elements(clt_grid *grid, const clt_launch *launch,
                                  CLT_UNUSED const clt_processor *processor) {
    const clt_nearest_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_nearest_geometry, grid) = *geometry;
    grid->items = output_count(&geometry->shape);
    grid->work = clt_work(grid->items, 2L * clt_larger(clt_item_size(launch->dtype), 4));
    return true;
}

static bool plan_nearest_bands(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor) {
    plan_nearest_elements(grid, launch, processor);
    clt_nearest_geometry *geometry = CLT_PARAMETERS(clt_nearest_geometry, grid);
    const clt_resize_shape *shape = &geometry->shape;
    geometry->band_rows = choose_band_rows(shape, 1, 1, processor);
    grid->items = clt_divide_up(shape->planes * shape->output_rows, geometry->band_rows);
    return true;
}

static bool plan_nearest_packets(clt_grid *grid, const clt_launch *launch,
                                 const clt_processor *processor) {
    const clt_nearest_geometry *geometry = launch->geometry;
    return plan_nearest_elements(grid, launch, processor) &&
           plan_packets(grid, launch, &geometry->shape);
}

static int64_t resample_work(const clt_resample_geometry *geometry) {
    const clt_resize_shape *shape = &geometry->shape;
    const int64_t taps_per_column = geometry->read_count * (geometry->columns.taps + 2) +
                                    shape->output_rows * (geometry->rows.taps + 2);
    return clt_work(shape->planes * row_length(shape), taps_per_column * WORK_PER_TAP);
}

static bool plan_resample_elements(clt_grid *grid, const clt_launch *launch,
                                   CLT_UNUSED const clt_processor *processor) {
    const clt_resample_geometry *geometry = launch->geometry;
    *CLT_PARAMETERS(clt_resample_geometry, grid) = *geometry;
    grid->items = output_count(&geometry->shape);
    grid->work = clt_work(resample_work(geometry), MOST_LANES);
    return true;
}

static bool plan_resample_packets(clt_grid *grid, const clt_launch *launch,
                                  const clt_processor *processor) {
    const clt_resample_geometry *geometry = launch->geometry;
    return plan_resample_elements(grid, launch, processor) &&
           plan_packets(grid, launch, &geometry->shape);
}

static int64_t power_of_two_from(int64_t least) {
    int64_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

/* A ring holds a window, and all that is loaded at once beyond it. */
static void size_rings(clt_resample_tiles *tiles, clt_dtype dtype) {
    const clt_resample_geometry *geometry = &tiles->geometry;
    const int64_t channels = geometry->shape.channels;
    const int64_t pixel_bytes = channels * clt_item_size(dtype);
    const bool transposes =
        pixel_bytes < LONG_PIXEL_BYTES && pixel_bytes % CLT_WIDEST_VECTOR_BYTES != 0;
    const int64_t per_vector = CLT_WIDEST_VECTOR_BYTES / clt_item_size(dtype);
    tiles->ring_rows = power_of_two_from(geometry->rows.taps + (transposes ? MOST_LANES : 0));
    tiles->ring_columns =
        transposes ? power_of_two_from(geometry->columns.taps * channels + per_vector) : 0;
}

static bool plan_resample_tiles(clt_grid *grid, const clt_launch *launch,
                                const clt_processor *processor) {
    clt_resample_tiles *tiles = CLT_PARAMETERS(clt_resample_tiles, grid);
    tiles->geometry = *(const clt_resample_geometry *)launch->geometry;
    size_rings(tiles, launch->dtype);
    const clt_resize_shape *shape = &tiles->geometry.shape;
    const int64_t wide_bytes = launch->dtype == CLT_FLOAT64 ? sizeof(double) : sizeof(float);
    const int64_t per_vector = CLT_WIDEST_VECTOR_BYTES / clt_item_size(launch->dtype);

    /* Strips are of equal length. A transposed one is whole squares of pixels. */
    const int64_t unit = tiles->ring_columns ? MOST_LANES * shape->channels : per_vector;
    const int64_t units = clt_divide_up(row_length(shape), unit);
    const int64_t most_units = clt_larger(RING_BYTES / (tiles->ring_rows * wide_bytes * unit), 1);
    tiles->strip_length = clt_divide_up(units, clt_divide_up(units, most_units)) * unit;
    tiles->strips = clt_divide_up(row_length(shape), tiles->strip_length);
    /* Rows that are an odd number of cache lines apart do not compete for a set of the cache. */
    const int64_t per_line = CLT_WIDEST_VECTOR_BYTES / wide_bytes;
    tiles->ring_pitch = clt_round_up(tiles->strip_length, per_vector) | per_line;

    const int64_t vectors = tiles->ring_columns ? tiles->ring_columns + unit : 0;
    grid->scratch_bytes = (size_t)((tiles->ring_rows + 1) * tiles->ring_pitch * wide_bytes +
                                   vectors * CLT_WIDEST_VECTOR_BYTES);
    tiles->band_rows = choose_band_rows(shape, tiles->strips, MOST_LANES, processor);
    grid->items =
        tiles->strips * clt_divide_up(shape->planes * shape->output_rows, tiles->band_rows);
    grid->work = resample_work(&tiles->geometry);
    return true;
}

typedef struct {
    int64_t planes, channels;
    clt_resized_dim dims[3];
    clt_filter filter;
} probed_resize;

static clt_status add_resize_operands(clt_probe *probe, const clt_resize_shape *shape,
                                      const clt_table *table) {
    const clt_dtype dtype = probe->launch.dtype;
    const int64_t inputs =
        shape->planes * shape->input_rows * shape->input_columns * shape->channels;
    CLT_TRY(clt_add_probe_operand(probe, VALUES, dtype, output_count(shape)));
    CLT_TRY(clt_add_probe_input(probe, INPUT, dtype, inputs,
                                (clt_probe_values){.special_one_in = 300}));
    CLT_TRY(clt_add_probe_operand(probe, TABLE, CLT_UINT8, (int64_t)table->size));
    memcpy(clt_probe_elements(probe, TABLE), table->bytes, table->size);
    return CLT_OK;
}

static const probed_resize nearest_probes[] = {
    {3, 1, {{1, 1}, {7, 14}, {72, 144}}},
    {2, 1, {{3, 4}, {9, 5}, {41, 48}}, {CLT_INTERPOLATE_NEAREST_EXACT}},
    {2, 3, {{1, 1}, {5, 11}, {23, 16}}},
    {1, 7, {{1, 1}, {3, 4}, {9, 13}}},
    {1, 48, {{1, 1}, {4, 7}, {5, 9}}},
};

static clt_status draw_nearest_probe(clt_probe *probe) {
    const probed_resize *drawn = &nearest_probes[probe->number];
    clt_nearest_geometry *geometry = CLT_PROBE_GEOMETRY(clt_nearest_geometry, probe);
    geometry->shape = (clt_resize_shape){drawn->planes, drawn->channels};
    clt_table table = {0};
    clt_status status = clt_make_nearest_table(&table, geometry, &drawn->filter, drawn->dims);
    if (status == CLT_OK)
        status = add_resize_operands(probe, &geometry->shape, &table);
    free(table.bytes);
    return status;
}

/* These have only rows and columns. The last is wide enough for several strips. */
static const probed_resize resample_probes[] = {
    {3, 1, {{11, 25}, {37, 80}}, {CLT_INTERPOLATE_BILINEAR}},
    {1, 3, {{41, 9}, {70, 16}}, {CLT_INTERPOLATE_BICUBIC, .antialias = true}},
    {2, 2, {{6, 9}, {90, 11}}, {CLT_INTERPOLATE_BICUBIC, .align_corners = true}},
    {1, 64, {{5, 7}, {6, 8}}, {CLT_INTERPOLATE_BICUBIC}},
    {1, 64, {{3, 4}, {4, 5}}, {CLT_INTERPOLATE_BILINEAR}},
    {1, 1, {{2, 3}, {300, 1104}}, {CLT_INTERPOLATE_BILINEAR}},
};

static clt_status draw_resample_probe(clt_probe *probe) {
    const probed_resize *drawn = &resample_probes[probe->number];
    clt_resample_geometry *geometry = CLT_PROBE_GEOMETRY(clt_resample_geometry, probe);
    geometry->shape = (clt_resize_shape){drawn->planes, drawn->channels};
    probe->needs_exact_arithmetic = probe->launch.dtype != CLT_UINT8;
    clt_table table = {0};
    clt_status status = clt_make_resample_table(&table, geometry, &drawn->filter, &drawn->dims[0],
                                                &drawn->dims[1], probe->launch.dtype);
    if (status == CLT_OK)
        status = add_resize_operands(probe, &geometry->shape, &table);
    free(table.bytes);
    return status;
}

CLT_DEFINE_CPU_FORM(nearest_cpu, "kernels/vision/nearest_cpu_of.h", plan_nearest_bands);
CLT_DEFINE_GPU_FORM(nearest_gpu, "kernels/vision/nearest_gpu_of.h", plan_nearest_packets);
CLT_DEFINE_REFERENCE_FORM(nearest_reference, "kernels/vision/nearest_of.h", plan_nearest_elements);
const clt_kernel clt_nearest_kernel = {
    "nearest",
    &(const clt_probes){sizeof nearest_probes / sizeof *nearest_probes, draw_nearest_probe},
    {&nearest_cpu, &nearest_gpu, &nearest_reference}};

CLT_DEFINE_CPU_FORM(resample_cpu, "kernels/vision/resample_cpu_of.h", plan_resample_tiles);
CLT_DEFINE_GPU_FORM(resample_gpu, "kernels/vision/resample_gpu_of.h", plan_resample_packets);
CLT_DEFINE_REFERENCE_FORM(resample_reference, "kernels/vision/resample_of.h",
                          plan_resample_elements);
const clt_kernel clt_resample_kernel = {
    "resample",
    &(const clt_probes){sizeof resample_probes / sizeof *resample_probes, draw_resample_probe},
    {&resample_cpu, &resample_gpu, &resample_reference}};
