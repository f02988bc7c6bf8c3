#include "ops/pool/geometry.h"

#include "os/threads.h"

static void place(clt_pool_layout *layout, const clt_view *view, const int *places) {
    for (int dim = 0; dim < view->rank; dim++)
        layout->strides[places[dim]] = view->strides[dim];
}

static bool channels_are_interleaved(const clt_view *input, int channel_dim) {
    for (int dim = channel_dim + 1; dim < input->rank; dim++) {
        if (input->sizes[dim] > 1 && input->strides[dim] <= input->strides[channel_dim])
            return false;
    }
    return input->sizes[channel_dim] > 1 && input->strides[channel_dim] != 0;
}

bool clt_pool_order(int *order, const clt_view *input, int pooled) {
    const int last = input->rank - 1;
    const int channel_dim = last - pooled;
    const bool interleaved = channels_are_interleaved(input, channel_dim);
    int count = 0;
    if (interleaved)
        order[count++] = channel_dim;
    for (int dim = last; dim >= 0; dim--) {
        if (!interleaved || dim != channel_dim)
            order[count++] = dim;
    }
    const int64_t lanes = interleaved ? input->sizes[channel_dim] : 1;
    return (!interleaved || input->strides[channel_dim] == 1) &&
           (input->sizes[last] == 1 || input->strides[last] == lanes);
}

static bool batch_continues_group(const clt_pool_geometry *geometry,
                                  const clt_pool_layout *layout) {
    return layout->strides[CLT_BATCH] ==
           layout->strides[CLT_GROUP] * geometry->dims[CLT_GROUP].input_size;
}

/* A tile spans groups but not batches, so small planes want one long group dim. */
static void merge_batch_into_group(clt_pool_geometry *geometry) {
    clt_pool_dim *dims = geometry->dims;
    if (batch_continues_group(geometry, &geometry->input) &&
        batch_continues_group(geometry, &geometry->values) &&
        batch_continues_group(geometry, &geometry->indices)) {
        dims[CLT_GROUP] = clt_unpooled_dim(dims[CLT_BATCH].input_size * dims[CLT_GROUP].input_size);
        dims[CLT_BATCH] = clt_unpooled_dim(1);
    }
}

void clt_find_pool_geometry(clt_pool_geometry *geometry, const clt_pool_dim *windows, int pooled,
                            const clt_view *input, const clt_view *values,
                            const clt_view *indices) {
    *geometry = (clt_pool_geometry){.count = clt_view_count(values)};
    for (int dim = 0; dim < CLT_POOL_RANK; dim++)
        geometry->dims[dim] = clt_unpooled_dim(1);

    const int channel_dim = input->rank - pooled - 1;
    const bool interleaved = channels_are_interleaved(input, channel_dim);
    int places[CLT_MAX_RANK] = {interleaved ? CLT_GROUP : CLT_BATCH};
    places[channel_dim] = interleaved ? CLT_LANE : CLT_GROUP;
    for (int dim = 0; dim <= channel_dim; dim++)
        geometry->dims[places[dim]] = clt_unpooled_dim(input->sizes[dim]);
    for (int i = 0; i < pooled; i++) {
        places[channel_dim + 1 + i] = CLT_LANE - pooled + i;
        geometry->dims[CLT_LANE - pooled + i] = windows[i];
    }

    place(&geometry->input, input, places);
    place(&geometry->values, values, places);
    if (indices)
        place(&geometry->indices, indices, places);
    merge_batch_into_group(geometry);
}

int64_t clt_pool_span(const clt_pool_geometry *geometry, const clt_pool_layout *layout) {
    int64_t span = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        const clt_pool_dim *dim = &geometry->dims[d];
        const int64_t size = layout == &geometry->input ? dim->input_size : dim->output_size;
        span += (size - 1) * layout->strides[d];
    }
    return span;
}

int64_t clt_pool_taps(const clt_pool_geometry *geometry) {
    int64_t taps = 1;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        taps *= clt_smaller(geometry->dims[d].taps, geometry->dims[d].input_size);
    return taps;
}

/* For b > 0. */
static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    for (int64_t rest = a % b; rest; rest = a % b) {
        a = b;
        b = rest;
    }
    return b;
}

int64_t clt_taps_in_reach(const clt_pool_dim *dim) {
    if (dim->taps)
        return clt_smaller(dim->taps, clt_divide_up(dim->input_size, dim->dilation));
    /* An adaptive window starts at a multiple of common / output_size past a whole position. */
    const int64_t common = greatest_common_divisor(dim->input_size, dim->output_size);
    return clt_divide_up(dim->input_size + dim->output_size - common, dim->output_size);
}

bool clt_has_dense_rows(const clt_pool_geometry *pool) {
    const int64_t lanes = pool->dims[CLT_LANE].input_size;
    return (lanes == 1 || pool->input.strides[CLT_LANE] == 1) &&
           (pool->dims[CLT_WIDTH].input_size == 1 || pool->input.strides[CLT_WIDTH] == lanes);
}

int64_t clt_pack_pool_layout(clt_pool_layout *layout, const int64_t *sizes) {
    int64_t count = 1;
    for (int d = CLT_LANE; d >= 0; d--) {
        layout->strides[d] = count;
        count = clt_work(count, sizes[d]);
    }
    return count;
}

bool clt_is_dense_pool_layout(const clt_pool_layout *layout, const int64_t *sizes) {
    clt_pool_layout dense;
    clt_pack_pool_layout(&dense, sizes);
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        if (sizes[d] > 1 && layout->strides[d] != dense.strides[d])
            return false;
    }
    return true;
}

bool clt_fits_pool_axis(const clt_pool_dim *dim) {
    enum { LIMIT = 1 << 30 };
    if (dim->input_size >= LIMIT || dim->output_size >= LIMIT)
        return false;
    if (dim->taps == 0)
        return (dim->input_size + 1) * (dim->output_size + 1) < LIMIT;
    return dim->output_size * dim->stride + dim->taps * dim->dilation < LIMIT;
}

clt_pool_axis clt_make_pool_axis(const clt_pool_dim *dim) {
    return (clt_pool_axis){.input_size = (clt_i32)dim->input_size,
                           .taps = (clt_i32)dim->taps,
                           .stride = (clt_i32)dim->stride,
                           .padding = (clt_i32)dim->padding,
                           .outputs = clt_make_radix(dim->output_size),
                           .dilation = clt_make_radix(dim->dilation)};
}
