/* A probe is a small launch on seeded data. A device runs a kernel's probes before the kernel sees
 * a user's data, and must give the same bits as the host's reference form.
 *
 * Between them, a kernel's probes should reach all the code of each of its forms: several
 * work-groups, every work-item of one, a tail, each kind of layout, and special values. A form runs
 * the probes that its plan accepts, and is rejected if that is none of them. */
#ifndef CLT_DISPATCH_PROBE_H
#define CLT_DISPATCH_PROBE_H

#include "dispatch/form.h"

/* An operand has this many bytes of CLT_POISON on each side, which must not change. */
#define CLT_PROBE_GUARD_BYTES 4096

typedef struct {
    clt_view view;   /* it has one dim and no storage */
    uint8_t *memory; /* with the guards; NULL if the launch lacks the operand */
    size_t bytes;
} clt_probe_operand;

typedef struct {
    int number;                 /* among the kernel's probes */
    const clt_launch *model;    /* the user's launch, which the variant was chosen for */
    const clt_variant *variant; /* that is under test */
    /* It starts as the model, with no operands and no geometry. A probe that is left with no
     * geometry does not apply to this variant. */
    clt_launch launch;
    clt_processor processor; /* a probe may shrink its cache, to reach the code for large work */
    /* A wrong rounding could seldom show in the results, so the kernel's own test of the driver's
     * arithmetic must pass too (kernels/base/prelude.cl). */
    bool needs_exact_arithmetic;
    unsigned short random[3];
    clt_probe_operand operands[CLT_MOST_LAUNCH_OPERANDS];
    const clt_view *views[CLT_MOST_LAUNCH_OPERANDS];
    alignas(max_align_t) char geometry[4096];
} clt_probe;

typedef struct clt_probes {
    int count;
    /* Gives probe number probe->number its geometry and its operands. */
    clt_status (*draw)(clt_probe *probe);
} clt_probes;

/* Room for the probe's geometry, which starts as zeros. */
#define CLT_PROBE_GEOMETRY(type, probe)                                                 \
    __extension__({                                                                     \
        _Static_assert(sizeof(type) <= sizeof(probe)->geometry, #type " is too large"); \
        (probe)->launch.geometry = (probe)->geometry;                                   \
        (type *)(probe)->geometry;                                                      \
    })

/* probe.c */

void clt_open_probe(clt_probe *probe, int number, const clt_launch *model,
                    const clt_variant *variant);
void clt_close_probe(clt_probe *probe);

/* Gives the launch the operand with this number: `count` elements of CLT_POISON, which start on a
 * boundary of 4096 bytes. Float outputs are compared as floats, and so one NaN equals another. */
clt_status clt_add_probe_operand(clt_probe *probe, int number, clt_dtype dtype, int64_t count);

static inline void *clt_probe_elements(const clt_probe *probe, int number) {
    const clt_probe_operand *operand = &probe->operands[number];
    return operand->memory + clt_view_byte_offset(&operand->view);
}

/* Makes an operand start an element later, so that it is not aligned. */
static inline void clt_misalign_probe_operand(clt_probe *probe, int number) {
    probe->operands[number].view.offset++;
    probe->operands[number].view.sizes[0]--;
}

/* probe_values.c */

typedef struct {
    int special_one_in;  /* about one element in this many is an extreme, a zero or a NaN; or 0 */
    bool has_ties;       /* the first half of the elements take only a few values */
    bool pairs_specials; /* neighbouring operands start with each pair of special values */
} clt_probe_values;

/* The elements that pairs_specials fills. */
#define CLT_SPECIAL_PAIRS 576

/* Adds an operand, and fills it. */
clt_status clt_add_probe_input(clt_probe *probe, int number, clt_dtype dtype, int64_t count,
                               clt_probe_values values);

/* A value of moderate size, with all of its digits in use. */
clt_value clt_draw_ordinary_value(clt_probe *probe, clt_dtype dtype);

/* For a kernel that ranks the bits of any dtype: the dtype of this size that tests it most. */
static inline clt_dtype clt_probed_dtype_for_bits(clt_dtype bits) {
    static const clt_dtype by_size[] = {
        [1] = CLT_UINT8, [2] = CLT_FLOAT16, [4] = CLT_FLOAT32, [8] = CLT_FLOAT64};
    return by_size[clt_item_size(bits)];
}

/* A number from 0 to limit - 1. */
int64_t clt_draw_below(clt_probe *probe, int64_t limit);

#endif
