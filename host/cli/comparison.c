/* A comparison as JSON, for compare and diff. */
#include "cli.h"

#include <inttypes.h>

static json_t *scalar_json(clt_scalar scalar) {
    if (scalar.kind == CLT_SCALAR_FLOAT)
        return number_json(scalar.f);
    return scalar.kind == CLT_SCALAR_UINT ? json_sprintf("%" PRIu64, scalar.u)
                                          : json_integer(scalar.i);
}

static json_t *difference_json(const clt_difference *difference, int rank,
                               const char *const names[2]) {
    const bool unordered = difference->ulp == CLT_ULP_UNORDERED;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "coordinates",
                     list_json(rank, difference->coordinates), names[0],
                     scalar_json(difference->actual), names[1], scalar_json(difference->expected),
                     "absolute", number_json(difference->absolute), "relative",
                     number_json(difference->relative), "ulp",
                     unordered ? json_null() : scalar_json(clt_uint(difference->ulp)));
}

static json_t *side_json(const clt_compared *side) {
    return json_pack("{s:s, s:o}", "dtype", clt_dtype_name(side->dtype), "shape",
                     list_json(side->rank, side->sizes));
}

json_t *comparison_json(const clt_comparison *comparison, const char *actual_name,
                        const char *expected_name) {
    const char *const names[] = {actual_name, expected_name};
    json_t *object =
        json_pack("{s:b, s:o, s:o, s:b, s:s?}", "agree", comparison->agree, actual_name,
                  side_json(&comparison->actual), expected_name, side_json(&comparison->expected),
                  "same_shape", comparison->same_shape, "layout",
                  comparison->layout[0] ? comparison->layout : NULL);
    ADD_INTEGER(object, comparison, elements);
    ADD_INTEGER(object, comparison, differing);
    if (comparison->differing > 0) {
        ADD_INTEGER(object, comparison, nan_mismatches);
        ADD_INTEGER(object, comparison, infinity_mismatches);
        json_object_set_new(object, "max_absolute", number_json(comparison->max_absolute));
        json_object_set_new(object, "max_relative", number_json(comparison->max_relative));
        json_object_set_new(object, "first",
                            difference_json(&comparison->first, comparison->expected.rank, names));
        json_object_set_new(object, "worst",
                            difference_json(&comparison->worst, comparison->expected.rank, names));
    }
    return object;
}
