/* clt_infer, which makes the call on twins of its tensors that have no values. */
#include "core/overlap.h"
#include "ops/op.h"

static clt_status make_meta_twin(clt_tensor **twin, const clt_tensor *tensor,
                                 CLT_UNUSED void *state) {
    const clt_storage *storage = tensor->view.storage;
    clt_view view = tensor->view;
    CLT_TRY(clt_storage_wrap(&view.storage, clt_meta_context(), storage->bytes,
                             &(clt_host_memory){.read_only = storage->read_only}));
    view.storage->is_wrapped = storage->is_wrapped;
    view.storage->memory = view.storage; /* wrapped storages with equal handles would overlap */
    const clt_status status = clt_tensor_share(twin, &view);
    clt_storage_unref(view.storage);
    return status;
}

typedef struct {
    clt_arg args[CLT_MAX_PARAMS];
    clt_tensor *outs[CLT_MAX_OUTS];
    clt_tensor *owned[CLT_MAX_OUTS]; /* the outs, without repeats */
} meta_call;

/* The twin of outs[number] shares memory with an earlier out's twin if the outs do. */
static clt_status make_out_twin(meta_call *twins, clt_tensor *const *outs, int number) {
    clt_tensor **twin = &twins->owned[number];
    clt_view view = outs[number]->view;
    for (int i = 0; i < number; i++) {
        if (outs[i] && outs[i]->view.storage == view.storage) {
            view.storage = twins->outs[i]->view.storage;
            return clt_tensor_share(twin, &view);
        }
        if (outs[i] && clt_overlap_of(&outs[i]->view, &view) == CLT_IDENTICAL)
            return clt_tensor_share(twin, &twins->outs[i]->view);
    }
    return make_meta_twin(twin, outs[number], NULL);
}

/* Ops refuse outs that are one tensor or one piece of memory, so the twins must be so too. */
static clt_status make_out_twins(meta_call *twins, clt_tensor *const *outs) {
    for (int i = 0; outs && i < CLT_MAX_OUTS; i++) {
        int first = 0;
        while (outs[first] != outs[i])
            first++;
        if (outs[i] && first == i) {
            CLT_TRY(make_out_twin(twins, outs, i));
            twins->owned[i]->resize_mode = outs[i]->resize_mode;
        }
        twins->outs[i] = twins->owned[first];
    }
    return CLT_OK;
}

static clt_status call_twins(clt_tensor_list *results, meta_call *twins, const clt_op *op,
                             const clt_arg *args, clt_tensor *const *outs) {
    CLT_TRY(clt_check_args(op, args));
    for (int i = 0; i < op->param_count; i++)
        CLT_TRY(clt_arg_copy(&twins->args[i], &args[i], make_meta_twin, NULL));
    CLT_TRY(make_out_twins(twins, outs));
    CLT_TRY(clt_call(results, op, twins->args, twins->outs));
    for (size_t i = 0; i < results->count; i++) {
        if (!results->items[i]) {
            results->items[i] = twins->owned[i];
            twins->owned[i] = NULL;
        }
    }
    return CLT_OK;
}

static clt_status infer(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                        clt_tensor *const *outs) {
    CLT_REQUIRE(op);
    CLT_REQUIRE(args);
    meta_call twins = {0};
    const clt_status status = call_twins(results, &twins, op, args, outs);
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        clt_arg_release(&twins.args[i]);
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        clt_release(twins.owned[i]);
    return status;
}

clt_status clt_infer(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                     clt_tensor *const *outs) {
    return CLT_PUBLIC_CALL(op ? op->name : "infer", infer(results, op, args, outs));
}
