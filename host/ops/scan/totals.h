/* The first step of a scan. */
#ifndef CLT_OPS_SCAN_TOTALS_H
#define CLT_OPS_SCAN_TOTALS_H

#include "core/view.h"

/* Cuts a contiguous view of bool or int64, which is not empty, into parts of `span` elements, and
 * writes the int64 total of each. */
clt_status clt_total_parts(const clt_view *totals, const clt_view *values, int64_t span);

#endif
