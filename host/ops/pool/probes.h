/* The probes of the pools' kernels. */
#ifndef CLT_OPS_POOL_PROBES_H
#define CLT_OPS_POOL_PROBES_H

#include "dispatch/probe.h"
#include "ops/pool/geometry.h"

extern const clt_probes clt_max_pool_probes, clt_max_pool_backward_probes, clt_average_probes,
    clt_adaptive_max_probes;

/* A dim with this many outputs, and as much padding as a pool may have. */
clt_pool_dim clt_probed_pool_dim(int64_t outputs, int64_t taps, int64_t stride, int64_t dilation);

/* Makes every operand dense, for a pool whose dims are set. */
void clt_lay_out_probed_pool(clt_pool_geometry *pool);

/* Adds the values, the input, and the indices if they are wanted, for a pool that is laid out. */
clt_status clt_add_max_pool_operands(clt_probe *probe, const clt_pool_geometry *pool,
                                     bool has_indices);

#endif
