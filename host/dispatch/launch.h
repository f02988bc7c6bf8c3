/* A launch: one run of a kernel on some tensors. It is how every op reaches a backend. */
#ifndef CLT_DISPATCH_LAUNCH_H
#define CLT_DISPATCH_LAUNCH_H

#include "core/context.h"
#include "core/view.h"

#define CLT_MOST_LAUNCH_OPERANDS 17
#define CLT_MOST_FORMS 12

typedef struct {
    const char *name;
    const struct clt_probes *probes;              /* see probe.h */
    const struct clt_form *forms[CLT_MOST_FORMS]; /* best first, and then NULL; see form.h */
} clt_kernel;

/* An entry is NULL for an operand that this launch does without. */
typedef struct {
    const clt_view *const *views;
    int count;
} clt_views;

#define CLT_VIEWS(...)                                                 \
    {                                                                  \
        (const clt_view *[]){__VA_ARGS__},                             \
            sizeof((const clt_view *[]){__VA_ARGS__}) / sizeof(void *) \
    }

typedef struct clt_launch {
    const clt_kernel *kernel;
    clt_context *context;
    clt_dtype dtype; /* that the kernel's template is made for */
    clt_views outputs;
    clt_views inputs;
    /* The kernel's own description of the work, which any of its forms can take. */
    const void *geometry;
    clt_status fault;    /* what to return if the kernel meets bad data; CLT_OK if it never does */
    bool needs_float64;  /* it computes in float64, whatever its dtype is */
    bool reference_only; /* the tuned forms cannot do this work */
} clt_launch;

/* A fault comes back with no message, since only the op knows its cause. */
static inline clt_status clt_dispatch(const clt_launch *launch) {
    return launch->context->backend->launch(launch);
}

static inline int clt_operand_count(const clt_launch *launch) {
    return launch->outputs.count + launch->inputs.count;
}

/* Operands are numbered with the outputs first. NULL if the launch has no such operand. */
static inline const clt_view *clt_launch_operand(const clt_launch *launch, int number) {
    if (number < launch->outputs.count)
        return launch->outputs.views[number];
    number -= launch->outputs.count;
    return number < launch->inputs.count ? launch->inputs.views[number] : NULL;
}

/* The processor that runs a context's kernels of this dtype: its device, or else the host. */
static inline const clt_processor *clt_processor_for(const clt_context *context, clt_dtype dtype) {
    return dtype == CLT_FLOAT64 && !context->device.float64 ? &context->host_processor
                                                            : &context->processor;
}

/* Whether those kernels would take forms that are tuned for one of these kinds of processor. An op
 * asks this where the answer decides which launches it should make. */
static inline bool clt_is_tuned_for(const clt_context *context, clt_dtype dtype, unsigned kinds) {
    return context->kernels != CLT_KERNELS_REFERENCE &&
           clt_processor_for(context, dtype)->kind & kinds;
}

/* Whether a form other than the reference suits the launch. */
bool clt_has_tuned_form(const clt_launch *launch);

#endif
