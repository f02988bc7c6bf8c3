/* Lists the forms of a product, and launches one. */
#include "ops/matmul/kernel.h"

#include "backends/cpu/loop.h"
#include "core/tensor.h"

#include <stdlib.h>

enum { WORK_PER_STEP = 64 }; /* of a chain, each of whose steps waits for the last */

static bool is_small_axis(const clt_window_axis *axis) {
    enum { LIMIT = 1 << 28, MOST_LANES = 16 }; /* a vector's spare lanes have positions too */
    return axis->size < LIMIT && llabs(axis->padding) < LIMIT &&
           clt_work(axis->outputs + MOST_LANES, axis->stride) < LIMIT &&
           clt_work(axis->taps, llabs(axis->dilation)) < LIMIT;
}

bool clt_has_small_windows(const clt_product *product) {
    return is_small_axis(&product->y) && is_small_axis(&product->x);
}

int64_t clt_span_of_right(const clt_product *product) {
    if (!product->has_windows)
        return (product->depth - 1) * product->right.row +
               (product->columns - 1) * product->right.column + 1;
    const int64_t channels = product->depth / (product->y.taps * product->x.taps);
    return (channels - 1) * product->right.row + (product->y.size - 1) * product->y.step +
           (product->x.size - 1) * product->x.step + 1;
}

static bool plan_outputs(clt_grid *grid, const clt_launch *launch,
                         CLT_UNUSED const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    *CLT_PARAMETERS(clt_product, grid) = *product;
    grid->items = clt_count_outputs(product) * clt_count_split_blocks(product);
    grid->work = clt_work(clt_count_outputs(product), clt_work(product->depth + 4, WORK_PER_STEP));
    return true;
}

#define GPU_FORM(name, planner, specialiser)                                                       \
    static const clt_form name = {CLT_ON_GPU, false, planner,                                      \
                                  &(const clt_form_source){"kernels/matmul/" #name "_of.h", #name, \
                                                           clt_define_product_macros},             \
                                  .specialise = specialiser}

CLT_DEFINE_CPU_FORM(interleaved_depthwise_cpu, "kernels/matmul/interleaved_depthwise_cpu_of.h",
                    clt_plan_interleaved_depthwise);
CLT_DEFINE_CPU_FORM(planar_depthwise_cpu, "kernels/matmul/planar_depthwise_cpu_of.h",
                    clt_plan_planar_depthwise);
CLT_DEFINE_CPU_FORM(few_rows_cpu, "kernels/matmul/few_rows_cpu_of.h", clt_plan_few_rows_on_cpu);
CLT_DEFINE_CPU_FORM(product_cpu, "kernels/matmul/product_cpu_of.h", clt_plan_panels);
GPU_FORM(few_rows_gpu, clt_plan_few_rows_on_gpu, clt_choose_few_rows_layout);
GPU_FORM(product_gpu, clt_plan_product_tiles, clt_choose_product_tile);
CLT_DEFINE_REFERENCE_FORM(product_reference, "kernels/matmul/product_of.h", plan_outputs);
static const clt_kernel product_kernel = {"product",
                                          &clt_product_probes,
                                          {&interleaved_depthwise_cpu, &planar_depthwise_cpu,
                                           &few_rows_cpu, &product_cpu, &few_rows_gpu, &product_gpu,
                                           &product_reference}};

static bool plan_sums_of_blocks(clt_grid *grid, const clt_launch *launch,
                                CLT_UNUSED const clt_processor *processor) {
    const clt_product *product = launch->geometry;
    *CLT_PARAMETERS(clt_product, grid) = *product;
    grid->items = clt_count_outputs(product);
    grid->work = clt_work(grid->items, clt_count_blocks(product) * WORK_PER_STEP);
    return true;
}

CLT_DEFINE_REFERENCE_FORM(add_blocks_reference, "kernels/matmul/add_blocks_of.h",
                          plan_sums_of_blocks);
static const clt_kernel add_blocks_kernel = {
    "add_blocks", &clt_add_blocks_probes, {&add_blocks_reference}};

static clt_status launch_whole(const clt_product *product, const clt_view *out,
                               const clt_view *left, const clt_view *right, const clt_view *bias) {
    return clt_dispatch(&(clt_launch){
        .kernel = &product_kernel,
        .context = clt_view_context(out),
        .dtype = right->dtype,
        .outputs = CLT_VIEWS(out),
        .inputs = CLT_VIEWS(left, right, bias),
        .geometry = product,
    });
}

static clt_status launch_split(const clt_product *product, const clt_view *out,
                               const clt_view *left, const clt_view *right, const clt_view *bias) {
    clt_product split = *product;
    split.out.column = 1;
    split.out.row = product->columns;
    split.out.inner = split.out.row * product->rows;
    split.out.outer = split.out.inner * product->inner;
    split.block_stride = clt_count_outputs(product);
    clt_view layout;
    CLT_TRY(clt_view_init(&layout, left->dtype, 2,
                          (int64_t[]){clt_count_blocks(product), split.block_stride}));
    clt_tensor *sums = NULL;
    CLT_TRY(clt_tensor_allocate(&sums, clt_view_context(out), &layout));
    clt_status status = launch_whole(&split, &sums->view, left, right, NULL);
    if (status == CLT_OK)
        status = clt_dispatch(&(clt_launch){
            .kernel = &add_blocks_kernel,
            .context = clt_view_context(out),
            .dtype = out->dtype,
            .outputs = CLT_VIEWS(out),
            .inputs = CLT_VIEWS(&sums->view, bias),
            .geometry = product,
        });
    clt_release(sums);
    return status;
}

clt_status clt_launch_product(const clt_product *product, const clt_view *out, const clt_view *left,
                              const clt_view *right, const clt_view *bias) {
    const clt_context *context = clt_view_context(out);
    const bool splits = clt_is_tuned_for(context, out->dtype, CLT_ON_GPU) &&
                        clt_gpu_needs_split(product, &context->processor);
    return (splits ? launch_split : launch_whole)(product, out, left, right, bias);
}
