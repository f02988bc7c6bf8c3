/* gather, and index_select, which is a gather whose index repeats along the other dims. */
#include "ops/movement.h"
#include "ops/run.h"
#include "ops/views.h"
#include "plan/plan.h"
#include "plan/task.h"

#include <inttypes.h>
#include <string.h>

enum { TILE_ELEMENTS = 4096, WORK_PER_INDEX = 48 };

static clt_status check_indices(const clt_view *index, const char *name, int64_t lowest,
                                int64_t limit) {
    clt_scalar found = clt_none();
    for (int end = 0; end == 0 || (end == 1 && found.i >= lowest); end++) {
        clt_tensor *extreme = NULL;
        clt_status status =
            (end ? clt_amax : clt_amin)(&extreme, &(clt_tensor){.view = *index}, (clt_dims){0});
        if (status == CLT_OK)
            status = clt_item(&found, extreme);
        clt_release(extreme);
        CLT_TRY(status);
    }
    if (found.i >= lowest && found.i < limit)
        return CLT_OK;
    return clt_fail(CLT_BAD_INDEX,
                    "%s holds %" PRId64 ", which is out of range for a size of %" PRId64, name,
                    found.i, limit);
}

clt_status clt_report_bad_index(const clt_view *index, const char *name, int64_t lowest,
                                int64_t limit) {
    CLT_TRY(check_indices(index, name, lowest, limit));
    return clt_fail(CLT_BAD_INDEX, "a kernel found %s out of range, but a second look does not",
                    name);
}

static clt_status launch(const clt_view *out, const clt_view *input, int dim,
                         const clt_view *index) {
    clt_view rest = *input;
    memcpy(rest.sizes, out->sizes, sizeof rest.sizes);
    rest.strides[dim] = 0;
    clt_plan plan;
    clt_make_plan(&plan, (const clt_view *[]){out, index, &rest}, 3, 1, true);

    clt_task task;
    clt_gathering *gathering = &task.geometry.gathering;
    clt_begin_task(&task, clt_view_context(out), CLT_ROUTINE_GATHER, clt_bits_dtype(out->dtype));
    *gathering = (clt_gathering){
        .rank = plan.rank, .limit = input->sizes[dim], .stride = input->strides[dim]};
    for (int d = 0; d < clt_larger(plan.rank, 2); d++) {
        gathering->sizes[d] = plan.sizes[d];
        for (int k = 0; k < 3; k++)
            gathering->strides[k][d] = plan.operands[k].strides[d];
    }
    task.checks_indices = true;
    task.count = plan.count;
    task.work = clt_work(plan.count,
                         gathering->strides[1][0] ? WORK_PER_INDEX : 3 * clt_item_size(out->dtype));
    task.shape = task.shape == CLT_SHAPE_TILE ? CLT_SHAPE_TILE : CLT_SHAPE_ONE;
    if (task.shape == CLT_SHAPE_TILE) {
        clt_tiling *tiling = &gathering->tiling;
        tiling->columns = clt_smaller(plan.sizes[0], TILE_ELEMENTS);
        tiling->rows = TILE_ELEMENTS / tiling->columns;
        task.count = plan.count / (plan.sizes[0] * plan.sizes[1]) *
                     clt_divide_up(plan.sizes[0], tiling->columns) *
                     clt_divide_up(plan.sizes[1], tiling->rows);
    }
    return clt_run_task(&task, input, index, out, NULL);
}

/* The views have at least one dim. */
static clt_status compute(const clt_view *out, const clt_view *input, int dim,
                          const clt_view *given, bool selects) {
    clt_view index = *given;
    clt_tensor *widened = NULL;
    clt_status status = input->sizes[dim] ? CLT_OK : CLT_BAD_INDEX;
    if (status == CLT_OK && index.dtype != CLT_INT64)
        status = clt_make_dense(&index, &widened, CLT_INT64, NULL);
    for (int after = dim + 1; selects && after < input->rank; after++)
        clt_view_add_dim(&index, index.rank);
    if (status == CLT_OK)
        status = launch(out, input, dim, &index);
    clt_release(widened);
    return status == CLT_BAD_INDEX ? clt_report_bad_index(given, "index", 0, input->sizes[dim])
                                   : status;
}

static clt_view with_a_dim(const clt_view *view) {
    clt_view made = *view;
    if (made.rank == 0)
        clt_view_add_dim(&made, 0);
    return made;
}

static clt_status find_layout(clt_view *layout, const clt_view *input, int dim,
                              const clt_view *index, bool selects) {
    const clt_view source = with_a_dim(input);
    const clt_view positions = with_a_dim(index);
    if (index->dtype != CLT_INT64 && index->dtype != CLT_INT32)
        return clt_fail(CLT_BAD_DTYPE, "index is %s, and must be int64 or int32",
                        clt_dtype_name(index->dtype));
    bool fits = selects ? positions.rank == 1 && (input->rank > 0 || positions.sizes[0] == 1)
                        : positions.rank == source.rank;
    for (int d = 0; !selects && fits && d < source.rank; d++)
        fits = d == dim || positions.sizes[d] <= source.sizes[d];
    /* gather reads nothing for an empty index, so any shape will do. */
    if (!fits && (selects || clt_view_count(index) > 0))
        return clt_fail(CLT_BAD_SHAPE, "index %s does not suit the input %s: it must %s",
                        clt_view_shape(index).text, clt_view_shape(input).text,
                        selects ? "be a list of positions"
                                : "have as many dims, and be no longer along the others");
    *layout = selects ? *input : *index;
    layout->sizes[dim] = selects ? positions.sizes[0] : layout->sizes[dim];
    layout->dtype = input->dtype;
    CLT_TRY(clt_check_sizes(layout));
    clt_view_pack(layout, NULL);
    return CLT_OK;
}

clt_status clt_call_gather(clt_tensor_list *results, const clt_arg *args, int which) {
    const clt_view *const inputs[] = {&args[0].tensor->view, &args[2].tensor->view};
    const bool selects = which == CLT_OP_index_select;
    int dim = 0;
    clt_view layout;
    CLT_TRY(clt_check_context(inputs[1], "index", clt_view_context(inputs[0])));
    CLT_TRY(clt_wrap_any_dim(&dim, args[1].integer, inputs[0]));
    CLT_TRY(find_layout(&layout, inputs[0], dim, inputs[1], selects));
    if (clt_view_count(&layout) == 0 && clt_view_count(inputs[1]) > 0) /* no kernel will look */
        CLT_TRY(check_indices(inputs[1], "index", 0, inputs[0]->sizes[dim]));
    clt_outputs outputs;
    clt_status status = clt_open_outputs(&outputs, results->items, NULL, &layout, inputs, 2);
    if (status == CLT_OK && clt_view_count(&layout) > 0) {
        const clt_view views[] = {with_a_dim(outputs.values), with_a_dim(inputs[0]),
                                  with_a_dim(inputs[1])};
        status = compute(&views[0], &views[1], dim, &views[2], selects);
    }
    return clt_close_outputs(&outputs, status);
}
