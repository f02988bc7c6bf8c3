/* Template: a CPU's form of a depthwise convolution of a channels-last image, whose channels fill a
 * granule at least. An item is some windows of some channels, and a vector is neighbouring
 * channels. A few windows are done together, through a table of the pixel that each of their taps
 * reads. */
#include "kernels/matmul/store_cpu_of.h"

#define CLT_ROW_STRIDE ((clt_i64)(CLT_PIXEL_PIECE_BYTES / sizeof(CLT_WIDE)))

typedef CLT_GLOBAL const CLT_T *CLT_FN(pixel); /* at the item's first channel */

typedef struct {
    CLT_FN(pixel) image;
    CLT_FN(pixel) padding;           /* zeros */
    CLT_GLOBAL CLT_FN(pixel) *table; /* for each tap, for each window */
    CLT_GLOBAL CLT_WIDE *weights;    /* a row for each tap */
    CLT_GLOBAL CLT_WIDE *totals;     /* a row for each window */
    int taps, channels;
} CLT_FN(pixels_job);

/* A window beyond the last does no harm, since any tap that misses the image reads the padding. */
CLT_INLINE void CLT_FN(find_pixels)(const CLT_FN(pixels_job) *job, const clt_product *product,
                                    clt_i64 first_window) {
    const clt_window_axis y_axis = product->y;
    const clt_window_axis x_axis = product->x;
    clt_i64 row = first_window;
    clt_i64 place = clt_take_digit(&row, x_axis.outputs);
    CLT_AS_WRITTEN
    for (int window = 0; window < CLT_DEPTHWISE_PIXELS; window++) {
        CLT_GLOBAL CLT_FN(pixel) *entry = job->table + window;
        clt_i64 y = clt_window_start(&y_axis, row);
        CLT_AS_WRITTEN
        for (clt_i64 tap_y = 0; tap_y < y_axis.taps; tap_y++, y += y_axis.dilation) {
            const clt_u64 width = (clt_u64)y < (clt_u64)y_axis.size ? x_axis.size : 0;
            clt_i64 x = clt_window_start(&x_axis, place);
            CLT_AS_WRITTEN
            for (clt_i64 tap_x = 0; tap_x < x_axis.taps; tap_x++, x += x_axis.dilation) {
                *entry = (clt_u64)x < width ? job->image + (y * y_axis.step + x * x_axis.step)
                                            : job->padding;
                entry += CLT_DEPTHWISE_PIXELS;
            }
        }
        place = place + 1 == x_axis.outputs ? 0 : place + 1;
        row += place == 0;
    }
}

/* The last vector of channels overlaps the one before, so there is no tail. */
CLT_CALLED void CLT_FN(convolve_pixels)(const CLT_FN(pixels_job) *shared_job) {
    const CLT_FN(pixels_job) job = *shared_job; /* which no store can change */
    const CLT_VECTOR zeros = CLT_WIDE_FN(broadcast)(0);
    CLT_AS_WRITTEN
    for (int next = 0; next < job.channels; next += CLT_VECTOR_LANES) {
        const clt_i64 channel = clt_smaller(next, job.channels - CLT_VECTOR_LANES);
        CLT_VECTOR sums[CLT_DEPTHWISE_PIXELS];
        CLT_UNROLL
        for (int i = 0; i < CLT_DEPTHWISE_PIXELS; i++)
            sums[i] = zeros;
        CLT_AS_WRITTEN
        for (clt_i64 tap = 0; tap < job.taps; tap++) {
            const CLT_VECTOR weights =
                CLT_WIDE_FN(load_vector)(job.weights + tap * CLT_ROW_STRIDE + channel);
            CLT_UNROLL
            for (int i = 0; i < CLT_DEPTHWISE_PIXELS; i++) {
                const CLT_VECTOR values =
                    CLT_FN(load_vector)(job.table[tap * CLT_DEPTHWISE_PIXELS + i] + channel);
                sums[i] = CLT_WIDE_FN(vector_fma)(weights, values, sums[i]);
            }
        }
        CLT_UNROLL
        for (int i = 0; i < CLT_DEPTHWISE_PIXELS; i++)
            CLT_WIDE_FN(store_vector)(job.totals + i * CLT_ROW_STRIDE + channel, sums[i] + zeros);
    }
}

CLT_INLINE CLT_FN(pixels_job)
    CLT_FN(begin_pixels)(const clt_product *product, clt_product_operands at,
                         clt_product_offsets offsets, int channels, CLT_GLOBAL clt_u8 *scratch) {
    CLT_GLOBAL CLT_T *padding = (CLT_GLOBAL CLT_T *)scratch;
    CLT_FN(pixels_job) job = {(CLT_GLOBAL const CLT_T *)at.right + offsets.right, padding};
    job.taps = (int)product->depth;
    job.channels = channels;
    job.totals = (CLT_GLOBAL CLT_WIDE *)scratch + CLT_ROW_STRIDE;
    job.weights = job.totals + CLT_DEPTHWISE_PIXELS * CLT_ROW_STRIDE;
    job.table = (CLT_GLOBAL CLT_FN(pixel) *)(job.weights + job.taps * CLT_ROW_STRIDE);
    CLT_GLOBAL const CLT_WIDE *left = (CLT_GLOBAL const CLT_WIDE *)at.left + offsets.left;
    CLT_AS_WRITTEN
    for (int channel = 0; channel < channels; channel++, left += product->left.inner) {
        padding[channel] = 0;
        CLT_AS_WRITTEN
        for (int tap = 0; tap < job.taps; tap++)
            job.weights[tap * CLT_ROW_STRIDE + channel] = left[tap];
    }
    return job;
}

/* The pieces' rows are channels. A block of totals has a row for each window. */
CLT_FORM(CLT_FN(interleaved_depthwise_cpu), clt_product_operands, clt_product_pieces, pieces) {
    const clt_product *product = &pieces->product;
    const clt_stretch channels = clt_take_stretch(&number, pieces->row_pieces, product->inner,
                                                  CLT_GRANULE_BYTES / sizeof(CLT_WIDE));
    const clt_stretch windows =
        clt_take_stretch(&number, pieces->column_pieces, product->columns, CLT_DEPTHWISE_PIXELS);
    const clt_product_offsets offsets = clt_offsets_in_batch(product, number, channels.first);
    const CLT_FN(pixels_job) job =
        CLT_FN(begin_pixels)(product, at, offsets, channels.count, scratch);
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
        CLT_FN(find_pixels)(&job, product, windows.first + done);
        CLT_FN(convolve_pixels)(&job);
        CLT_FN(store_block)(product, &to, job.totals, CLT_ROW_STRIDE);
    }
    return 0;
}

#undef CLT_ROW_STRIDE
