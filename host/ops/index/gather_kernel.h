/* The kernel of gather and index_select. */
#ifndef CLT_OPS_INDEX_GATHER_KERNEL_H
#define CLT_OPS_INDEX_GATHER_KERNEL_H

#include "core/view.h"

/* `out` is dense and not empty, and the int64 index broadcasts to it. CLT_BAD_INDEX comes with no
 * message. */
clt_status clt_launch_gather(const clt_view *out, const clt_view *input, int dim,
                             const clt_view *index);

#endif
