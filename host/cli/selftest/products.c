/* Random arguments for the products and the convolutions, whose tensors' shapes must fit together.
 */
#include "selftest.h"

#include <string.h>

typedef struct {
    int rank;
    int64_t sizes[MAX_TRIAL_RANK];
} tensor_shape;

/* A trial's sizes are not those of any one tensor, so that any of them can shrink alone. */
enum { BATCH, ROWS, COLUMNS, DEPTH, PRODUCT_SIZES };
enum { GROUPS, IN_CHANNELS, OUT_CHANNELS, HEIGHT, WIDTH, CONVOLUTION_SIZES };

bool is_product(const clt_op *op) {
    return op->family == CLT_FAMILY_PRODUCT || op->family == CLT_FAMILY_CONVOLUTION;
}

static void draw_matrix_sizes(selftest_trial *trial, uint64_t *random) {
    static const int64_t sides[] = {1, 3, 8, 20, 37, 68, 132};
    static const int64_t depths[] = {1, 7, 32, 45, 260, 523};
    trial->rank = PRODUCT_SIZES;
    trial->sizes[BATCH] = random_between(random, 1, 2);
    trial->sizes[ROWS] = RANDOM_ITEM(random, sides);
    trial->sizes[COLUMNS] = RANDOM_ITEM(random, sides);
    const bool is_large = trial->sizes[ROWS] * trial->sizes[COLUMNS] > 2000;
    trial->sizes[DEPTH] = is_large ? random_between(random, 1, 40) : RANDOM_ITEM(random, depths);
}

static void draw_image_sizes(selftest_trial *trial, uint64_t *random) {
    static const int64_t channels[] = {1, 3, 8, 33};
    const bool is_depthwise = one_in(random, 3);
    trial->rank = CONVOLUTION_SIZES;
    trial->sizes[GROUPS] = random_between(random, 1, is_depthwise ? 40 : 2);
    trial->sizes[IN_CHANNELS] = is_depthwise ? 1 : RANDOM_ITEM(random, channels);
    trial->sizes[OUT_CHANNELS] = is_depthwise ? 1 : RANDOM_ITEM(random, channels);
    trial->sizes[HEIGHT] = random_between(random, 1, 9);
    trial->sizes[WIDTH] = random_between(random, 1, 24);
}

void draw_product_sizes(selftest_trial *trial, uint64_t *random) {
    (trial->op->family == CLT_FAMILY_PRODUCT ? draw_matrix_sizes : draw_image_sizes)(trial, random);
    /* One NaN makes a whole row NaN, which would hide any other difference in that row. */
    trial->has_special_values = one_in(random, 4);
}

static tensor_shape without_first_dim(tensor_shape shape) {
    shape.rank--;
    memmove(shape.sizes, shape.sizes + 1, (size_t)shape.rank * sizeof *shape.sizes);
    return shape;
}

/* The last two operands are the factors, and one before them is added to their product. */
static tensor_shape matrix_shape(const selftest_trial *trial, int position) {
    const clt_op *op = trial->op;
    const int64_t *sizes = trial->sizes;
    if (op->params[position].role == CLT_ROLE_BIAS)
        return (tensor_shape){1, {sizes[COLUMNS]}};
    if (op->params[position].role == CLT_ROLE_FILTERS)
        return (tensor_shape){2, {sizes[COLUMNS], sizes[DEPTH]}};
    const int left = clt_op_param_index(op, "beta") >= 0;
    const tensor_shape shape = {3,
                                {sizes[BATCH], sizes[position <= left ? ROWS : DEPTH],
                                 sizes[position == left ? DEPTH : COLUMNS]}};
    const bool has_batch = strcmp(op->name, "mm") != 0 && strcmp(op->name, "addmm") != 0;
    return has_batch ? shape : without_first_dim(shape);
}

static tensor_shape image_shape(trial_call *call, clt_role role) {
    const clt_op *op = call->trial->op;
    const int64_t *sizes = call->trial->sizes;
    uint64_t *random = &call->param_random;
    if (role == CLT_ROLE_BIAS)
        return (tensor_shape){1, {sizes[GROUPS] * sizes[OUT_CHANNELS]}};
    const bool is_transposed = clt_op_param_index(op, "output_padding") >= 0;
    tensor_shape shape = {op->window_rank + 2};
    if (role == CLT_ROLE_FILTERS) {
        shape.sizes[0] = sizes[GROUPS] * sizes[is_transposed ? IN_CHANNELS : OUT_CHANNELS];
        shape.sizes[1] = sizes[is_transposed ? OUT_CHANNELS : IN_CHANNELS];
    } else {
        shape.sizes[0] = random_between(random, 1, 2);
        shape.sizes[1] = sizes[GROUPS] * sizes[IN_CHANNELS];
    }
    for (int i = 1; i <= op->window_rank; i++)
        shape.sizes[shape.rank - i] =
            role == CLT_ROLE_FILTERS ? random_between(random, 1, 3) : sizes[CONVOLUTION_SIZES - i];
    return shape;
}

clt_status draw_product_tensor(clt_tensor **tensor, trial_call *call, int position) {
    const selftest_trial *trial = call->trial;
    const tensor_shape shape = trial->op->family == CLT_FAMILY_PRODUCT
                                   ? matrix_shape(trial, position)
                                   : image_shape(call, trial->op->params[position].role);
    selftest_trial own = *trial;
    own.rank = shape.rank;
    memcpy(own.sizes, shape.sizes, sizeof own.sizes);
    call->trial = &own;
    const clt_status status =
        draw_tensor(tensor, call, (tensor_request){.dtype = trial->input_dtype});
    call->trial = trial;
    return status;
}

int64_t count_groups(const selftest_trial *trial) {
    return trial->sizes[GROUPS];
}
