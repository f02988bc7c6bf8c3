/* What a device's elementwise kernel is specialised for. */
#ifndef CLT_PROGRAM_DEVICE_KEY_H
#define CLT_PROGRAM_DEVICE_KEY_H

#include "program/kernel.h"

/* How a GPU's form reads or writes an operand; see packets_gpu.cl and squares_gpu.cl. */
typedef enum {
    CLT_ACCESS_SCATTERED,
    CLT_ACCESS_LINEAR,
    CLT_ACCESS_PACKED,
    CLT_ACCESS_REPEATED,
    CLT_ACCESS_TRANSPOSED
} clt_access;

/* A variant's key. It has only bytes, and so no padding. The fields that do not apply are zero. */
typedef struct {
    uint8_t rank;
    uint8_t operand_count;
    uint8_t scalar_count;
    uint8_t lanes;   /* elements in a packet */
    uint8_t packets; /* for each work-item */
    uint8_t side;    /* of a square */
    bool wide_index;
    uint8_t step_lists; /* that an interpreter has */
    uint8_t access[CLT_MAX_OPERANDS];
    uint8_t step_count;
    clt_step steps[CLT_MAX_STEPS];
} clt_elementwise_key;

_Static_assert(sizeof(clt_elementwise_key) <= CLT_MOST_KEY_BYTES, "a variant must hold the key");

/* macros.c */
void clt_define_elementwise_macros(FILE *out, const void *bytes);

/* parameters.c */

/* How many positions a kernel counts along a dim: elements, or squares of them. */
int64_t clt_grid_size(const clt_elementwise_key *key, const clt_plan *plan, int dim);
/* Starts the grid's parameters with the plan, as kernels/elementwise/plan_argument.cl has it. */
void clt_pack_plan(clt_grid *grid, const clt_elementwise_key *key,
                   const clt_elementwise_geometry *geometry);
void clt_append_parameter(clt_grid *grid, const void *value, size_t bytes);

#endif
