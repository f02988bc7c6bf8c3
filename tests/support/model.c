#include "support/model.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold any 64-bit integer");

static bool is_half(clt_dtype dtype) {
    return dtype == CLT_FLOAT16 || dtype == CLT_BFLOAT16;
}

static bool is_signed_integer(clt_dtype dtype) {
    return dtype >= CLT_INT8 && dtype <= CLT_INT64;
}

static int fraction_bits(clt_dtype half) {
    return half == CLT_FLOAT16 ? 10 : 7;
}

static number decode_half(uint64_t bits, clt_dtype dtype) {
    const int width = fraction_bits(dtype);
    const int top = (1 << (15 - width)) - 1;
    const int exponent = (int)(bits >> width) & top;
    const int fraction = (int)bits & ((1 << width) - 1);
    const double finite = exponent ? ldexp(fraction + (1 << width), exponent - top / 2 - width)
                                   : ldexp(fraction, 1 - top / 2 - width);
    const double magnitude = exponent < top ? finite : fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static uint64_t encode_half(double value, clt_dtype dtype) {
    const int width = fraction_bits(dtype);
    const int top = (1 << (15 - width)) - 1;
    const uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return sign | (uint64_t)top << width | (isnan(value) ? 1U << (width - 1) : 0);
    const int lowest = 1 - top / 2;
    const int exponent = value == 0 || ilogb(value) < lowest ? lowest : ilogb(value);
    const double steps = rint(ldexp(fabs(value), width - exponent));
    return sign | (uint64_t)fmin(ldexp(exponent - lowest, width) + steps, ldexp(top, width));
}

static number from_bits(uint64_t bits, clt_dtype dtype) {
    const int spare = 64 - 8 * (int)clt_dtype_size(dtype);
    const union {
        uint64_t bits;
        float f32;
        double f64;
    } pun = {bits};
    if (clt_dtype_is_float(dtype))
        return is_half(dtype) ? decode_half(bits, dtype) : dtype == CLT_FLOAT32 ? pun.f32 : pun.f64;
    if (is_signed_integer(dtype))
        return (number)((int64_t)(bits << spare) >> spare);
    return dtype == CLT_BOOL ? (bits << spare) != 0 : (number)(bits << spare >> spare);
}

static uint64_t integer_bits(number value) {
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t to_bits(number value, clt_dtype dtype) {
    union {
        uint64_t bits;
        float f32;
        double f64;
    } pun = {0};
    if (dtype == CLT_FLOAT32)
        pun.f32 = (float)value;
    else if (dtype == CLT_FLOAT64)
        pun.f64 = (double)value;
    else if (is_half(dtype))
        pun.bits = encode_half((float)value, dtype);
    else
        pun.bits = dtype == CLT_BOOL ? value != 0 : integer_bits(value);
    return pun.bits;
}

number model_load(const void *elements, int64_t index, clt_dtype dtype) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * clt_dtype_size(dtype), clt_dtype_size(dtype));
    return from_bits(bits, dtype);
}

void model_store(void *elements, int64_t index, clt_dtype dtype, number value) {
    const uint64_t bits = to_bits(value, dtype);
    memcpy((char *)elements + index * clt_dtype_size(dtype), &bits, clt_dtype_size(dtype));
}

number model_cast(number value, clt_dtype from, clt_dtype to) {
    if (clt_dtype_is_float(from) && !clt_dtype_is_float(to) && to != CLT_BOOL) {
        const number lowest = to == CLT_INT32 ? INT32_MIN : INT64_MIN;
        const number highest = to == CLT_UINT64 ? UINT64_MAX : -lowest - 1;
        value = isnan(value) ? 0 : fminl(fmaxl(truncl(value), lowest), highest);
    }
    return from_bits(to_bits(value, to), to);
}

static number extremum(number a, number b, bool smaller) {
    if (isnan(a) || isnan(b))
        return NAN;
    const bool a_is_below = a == b ? signbit(a) != 0 : a < b;
    return a_is_below == smaller ? a : b;
}

static number integer_op(const char *op, number a, number b, number alpha, clt_dtype common) {
    if (strcmp(op, "floor_divide") == 0) {
        const __int128 top = (int64_t)a;
        const __int128 bottom = (int64_t)b;
        const __int128 remainder = (top % bottom + bottom) % bottom;
        return from_bits((uint64_t)((top - remainder) / bottom), common);
    }
    if (common == CLT_BOOL)
        return a != 0 || (alpha != 0 && b != 0);
    const uint64_t scaled = integer_bits(alpha) * integer_bits(b);
    return from_bits(integer_bits(a) + (strcmp(op, "sub") == 0 ? -scaled : scaled), common);
}

/* Python's recipe. A double result rounded to float is the float result, for each step here. */
static double floor_quotient(double a, double b, bool single) {
#define ROUNDED(value) (single ? (double)(float)(value) : (value))
    if (b == 0)
        return a / b;
    const double remainder = fmod(a, b);
    double quotient = ROUNDED(ROUNDED(a - remainder) / b);
    if (remainder != 0 && (remainder < 0) != (b < 0))
        quotient = ROUNDED(quotient - 1);
    if (quotient == 0)
        return copysign(0, a / b);
    return quotient - floor(quotient) > 0.5 ? floor(quotient) + 1 : floor(quotient);
}

number model_op(const char *op, number a, number b, number alpha, clt_dtype common) {
    if (strcmp(op, "minimum") == 0 || strcmp(op, "maximum") == 0)
        return extremum(a, b, strcmp(op, "minimum") == 0);
    if (!clt_dtype_is_float(common))
        return integer_op(op, a, b, alpha, common);
    const bool single = common != CLT_FLOAT64;
    alpha = strcmp(op, "sub") == 0 ? -alpha : alpha;
    double result = 0;
    if (strcmp(op, "floor_divide") == 0)
        result = floor_quotient((double)a, (double)b, single);
    else if (single)
        result = fmaf((float)alpha, (float)b, (float)a);
    else
        result = fma((double)alpha, (double)b, (double)a);
    return model_cast(result, CLT_FLOAT64, common);
}

int64_t model_first_difference(const void *a, const void *b, int64_t count, clt_dtype dtype) {
    const size_t size = clt_dtype_size(dtype);
    for (int64_t i = 0; i < count; i++) {
        if (memcmp((const char *)a + i * size, (const char *)b + i * size, size) != 0 &&
            !(isnan(model_load(a, i, dtype)) && isnan(model_load(b, i, dtype))))
            return i;
    }
    return -1;
}

static uint64_t draw_state;

void seed_draws(uint64_t seed) {
    draw_state = seed;
}

uint64_t draw_bits(void) {
    draw_state += 0xa0761d6478bd642f;
    const unsigned __int128 product =
        (unsigned __int128)draw_state * (draw_state ^ 0xe7037ed1a0b428db);
    return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

int64_t draw(int64_t lowest, int64_t highest) {
    return lowest + (int64_t)(draw_bits() % (uint64_t)(highest - lowest + 1));
}

bool one_in(int chances) {
    return draw(1, chances) == 1;
}

static uint64_t draw_float(clt_dtype dtype, int rarity) {
    static const double special[] = {
        0.0,    -0.0,    INFINITY, -INFINITY, NAN,    -NAN,     FLT_MAX, -FLT_MAX, FLT_MIN,
        1e-45,  -1e-45,  DBL_MAX,  5e-324,    65504,  65520,    6e-8,    0x1p21,   0x1p24 - 1,
        0x1p31, -0x1p31, 0x1p63,   -0x1p63,   0x1p64, 0x1.8p63, 300.7,   -1.5,     0x1p31 + 256};
    if (one_in(rarity))
        return one_in(2) ? draw_bits() : to_bits(DRAW_FROM(special), dtype);
    const double whole = (double)draw(-40, 40);
    const double scale[] = {1, 0.1, 0.7, ldexp((double)draw_bits(), (int)draw(-76, -48))};
    return to_bits(whole * DRAW_FROM(scale), dtype);
}

static uint64_t draw_integer(clt_dtype dtype, int rarity) {
    const int width = 8 * (int)clt_dtype_size(dtype);
    const uint64_t sign = (uint64_t)1 << (width - 1);
    const uint64_t special[] = {0, 1, UINT64_MAX, sign, sign - 1, sign + 1};
    if (one_in(rarity))
        return DRAW_FROM(special);
    const int64_t shift = 64 - draw(1, width);
    return (uint64_t)(one_in(3) ? draw(-9, 9) : (int64_t)draw_bits() >> shift);
}

void draw_elements(void *elements, int64_t count, clt_dtype dtype) {
    static const int rarities[] = {2, 8, 64, 4096};
    const int rarity = DRAW_FROM(rarities);
    const size_t size = clt_dtype_size(dtype);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t bits = dtype == CLT_BOOL           ? draw_bits() & 1
                              : clt_dtype_is_float(dtype) ? draw_float(dtype, rarity)
                                                          : draw_integer(dtype, rarity);
        memcpy((char *)elements + i * size, &bits, size);
    }
}
