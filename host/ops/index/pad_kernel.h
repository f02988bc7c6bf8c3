/* The kernel that writes all of a padded result in one launch. */
#ifndef CLT_OPS_INDEX_PAD_KERNEL_H
#define CLT_OPS_INDEX_PAD_KERNEL_H

#include "core/view.h"
#include "kernels/index/pad.h"

/* `befores` has the width of the border before the input, for each dim. The input is not empty.
 * Returns false if they have too many dims or elements for the kernel.
 */
bool clt_describe_pad(clt_pad_geometry *pad, const clt_view *result, const clt_view *input,
                      const int64_t *befores, clt_pad_mode mode, clt_scalar value);

clt_status clt_launch_pad(const clt_pad_geometry *pad, const clt_view *result,
                          const clt_view *input);

/* Both steps, for a mode other than the constant one. */
clt_status clt_copy_with_borders(const clt_view *result, const clt_view *input,
                                 const int64_t *befores, clt_pad_mode mode);

#endif
