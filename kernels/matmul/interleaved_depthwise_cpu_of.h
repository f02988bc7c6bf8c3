/* Template: a CPU's form of a depthwise convolution of a channels-last image, whose window is one
 * block at most, and whose channels fill a granule at least. An item is some windows of a panel's
 * width of channels. A vector is neighbouring channels. */
#include "kernels/matmul/pieces_cpu.h"
#include "kernels/matmul/store_cpu_of.h"

#define CLT_PANEL_COLUMNS ((clt_i64)(CLT_PANEL_BYTES / sizeof(CLT_WIDE)))
#define CLT_VECTORS_AT_ONCE 4

typedef struct {
    clt_window_axis y, x;
    CLT_GLOBAL const CLT_T *image;      /* at the item's first channel */
    CLT_GLOBAL const CLT_WIDE *weights; /* a row for each tap */
    int channels;
} CLT_FN(pixels_job);

/* Does CLT_VECTORS_AT_ONCE vectors of one window's channels, from `first` on. A vector that would
 * pass the item's last channel is moved back, and so overlaps the one before. */
CLT_INLINE void CLT_FN(convolve_window)(CLT_GLOBAL CLT_WIDE *totals, const CLT_FN(pixels_job) *job,
                                        clt_i64 first_y, clt_i64 first_x, int first) {
    const CLT_VECTOR zeros = CLT_WIDE_FN(broadcast)(0);
    clt_i64 channels[CLT_VECTORS_AT_ONCE];
    CLT_VECTOR sums[CLT_VECTORS_AT_ONCE];
    CLT_UNROLL
    for (int i = 0; i < CLT_VECTORS_AT_ONCE; i++) {
        channels[i] = clt_smaller(first + i * CLT_VECTOR_LANES, job->channels - CLT_VECTOR_LANES);
        sums[i] = zeros;
    }
    CLT_GLOBAL const CLT_WIDE *weights = job->weights;
    CLT_AS_WRITTEN
    for (clt_i64 tap_y = 0, y = first_y; tap_y < job->y.taps; tap_y++, y += job->y.dilation) {
        /* No x lies in a row of the padding. */
        const clt_u64 width = (clt_u64)y < (clt_u64)job->y.size ? job->x.size : 0;
        CLT_AS_WRITTEN
        for (clt_i64 tap_x = 0, x = first_x; tap_x < job->x.taps; tap_x++, x += job->x.dilation) {
            CLT_VECTOR values[CLT_VECTORS_AT_ONCE] = {zeros, zeros, zeros, zeros};
            if ((clt_u64)x < width) {
                CLT_GLOBAL const CLT_T *pixel = job->image + y * job->y.step + x * job->x.step;
                CLT_UNROLL
                for (int i = 0; i < CLT_VECTORS_AT_ONCE; i++)
                    values[i] = CLT_FN(load_vector)(pixel + channels[i]);
            }
            CLT_UNROLL
            for (int i = 0; i < CLT_VECTORS_AT_ONCE; i++)
                sums[i] = CLT_WIDE_FN(vector_fma)(CLT_WIDE_FN(load_vector)(weights + channels[i]),
                                                  values[i], sums[i]);
            weights += CLT_PANEL_COLUMNS;
        }
    }
    CLT_UNROLL
    for (int i = 0; i < CLT_VECTORS_AT_ONCE; i++)
        CLT_WIDE_FN(store_vector)(totals + channels[i], sums[i] + zeros);
}

/* Fills a row of totals for each window. */
CLT_CALLED void CLT_FN(convolve_windows)(CLT_GLOBAL CLT_WIDE *totals, CLT_FN(pixels_job) job,
                                         clt_i64 first, int count) {
    clt_i64 row = first;
    clt_i64 place = clt_take_digit(&row, job.x.outputs);
    CLT_AS_WRITTEN
    for (int window = 0; window < count; window++, totals += CLT_PANEL_COLUMNS) {
        const clt_i64 y = clt_window_start(&job.y, row);
        const clt_i64 x = clt_window_start(&job.x, place);
        CLT_AS_WRITTEN
        for (int done = 0; done < job.channels; done += CLT_VECTORS_AT_ONCE * CLT_VECTOR_LANES)
            CLT_FN(convolve_window)(totals, &job, y, x, done);
        place = place + 1 == job.x.outputs ? 0 : place + 1;
        row += place == 0;
    }
}

/* The pieces' rows are channels. */
CLT_FORM(CLT_FN(interleaved_depthwise_cpu), clt_product_operands, clt_product_pieces, pieces) {
    const clt_product *product = &pieces->product;
    const clt_stretch channels = clt_take_stretch(&number, pieces->row_pieces, product->inner,
                                                  CLT_GRANULE_BYTES / sizeof(CLT_WIDE));
    const clt_stretch windows =
        clt_take_stretch(&number, pieces->column_pieces, product->columns, 1);
    const clt_product_offsets offsets = clt_offsets_in_batch(product, number, channels.first);

    CLT_GLOBAL CLT_WIDE *weights = (CLT_GLOBAL CLT_WIDE *)scratch;
    CLT_GLOBAL CLT_WIDE *totals = weights + product->depth * CLT_PANEL_COLUMNS;
    CLT_GLOBAL const CLT_WIDE *left = (CLT_GLOBAL const CLT_WIDE *)at.left + offsets.left;
    CLT_AS_WRITTEN
    for (int channel = 0; channel < channels.count; channel++, left += product->left.inner) {
        CLT_AS_WRITTEN
        for (clt_i64 tap = 0; tap < product->depth; tap++)
            weights[tap * CLT_PANEL_COLUMNS + channel] = left[tap];
    }
    const CLT_FN(pixels_job) job = {product->y, product->x,
                                    (CLT_GLOBAL const CLT_T *)at.right + offsets.right, weights,
                                    channels.count};
    CLT_AS_WRITTEN
    for (int done = 0; done < windows.count; done += CLT_DEPTHWISE_PIXELS) {
        const clt_product_piece piece = {offsets, {0}, {windows.first + done}};
        CLT_FN(destination) to = CLT_FN(find_destination)(product, at, piece);
        to.out_row = product->out.column;
        to.out_column = product->out.inner;
        to.bias_row = product->bias.column;
        to.bias_column = product->bias.inner;
        to.rows = (int)clt_smaller(windows.count - done, CLT_DEPTHWISE_PIXELS);
        to.columns = channels.count;
        CLT_FN(convolve_windows)(totals, job, windows.first + done, to.rows);
        CLT_FN(store_block)(product, &to, totals, CLT_PANEL_COLUMNS);
    }
    return 0;
}

#undef CLT_PANEL_COLUMNS
#undef CLT_VECTORS_AT_ONCE
