/* The ops that resize images, and that choose among boxes. */
#ifndef CLT_OPS_VISION_VISION_H
#define CLT_OPS_VISION_VISION_H

#include "ops/op.h"

/* By clt_interpolation_mode, up to a NULL. */
extern const char *const clt_interpolation_modes[];

extern const clt_op_logic clt_interpolate_logic, clt_nms_logic;

#endif
