/* The caller's floating-point environment changes no result, and the caller gets it back. */
#include "support/harness.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <fpu_control.h>
#endif

enum { MANY = 1 << 21 }; /* enough for the host's workers to take a share */

static void flush_denormals(void) {
#ifdef __x86_64__
    const unsigned results_and_operands = 0x8040;
    _mm_setcsr(_mm_getcsr() | results_and_operands);
#else
    const fpu_control_t flush_to_zero = 1 << 24;
    fpu_control_t control;
    _FPU_GETCW(control);
    _FPU_SETCW(control | flush_to_zero);
#endif
}

static bool flushes_denormals(void) {
    const volatile float smallest_normal = FLT_MIN;
    const volatile float half = smallest_normal / 2;
    return half == 0;
}

static int restore_default(void **state) {
    fesetenv(FE_DFL_ENV);
    return release_all(state);
}

/* Its workers, if it has any, start in whatever environment the first large call has. */
static clt_context *new_context(void) {
    const clt_device_info *device = clt_context_device(context);
    clt_context *made = NULL;
    OK(clt_context_create(&made,
                          &(clt_context_options){device->id, device->profile, .threads = 3}));
    return made;
}

static const clt_tensor *many(clt_context *own, float value) {
    clt_tensor **tensor = slot();
    OK(clt_full(tensor, own, CLT_FLOAT32, INTS(MANY), clt_float(value)));
    return *tensor;
}

static void check_all_bits(const clt_tensor *tensor, uint32_t expected) {
    static uint32_t bits[MANY];
    OK(clt_download(tensor, bits, sizeof bits));
    size_t wrong = 0;
    for (size_t i = 0; i < MANY; i++)
        wrong += bits[i] != expected;
    assert_int_equal(wrong, 0);
}

TEST(flushing_denormals_changes_no_result) {
    flush_denormals();
    clt_context *own = new_context();
    clt_tensor **product = slot();
    const clt_tensor *small = many(own, 0x1p-100f);
    OK(clt_mul_scalar(product, small, clt_float(0x1p-140 / 0x1p-100)));
    OK(clt_add_scalar(product, *product, clt_float(0x1p-149), clt_none()));
    assert_true(flushes_denormals());
    const bool has_denormals = clt_context_device(own)->denormals;
    check_all_bits(*product, has_denormals ? 0x201 : 0);

    fesetenv(FE_DFL_ENV);
    OK(clt_mul_scalar(product, *product, clt_int(2)));
    check_all_bits(*product, has_denormals ? 0x402 : 0);
    clt_context_release(own);
}

TEST(the_rounding_mode_changes_no_result) {
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < COUNT(modes); i++) {
        fesetround(modes[i]);
        clt_context *own = new_context();
        clt_tensor **result = slot();
        const clt_tensor *ones = many(own, 1);
        OK(clt_div_scalar(result, ones, clt_int(3), NULL)); /* to nearest is up */
        check_all_bits(*result, 0x3eaaaaab);
        OK(clt_add_scalar(result, ones, clt_float(0x1p-30), clt_none())); /* to nearest is down */
        check_all_bits(*result, 0x3f800000);
        OK(clt_fill(*result, clt_float(0x1.999999999999ap-4)));
        check_all_bits(*result, 0x3dcccccd);
        OK(clt_fused(result, "x: x * 0.7", 1, (clt_arg[]){clt_tensor_arg(ones)}));
        check_all_bits(*result, 0x3f333333);
        assert_true(clt_scalar_to_double(clt_int((1LL << 54) + 1)) == 0x1p54);
        assert_true(clt_scalar_to_double(clt_int((1LL << 54) + 3)) == 0x1.0000000000001p54);
        assert_int_equal(fegetround(), modes[i]);
        clt_context_release(own);
    }
}

TEST(no_exception_traps_or_stays_raised) {
    const clt_tensor *numbers = FLOATS(SHAPE(3), 0, 1, 3e38);
    clt_tensor **result = slot();
    feclearexcept(FE_ALL_EXCEPT);
    const bool can_trap = feenableexcept(FE_ALL_EXCEPT) != -1;
    const clt_status divided = clt_div_scalar(result, numbers, clt_int(0), NULL);
    const clt_status grown = clt_exp(slot(), numbers);
    const int trapped = fegetexcept();
    const int raised = fetestexcept(FE_ALL_EXCEPT);
    fesetenv(FE_DFL_ENV);
    OK(divided);
    OK(grown);
    assert_int_equal(trapped, can_trap ? FE_ALL_EXCEPT : 0);
    assert_int_equal(raised, 0);
    HOLDS(*result, SHAPE(3), NAN, INFINITY, INFINITY);
}

TEST(a_comparison_still_sees_denormals) {
    const clt_tensor *tiny = FLOATS(SHAPE(1), 0x1p-140);
    const clt_tensor *zero = FLOATS(SHAPE(1), 0);
    flush_denormals();
    clt_comparison found;
    OK(clt_compare(&found, tiny, zero, NULL));
    assert_false(found.agree);
    assert_non_null(strstr(clt_describe_comparison(&found, NULL, NULL).text, "0x00000200"));
}

int main(void) {
    const struct CMUnitTest environments[] = {
        cmocka_unit_test_teardown(flushing_denormals_changes_no_result, restore_default),
        cmocka_unit_test_teardown(the_rounding_mode_changes_no_result, restore_default),
        cmocka_unit_test_teardown(no_exception_traps_or_stays_raised, restore_default),
        cmocka_unit_test_teardown(a_comparison_still_sees_denormals, restore_default),
    };
    return RUN_TESTS(EVERYWHERE | NOT_MOBILE, environments);
}
