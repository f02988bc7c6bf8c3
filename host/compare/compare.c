/* Finds where two tensors differ, and by how much. */
#include "core/tensor.h"
#include "ops/host_elements.h"

#include <cltensor/compare.h>

#include <string.h>

/* Blocks whose bytes are equal are passed over at the speed of memcmp. */
enum { BLOCK_ELEMENTS = 1024 };

/* The element's place among all values of its dtype, so that neighbours differ by 1. */
static uint64_t place_in_order(const void *elements, int64_t index, clt_dtype dtype) {
    const size_t size = (size_t)clt_item_size(dtype);
    const uint64_t sign = (uint64_t)1 << (8 * size - 1);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * size, size);
    if (dtype == CLT_BOOL)
        return bits != 0;
    if (clt_dtype_is_float(dtype) && (bits & sign))
        return sign - 1 - (bits ^ sign);
    return clt_dtypes[dtype].is_signed ? bits ^ sign : bits;
}

static bool is_nan(clt_scalar scalar) {
    return scalar.kind == CLT_SCALAR_FLOAT && isnan(scalar.f);
}

/* Fills in all but the coordinates. Returns false if the two agree. */
static bool measure(clt_difference *difference, const void *actual, const void *expected,
                    int64_t index, clt_dtype dtype) {
    const uint64_t here = place_in_order(actual, index, dtype);
    const uint64_t there = place_in_order(expected, index, dtype);
    if (here == there)
        return false;
    const clt_scalar got = difference->actual = clt_scalar_at(actual, index, dtype);
    const clt_scalar wanted = difference->expected = clt_scalar_at(expected, index, dtype);
    if (is_nan(got) || is_nan(wanted)) {
        difference->ulp = CLT_ULP_UNORDERED;
        difference->absolute = difference->relative = INFINITY;
        return is_nan(got) != is_nan(wanted);
    }
    difference->ulp = here > there ? here - there : there - here;
    const double absolute =
        clt_dtype_is_float(dtype) ? fabs(got.f - wanted.f) : (double)difference->ulp;
    difference->absolute = absolute;
    difference->relative =
        absolute == 0 || isinf(absolute) ? absolute : absolute / fabs(clt_scalar_to_double(wanted));
    return true;
}

static void record(clt_difference *kept, const clt_difference *difference, int64_t index,
                   const clt_view *shape) {
    *kept = *difference;
    for (int dim = shape->rank - 1; dim >= 0; dim--) {
        kept->coordinates[dim] = index % shape->sizes[dim];
        index /= shape->sizes[dim];
    }
}

static void compare_range(clt_comparison *comparison, const char *actual, const char *expected,
                          int64_t first, int64_t end, const clt_view *shape) {
    clt_difference difference = {0};
    for (int64_t index = first; index < end; index++) {
        if (!measure(&difference, actual, expected, index, shape->dtype))
            continue;
        if (comparison->differing++ == 0)
            record(&comparison->first, &difference, index, shape);
        if (difference.ulp > comparison->worst.ulp)
            record(&comparison->worst, &difference, index, shape);
        comparison->max_absolute = fmax(comparison->max_absolute, difference.absolute);
        comparison->max_relative = fmax(comparison->max_relative, difference.relative);
    }
}

static void compare_elements(clt_comparison *comparison, const char *actual, const char *expected,
                             const clt_view *shape) {
    const int64_t size = clt_item_size(shape->dtype);
    *comparison = (clt_comparison){.rank = shape->rank, .elements = clt_view_count(shape)};
    for (int64_t first = 0; first < comparison->elements; first += BLOCK_ELEMENTS) {
        const int64_t count = clt_smaller(BLOCK_ELEMENTS, comparison->elements - first);
        if (memcmp(actual + first * size, expected + first * size, (size_t)(count * size)) != 0)
            compare_range(comparison, actual, expected, first, first + count, shape);
    }
}

static clt_status compare(clt_comparison *comparison, const clt_tensor *actual,
                          const clt_tensor *expected) {
    CLT_REQUIRE(comparison);
    CLT_REQUIRE(actual);
    CLT_REQUIRE(expected);
    if (!clt_same_shape(&actual->view, &expected->view))
        return clt_fail(CLT_BAD_SHAPE, "the shapes differ: %s and %s",
                        clt_view_shape(&actual->view).text, clt_view_shape(&expected->view).text);
    if (actual->view.dtype != expected->view.dtype)
        return clt_fail(CLT_BAD_DTYPE, "the dtypes differ: %s and %s",
                        clt_dtype_name(actual->view.dtype), clt_dtype_name(expected->view.dtype));
    clt_host_elements got;
    clt_host_elements wanted = {0};
    clt_status status = clt_open_elements(&got, actual);
    if (status == CLT_OK)
        status = clt_open_elements(&wanted, expected);
    if (status == CLT_OK)
        compare_elements(comparison, got.data, wanted.data, &actual->view);
    clt_close_elements(&got);
    clt_close_elements(&wanted);
    return status;
}

clt_status clt_compare(clt_comparison *comparison, const clt_tensor *actual,
                       const clt_tensor *expected) {
    return clt_named("compare", compare(comparison, actual, expected));
}
