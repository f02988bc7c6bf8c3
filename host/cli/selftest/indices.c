/* Random lists of indices, for index and index_put. */
#include "selftest.h"

/* Its shape is the trial's from `dim` on, but for the last `whole_dims`, which it leaves whole. */
static clt_status draw_mask(clt_tensor **mask, trial_call *call, int dim, int whole_dims) {
    clt_tensor *drawn = NULL;
    clt_status status = draw_tensor(&drawn, call, (tensor_request){CLT_BOOL, .first_dim = dim});
    if (status == CLT_OK)
        status = clt_as_strided(mask, drawn, clt_rank(drawn) - whole_dims, clt_sizes(drawn),
                                clt_strides(drawn), clt_storage_offset(drawn));
    clt_release(drawn);
    return status;
}

/* Positions mostly pick a tensor of the input's own shape, which then suits index_put's values. */
clt_status draw_index_items(clt_arg *list, trial_call *call) {
    const selftest_trial *trial = call->trial;
    uint64_t *random = &call->param_random;
    const int most = trial->rank < TENSORS_PER_LIST ? trial->rank : TENSORS_PER_LIST;
    const int first = (int)random_between(random, 0, most - 1);
    const bool is_mask = trial->rank == 0 || one_in(random, 3);
    const int count = is_mask || first + 1 == most || one_in(random, 2) ? 1 : 2;
    const int whole_dims = (int)random_between(random, 0, trial->rank - first - 1);
    *list = (clt_arg){CLT_ARG_LIST, .list = {(size_t)(first + count), call->tensor_list}};
    clt_status status = CLT_OK;
    for (int dim = first; dim < first + count && status == CLT_OK; dim++) {
        clt_tensor *item = NULL;
        status = is_mask
                     ? draw_mask(&item, call, dim, whole_dims)
                     : draw_positions(&item, call, count, &trial->sizes[first], trial->sizes[dim]);
        call->tensor_list[dim] = clt_tensor_arg(item);
    }
    return status;
}
