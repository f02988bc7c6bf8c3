/* The CPU forms of the vision ops, for one instruction set of the host. */
#include "kernels/tiles/blocks.h"
#include "kernels/vision/nms.h"
#include "kernels/vision/resample.h"
#include "kernels/vision/vectors_cpu.h"

/* NOLINTBEGIN(readability-duplicate-include) */

#define CLT_LOOP_FORM nearest_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_WIDTHS
#define CLT_LOOP_TEMPLATE "kernels/vision/nearest_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM resample_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_PIXELS
#define CLT_LOOP_TEMPLATE "kernels/vision/resample_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM box_overlaps_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#define CLT_LOOP_TEMPLATE "kernels/vision/nms_cpu_of.h"
#include "backends/cpu/define_loop.h"

#define CLT_LOOP_FORM suppress_boxes_cpu
#define CLT_LOOP_DOMAIN CLT_DOMAIN_FLOAT
#include "backends/cpu/define_loop.h"

/* NOLINTEND(readability-duplicate-include) */
