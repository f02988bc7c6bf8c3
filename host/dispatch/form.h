/* A form is one way to run a kernel, such as tiles for a CPU or work-groups for a GPU.
 *
 * A backend takes the first of a kernel's forms that is meant for its processor, whose plan accepts
 * the launch, and that it is able to run. All forms give the same bits. Their code is in kernels/.
 */
#ifndef CLT_DISPATCH_FORM_H
#define CLT_DISPATCH_FORM_H

#include "dispatch/launch.h"
#include "dispatch/variant.h"
#include "kernels/base/form.h"
#include <stdalign.h>

typedef enum {
    CLT_COMPILE_NOW,
    CLT_COMPILE_WHEN_IT_PAYS, /* once later forms have done enough work in its place */
    CLT_COMPILE_NEVER         /* it is used only if it has been compiled already */
} clt_compile_policy;

#define CLT_WHOLE_GROUP 0

/* OpenCL promises a kernel only this many 8-byte words of arguments. A launch takes some for itself
 * (kernels/base/prelude.cl), and leaves the rest for a form's parameters. */
#define CLT_ARGUMENT_WORDS 128
#define CLT_LAUNCH_WORDS(operands) (5 + 2 * (operands))

/* How a form does one launch. Its plan sets `items`, and whatever else applies. */
typedef struct {
    int64_t items;
    int64_t work;            /* on the host: the cost of all the items, as clt_parallel takes it */
    size_t scratch_bytes;    /* on a CPU: what an item needs, up to CLT_SCRATCH_BYTES */
    int work_items_per_item; /* on a GPU: 1 by default, or CLT_WHOLE_GROUP */
    clt_compile_policy compile;
    int64_t elements; /* for CLT_COMPILE_WHEN_IT_PAYS: how much work this launch is */
    clt_variant variant;
    /* For a form that interprets a program, which runs other code for each: that program. The form
     * is probed once for each task. */
    const void *task;
    size_t task_bytes;
    size_t parameter_bytes;
    alignas(max_align_t) char parameters[2048];
} clt_grid;

/* The grid's parameters as the struct that the form's code takes, for a plan to fill in. */
#define CLT_PARAMETERS(type, grid)                                                       \
    __extension__({                                                                      \
        _Static_assert(sizeof(type) <= sizeof(grid)->parameters, #type " is too large"); \
        (grid)->parameter_bytes = sizeof(type);                                          \
        (type *)(grid)->parameters;                                                      \
    })

/* Some items of a launch, for one thread of the host. */
typedef struct {
    int64_t first, end;
    clt_dtype dtype;
    void *const *starts; /* the first element of each operand, or NULL */
    const void *parameters;
    uint8_t *scratch;
} clt_item_range;

/* Returns true if it meets bad data. */
typedef bool clt_host_loop(const clt_item_range *range);

#define CLT_MOST_INSTRUCTION_SETS 3

typedef struct clt_form {
    unsigned runs_on;  /* CLT_ON_HOST and so on */
    bool is_reference; /* CLT_KERNELS_REFERENCE passes over every other form */
    /* Fills in the grid, or returns false if the form does not suit the launch. */
    bool (*plan)(clt_grid *grid, const clt_launch *launch, const clt_processor *processor);
    const clt_form_source *source;                   /* for a device */
    clt_host_loop *loops[CLT_MOST_INSTRUCTION_SETS]; /* for the host, by instruction set */
    /* In place of the loops, for a form that has several steps on the host. */
    clt_status (*run_on_host)(const clt_launch *launch, void *const *starts);
    /* If there is one, it comes before the plan. It fills in the variant's key, or returns false if
     * the form is not the one to choose. A probe skips it, and is given the variant under test. */
    bool (*specialise)(clt_variant *variant, const clt_launch *launch,
                       const clt_processor *processor);
    const struct clt_probes *probes; /* in place of the kernel's, if those may not suit its key */
} clt_form;

/* Plans the first form that suits, starting from number *next, and moves *next past it. Returns
 * NULL if none is left. */
const clt_form *clt_plan_next_form(clt_grid *grid, int *next, const clt_launch *launch,
                                   const clt_processor *processor);

/* Plans a launch for a variant that has been chosen already. Returns false if it does not suit. */
bool clt_plan_for_variant(clt_grid *grid, const clt_form *form, const clt_variant *variant,
                          const clt_launch *launch, const clt_processor *processor);

#endif
