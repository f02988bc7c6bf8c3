#include "compare/host_elements.h"

#include "core/tensor.h"
#include "os/host_memory.h"

#include <cltensor/views.h>

#include <stdlib.h>

clt_status clt_open_elements(clt_host_elements *elements, const clt_tensor *tensor) {
    *elements = (clt_host_elements){0};
    if (clt_is_host(clt_context_of(tensor))) {
        void *data = NULL;
        CLT_TRY(clt_contiguous(&elements->tensor, tensor));
        CLT_TRY(clt_data(&data, elements->tensor));
        elements->data = data;
        return CLT_OK;
    }
    CLT_TRY(clt_allocate_host(&elements->download, clt_nbytes(tensor)));
    elements->data = elements->download;
    return clt_download(tensor, elements->download, clt_nbytes(tensor));
}

void clt_close_elements(clt_host_elements *elements) {
    clt_release(elements->tensor);
    free(elements->download);
    *elements = (clt_host_elements){0};
}
