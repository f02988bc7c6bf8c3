/* Scopes. The harness fails any test that leaves a tensor alive. */
#include "support/harness.h"

#include <pthread.h>

enum { BYTES = 1024, THREADS = 4, EACH = 500 };

/* A tensor that the harness does not release. */
static clt_tensor *filled(double value) {
    clt_tensor *tensor = NULL;
    OK(clt_full(&tensor, context, CLT_FLOAT32, INTS(BYTES / sizeof(float)), clt_float(value)));
    return tensor;
}

static uint64_t tensors_alive(void) {
    return clt_context_stats(context).bytes_live / BYTES;
}

static clt_scope *opened(void) {
    clt_scope *scope = NULL;
    OK(clt_scope_open(&scope));
    return scope;
}

TEST(a_chain_of_ops_needs_one_release) {
    const float pixels[] = {3, 200, 41, 97, 255, 0, 18, 64};
    clt_tensor *steps[9] = {0};
    clt_scope *scope = opened();
    OK(clt_from_data(&steps[0], context, CLT_FLOAT32, INTS(1, 2, 4), pixels));
    OK(clt_sub_scalar(&steps[1], steps[0], clt_int(3), clt_none()));
    OK(clt_floor_divide_scalar(&steps[2], steps[1], clt_int(16)));
    OK(clt_add(&steps[3], steps[2], steps[2], clt_none()));
    OK(clt_minimum(&steps[4], steps[3], steps[0]));
    OK(clt_max_pool2d(&steps[5], NULL, steps[4], &(clt_pool_params){.kernel_size = {2, 2}}));
    OK(clt_transpose(&steps[6], steps[5], 0, 2));
    OK(clt_flatten(&steps[7], steps[6], 0, -1));
    OK(clt_sub_scalar(&steps[8], steps[7], clt_int(1), clt_none()));
    assert_ptr_equal(clt_scope_keep(steps[8]), steps[8]);
    clt_scope_close(scope);

    assert_int_equal(clt_context_stats(context).bytes_live, 2 * sizeof(float));
    float result[2];
    OK(clt_download(steps[8], result, sizeof result));
    assert_true(result[0] == 29 && result[1] == 9);
    clt_release(steps[8]);
    assert_int_equal(clt_context_stats(context).bytes_live, 0);
}

TEST(keep_passes_a_handle_out_by_one_scope) {
    clt_scope *outer = opened();
    filled(0);
    clt_scope *inner = opened();
    filled(1);
    clt_scope_keep(filled(2));
    clt_tensor *twice_kept = clt_scope_keep(clt_scope_keep(filled(3)));
    assert_int_equal(tensors_alive(), 4);
    clt_scope_close(inner);
    assert_int_equal(tensors_alive(), 3);
    clt_scope_close(outer);
    assert_int_equal(tensors_alive(), 1);
    keep(twice_kept);
    HOLDS(twice_kept, SHAPE(256), 3);
}

TEST(closing_a_scope_closes_those_inside_it) {
    clt_scope *outer = opened();
    clt_scope *middle = opened();
    filled(1);
    opened();
    filled(2);
    clt_scope_close(middle);
    assert_int_equal(tensors_alive(), 0);
    filled(3);
    clt_scope_close(outer);
    assert_int_equal(tensors_alive(), 0);
    keep(filled(4));
    assert_int_equal(tensors_alive(), 1);
}

TEST(a_kept_view_keeps_its_storage) {
    clt_tensor *view = NULL;
    clt_scope *scope = opened();
    OK(clt_narrow(&view, filled(7), 0, 1, 2));
    clt_scope_keep(view);
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 1);
    keep(view);
    HOLDS(view, SHAPE(2), 7);
}

TEST(an_out_from_outside_stays_yours_even_if_it_is_resized) {
    clt_tensor *out = resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1));
    clt_scope *scope = opened();
    OK(clt_add(&out, filled(1), filled(2), clt_none()));
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 1);
    HOLDS(out, SHAPE(256), 3);
}

TEST(a_scope_owns_lists_and_their_items) {
    clt_tensor_list pieces, released, results, inferred;
    clt_scope *scope = opened();
    OK(clt_chunk(&pieces, filled(1), 4, 0));
    OK(clt_split(&released, filled(2), 100, 0));
    const clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(filled(3)), clt_scalar_arg(clt_int(1))};
    OK(clt_call(&results, clt_op_find("sub"), args, NULL));
    OK(clt_infer(&inferred, clt_op_find("sub"), args, NULL));
    clt_list_release(&released);
    clt_tensor *piece = clt_scope_keep(pieces.items[3]);
    assert_int_equal(tensors_alive(), 4);
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 1);
    assert_int_equal(clt_context_stats(clt_meta_context()).bytes_live, 0);
    keep(piece);
    HOLDS(piece, SHAPE(64), 1);
}

TEST(a_view_may_replace_its_own_input) {
    clt_scope *scope = opened();
    clt_tensor *x = NULL;
    OK(clt_arange(&x, context, CLT_FLOAT32, clt_none(), clt_int(6), clt_none()));
    OK(clt_reshape(&x, x, INTS(2, 3)));
    OK(clt_transpose(&x, x, 0, 1));
    OK(clt_flatten(&x, x, 0, 1));
    OK(clt_narrow(&x, x, 0, 1, 4));
    clt_scope_keep(x);
    clt_scope_close(scope);
    assert_int_equal(clt_context_stats(context).bytes_live, 6 * sizeof(float));
    keep(x);
    HOLDS(x, SHAPE(4), 3, 1, 4, 2);
}

TEST(a_handle_may_be_released_before_its_scope_closes) {
    clt_scope *outer = opened();
    clt_tensor *of_outer = filled(0);
    opened();
    clt_tensor *made[] = {filled(1), filled(2), filled(3), filled(4), filled(5)};
    clt_release(of_outer);
    for (size_t i = 0; i < COUNT(made); i += 2)
        clt_release(made[i]);
    assert_int_equal(tensors_alive(), 2);
    clt_scope_close(outer);
    assert_int_equal(tensors_alive(), 0);
}

TEST(a_refused_call_leaves_nothing_in_the_scope) {
    clt_tensor *out = NULL;
    clt_tensor_list results = {0};
    const clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(FLOATS(SHAPE(2), 1)),
                                          clt_tensor_arg(FLOATS(SHAPE(3), 1))};
    const uint64_t before = clt_context_stats(context).bytes_live;
    clt_scope *scope = opened();
    REFUSED(clt_call(&results, clt_op_find("sub"), args, NULL), CLT_BAD_SHAPE, "broadcast");
    REFUSED(clt_full(&out, context, CLT_INT8, INTS(9), clt_int(300)), CLT_BAD_ARGUMENT, "range");
    assert_int_equal(clt_context_stats(context).bytes_live, before);
    clt_scope_close(scope);
    assert_int_equal(clt_context_stats(context).bytes_live, before);
}

static void *release_each(void *tensors) {
    for (int i = 0; i < EACH; i++)
        clt_release(((clt_tensor **)tensors)[i]);
    return NULL;
}

TEST(other_threads_may_release_while_the_owner_makes_more) {
    static clt_tensor *tensors[THREADS][EACH];
    pthread_t threads[THREADS];
    clt_scope *scope = opened();
    for (int t = 0; t < THREADS; t++) {
        for (int i = 0; i < EACH; i++)
            OK(clt_empty(&tensors[t][i], context, CLT_UINT8, INTS(BYTES)));
        assert_int_equal(pthread_create(&threads[t], NULL, release_each, tensors[t]), 0);
    }
    filled(1);
    for (int t = 0; t < THREADS; t++)
        pthread_join(threads[t], NULL);
    assert_int_equal(tensors_alive(), 1);
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 0);
}

static void *make_tensor(void *tensor) {
    (void)clt_full(tensor, context, CLT_FLOAT32, INTS(256), clt_int(5));
    return NULL;
}

TEST(a_scope_does_not_own_what_another_thread_makes) {
    pthread_t thread;
    clt_tensor **tensor = slot();
    clt_scope *scope = opened();
    assert_int_equal(pthread_create(&thread, NULL, make_tensor, tensor), 0);
    pthread_join(thread, NULL);
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 1);
    HOLDS(*tensor, SHAPE(256), 5);
}

static void release_tensor(void *tensor) {
    clt_release(tensor);
}

TEST(a_release_callback_may_call_the_library_as_its_scope_closes) {
    float value = 0;
    clt_tensor *wrapped = NULL;
    clt_scope *scope = opened();
    const clt_host_memory memory = {&value, .release = release_tensor,
                                    .owner = clt_scope_keep(filled(1))};
    OK(clt_wrap(&wrapped, reference, CLT_FLOAT32, INTS(1), &memory));
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 0);
}

TEST(null_and_handles_of_no_scope_are_accepted) {
    clt_tensor *unowned = keep(filled(1));
    REFUSED(clt_scope_open(NULL), CLT_BAD_ARGUMENT, "scope is NULL");
    clt_scope *scope = opened();
    filled(2);
    assert_null(clt_scope_keep(NULL));
    assert_ptr_equal(clt_scope_keep(unowned), unowned);
    clt_scope_close(NULL);
    assert_int_equal(tensors_alive(), 2);
    clt_scope_close(scope);
    assert_int_equal(tensors_alive(), 1);
}

int main(void) {
    const struct CMUnitTest scopes[] = {
        ENTRY(a_chain_of_ops_needs_one_release),
        ENTRY(keep_passes_a_handle_out_by_one_scope),
        ENTRY(closing_a_scope_closes_those_inside_it),
        ENTRY(a_kept_view_keeps_its_storage),
        ENTRY(an_out_from_outside_stays_yours_even_if_it_is_resized),
        ENTRY(a_scope_owns_lists_and_their_items),
        ENTRY(a_view_may_replace_its_own_input),
        ENTRY(a_handle_may_be_released_before_its_scope_closes),
        ENTRY(a_refused_call_leaves_nothing_in_the_scope),
        ENTRY(other_threads_may_release_while_the_owner_makes_more),
        ENTRY(a_scope_does_not_own_what_another_thread_makes),
        ENTRY(a_release_callback_may_call_the_library_as_its_scope_closes),
        ENTRY(null_and_handles_of_no_scope_are_accepted),
    };
    return RUN_TESTS(EVERYWHERE | NOT_GPU | NOT_MOBILE, scopes) > 0;
}
