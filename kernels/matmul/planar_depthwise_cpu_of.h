/* Template: a CPU's form of a depthwise convolution of a planar image, whose window is one block at
 * most. An item is some windows of some channels. A vector is a run of windows, and the runs' masks
 * serve every channel. */
#include "kernels/matmul/store_cpu_of.h"
#include "kernels/matmul/windows_cpu_of.h"

#define CLT_TOTALS_STRIDE (CLT_DEPTHWISE_WINDOWS + CLT_VECTOR_LANES)

typedef struct {
    CLT_GLOBAL const CLT_T *image;
    clt_i64 span, stride;
    clt_i64 lowest_tap, highest_tap; /* of the offsets */
    int taps, run_count;
    CLT_GLOBAL CLT_MASK *masks; /* for each run, for each tap */
    CLT_GLOBAL CLT_FN(run) *runs;
    CLT_GLOBAL clt_i64 *tap_offsets;
    CLT_GLOBAL CLT_WIDE *totals;
} CLT_FN(planes_job);

/* The planes that are done together. */
typedef struct {
    clt_i64 offsets[CLT_DEPTHWISE_CHANNELS];
    CLT_GLOBAL const CLT_WIDE *weights[CLT_DEPTHWISE_CHANNELS];
} CLT_FN(planes);

CLT_INLINE void CLT_FN(find_taps)(CLT_FN(planes_job) *job, const clt_product *product) {
    job->lowest_tap = job->highest_tap = 0;
    CLT_AS_WRITTEN
    for (int tap = 0; tap < job->taps; tap++) {
        clt_i64 tap_y = tap;
        const clt_i64 across = clt_take_digit(&tap_y, product->x.taps) * product->x.dilation;
        const clt_i64 down = tap_y * product->y.dilation;
        const clt_i64 offset = down * product->y.step + across;
        job->tap_offsets[tap] = offset;
        job->lowest_tap = clt_smaller(job->lowest_tap, offset);
        job->highest_tap = clt_larger(job->highest_tap, offset);
        CLT_AS_WRITTEN
        for (int i = 0; i < job->run_count; i++)
            job->masks[i * job->taps + tap] =
                CLT_FN(mask_of_tap)(product, job->runs + i, down, across);
    }
}

/* For a run at either end of the tensor, or a stride above 2. */
CLT_CALLED void CLT_FN(convolve_run_with_care)(const CLT_FN(planes_job) *job,
                                               const CLT_FN(planes) *planes, int number) {
    CLT_GLOBAL const CLT_FN(run) *run = job->runs + number;
    CLT_AS_WRITTEN
    for (clt_i64 i = 0; i < CLT_DEPTHWISE_CHANNELS; i++) {
        CLT_GLOBAL CLT_WIDE *totals = job->totals + i * CLT_TOTALS_STRIDE + run->column;
        CLT_VECTOR sum = CLT_WIDE_FN(broadcast)(0);
        CLT_AS_WRITTEN
        for (int tap = 0; tap < job->taps; tap++) {
            const clt_i64 offset = planes->offsets[i] + run->offset + job->tap_offsets[tap];
            const CLT_MASK mask = job->masks[number * job->taps + tap];
            CLT_VECTOR values;
            if (CLT_FN(can_load_tap)(offset, job->stride, job->span)) {
                values = CLT_FN(load_tap)(job->image + offset, job->stride, mask);
            } else {
                CLT_FN(gather_tap)(totals, job->image, offset, job->stride, mask, run->count);
                values = CLT_WIDE_FN(load_vector)(totals);
            }
            const CLT_VECTOR weight = CLT_WIDE_FN(broadcast)(planes->weights[i][tap]);
            sum = CLT_WIDE_FN(vector_fma)(weight, values, sum);
        }
        CLT_WIDE_FN(store_vector)(totals, sum + CLT_WIDE_FN(broadcast)(0));
    }
}

/* The stride is a constant. */
CLT_INLINE void CLT_FN(convolve_run)(const CLT_FN(planes_job) *job, const CLT_FN(planes) *planes,
                                     int number, int stride) {
    CLT_GLOBAL const CLT_FN(run) *run = job->runs + number;
    CLT_GLOBAL const CLT_MASK *masks = job->masks + (clt_i64)number * job->taps;
    CLT_GLOBAL CLT_WIDE *totals = job->totals + run->column;
    CLT_VECTOR sums[CLT_DEPTHWISE_CHANNELS];
    CLT_UNROLL
    for (int i = 0; i < CLT_DEPTHWISE_CHANNELS; i++)
        sums[i] = CLT_WIDE_FN(broadcast)(0);
    CLT_AS_WRITTEN
    for (clt_i64 tap = 0; tap < job->taps; tap++) {
        const clt_i64 offset = run->offset + job->tap_offsets[tap];
        CLT_UNROLL
        for (int i = 0; i < CLT_DEPTHWISE_CHANNELS; i++) {
            const CLT_VECTOR values =
                CLT_FN(load_tap)(job->image + (planes->offsets[i] + offset), stride, masks[tap]);
            const CLT_VECTOR weight = CLT_WIDE_FN(broadcast)(planes->weights[i][tap]);
            sums[i] = CLT_WIDE_FN(vector_fma)(weight, values, sums[i]);
        }
    }
    CLT_UNROLL
    for (clt_i64 i = 0; i < CLT_DEPTHWISE_CHANNELS; i++) {
        const CLT_VECTOR total = sums[i] + CLT_WIDE_FN(broadcast)(0);
        CLT_WIDE_FN(store_vector)(totals + i * CLT_TOTALS_STRIDE, total);
    }
}

CLT_CALLED void CLT_FN(convolve_planes)(const CLT_FN(planes_job) *shared_job,
                                        const CLT_FN(planes) *shared_planes) {
    const CLT_FN(planes_job) job = *shared_job; /* which no store can change */
    const CLT_FN(planes) planes = *shared_planes;
    const clt_i64 lowest = planes.offsets[0] + job.lowest_tap;
    const clt_i64 highest = planes.offsets[CLT_DEPTHWISE_CHANNELS - 1] + job.highest_tap;
    CLT_AS_WRITTEN
    for (int number = 0; number < job.run_count; number++) {
        const clt_i64 offset = job.runs[number].offset;
        if (lowest + offset < 0 || !CLT_FN(can_load_tap)(highest + offset, job.stride, job.span))
            CLT_FN(convolve_run_with_care)(shared_job, shared_planes, number);
        else if (job.stride == 1)
            CLT_FN(convolve_run)(&job, &planes, number, 1);
        else
            CLT_FN(convolve_run)(&job, &planes, number, 2);
    }
}

/* Planes beyond the item's own repeat its last. */
CLT_INLINE void CLT_FN(convolve_channels)(const CLT_FN(planes_job) *job, const clt_product *product,
                                          clt_product_operands at, clt_i64 image,
                                          clt_stretch channels, clt_stretch windows) {
    CLT_AS_WRITTEN
    for (int done = 0; done < channels.count; done += CLT_DEPTHWISE_CHANNELS) {
        const clt_product_offsets offsets =
            clt_offsets_in_batch(product, image, channels.first + done);
        const clt_product_piece piece = {
            offsets, {0, (int)clt_smaller(channels.count - done, CLT_DEPTHWISE_CHANNELS)}, windows};
        CLT_FN(destination) to = CLT_FN(find_destination)(product, at, piece);
        to.out_row = product->out.inner;
        to.bias_row = product->bias.inner;
        CLT_FN(planes) planes;
        CLT_UNROLL
        for (int i = 0; i < CLT_DEPTHWISE_CHANNELS; i++) {
            const clt_i64 own = clt_smaller(i, to.rows - 1);
            planes.offsets[i] = offsets.right + own * product->right.inner;
            planes.weights[i] =
                (CLT_GLOBAL const CLT_WIDE *)at.left + offsets.left + own * product->left.inner;
        }
        CLT_FN(convolve_planes)(job, &planes);
        CLT_FN(store_block)(product, &to, job->totals, CLT_TOTALS_STRIDE);
    }
}

/* The pieces' rows are channels. */
CLT_FORM(CLT_FN(planar_depthwise_cpu), clt_product_operands, clt_product_pieces, pieces) {
    const clt_product *product = &pieces->product;
    clt_stretch rest = clt_take_stretch(&number, pieces->column_pieces, product->columns,
                                        CLT_GRANULE_BYTES / sizeof(CLT_WIDE));
    const clt_stretch channels =
        clt_take_stretch(&number, pieces->row_pieces, product->inner, CLT_DEPTHWISE_CHANNELS);
    CLT_FN(planes_job) job = {(CLT_GLOBAL const CLT_T *)at.right, pieces->right_span};
    job.stride = product->x.stride;
    job.taps = (int)product->depth;
    job.masks = (CLT_GLOBAL CLT_MASK *)scratch;
    job.runs = (CLT_GLOBAL CLT_FN(run) *)(scratch + CLT_DEPTHWISE_MASK_BYTES);
    job.tap_offsets = (CLT_GLOBAL clt_i64 *)(job.runs + CLT_DEPTHWISE_WINDOWS);
    job.totals = (CLT_GLOBAL CLT_WIDE *)(job.tap_offsets + CLT_PRODUCT_BLOCK);
    const int most_runs = CLT_DEPTHWISE_MASK_BYTES / CLT_VECTOR_BYTES / job.taps;
    CLT_AS_WRITTEN
    while (rest.count > 0) {
        job.run_count = CLT_FN(find_runs)(job.runs, most_runs, product, rest);
        CLT_GLOBAL const CLT_FN(run) *last = job.runs + job.run_count - 1;
        const clt_stretch windows = {rest.first, last->column + last->count};
        CLT_FN(find_taps)(&job, product);
        CLT_FN(convolve_channels)(&job, product, at, number, channels, windows);
        rest.first += windows.count;
        rest.count -= windows.count;
    }
    return 0;
}

#undef CLT_TOTALS_STRIDE
