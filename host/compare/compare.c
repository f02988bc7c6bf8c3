/* Compares two tensors, and if they differ, looks for a layout in which they would not. */
#include "compare/elements.h"
#include "compare/host_elements.h"
#include "core/tensor.h"

#include <stdio.h>
#include <string.h>

/* A permutation that moves one dim. A negative dim counts from the end. */
typedef struct {
    int least_rank;
    int from;
    int to;
    const char *name;
} layout_change;

static const layout_change changes[] = {
    {4, 1, -1, "channels first against channels last, as NCHW against NHWC"},
    {4, -1, 1, "channels last against channels first, as NHWC against NCHW"},
    {2, -2, -1, "the last two dims are swapped"},
    {3, 0, -1, "the first dim is last, as CHW against HWC"},
    {3, -1, 0, "the last dim is first, as HWC against CHW"},
};

static clt_elements permuted(const clt_elements *elements, const layout_change *change,
                             int64_t *dims) {
    clt_elements result = *elements;
    const int rank = elements->layout.rank;
    const int from = (change->from + rank) % rank;
    const int to = (change->to + rank) % rank;
    int next = 0; /* The dims that do not move keep their order. */
    for (int dim = 0; dim < rank; dim++) {
        if (dim == to) {
            dims[dim] = from;
        } else {
            if (next == from)
                next++;
            dims[dim] = next++;
        }
        result.layout.sizes[dim] = elements->layout.sizes[dims[dim]];
        result.layout.strides[dim] = elements->layout.strides[dims[dim]];
    }
    return result;
}

/* Sets comparison->layout if permuting side `moved` gives the other side, or, for a side that was
 * dumped in the wrong layout under the right shape, the other side's memory. */
static clt_status try_permuting(clt_comparison *comparison, clt_threads *threads,
                                const clt_elements *const sides[2], int moved,
                                const layout_change *change, clt_compare_options options) {
    int64_t dims[CLT_MAX_RANK];
    clt_elements tried[2];
    tried[moved] = permuted(sides[moved], change, dims);
    tried[!moved] = *sides[!moved];
    clt_view *unmoved = &tried[!moved].layout;
    const bool relabelled = !clt_same_shape(&tried[moved].layout, unmoved);
    if (relabelled && (!comparison->same_shape || !clt_view_is_contiguous(unmoved)))
        return CLT_OK;
    if (relabelled) {
        memcpy(unmoved->sizes, tried[moved].layout.sizes, sizeof unmoved->sizes);
        clt_view_pack(unmoved, NULL);
    }
    clt_comparison trial = {0};
    options.map = NULL;
    CLT_TRY(clt_scan_elements(&trial, threads, &tried[0], &tried[1], &options, true));
    if (trial.agree)
        snprintf(comparison->layout, sizeof comparison->layout,
                 "They differ only by layout: the %s, permuted by %.50s, is the %s%s (%s).",
                 moved ? "second" : "first", clt_shape_text(unmoved->rank, dims).text,
                 moved ? "first" : "second", relabelled ? "'s memory" : "", change->name);
    return CLT_OK;
}

static clt_status look_for_layout(clt_comparison *comparison, clt_threads *threads,
                                  const clt_elements *const sides[2],
                                  const clt_compare_options *options) {
    const int rank = sides[0]->layout.rank;
    if (rank != sides[1]->layout.rank || clt_view_count(&sides[0]->layout) < 2)
        return CLT_OK;
    /* If the shapes match, either side may be the one that was dumped in the wrong layout. */
    const int sides_to_try = comparison->same_shape ? 2 : 1;
    for (int moved = 0; moved < sides_to_try; moved++) {
        for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
            if (rank >= changes[i].least_rank && !comparison->layout[0])
                CLT_TRY(try_permuting(comparison, threads, sides, moved, &changes[i], *options));
        }
    }
    return CLT_OK;
}

static clt_compared summary_of(const clt_view *view) {
    clt_compared summary = {view->dtype, view->rank, {0}};
    memcpy(summary.sizes, view->sizes, view->rank * sizeof *view->sizes);
    return summary;
}

clt_status clt_compare_elements(clt_comparison *comparison, clt_threads *threads,
                                const clt_elements *actual, const clt_elements *expected,
                                const clt_compare_options *options) {
    static const clt_compare_options exact = {0};
    CLT_REQUIRE(comparison);
    options = options ? options : &exact;
    if (!(options->rtol >= 0 && options->atol >= 0 && isfinite(options->rtol + options->atol)))
        return clt_fail(CLT_BAD_ARGUMENT, "rtol and atol must be finite and not negative");
    *comparison = (clt_comparison){.same_shape = clt_same_shape(&actual->layout, &expected->layout),
                                   .actual = summary_of(&actual->layout),
                                   .expected = summary_of(&expected->layout)};
    if (comparison->same_shape)
        CLT_TRY(clt_scan_elements(comparison, threads, actual, expected, options, false));
    if (comparison->agree)
        return CLT_OK;
    return look_for_layout(comparison, threads, (const clt_elements *[]){actual, expected},
                           options);
}

static clt_status compare(clt_comparison *comparison, const clt_tensor *actual,
                          const clt_tensor *expected, const clt_compare_options *options) {
    CLT_REQUIRE(actual);
    CLT_REQUIRE(expected);
    const clt_tensor *const tensors[] = {actual, expected};
    clt_host_elements opened[2] = {0};
    clt_elements sides[2];
    clt_status status = CLT_OK;
    for (int side = 0; side < 2 && status == CLT_OK; side++) {
        status = clt_open_elements(&opened[side], tensors[side]);
        sides[side] = (clt_elements){.data = opened[side].data, .layout = tensors[side]->view};
        clt_view_pack(&sides[side].layout, NULL);
    }
    if (status == CLT_OK)
        status = clt_compare_elements(comparison, &clt_context_of(expected)->threads, &sides[0],
                                      &sides[1], options);
    clt_close_elements(&opened[0]);
    clt_close_elements(&opened[1]);
    return status;
}

clt_status clt_compare(clt_comparison *comparison, const clt_tensor *actual,
                       const clt_tensor *expected, const clt_compare_options *options) {
    return CLT_PUBLIC_CALL("compare", compare(comparison, actual, expected, options));
}
