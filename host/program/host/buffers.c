#include "program/host/buffers.h"

static bool computes(const clt_step *step) {
    return step->code >= CLT_STEP_CAST;
}

static void find_uses(clt_buffers *buffers, uint8_t *last_use, const clt_program *program) {
    for (int i = 0; i < program->step_count; i++) {
        const clt_step *step = &program->steps[i];
        buffers->outputs[i] = CLT_NO_OUTPUT;
        last_use[i] = i;
        for (int arg = 0; arg < clt_steps[step->code].arity; arg++)
            last_use[step->args[arg]] = i;
        if (step->code == CLT_STEP_STORE && computes(&program->steps[step->args[0]]))
            buffers->outputs[step->args[0]] = step->args[1];
    }
}

/* Operands and scalars keep their buffers from tile to tile. Other steps take over those of dead
 * values, so that a long program stays in the first-level cache. */
void clt_assign_buffers(clt_buffers *buffers, const clt_program *program) {
    uint8_t last_use[CLT_MAX_STEPS];
    uint8_t holders[CLT_MAX_STEPS]; /* This lists the latest step to use each shared buffer. */
    int shared = 0;
    find_uses(buffers, last_use, program);
    buffers->bytes = 0;
    for (int i = 0; i < program->step_count; i++) {
        const int size = clt_item_size(program->steps[i].dtype);
        buffers->offsets[i] = buffers->bytes;
        if (buffers->outputs[i] != CLT_NO_OUTPUT)
            continue;
        if (!computes(&program->steps[i])) {
            buffers->bytes += size;
            continue;
        }
        /* A shared buffer is free if its value is dead, and suits if its elements have this
         * size. */
        int slot = 0;
        while (slot < shared && (last_use[holders[slot]] >= i ||
                                 clt_item_size(program->steps[holders[slot]].dtype) != size))
            slot++;
        if (slot < shared) {
            buffers->offsets[i] = buffers->offsets[holders[slot]];
        } else {
            buffers->bytes += size;
            shared++;
        }
        holders[slot] = i;
    }
}
