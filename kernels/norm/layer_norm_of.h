/* Template: layer norm, which gives each line a mean of 0 and a variance of 1.
 *
 * A line's rounded mean serves only as a centre. The deviations from it are added up too, and their
 * mean corrects both the results and the variance. So a line of large, close values loses no
 * digits, and a constant line gives exact zeros. RMS norm is the same with a mean of 0. */
#include "kernels/norm/layer_norm.h"

#include "kernels/lines/deviations_of.h"

typedef struct {
    CLT_WIDE centre;
    CLT_WIDE correction; /* from the centre to the true mean */
    CLT_WIDE scale;
} CLT_FN(line_statistics);

CLT_INLINE CLT_WIDE CLT_FN(per_element)(const clt_layer_norm_geometry *geometry, CLT_WIDE sum) {
    return CLT_WIDE_FN(divide)(sum, (CLT_WIDE)geometry->lines.length);
}

CLT_INLINE CLT_FN(line_statistics)
    CLT_FN(statistics_of_sums)(const clt_layer_norm_geometry *geometry, CLT_WIDE centre,
                               CLT_WIDE deviations, CLT_WIDE squares) {
    const CLT_WIDE correction = geometry->is_rms ? 0 : CLT_FN(per_element)(geometry, deviations);
    const CLT_WIDE variance = CLT_FN(per_element)(geometry, squares) - correction * correction;
    const CLT_WIDE epsilon = CLT_WIDE_FN(from_bits)(geometry->epsilon_bits);
    /* Rounding can leave the variance just below zero. */
    const CLT_WIDE spread = CLT_WIDE_FN(sqrt)((variance < 0 ? 0 : variance) + epsilon);
    const CLT_FN(line_statistics) statistics = {centre, correction, CLT_WIDE_FN(divide)(1, spread)};
    return statistics;
}

CLT_INLINE CLT_FN(line_statistics)
    CLT_FN(statistics_of_line)(const clt_layer_norm_geometry *geometry,
                               CLT_GLOBAL const CLT_T *line) {
    const clt_i64 length = geometry->lines.length;
    const CLT_WIDE zero = 0;
    CLT_WIDE centre = 0;
    CLT_WIDE deviations = 0;
    if (!geometry->is_rms) {
        centre =
            CLT_FN(per_element)(geometry, CLT_FN(deviations_whole_line)(line, length, 1, &zero));
        deviations = CLT_FN(deviations_whole_line)(line, length, 1, &centre);
    }
    const CLT_WIDE squares = CLT_FN(squares_whole_line)(line, length, 1, &centre);
    return CLT_FN(statistics_of_sums)(geometry, centre, deviations, squares);
}

CLT_INLINE CLT_WIDE CLT_FN(standardised)(CLT_T item, CLT_FN(line_statistics) statistics) {
    return (CLT_WIDEN(item) - statistics.centre - statistics.correction) * statistics.scale;
}

CLT_INLINE CLT_WIDE CLT_FN(parameter)(CLT_GLOBAL const void *parameters, clt_i64 position,
                                      bool is_narrow) {
    return is_narrow ? CLT_WIDEN(((CLT_GLOBAL const CLT_T *)parameters)[position])
                     : ((CLT_GLOBAL const CLT_WIDE *)parameters)[position];
}

/* The result for the element at this position in its line. */
CLT_INLINE CLT_T CLT_FN(normalised)(CLT_T item, clt_i64 position,
                                    CLT_FN(line_statistics) statistics, clt_layer_norm_operands at,
                                    bool has_narrow_parameters) {
    CLT_WIDE result = CLT_FN(standardised)(item, statistics);
    if (at.weight)
        result *= CLT_FN(parameter)(at.weight, position, has_narrow_parameters);
    if (at.bias)
        result += CLT_FN(parameter)(at.bias, position, has_narrow_parameters);
    return CLT_NARROW(result);
}

/* An item is a line. */
CLT_FORM(CLT_FN(layer_norm_reference), clt_layer_norm_operands, clt_layer_norm_geometry, geometry) {
    const clt_i64 length = geometry->lines.length;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + number * length;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + number * length;
    const CLT_FN(line_statistics) statistics = CLT_FN(statistics_of_line)(geometry, from);
    for (clt_i64 i = 0; i < length; i++)
        to[i] = CLT_FN(normalised)(from[i], i, statistics, at, geometry->has_narrow_parameters);
    return 0;
}
