/* The tuned max-pool paths against the reference loops, and those against the definition. */
#include "support/layouts.h"
#include "support/model.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int pooled;
    clt_pool_params params;
    shape input;
    shape output;
} pool_case;

/* These persist, so that a failing case can be described and freed. */
static twin input, values, indices;
static pool_case running;

static int finish_case(void **state) {
    const clt_pool_params *params = &running.params;
    for (int i = 0; i < running.pooled; i++)
        print_error(
            "kernel %" PRId64 " stride %" PRId64 " padding %" PRId64 " dilation %" PRId64 "\n",
            params->kernel_size[i], params->stride[i], params->padding[i], params->dilation[i]);
    if (running.pooled) {
        print_twin("input", &input);
        print_twin("values", &values);
        print_twin("indices", &indices);
    }
    running.pooled = 0;
    free_twin(&input);
    free_twin(&values);
    free_twin(&indices);
    return release_all(state);
}

/* Counts the windows one by one, rather than by the formula. */
static int64_t count_windows(const clt_pool_params *params, int i, int64_t size) {
    const int64_t reach = (params->kernel_size[i] - 1) * params->dilation[i] + 1;
    const int64_t overhang = params->ceil_mode ? params->stride[i] - 1 : 0;
    int64_t count = 0;
    for (int64_t start = -params->padding[i];
         start + reach <= size + params->padding[i] + overhang &&
         (start < size || !params->ceil_mode);
         start += params->stride[i])
        count++;
    return count;
}

static void draw_window(clt_pool_params *params, int pooled) {
    static const int64_t kernels[] = {1, 2, 2, 3, 3, 3, 4, 5, 7, 10, 13};
    static const int64_t strides[] = {1, 1, 1, 2, 2, 2, 3, 5};
    for (int i = 0; i < pooled; i++) {
        params->kernel_size[i] = pooled == 3 ? draw(1, 4) : DRAW_FROM(kernels);
        params->stride[i] = DRAW_FROM(strides);
        params->dilation[i] = one_in(4) ? draw(2, 3) : 1;
    }
}

static void draw_sizes(pool_case *drawn, int64_t elements) {
    static const int64_t channels[] = {1, 2, 3, 4, 8, 19, 64};
    const int leading = (int)draw(1, 2);
    drawn->params.ceil_mode = one_in(3);
    drawn->input = (shape){leading + drawn->pooled, {draw(1, 3)}};
    drawn->input.sizes[leading - 1] = DRAW_FROM(channels);
    drawn->output = drawn->input;
    const int64_t plane = elements / drawn->input.sizes[leading - 1];
    const int64_t longest = (int64_t)pow((double)plane, 1.0 / drawn->pooled);
    for (int i = 0; i < drawn->pooled; i++) {
        drawn->params.padding[i] = draw(0, drawn->params.kernel_size[i] / 2);
        int64_t size = draw(1, longest + 1);
        while (count_windows(&drawn->params, i, size) == 0)
            size++;
        drawn->input.sizes[leading + i] = size;
        drawn->output.sizes[leading + i] = count_windows(&drawn->params, i, size);
    }
}

static void pool_on(int side, bool indexed) {
    typedef clt_status pool(clt_tensor **, clt_tensor **, const clt_tensor *,
                            const clt_pool_params *);
    static pool *const pools[] = {clt_max_pool1d, clt_max_pool2d, clt_max_pool3d};
    OK(pools[running.pooled - 1](&values.view[side], indexed ? &indices.view[side] : NULL,
                                 input.view[side], &running.params));
}

static void run_case(clt_dtype dtype, bool indexed, bool channels_last) {
    const int rank = running.input.rank;
    const int channel = rank - running.pooled - 1;
    int order[CLT_MAX_RANK] = {0};
    for (int i = 0; i < rank; i++)
        order[i] = !channels_last || i > running.pooled ? rank - 1 - i : i ? rank - i : channel;
    const bool tidy = !one_in(3);
    draw_twin(&input, dtype, running.input, tidy || one_in(2) ? order : NULL, tidy, NULL);
    draw_twin(&values, dtype, running.output, tidy ? order : NULL, tidy, NULL);
    draw_twin(&indices, CLT_INT64, running.output, tidy ? order : NULL, tidy, NULL);
    for (int side = 0; side < SIDES; side++)
        pool_on(side, indexed);
    check_twin(&values);
    check_twin(&indices);
}

static void pass_case(void) {
    running.pooled = 0;
    assert_int_equal(finish_case(NULL), 0);
}

TEST(random_windows_dtypes_and_layouts) {
    /* A CPU's kernel serves every window and layout, so one compile buys many cases there. */
    const clt_profile profile = clt_context_device(context)->profile;
    const int shapes = profile == CLT_PROFILE_CPU ? 40 : on_host() ? 1 : 2;
    seed_draws(setting("CLT_TEST_SEED", 1) * 4 + profile);
    for (budget left = make_budget(on_host() ? 1500 : 60, profile == CLT_PROFILE_CPU ? 6 : 15);
         spend(&left);) {
        const clt_dtype dtype = one_in(3) ? CLT_FLOAT32 : (clt_dtype)draw(1, CLT_DTYPE_COUNT - 1);
        const bool indexed = one_in(2);
        pool_case drawn = {0};
        bool channels_last = false;
        for (int i = 0; i < shapes; i++) {
            if (i == 0 || profile == CLT_PROFILE_CPU) {
                drawn.pooled = one_in(2) ? 2 : (int)draw(1, 3);
                channels_last = one_in(3);
                draw_window(&drawn.params, drawn.pooled);
            }
            draw_sizes(&drawn, one_in(10) ? 150000 : 6000);
            running = drawn;
            run_case(dtype, indexed, channels_last);
            pass_case();
        }
    }
}

/* A CPU has loops of its own for these. */
TEST(small_float_windows) {
    if (clt_context_device(context)->profile > CLT_PROFILE_CPU)
        return;
    seed_draws(setting("CLT_TEST_SEED", 3));
    for (budget left = make_budget(800, 15); spend(&left);) {
        running = (pool_case){.pooled = one_in(2) ? 2 : (int)draw(1, 3)};
        const int64_t usual = draw(2, 3);
        for (int i = 0; i < running.pooled; i++) {
            running.params.kernel_size[i] = one_in(4) ? draw(1, 3) : usual;
            running.params.stride[i] = draw(1, one_in(8) ? 3 : 2);
            running.params.dilation[i] = one_in(6) ? draw(2, 5) : 1;
        }
        draw_sizes(&running, one_in(20) ? 150000 : 9000);
        run_case(CLT_FLOAT32, one_in(3), one_in(3));
        pass_case();
    }
}

/* The winning tap's position in its plane, or -1. */
static int64_t winner(const void *plane, clt_dtype dtype, int64_t output) {
    const clt_pool_params *params = &running.params;
    const int leading = running.input.rank - running.pooled;
    int64_t taps = 1;
    for (int i = 0; i < running.pooled; i++)
        taps *= params->kernel_size[i];
    int64_t best = -1;
    for (int64_t tap = 0; tap < taps; tap++) {
        int64_t position = 0;
        int64_t weight = 1;
        bool inside = true;
        for (int64_t i = running.pooled - 1, taps_left = tap, outputs_left = output; i >= 0; i--) {
            const int64_t at =
                outputs_left % running.output.sizes[leading + i] * params->stride[i] -
                params->padding[i] + taps_left % params->kernel_size[i] * params->dilation[i];
            inside &= at >= 0 && at < running.input.sizes[leading + i];
            position += at * weight;
            weight *= running.input.sizes[leading + i];
            outputs_left /= running.output.sizes[leading + i];
            taps_left /= params->kernel_size[i];
        }
        const number value = inside ? model_load(plane, position, dtype) : 0;
        if (inside && (best < 0 || isnan(value) || value > model_load(plane, best, dtype)))
            best = position;
    }
    return best;
}

static void check_against_definition(clt_dtype dtype) {
    const size_t size = clt_dtype_size(dtype);
    int64_t planes = 1;
    for (int dim = 0; dim < running.input.rank - running.pooled; dim++)
        planes *= running.input.sizes[dim];
    const int64_t inputs = clt_numel(input.view[REFERENCE]) / planes;
    const int64_t outputs = clt_numel(values.view[REFERENCE]) / planes;
    char *source = bytes_of(input.view[REFERENCE]);
    char *maxima = bytes_of(values.view[REFERENCE]);
    int64_t *positions = bytes_of(indices.view[REFERENCE]);
    int64_t wrong = 0;
    for (int64_t n = 0; n < planes * outputs; n++) {
        const char *plane = source + n / outputs * inputs * size;
        const int64_t best = winner(plane, dtype, n % outputs);
        wrong += positions[n] != best ||
                 (best >= 0 &&
                  model_first_difference(maxima + n * size, plane + best * size, 1, dtype) >= 0);
    }
    free(source);
    free(maxima);
    free(positions);
    assert_int_equal(wrong, 0);
}

TEST(the_reference_follows_the_definition) {
    seed_draws(setting("CLT_TEST_SEED", 2));
    for (int round = 0; round < 600; round++) {
        const clt_dtype dtype = 1 + round % (CLT_DTYPE_COUNT - 1);
        running = (pool_case){.pooled = (int)draw(1, 3)};
        draw_window(&running.params, running.pooled);
        draw_sizes(&running, 600);
        run_case(dtype, true, one_in(2));
        check_against_definition(dtype);
        pass_case();
    }
}

int main(void) {
    const struct CMUnitTest tuned[] = {
        cmocka_unit_test_teardown(random_windows_dtypes_and_layouts, finish_case),
        cmocka_unit_test_teardown(small_float_windows, finish_case),
    };
    const struct CMUnitTest definition[] = {
        cmocka_unit_test_teardown(the_reference_follows_the_definition, finish_case),
    };
    return RUN_TESTS(ON_HOST, definition) +
               RUN_TESTS(ON_EACH_ISA | ON_SPECIALIZED | SLOW_ON_MOBILE, tuned) >
           0;
}
