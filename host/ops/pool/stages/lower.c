/* Lowers a pool to stages and slides. */
#include "core/tensor.h"
#include "ops/pool/stages/kernels.h"
#include "ops/pool/stages/stages.h"
#include "os/threads.h"

#include <string.h>

/* The first two are part of the definition of an average's order of additions. */
enum {
    MOST_TAPS = 64,    /* that are combined one after another */
    MOST_OVERLAP = 3,  /* windows over a position, beyond which long windows slide */
    MOST_VOLUME = 256, /* of a window whose dims share one launch */
    /* A slide needs a whole block between a head and a tail. Max-pool slides as soon as it can. */
    MOST_UNSLID_MAX_TAPS = 2 * CLT_POOL_BLOCK,
};

/* The input, the output, or the totals between two launches. Totals start with no values, and the
 * launch that makes them allocates those. */
typedef struct {
    int64_t sizes[CLT_POOL_RANK];
    const clt_view *values, *indices;
    clt_pool_layout layout, index_layout;
    clt_tensor *own_values, *own_indices;
    const clt_pool_finish *finish; /* for an average's output */
} pool_array;

typedef struct {
    clt_context *context;
    bool sums;
    bool indexed;
    clt_dtype total_dtype;
    int64_t plane; /* the positions in one of the input's */
} pool_job;

static void release_array(const pool_array *array) {
    clt_release(array->own_values);
    clt_release(array->own_indices);
}

static bool is_dense(const pool_array *array) {
    return clt_is_dense_pool_layout(&array->layout, array->sizes) &&
           (!array->indices || clt_is_dense_pool_layout(&array->index_layout, array->sizes));
}

/* Allocates totals, whose sizes are set. The output needs nothing. */
static clt_status provide(pool_array *array, const pool_job *job) {
    if (array->values)
        return CLT_OK;
    const int64_t count = clt_pack_pool_layout(&array->layout, array->sizes);
    clt_view line = {.dtype = job->total_dtype, .rank = 1, .sizes = {count}, .strides = {1}};
    CLT_TRY(clt_check_sizes(&line));
    CLT_TRY(clt_tensor_allocate(&array->own_values, job->context, &line));
    array->values = &array->own_values->view;
    if (job->indexed) {
        CLT_TRY(clt_tensor_like(&array->own_indices, job->context, CLT_INT64, &line));
        array->indices = &array->own_indices->view;
        array->index_layout = array->layout;
    }
    return CLT_OK;
}

static clt_pool_finish finish_for(const pool_array *to) {
    const clt_pool_dim one = clt_unpooled_dim(1);
    return to->finish ? *to->finish : (clt_pool_finish){.windows = {one, one, one}};
}

static clt_status launch(const clt_kernel *kernel, const void *geometry, const pool_array *to,
                         const pool_array *from, const pool_array *middles) {
    return clt_dispatch(&(clt_launch){
        .kernel = kernel,
        .context = clt_view_context(from->values),
        .dtype = from->values->dtype,
        .outputs = CLT_VIEWS(to->values, to->indices),
        .inputs = CLT_VIEWS(from->values, from->indices, middles ? middles->values : NULL,
                            middles ? middles->indices : NULL),
        .geometry = geometry,
    });
}

/* A stage that copies, until it is given windows. */
static clt_pool_stage copying_stage(const pool_array *from) {
    clt_pool_stage stage = {.pool.input = from->layout};
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        stage.pool.dims[d] = clt_unpooled_dim(from->sizes[d]);
        stage.pieces[d] = 1;
    }
    return stage;
}

static clt_status run_stage(const pool_job *job, pool_array *to, const pool_array *from,
                            clt_pool_stage *stage) {
    stage->pool.count = 1;
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        to->sizes[d] = clt_stage_outputs(stage, d);
        stage->pool.count = clt_work(stage->pool.count, to->sizes[d]);
    }
    CLT_TRY(provide(to, job));
    stage->pool.values = to->layout;
    stage->pool.indices = to->index_layout;
    stage->finish = finish_for(to);
    return launch(job->sums ? &clt_average_stage_kernel : &clt_max_stage_kernel, stage, to, from,
                  NULL);
}

static clt_status copy_array(const pool_job *job, pool_array *to, const pool_array *from) {
    clt_pool_stage stage = copying_stage(from);
    return run_stage(job, to, from, &stage);
}

/* NOLINTBEGIN(misc-no-recursion): each level has windows that are a sixteenth as long, or less */

static clt_status pool_along(const pool_job *job, pool_array *to, const pool_array *from, int axis,
                             const clt_pool_dim *dim);

static clt_status pool_in_parts(const pool_job *job, pool_array *to, const pool_array *from,
                                int axis, const clt_pool_dim *dim) {
    const int64_t count = clt_divide_up(clt_taps_in_reach(dim), CLT_POOL_PART);
    clt_pool_stage stage = copying_stage(from);
    stage.pool.dims[axis] = *dim;
    stage.pieces[axis] = count;
    const clt_pool_dim over_parts = {dim->output_size * count, dim->output_size, .taps = count,
                                     .stride = count, .dilation = 1};
    pool_array parts = {0};
    clt_status status = run_stage(job, &parts, from, &stage);
    if (status == CLT_OK)
        status = pool_along(job, to, &parts, axis, &over_parts);
    release_array(&parts);
    return status;
}

static clt_status find_middles(const pool_job *job, pool_array *middles, const pool_array *from,
                               const clt_pool_slide *slide) {
    const int axis = (int)slide->axis;
    const int64_t dilation = slide->dim.dilation;
    const int64_t block_span = CLT_POOL_BLOCK * dilation;
    const int64_t blocks = clt_divide_up(slide->dim.input_size, block_span);
    clt_pool_stage stage = copying_stage(from);
    stage.pool.dims[axis] = (clt_pool_dim){slide->dim.input_size, blocks, .taps = CLT_POOL_BLOCK,
                                           .stride = block_span, .dilation = dilation};
    stage.pieces[axis] = dilation;
    stage.has_phases = dilation > 1;
    const clt_pool_dim over_blocks = {blocks * dilation,
                                      slide->blocks * dilation,
                                      .taps = clt_blocks_to_tail(&slide->dim) - 1,
                                      .stride = 1,
                                      .padding = -(slide->first_block + 1) * dilation,
                                      .dilation = dilation};
    pool_array totals = {0};
    clt_status status = run_stage(job, &totals, from, &stage);
    if (status == CLT_OK)
        status = pool_along(job, middles, &totals, axis, &over_blocks);
    release_array(&totals);
    return status;
}

static clt_status slide_densely(const pool_job *job, pool_array *to, const pool_array *from,
                                int axis, const clt_pool_dim *dim) {
    clt_pool_slide slide = {*dim,
                            axis,
                            .outers = 1,
                            .inner = 1,
                            .lanes = from->sizes[CLT_LANE],
                            .plane = job->plane,
                            .finish = finish_for(to)};
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        to->sizes[d] = d == axis ? dim->output_size : from->sizes[d];
        slide.outers *= d < axis ? from->sizes[d] : 1;
        slide.inner *= d > axis ? from->sizes[d] : 1;
    }
    clt_find_slide_blocks(&slide);
    pool_array middles = {0};
    clt_status status = find_middles(job, &middles, from, &slide);
    if (status == CLT_OK)
        status = provide(to, job);
    if (status == CLT_OK)
        status = launch(job->sums ? &clt_average_slide_kernel : &clt_max_slide_kernel, &slide, to,
                        from, &middles);
    release_array(&middles);
    return status;
}

/* An input or an output that is not dense goes through a copy. */
static clt_status pool_by_sliding(const pool_job *job, pool_array *to, const pool_array *from,
                                  int axis, const clt_pool_dim *dim) {
    pool_array copy = {0};
    clt_status status = CLT_OK;
    if (!is_dense(from)) {
        status = copy_array(job, &copy, from);
        if (status == CLT_OK)
            status = pool_by_sliding(job, to, &copy, axis, dim);
    } else if (to->values && !is_dense(to)) {
        status = slide_densely(job, &copy, from, axis, dim);
        if (status == CLT_OK)
            status = copy_array(job, to, &copy);
    } else {
        status = slide_densely(job, to, from, axis, dim);
    }
    release_array(&copy);
    return status;
}

static bool slides(const pool_job *job, const clt_pool_dim *dim) {
    const int64_t taps = clt_taps_in_reach(dim);
    return dim->taps && taps > MOST_OVERLAP * dim->stride &&
           taps > (job->sums ? MOST_TAPS : MOST_UNSLID_MAX_TAPS);
}

static clt_status pool_along(const pool_job *job, pool_array *to, const pool_array *from, int axis,
                             const clt_pool_dim *dim) {
    if (slides(job, dim))
        return pool_by_sliding(job, to, from, axis, dim);
    if (clt_taps_in_reach(dim) > MOST_TAPS)
        return pool_in_parts(job, to, from, axis, dim);
    clt_pool_stage stage = copying_stage(from);
    stage.pool.dims[axis] = *dim;
    return run_stage(job, to, from, &stage);
}

/* NOLINTEND(misc-no-recursion) */

static int64_t column_taps(const clt_pool_dim *dims) {
    return clt_work(clt_taps_in_reach(&dims[CLT_DEPTH]), clt_taps_in_reach(&dims[CLT_HEIGHT]));
}

bool clt_average_needs_stages(const clt_pool_geometry *pool) {
    return column_taps(pool->dims) > MOST_TAPS ||
           clt_taps_in_reach(&pool->dims[CLT_WIDTH]) > MOST_TAPS;
}

bool clt_fits_one_stage(const clt_pool_geometry *pool) {
    return !clt_average_needs_stages(pool) &&
           column_taps(pool->dims) * clt_taps_in_reach(&pool->dims[CLT_WIDTH]) <= MOST_VOLUME;
}

/* The dims from `first` to `last`, which are pooled together. */
typedef struct {
    int first, last;
} pool_step;

/* Max-pool takes its dims from the innermost out, which keeps the order of ties. An average takes
 * them from the outermost in, and adds up a short column at once. Returns the number of steps. */
static int list_steps(pool_step steps[3], const pool_job *job, const clt_pool_geometry *pool) {
    const clt_pool_dim *dims = pool->dims;
    bool has_slide = false;
    for (int d = CLT_DEPTH; d <= CLT_WIDTH; d++)
        has_slide |= slides(job, &dims[d]);
    if (clt_fits_one_stage(pool) && !has_slide) {
        steps[0] = (pool_step){CLT_DEPTH, CLT_WIDTH};
        return 1;
    }
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const int d = job->sums ? CLT_DEPTH + i : CLT_WIDTH - i;
        if (clt_is_unpooled(&dims[d]))
            continue;
        if (job->sums && d == CLT_HEIGHT && count == 1 && column_taps(dims) <= MOST_TAPS)
            steps[0].last = d;
        else
            steps[count++] = (pool_step){d, d};
    }
    return count;
}

static clt_status run_step(const pool_job *job, pool_array *to, const pool_array *from,
                           const clt_pool_dim *dims, pool_step step) {
    if (step.first == step.last)
        return pool_along(job, to, from, step.first, &dims[step.first]);
    clt_pool_stage stage = copying_stage(from);
    for (int d = step.first; d <= step.last; d++)
        stage.pool.dims[d] = dims[d];
    return run_stage(job, to, from, &stage);
}

/* An adaptive dim whose windows are all alike becomes an ordinary one. */
static void settle_even_windows(clt_pool_geometry *pool) {
    for (clt_pool_dim *dim = &pool->dims[CLT_DEPTH]; dim <= &pool->dims[CLT_WIDTH]; dim++) {
        if (dim->taps == 0 && dim->input_size % dim->output_size == 0)
            dim->taps = dim->stride = dim->input_size / dim->output_size;
    }
}

/* `division` is NULL for max-pool. */
static clt_status pool_in_stages(clt_pool_geometry pool, const clt_division *division,
                                 const clt_view *input, pool_array output) {
    settle_even_windows(&pool);
    const clt_pool_dim *dims = pool.dims;
    const pool_job job = {.context = clt_view_context(input),
                          .sums = division != NULL,
                          .indexed = output.indices != NULL,
                          .total_dtype = clt_total_dtype(input->dtype, division != NULL),
                          .plane = dims[CLT_DEPTH].input_size * dims[CLT_HEIGHT].input_size *
                                   dims[CLT_WIDTH].input_size};
    pool_array from = {.values = input, .layout = pool.input};
    for (int d = 0; d < CLT_POOL_RANK; d++) {
        from.sizes[d] = dims[d].input_size;
        output.sizes[d] = dims[d].output_size;
    }
    output.layout = pool.values;
    output.index_layout = pool.indices;
    clt_pool_finish finish;
    if (division) {
        finish.division = *division;
        memcpy(finish.windows, &dims[CLT_DEPTH], sizeof finish.windows);
        output.finish = &finish;
    }

    pool_step steps[3];
    const int count = list_steps(steps, &job, &pool);
    clt_status status = CLT_OK;
    for (int i = 0; i < count && status == CLT_OK; i++) {
        pool_array to = i == count - 1 ? output : (pool_array){0};
        status = run_step(&job, &to, &from, dims, steps[i]);
        release_array(&from);
        from = to;
    }
    release_array(&from);
    return status;
}

clt_status clt_max_pool_in_stages(const clt_pool_geometry *pool, const clt_view *input,
                                  const clt_view *values, const clt_view *indices) {
    return pool_in_stages(*pool, NULL, input, (pool_array){.values = values, .indices = indices});
}

clt_status clt_average_in_stages(const clt_windows *windows, const clt_view *input,
                                 const clt_view *values) {
    const clt_division division = {.applies = true,
                                   .result_tag = values->dtype,
                                   .divisor = windows->divisor,
                                   .counts_padding = windows->counts_padding};
    return pool_in_stages(windows->pool, &division, input, (pool_array){.values = values});
}
