/* The probes of top-k's kernels. */
#ifndef CLT_OPS_SELECT_PROBES_H
#define CLT_OPS_SELECT_PROBES_H

#include "dispatch/probe.h"

extern const clt_probes clt_topk_probes, clt_merge_probes, clt_peaks_probes;

#endif
