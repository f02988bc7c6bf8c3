#include "ops/vision/resize.h"

#include "ops/vision/resize_kernels.h"
#include "program/run.h"

#include <stdlib.h>

enum { DEPTH, HEIGHT, WIDTH };

/* Larger windows are done a dim at a time. A GPU's work-item adds up a whole window, and a CPU
 * keeps the rows of one in its scratch. */
enum { LARGEST_GPU_WINDOW = 25, TALLEST_CPU_WINDOW = 200 };

/* A dense image on its way from the input to the result. */
typedef struct {
    clt_view view;
    clt_tensor *owner; /* NULL if the view is the caller's */
    bool channels_last;
} image;

/* One launch resamples the dims from `first` up to `end`, which are two at most. */
typedef struct {
    int first, end;
} pass;

void clt_pack_image(clt_view *view, bool channels_last) {
    int order[CLT_MAX_RANK] = {1};
    for (int i = 1; i < view->rank - 1; i++)
        order[i] = view->rank - i;
    clt_view_pack(view, channels_last ? order : NULL);
}

static int64_t size_of(const clt_view *view, int resized_dim) {
    const int dim = view->rank - CLT_MOST_RESIZED_DIMS + resized_dim;
    return dim >= 2 ? view->sizes[dim] : 1;
}

/* Dims before those of the pass count as planes, and dims after them as channels. */
static clt_resize_shape shape_around(const image *source, pass dims) {
    const clt_view *view = &source->view;
    clt_resize_shape shape = {.planes = view->sizes[0], .channels = 1};
    *(source->channels_last ? &shape.channels : &shape.planes) *= view->sizes[1];
    for (int dim = DEPTH; dim < dims.first; dim++)
        shape.planes *= size_of(view, dim);
    for (int dim = dims.end; dim <= WIDTH; dim++)
        shape.channels *= size_of(view, dim);
    return shape;
}

static clt_status launch(const clt_kernel *kernel, clt_dtype dtype, const void *geometry,
                         const clt_table *table, const clt_view *out, const clt_view *input) {
    clt_context *context = clt_view_context(out);
    clt_tensor *uploaded = NULL;
    CLT_TRY(clt_empty(&uploaded, context, CLT_UINT8, 1, &(int64_t){(int64_t)table->size}));
    clt_status status = clt_write_bytes(&uploaded->view, 0, table->bytes, table->size);
    if (status == CLT_OK)
        status = clt_dispatch(&(clt_launch){
            .kernel = kernel,
            .context = context,
            .dtype = dtype,
            .outputs = CLT_VIEWS(out),
            .inputs = CLT_VIEWS(input, &uploaded->view),
            .geometry = geometry,
        });
    clt_release(uploaded);
    return status;
}

static clt_status pick_nearest(const clt_resizing *resizing, const clt_view *out,
                               const image *source) {
    clt_nearest_geometry geometry = {.shape = shape_around(source, (pass){DEPTH, WIDTH + 1})};
    clt_table table = {0};
    clt_status status =
        clt_make_nearest_table(&table, &geometry, &resizing->filter, resizing->dims);
    if (status == CLT_OK)
        status = launch(&clt_nearest_kernel, clt_bits_dtype(out->dtype), &geometry, &table, out,
                        &source->view);
    free(table.bytes);
    return status;
}

/* A single dim is the kernel's rows, unless it is the width. */
static clt_status run_pass(const clt_resizing *resizing, pass dims, const clt_view *out,
                           const image *source) {
    const clt_resized_dim *rows =
        dims.first == WIDTH ? &CLT_SINGLE_POSITION : &resizing->dims[dims.first];
    const bool has_columns = dims.first == WIDTH || dims.end - dims.first == 2;
    const clt_resized_dim *columns =
        has_columns ? &resizing->dims[dims.end - 1] : &CLT_SINGLE_POSITION;
    clt_resample_geometry geometry = {.shape = shape_around(source, dims)};
    clt_table table = {0};
    clt_status status =
        clt_make_resample_table(&table, &geometry, &resizing->filter, rows, columns, out->dtype);
    if (status == CLT_OK)
        status = launch(&clt_resample_kernel, out->dtype, &geometry, &table, out, &source->view);
    free(table.bytes);
    return status;
}

static bool can_share_pass(const clt_resizing *resizing, int inner, const clt_view *view) {
    const int64_t height = clt_most_taps(&resizing->filter, &resizing->dims[inner - 1]);
    if (clt_is_tuned_for(clt_view_context(view), view->dtype, CLT_ON_CPU))
        return height <= TALLEST_CPU_WINDOW;
    return height * clt_most_taps(&resizing->filter, &resizing->dims[inner]) <= LARGEST_GPU_WINDOW;
}

/* Lists the passes from the innermost dim outwards, and returns how many there are. How the dims
 * are shared among passes changes no bit. */
static int list_passes(pass *passes, const clt_resizing *resizing, const clt_view *input) {
    int count = 0;
    for (int dim = WIDTH; dim >= DEPTH; dim--) {
        if (clt_keeps_dim(&resizing->filter, &resizing->dims[dim], input->dtype))
            continue;
        pass *last = count > 0 ? &passes[count - 1] : NULL;
        if (last && last->end == dim + 2 && can_share_pass(resizing, dim + 1, input))
            last->first = dim;
        else
            passes[count++] = (pass){dim, dim + 1};
    }
    return count;
}

/* Makes a new image of this dtype and shape. */
static clt_status open_image(image *opened, const clt_view *like, clt_dtype dtype,
                             bool channels_last) {
    *opened = (image){.view = *like, .channels_last = channels_last};
    opened->view.dtype = dtype;
    CLT_TRY(clt_check_sizes(&opened->view));
    clt_pack_image(&opened->view, channels_last);
    CLT_TRY(clt_tensor_allocate(&opened->owner, clt_view_context(like), &opened->view));
    opened->view = opened->owner->view;
    return CLT_OK;
}

static void replace_image(image *current, const image *next) {
    clt_release(current->owner);
    *current = *next;
}

static bool is_packed(const clt_view *view, bool channels_last) {
    clt_view packed = *view;
    clt_pack_image(&packed, channels_last);
    return clt_same_strides(view, &packed);
}

/* If the input and the result differ in layout, the smaller of them is the one that is copied. */
static clt_status prepare_input(image *current, const clt_view *out, clt_dtype dtype) {
    const clt_view *input = &current->view;
    const bool keeps_layout = clt_view_count(input) >= clt_view_count(out);
    const clt_view *model = keeps_layout ? input : out;
    current->channels_last =
        !is_packed(model, false) && model->strides[1] < model->strides[model->rank - 1];
    if (input->dtype == dtype && is_packed(input, current->channels_last))
        return CLT_OK;
    image dense;
    clt_status status = open_image(&dense, input, dtype, current->channels_last);
    if (status == CLT_OK)
        status = clt_copy_view(&dense.view, input);
    replace_image(current, &dense);
    return status;
}

/* Moves the image on by a pass. It goes straight to `out` if that is not NULL and is fit for it. */
static clt_status advance(image *current, const clt_resizing *resizing, pass dims,
                          const clt_view *out) {
    clt_view resized = current->view;
    for (int dim = dims.first; dim < dims.end; dim++) {
        const int own = resized.rank - CLT_MOST_RESIZED_DIMS + dim;
        if (own >= 2)
            resized.sizes[own] = resizing->dims[dim].output_size;
    }
    image next = {.channels_last = current->channels_last};
    clt_status status = CLT_OK;
    if (out && out->dtype == resized.dtype && is_packed(out, current->channels_last))
        next.view = *out;
    else
        status = open_image(&next, &resized, resized.dtype, current->channels_last);
    if (status == CLT_OK)
        status = clt_picks_nearest(&resizing->filter)
                     ? pick_nearest(resizing, &next.view, current)
                     : run_pass(resizing, dims, &next.view, current);
    replace_image(current, &next);
    return status;
}

clt_status clt_resize(const clt_resizing *resizing, const clt_view *out, const clt_view *input) {
    pass passes[CLT_MOST_RESIZED_DIMS];
    int count = list_passes(passes, resizing, input);
    if (count == 0)
        return clt_copy_view(out, input);
    if (clt_picks_nearest(&resizing->filter)) {
        passes[0] = (pass){DEPTH, WIDTH + 1};
        count = 1;
    }
    /* A 16-bit float is rounded only once. */
    image current = {.view = *input};
    clt_status status =
        prepare_input(&current, out, count > 1 ? clt_compute_dtype(out->dtype) : out->dtype);
    for (int i = 0; i < count && status == CLT_OK; i++)
        status = advance(&current, resizing, passes[i], i == count - 1 ? out : NULL);
    if (status == CLT_OK && current.owner)
        status = clt_copy_view(out, &current.view);
    clt_release(current.owner);
    return status;
}
