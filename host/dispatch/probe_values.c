/* The seeded values that probes run on. */
#include "dispatch/probe.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { SPECIALS = 24, ORDINARY_EXPONENTS = 3, WIDE_EXPONENTS = 40 };

_Static_assert(CLT_SPECIAL_PAIRS == SPECIALS * SPECIALS, "each special value meets each");

static uint64_t draw_bits(clt_probe *probe) {
    const uint64_t high = (uint32_t)jrand48(probe->random);
    return high << 32 | (uint32_t)jrand48(probe->random);
}

int64_t clt_draw_below(clt_probe *probe, int64_t limit) {
    return (int64_t)clt_multiply_high_64(draw_bits(probe), (uint64_t)limit);
}

static clt_value draw_float(clt_probe *probe, clt_dtype dtype, int largest_exponent) {
    const double fraction = (double)(int64_t)draw_bits(probe) * 0x1p-63;
    const int exponent = (int)clt_draw_below(probe, 2L * largest_exponent + 1) - largest_exponent;
    return clt_value_of(clt_float(ldexp(fraction, exponent)), dtype);
}

/* Each length in bits is as likely as another. */
static clt_value draw_integer(clt_probe *probe, clt_dtype dtype) {
    const int64_t length = 2 + clt_draw_below(probe, 8L * clt_item_size(dtype) - 1);
    return clt_value_of(clt_int((int64_t)draw_bits(probe) >> (64 - length)), dtype);
}

clt_value clt_draw_ordinary_value(clt_probe *probe, clt_dtype dtype) {
    if (dtype == CLT_BOOL)
        return (clt_value){.u64 = draw_bits(probe) & 1};
    return clt_kind_of(dtype) == CLT_KIND_FLOAT ? draw_float(probe, dtype, ORDINARY_EXPONENTS)
                                                : draw_integer(probe, dtype);
}

static clt_value special_float(clt_dtype dtype, int64_t number) {
    const double largest = clt_dtypes[dtype].largest;
    const double denormal = 0.125 / largest;
    const double specials[SPECIALS] = {
        0.0, -0.0, 1,   -1, INFINITY, -INFINITY, NAN,  -NAN, largest, -largest, denormal, -denormal,
        0.5, -1.5, 2.5, 3,  -2,       0.1,       1e-3, 88.5, -104,    65520,    0x1p31,   -0x1p63};
    return clt_value_of(clt_float(specials[number]), dtype);
}

static clt_value special_integer(clt_dtype dtype, int64_t number) {
    const int64_t most = INT64_MAX >> (64 - 8 * clt_item_size(dtype));
    const int64_t specials[SPECIALS] = {0,  1,  -1, 2,   -2,   3,        -3,    7,
                                        8,  15, 16, 31,  32,   63,       64,    100,
                                        -7, -8, 10, 255, most, most - 1, ~most, -most};
    return clt_value_of(clt_int(specials[number]), dtype);
}

static clt_value special_value(clt_dtype dtype, int64_t number) {
    return clt_kind_of(dtype) == CLT_KIND_FLOAT ? special_float(dtype, number)
                                                : special_integer(dtype, number);
}

/* Half are special values, and the rest come from the dtype's whole range. */
static clt_value draw_unusual_value(clt_probe *probe, clt_dtype dtype) {
    const int64_t kind = clt_draw_below(probe, 4);
    if (kind < 2 || dtype == CLT_BOOL)
        return special_value(dtype, clt_draw_below(probe, SPECIALS));
    if (kind == 2 && clt_kind_of(dtype) == CLT_KIND_FLOAT)
        return draw_float(probe, dtype, WIDE_EXPONENTS);
    return (clt_value){.u64 = draw_bits(probe)};
}

static clt_value draw_element(clt_probe *probe, int operand, int64_t position,
                              clt_probe_values values) {
    enum { TIED_VALUES = 4 }; /* the first of the special values */
    const clt_view *view = &probe->operands[operand].view;
    if (values.pairs_specials && position < CLT_SPECIAL_PAIRS)
        return special_value(view->dtype, operand % 2 ? position % SPECIALS : position / SPECIALS);
    if (values.special_one_in && clt_draw_below(probe, values.special_one_in) == 0)
        return draw_unusual_value(probe, view->dtype);
    if (values.has_ties && position < view->sizes[0] / 2)
        return special_value(view->dtype, clt_draw_below(probe, TIED_VALUES));
    return clt_draw_ordinary_value(probe, view->dtype);
}

static bool is_denormal_as_float32(clt_value value, clt_dtype dtype) {
    if (clt_compute_dtype(dtype) != CLT_FLOAT32)
        return false;
    const double number = clt_scalar_at(&value, 0, dtype).f;
    return number != 0 && fabs(number) < FLT_MIN;
}

clt_status clt_add_probe_input(clt_probe *probe, int number, clt_dtype dtype, int64_t count,
                               clt_probe_values values) {
    CLT_TRY(clt_add_probe_operand(probe, number, dtype, count));
    const bool takes_denormals = probe->launch.context->device.denormals;
    const int size = clt_item_size(dtype);
    char *elements = clt_probe_elements(probe, number);
    for (int64_t position = 0; position < count; position++) {
        clt_value value = draw_element(probe, number, position, values);
        /* A device without denormals may keep one or flush it, so neither answer would be wrong. */
        if (!takes_denormals && is_denormal_as_float32(value, dtype))
            value.u64 = 0;
        memcpy(elements + position * size, &value, size);
    }
    return CLT_OK;
}
