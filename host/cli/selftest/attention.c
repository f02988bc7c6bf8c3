/* Random arguments for attention, whose tensors' shapes must fit together. */
#include "selftest.h"

#include <string.h>

/* A trial's sizes are not those of any one tensor, so that any of them can shrink alone. */
enum { HEADS, QUERIES, KEYS, DEPTH, COLUMNS, ATTENTION_SIZES };
enum { QUERY, KEY, VALUE, MASK };

void draw_attention_sizes(selftest_trial *trial, uint64_t *random) {
    static const int64_t queries[] = {1, 1, 5, 20, 70};
    static const int64_t keys[] = {1, 9, 64, 75, 200};
    static const int64_t lengths[] = {3, 8, 20, 32};
    trial->rank = ATTENTION_SIZES;
    trial->sizes[HEADS] = random_between(random, 1, 3);
    trial->sizes[QUERIES] = RANDOM_ITEM(random, queries);
    trial->sizes[KEYS] = RANDOM_ITEM(random, keys);
    trial->sizes[DEPTH] = RANDOM_ITEM(random, lengths);
    trial->sizes[COLUMNS] = RANDOM_ITEM(random, lengths);
    /* One NaN among the keys makes every result NaN, which would hide any other difference. */
    trial->has_special_values = one_in(random, 6);
}

clt_status draw_attention_tensor(clt_tensor **tensor, trial_call *call, int position) {
    const selftest_trial *trial = call->trial;
    const int64_t *sizes = trial->sizes;
    const int64_t shared_heads = one_in(&call->param_random, 2) ? 1 : sizes[HEADS];
    const int64_t shapes[][3] = {[QUERY] = {sizes[HEADS], sizes[QUERIES], sizes[DEPTH]},
                                 [KEY] = {shared_heads, sizes[KEYS], sizes[DEPTH]},
                                 [VALUE] = {shared_heads, sizes[KEYS], sizes[COLUMNS]},
                                 [MASK] = {sizes[HEADS], sizes[QUERIES], sizes[KEYS]}};
    const bool is_bool = position == MASK && one_in(&call->param_random, 2);
    selftest_trial own = *trial;
    own.rank = LENGTH_OF(*shapes);
    memcpy(own.sizes, shapes[position], sizeof *shapes);
    call->trial = &own;
    const clt_status status =
        draw_tensor(tensor, call,
                    (tensor_request){.dtype = is_bool ? CLT_BOOL : trial->input_dtype,
                                     .may_broadcast = position == MASK});
    call->trial = trial;
    return status;
}
