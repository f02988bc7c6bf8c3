/* The scalar maths that stands in for hardware, against the hardware and the model. Division is
 * compiled as for a phone, with a quotient that is up to 2 ULP off. */
#define CLT_EXACT_DIVISION 0
#define CLT_SPOIL_DIVISION 1
#include "kernels/maths/maths.h"

#include "support/harness.h"
#include "support/model.h"

enum { BATCH = 1000, BATCHES = 2000 };

static void check_float(const char *what, float a, float b, float got, float expected) {
    if (model_first_difference(&got, &expected, 1, CLT_FLOAT32) >= 0)
        fail_msg("%s of %a and %a is %a, not %a", what, a, b, got, expected);
}

/* In some batches a is nearly a multiple of b, or half-way between two floats once divided. */
static void draw_pairs(float *a, float *b) {
    draw_elements(a, BATCH, CLT_FLOAT32);
    draw_elements(b, BATCH, CLT_FLOAT32);
    const int64_t kind = draw(0, 3);
    for (int i = 0; i < BATCH && kind > 0; i++) {
        const int64_t multiple = kind == 1 ? draw(-(1 << 22), 1 << 22) : draw(1 << 24, 1 << 25) | 1;
        b[i] = kind == 3 ? clt_from_bits_f32((uint32_t)draw_bits()) : b[i];
        a[i] = (float)ldexp((double)multiple * b[i], kind == 1 ? 0 : (int)draw(-180, 0));
    }
}

TEST(refined_division_is_correctly_rounded) {
    float a[BATCH];
    float b[BATCH];
    int spoiled = 0;
    seed_draws(setting("CLT_TEST_SEED", 1));
    for (int batch = 0; batch < BATCHES; batch++) {
        draw_pairs(a, b);
        for (int i = 0; i < BATCH; i++) {
            check_float("the quotient", a[i], b[i], clt_divide_f32(a[i], b[i]), a[i] / b[i]);
            spoiled += islessgreater(clt_rough_divide(a[i], b[i]), a[i] / b[i]);
        }
    }
    assert_true(spoiled > BATCH * BATCHES / 4);
}

TEST(all_floor_divisions_follow_the_recipe) {
    float a[BATCH];
    float b[BATCH];
    seed_draws(setting("CLT_TEST_SEED", 2));
    for (int batch = 0; batch < BATCHES; batch++) {
        draw_pairs(a, b);
        for (int i = 0; i < BATCH; i++) {
            const float expected = (float)model_op("floor_divide", a[i], b[i], 1, CLT_FLOAT32);
            check_float("fmod", a[i], b[i], clt_fmod_f32(a[i], b[i]), fmodf(a[i], b[i]));
            check_float("exact", a[i], b[i], clt_floor_divide_f32(a[i], b[i]), expected);
            for (int thorough = 0; thorough < 2; thorough++) {
                clt_u32 unsure = 0;
                const float fast = clt_floor_divide_fast_f32(a[i], b[i], thorough, &unsure);
                check_float("fast", a[i], b[i], unsure ? expected : fast, expected);
            }
        }
    }
}

TEST(every_half_widens_exactly_and_its_neighbourhood_rounds_to_even) {
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        const uint16_t half = (uint16_t)bits;
        const float wide = clt_widen_f16(half);
        check_float("widening", wide, 0, wide, (float)model_load(&half, 0, CLT_FLOAT16));
        const float midway = (wide + clt_widen_f16((uint16_t)(half + 1))) / 2;
        const float probes[] = {wide, midway, nextafterf(midway, 0), nextafterf(midway, INFINITY)};
        for (size_t i = 0; i < COUNT(probes); i++)
            check_float("rounding", probes[i], 0, clt_widen_f16(clt_f16_from_f32(probes[i])),
                        (float)model_cast(probes[i], CLT_FLOAT32, CLT_FLOAT16));
    }
}

TEST(a_divider_gives_the_integer_quotient) {
    seed_draws(setting("CLT_TEST_SEED", 3));
    for (int i = 0; i < 100000; i++) {
        const uint32_t divisor = (uint32_t)draw(1, (int64_t)1 << draw(0, 31));
        const uint32_t top = 1U << 31;
        const uint32_t dividends[] = {
            0, divisor - 1, divisor, top, top / divisor * divisor - 1, (uint32_t)draw(0, top)};
        for (size_t j = 0; j < COUNT(dividends); j++)
            assert_int_equal(clt_divide_by(dividends[j], clt_make_divider(divisor)),
                             dividends[j] / divisor);
    }
}

int main(void) {
    const struct CMUnitTest maths[] = {
        ENTRY(refined_division_is_correctly_rounded),
        ENTRY(all_floor_divisions_follow_the_recipe),
        ENTRY(every_half_widens_exactly_and_its_neighbourhood_rounds_to_even),
        ENTRY(a_divider_gives_the_integer_quotient),
    };
    return RUN_TESTS(ON_HOST, maths) > 0;
}
