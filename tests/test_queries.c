/* Names, versions, limits of this release, and other small questions to the library. */
#include "support/harness.h"

#define NAMED(status) assert_string_equal(clt_status_name(status), #status)

TEST(statuses_are_named_as_they_are_spelled) {
    NAMED(CLT_OK);
    NAMED(CLT_BAD_ARGUMENT);
    NAMED(CLT_BAD_SHAPE);
    NAMED(CLT_BAD_DTYPE);
    NAMED(CLT_BAD_INDEX);
    NAMED(CLT_ZERO_DIVISION);
    NAMED(CLT_OUT_OF_MEMORY);
    NAMED(CLT_NO_DEVICE);
    NAMED(CLT_DEVICE_ERROR);
    NAMED(CLT_IO_ERROR);
    NAMED(CLT_BAD_FILE);
    NAMED(CLT_MISMATCH);
    NAMED(CLT_UNSUPPORTED);
    assert_null(clt_status_name((clt_status)-1));
    assert_null(clt_status_name(CLT_UNSUPPORTED + 1));
}

TEST(kinds_profiles_and_dtypes_have_names) {
    static const char *const kinds[] = {"host", "cpu", "gpu", "other"};
    static const char *const profiles[] = {"default", "cpu", "gpu", "mobile"};
    for (int i = 0; i < 4; i++) {
        assert_string_equal(clt_device_kind_name(i), kinds[i]);
        assert_string_equal(clt_profile_name(i), profiles[i]);
    }
    assert_null(clt_device_kind_name(CLT_DEVICE_OTHER + 1));
    assert_null(clt_profile_name(CLT_PROFILE_MOBILE + 1));
    assert_string_equal(clt_dtype_name(CLT_BFLOAT16), "bfloat16");
    assert_null(clt_dtype_name(CLT_DTYPE_COUNT));
}

TEST(the_version_is_the_projects) {
    assert_string_equal(clt_version(), PROJECT_VERSION);
}

TEST(a_rank_over_16_is_unsupported_and_a_negative_one_is_bad) {
    int64_t ones[CLT_MAX_RANK + 1];
    for (size_t i = 0; i < COUNT(ones); i++)
        ones[i] = 1;
    const clt_tensor *x = MADE_BY(clt_empty, context, CLT_INT8, 16, ones);
    REFUSED(clt_empty(slot(), context, CLT_INT8, 17, ones), CLT_UNSUPPORTED, "17");
    REFUSED(clt_reshape(slot(), x, 17, ones), CLT_UNSUPPORTED, "17");
    REFUSED(clt_expand(slot(), x, 17, ones), CLT_UNSUPPORTED, "17");
    REFUSED(clt_unsqueeze(slot(), x, 0), CLT_UNSUPPORTED, "");
    REFUSED(clt_stack(slot(), 1, &x, 0), CLT_UNSUPPORTED, "");
    REFUSED(clt_empty(slot(), context, CLT_INT8, -1, ones), CLT_BAD_SHAPE, "-1");
}

TEST(options_of_a_later_release_are_unsupported) {
    for (size_t i = 0; i < COUNT((clt_context_options){0}.reserved); i++) {
        clt_context *made = NULL;
        clt_context_options options = {.device = "host"};
        options.reserved[i] = 1;
        REFUSED(clt_context_create(&made, &options), CLT_UNSUPPORTED, "later release");
        assert_null(made);
    }
}

TEST(views_share_memory_if_their_spans_meet) {
    const clt_tensor *grid = counting(CLT_FLOAT32, SHAPE(2, 2));
    const clt_tensor *top = MADE_BY(clt_select, grid, 0, 0);
    assert_true(clt_may_share_memory(grid, top));
    assert_false(clt_may_share_memory(top, MADE_BY(clt_select, grid, 0, 1)));
    assert_true(
        clt_may_share_memory(MADE_BY(clt_select, grid, 1, 0), MADE_BY(clt_select, grid, 1, 1)));
    assert_false(clt_may_share_memory(grid, counting(CLT_FLOAT32, SHAPE(2, 2))));
}

TEST(views_of_read_only_memory_are_read_only) {
    float values[2] = {0};
    const clt_host_memory memory = {values, .read_only = true};
    const clt_tensor *x = MADE_BY(clt_wrap, context, CLT_FLOAT32, INTS(2), &memory);
    assert_true(clt_is_read_only(MADE_BY(clt_select, x, 0, 1)));
    assert_false(clt_is_read_only(MADE_BY(clt_neg, x)));
    assert_false(clt_is_read_only(NULL));
}

TEST(the_copy_rate_is_a_positive_number) {
    double rate = 0;
    OK(clt_measure_copy_rate(&rate, context, 4096));
    assert_true(rate > 0 && isfinite(rate));
}

int main(void) {
    const struct CMUnitTest queries[] = {
        ENTRY(statuses_are_named_as_they_are_spelled),
        ENTRY(kinds_profiles_and_dtypes_have_names),
        ENTRY(the_version_is_the_projects),
        ENTRY(a_rank_over_16_is_unsupported_and_a_negative_one_is_bad),
        ENTRY(options_of_a_later_release_are_unsupported),
        ENTRY(views_share_memory_if_their_spans_meet),
        ENTRY(views_of_read_only_memory_are_read_only),
        ENTRY(the_copy_rate_is_a_positive_number),
    };
    return RUN_TESTS(ON_HOST, queries) > 0;
}
