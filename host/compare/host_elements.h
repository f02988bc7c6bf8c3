/* A tensor's elements in row-major order in host memory, for code that reads them all. */
#ifndef CLT_COMPARE_HOST_ELEMENTS_H
#define CLT_COMPARE_HOST_ELEMENTS_H

#include <cltensor/tensor.h>

typedef struct {
    const void *data;
    clt_tensor *tensor; /* holds data on the host */
    void *download;     /* holds data for a device */
} clt_host_elements;

/* Copies nothing for a contiguous host tensor. Close it whether or not this succeeds. */
clt_status clt_open_elements(clt_host_elements *elements, const clt_tensor *tensor);
void clt_close_elements(clt_host_elements *elements);

#endif
