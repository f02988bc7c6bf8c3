/* The reference forms of the vision ops, for the host. */
#include "kernels/vision/nms.h"
#include "kernels/vision/resample.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM nearest_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/vision/nearest_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM resample_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_PIXELS
#define CLT_LOOP_TEMPLATE "kernels/vision/resample_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM arrange_boxes_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#define CLT_LOOP_TEMPLATE "kernels/vision/nms_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM box_overlaps_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM suppress_boxes_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM settle_boxes_reference
#define CLT_LOOP_DOMAIN CLT_DOMAIN_INT32
#define CLT_LOOP_TEMPLATE "kernels/vision/settle_of.h"
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
