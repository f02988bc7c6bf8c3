/* The elementwise kernel, which runs a program on each element of a plan. */
#ifndef CLT_PROGRAM_KERNEL_H
#define CLT_PROGRAM_KERNEL_H

#include "dispatch/probe.h"
#include "program/plan.h"

typedef struct {
    const clt_program *program;
    const clt_plan *plan;
} clt_elementwise_geometry;

/* host/forms.c and host/lookup.c */
extern const clt_form clt_elementwise_lookup, clt_elementwise_host, clt_elementwise_reference;

/* device/forms.c */
extern const clt_form clt_elementwise_tiles, clt_elementwise_squares, clt_elementwise_packets,
    clt_elementwise_early_any_layout, clt_elementwise_interpreter, clt_elementwise_general_tiles,
    clt_elementwise_any_layout;

/* device/probes.c */
extern const clt_probes clt_elementwise_probes;

/* Lists the variants that belong in a device's core program, and returns how many there are. */
size_t clt_core_elementwise_variants(clt_variant *variants, const clt_processor *processor);

#endif
