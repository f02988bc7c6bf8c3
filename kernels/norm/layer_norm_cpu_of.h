/* Template: a CPU's form of layer_norm_of.h. An item is a line, which stays in the cache from the
 * first of its passes to the last. */
#include "kernels/norm/layer_norm_of.h"

CLT_FORM(CLT_FN(layer_norm_cpu), clt_layer_norm_operands, clt_layer_norm_geometry, geometry) {
    const clt_i64 length = geometry->lines.length;
    const clt_i64 stretch = CLT_SPAN / 4;
    CLT_GLOBAL const CLT_T *from = (CLT_GLOBAL const CLT_T *)at.input + number * length;
    CLT_GLOBAL CLT_T *to = (CLT_GLOBAL CLT_T *)at.values + number * length;
    const CLT_FN(line_statistics) statistics = CLT_FN(statistics_of_line)(geometry, from);
    CLT_AS_WRITTEN
    for (clt_i64 first = 0; first < length; first += stretch) {
        const clt_i64 end = clt_smaller(first + stretch, length);
        /* The next line arrives while this one is written. */
        clt_prefetch((size_t)(from + first) + length * sizeof *from, (end - first) * sizeof *from);
        CLT_VECTORIZE
        for (clt_i64 i = first; i < end; i++)
            to[i] = CLT_FN(normalised)(from[i], i, statistics, at, false);
    }
    return 0;
}
