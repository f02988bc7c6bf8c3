#include "ops/index/advanced/scattering.h"

#include "core/overlap.h"
#include "ops/index/index.h"
#include "ops/reduce/order.h"
#include "ops/select/select.h"
#include "ops/target.h"

/* A GPU's work-item goes through a line of up to this length by itself. */
enum { SHORT_LINE = 16 };

clt_status clt_check_values_for(const clt_view *input, const clt_view *values, const char *name) {
    if (values->dtype != input->dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, and must be %s like the input", name,
                        clt_dtype_name(values->dtype), clt_dtype_name(input->dtype));
    return clt_check_context(values, name, clt_view_context(input));
}

clt_status clt_spread_value(clt_view *values, clt_temporaries *temporaries, clt_scalar value,
                            const clt_view *result) {
    clt_view one = {.rank = 0};
    CLT_TRY(clt_add_temporary(&one, temporaries, result->dtype, clt_view_context(result)));
    *values = clt_expanded_to(&one, values);
    return clt_fill_view(&one, value);
}

/* Makes *view a copy in this dtype. What was repeated is copied only once. */
static clt_status set_aside(clt_view *view, clt_temporaries *temporaries, clt_dtype dtype) {
    const clt_view distinct = clt_view_without_repeats(view);
    clt_view copy = distinct;
    CLT_TRY(clt_add_temporary(&copy, temporaries, dtype, clt_view_context(view)));
    *view = clt_expanded_to(&copy, view);
    return clt_copy_view(&copy, &distinct);
}

/* Sorts each line of the index stably, which brings together the values that meet. */
static clt_status sort_index(clt_view *origins, clt_scattering *work,
                             clt_temporaries *temporaries) {
    clt_context *context = clt_view_context(&work->index);
    clt_view index = clt_view_without_repeats(&work->index);
    index.sizes[work->dim] = work->values.sizes[work->dim];
    CLT_TRY(clt_make_dense(&index, clt_next_temporary(temporaries), CLT_INT64, NULL));
    work->index = *origins = index;
    CLT_TRY(clt_add_temporary(&work->index, temporaries, CLT_INT64, context));
    CLT_TRY(clt_add_temporary(origins, temporaries, CLT_INT64, context));

    int order[CLT_MAX_RANK];
    for (int i = 0; i < index.rank; i++)
        order[i] = index.rank - 1 - i;
    clt_lines lines = {.k = index.sizes[work->dim]};
    clt_find_lines(&lines, &index, order, 1U << work->dim);
    lines.order = clt_make_order(CLT_INT64, CLT_SMALLEST_FIRST);
    const clt_lists sorted = {&work->index, origins, {lines.k * lines.columns, lines.columns, 1}};
    return clt_select_best(&sorted, &index, &lines);
}

static bool needs_sorting(const clt_scattering *work) {
    return work->values.sizes[work->dim] > SHORT_LINE && !clt_scatters_in_any_order(work) &&
           clt_is_tuned_for(clt_view_context(&work->result), clt_scattered_dtype(work), CLT_ON_GPU);
}

clt_status clt_start_from_input(const clt_view *out, const clt_view *input) {
    return clt_overlap_of(out, input) != CLT_IDENTICAL ? clt_copy_view(out, input) : CLT_OK;
}

clt_status clt_copy_and_scatter(const clt_view *out, const clt_view *input, clt_scattering *work,
                                clt_temporaries *temporaries) {
    if (clt_overlap_of(out, &work->values) != CLT_APART)
        CLT_TRY(set_aside(&work->values, temporaries, out->dtype));
    clt_view origins;
    const bool sorts = needs_sorting(work);
    if (sorts)
        CLT_TRY(sort_index(&origins, work, temporaries));
    else if (work->index.dtype != CLT_INT64 || clt_overlap_of(out, &work->index) != CLT_APART)
        CLT_TRY(set_aside(&work->index, temporaries, CLT_INT64));
    CLT_TRY(clt_start_from_input(out, input));
    return clt_launch_scatter(work, sorts ? &origins : NULL);
}
