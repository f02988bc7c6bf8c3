/* Where each step of a program keeps its elements of a tile on the host. */
#ifndef CLT_PROGRAM_HOST_BUFFERS_H
#define CLT_PROGRAM_HOST_BUFFERS_H

#include "program/program.h"

#define CLT_NO_OUTPUT UINT8_MAX

/* Offsets and sizes are in bytes per element of the tile. */
typedef struct {
    int bytes;
    uint16_t offsets[CLT_MAX_STEPS];
    uint8_t outputs[CLT_MAX_STEPS]; /* the operand whose tile the step computes straight into */
} clt_buffers;

void clt_assign_buffers(clt_buffers *buffers, const clt_program *program);

#endif
