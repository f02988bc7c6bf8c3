#include "dispatch/probe.h"

#include <stdlib.h>
#include <string.h>

void clt_open_probe(clt_probe *probe, int number, const clt_launch *model,
                    const clt_variant *variant) {
    *probe = (clt_probe){.number = number,
                         .model = model,
                         .variant = variant,
                         .launch = *model,
                         .processor = model->context->processor,
                         .random = {(unsigned short)number}};
    probe->launch.outputs.views = probe->views;
    probe->launch.inputs.views = probe->views + model->outputs.count;
    probe->launch.geometry = NULL;
}

void clt_close_probe(clt_probe *probe) {
    for (int i = 0; i < CLT_MOST_LAUNCH_OPERANDS; i++)
        free(probe->operands[i].memory);
}

clt_status clt_add_probe_operand(clt_probe *probe, int number, clt_dtype dtype, int64_t count) {
    clt_probe_operand *operand = &probe->operands[number];
    const int size = clt_item_size(dtype);
    operand->bytes = (size_t)(count * size + 2L * CLT_PROBE_GUARD_BYTES);
    operand->memory = malloc(operand->bytes);
    if (!operand->memory)
        return clt_out_of_memory(operand->bytes);
    memset(operand->memory, CLT_POISON, operand->bytes);
    operand->view = (clt_view){.dtype = dtype,
                               .rank = 1,
                               .offset = CLT_PROBE_GUARD_BYTES / size,
                               .sizes = {count},
                               .strides = {1}};
    probe->views[number] = &operand->view;
    return CLT_OK;
}
