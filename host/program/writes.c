#include "program/writes.h"

#include "program/run.h"

clt_status clt_write_by_temporary(clt_writes *writes, const clt_view *destination,
                                  const clt_view *layout) {
    clt_tensor **temporary = &writes->temporaries[writes->count];
    CLT_TRY(clt_tensor_allocate(temporary, clt_view_context(destination), layout));
    writes->destinations[writes->count] = destination;
    writes->views[writes->count++] = &(*temporary)->view;
    return CLT_OK;
}

clt_status clt_finish_writes(const clt_writes *writes, clt_status status) {
    for (int i = 0; i < writes->count; i++) {
        if (!writes->temporaries[i])
            continue;
        if (status == CLT_OK)
            status = clt_copy_view(writes->destinations[i], writes->views[i]);
        clt_release(writes->temporaries[i]);
    }
    return status;
}
