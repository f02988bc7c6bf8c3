/* Turns the writing of values at indices into launches. */
#ifndef CLT_OPS_INDEX_ADVANCED_SCATTERING_H
#define CLT_OPS_INDEX_ADVANCED_SCATTERING_H

#include "kernels/scatter/scatter.h"
#include "ops/index/advanced/temporaries.h"

/* The three views have one rank. Each value goes to its own position in the result, except along
 * `dim`, where the index gives the position. */
typedef struct {
    clt_view result;
    clt_view values; /* of the result's dtype, and not empty */
    clt_view index;  /* it broadcasts to the values */
    int dim;
    clt_scatter_mode mode;
    bool is_distinct; /* no line of the index has a position twice */
    bool is_checked;  /* the index is in range, so nothing need wait for the kernel */
} clt_scattering;

/* Refuses values of another dtype or context than the input's. */
clt_status clt_check_values_for(const clt_view *input, const clt_view *values, const char *name);

/* Copies the input to `out`, unless the two are the same. */
clt_status clt_start_from_input(const clt_view *out, const clt_view *input);

/* Makes `out` a copy of the input, and scatters into work->result, which is a view of `out`. Any of
 * the other views may overlap `out`. CLT_BAD_INDEX comes with no message, and after part of the
 * work. */
clt_status clt_copy_and_scatter(const clt_view *out, const clt_view *input, clt_scattering *work,
                                clt_temporaries *temporaries);

/* Makes *values a new tensor of one element, which is expanded to their shape. */
clt_status clt_spread_value(clt_view *values, clt_temporaries *temporaries, clt_scalar value,
                            const clt_view *result);

/* scatter_kernel.c. The index is int64. origins is as in
 * clt_scatter_operands. */
clt_status clt_launch_scatter(const clt_scattering *work, const clt_view *origins);
clt_dtype clt_scattered_dtype(const clt_scattering *work);
bool clt_scatters_in_any_order(const clt_scattering *work);

#endif
