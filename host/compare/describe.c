/* A comparison in words. */
#include "compare/elements.h"

#include <inttypes.h>
#include <stdio.h>

clt_text clt_element_text(clt_scalar value, clt_dtype dtype) {
    clt_text text = clt_scalar_text(value);
    char *end = text.text;
    if (value.kind == CLT_SCALAR_FLOAT)
        sprintf(end, "%.*g", dtype == CLT_FLOAT64 ? 17 : 9, value.f);
    while (*end)
        end++;
    sprintf(end, " (0x%0*" PRIx64 ")", 2 * clt_item_size(dtype), clt_value_of(value, dtype).u64);
    return text;
}

static void describe_side(FILE *out, const clt_compared *side) {
    fprintf(out, "%s %s", clt_dtype_name(side->dtype),
            clt_shape_text(side->rank, side->sizes).text);
}

static void describe_difference(FILE *out, const char *label, const clt_difference *difference,
                                const clt_comparison *comparison, const char *const names[2]) {
    fprintf(out, "\n  %s at %s: %.40s %s, %.40s %s", label,
            clt_shape_text(comparison->expected.rank, difference->coordinates).text, names[0],
            clt_element_text(difference->actual, comparison->actual.dtype).text, names[1],
            clt_element_text(difference->expected, comparison->expected.dtype).text);
    if (difference->ulp != CLT_ULP_UNORDERED)
        fprintf(out, ", %" PRIu64 " ULP apart", difference->ulp);
}

static void describe(FILE *out, const clt_comparison *found, const char *const names[2]) {
    describe_side(out, &found->actual);
    if (!found->same_shape || found->actual.dtype != found->expected.dtype) {
        fputs(" against ", out);
        describe_side(out, &found->expected);
    }
    if (!found->same_shape) {
        fputs(": the shapes differ", out);
    } else if (found->agree) {
        fprintf(out, ": all %" PRId64 " elements agree", found->elements);
    } else {
        fprintf(out,
                ": %" PRId64 " of %" PRId64
                " elements differ, by up to %.3g absolute and %.3g relative",
                found->differing, found->elements, found->max_absolute, found->max_relative);
        if (found->nan_mismatches || found->infinity_mismatches)
            fprintf(out, "\n  NaN mismatches: %" PRId64 "; infinity mismatches: %" PRId64,
                    found->nan_mismatches, found->infinity_mismatches);
        describe_difference(out, "first", &found->first, found, names);
        describe_difference(out, "worst", &found->worst, found, names);
    }
    if (found->layout[0])
        fprintf(out, "\n  %s", found->layout);
}

clt_report clt_describe_comparison(const clt_comparison *comparison, const char *actual_name,
                                   const char *expected_name) {
    clt_report report = {""};
    FILE *out = comparison ? fmemopen(report.text, sizeof report.text - 1, "w") : NULL;
    if (out) {
        const clt_float_state callers_floats = clt_use_default_floats();
        describe(out, comparison,
                 (const char *[]){actual_name ? actual_name : "actual",
                                  expected_name ? expected_name : "expected"});
        clt_restore_floats(&callers_floats);
        fclose(out);
    }
    return report;
}
