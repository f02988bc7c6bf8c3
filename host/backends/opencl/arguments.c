/* The size of a launch's grid, and the argument that tells a kernel about it. */
#include "backends/opencl/device.h"

#include <string.h>

static int64_t count_gpu_groups(const clt_cl_kernel *kernel, const clt_grid *grid) {
    if (grid->work_items_per_item == CLT_WHOLE_GROUP)
        return grid->items;
    return clt_divide_up(grid->items, (int64_t)kernel->group_size / grid->work_items_per_item);
}

int64_t clt_cl_count_groups(const clt_cl_device *device, const clt_cl_kernel *kernel,
                            const clt_grid *grid) {
    if (device->dialect.for_cpu) /* its work-items share out all the items */
        return clt_smaller(grid->items, (int64_t)device->workers);
    return count_gpu_groups(kernel, grid);
}

size_t clt_cl_pack_argument(clt_cl_last_argument *last, const clt_cl_kernel *kernel,
                            const clt_launch *launch, const clt_grid *grid) {
    const int operand_count = kernel->variant.operand_count;
    last->first_group = 0;
    last->item_count = kernel->variant.local_words ? count_gpu_groups(kernel, grid) : grid->items;
    last->probe_bits = last->receipt = 0;
    for (int i = 0; i < operand_count; i++) {
        const clt_view *view = clt_launch_operand(launch, i);
        last->rest[i] = view ? (cl_long)clt_view_byte_offset(view) : 0;
    }
    memcpy(&last->rest[operand_count], grid->parameters, grid->parameter_bytes);
    return offsetof(clt_cl_last_argument, rest) + operand_count * sizeof(cl_long) +
           grid->parameter_bytes;
}
