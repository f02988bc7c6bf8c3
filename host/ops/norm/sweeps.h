/* The norms of dense lines that are too long for one of a GPU's work-groups. Each sweep over the
 * lines is a launch, and the totals of their parts are joined between the sweeps. */
#ifndef CLT_OPS_NORM_SWEEPS_H
#define CLT_OPS_NORM_SWEEPS_H

#include "kernels/norm/layer_norm.h"
#include "ops/reduce/probes.h"

/* Each takes the launch of the kernel for whole lines, and gives the same bits. */
clt_status clt_softmax_in_sweeps(const clt_launch *whole);
clt_status clt_layer_norm_in_sweeps(const clt_launch *whole);

/* The plan of layer norm's forms with teams. */
bool clt_plan_layer_norm_teams(clt_grid *grid, const clt_launch *launch,
                               const clt_processor *processor);

static inline int clt_layer_norm_option(const clt_layer_norm_geometry *geometry) {
    return (geometry->has_narrow_parameters ? CLT_NARROW_OPTION : 0) |
           (geometry->is_rms ? CLT_RMS_OPTION : 0);
}

/* Makes some probes those of RMS norm. Gives some a weight, as the operand with this number, and a
 * bias as the next. */
clt_status clt_add_layer_norm_parameters(clt_probe *probe, int weight,
                                         clt_layer_norm_geometry *geometry);

/* Makes some probes of softmax give logarithms. */
static inline bool clt_probes_logarithms(const clt_probe *probe) {
    const clt_team_key *key = clt_team_key_of(probe->variant);
    return key ? key->option : probe->number % 2;
}

/* The totals of every fold of a norm have the wide type. */
static inline clt_team_work clt_norm_work(const clt_launch *launch, clt_team_work work) {
    work.total_bytes = clt_item_size(clt_compute_dtype(launch->dtype));
    return work;
}

/* For a sweep that has a result for each part, or one that has a result for each element. */
static inline void clt_cut_for_sweep(clt_lines *lines, bool writes_lines) {
    clt_cut_lines(lines, CLT_SPAN, 1);
    if (writes_lines)
        lines->to.outer = lines->length;
}

#endif
