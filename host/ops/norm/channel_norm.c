/* group_norm, instance_norm and batch_norm. Each channel is measured alone, and then a group's are
 * joined, so planar and channels-last inputs give the same bits. */
#include "ops/norm/channel_factors.h"
#include "ops/norm/norm.h"
#include "ops/norm/scale_channels.h"
#include "ops/statistics/moments.h"
#include "ops/statistics/rules.h"
#include "ops/target.h"
#include "program/run.h"

#include <inttypes.h>

/* The parameters of batch_norm and instance_norm, and the one in which group_norm differs. */
enum { INPUT_PARAM, MEAN_PARAM, VARIANCE_PARAM, WEIGHT_PARAM, BIAS_PARAM, OWN_STATISTICS_PARAM };
enum { GROUPS_PARAM = 1 };

enum { MEAN, VARIANCE, WEIGHT, BIAS, PER_CHANNEL_COUNT };

typedef struct {
    const clt_view *per_channel[PER_CHANNEL_COUNT]; /* NULL where absent */
    int64_t group_channels;                         /* or 0, if the statistics are given */
    bool is_channels_last;
    int order[CLT_MAX_RANK];
} channel_notes;

static clt_status read_per_channel(const clt_view **view, const clt_op_call *call, int param) {
    if (call->args[param].kind == CLT_ARG_ABSENT)
        return CLT_OK;
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const char *name = call->row->op.params[param].name;
    *view = clt_view_arg(call, param);
    CLT_TRY(clt_check_context(*view, name, call->context));
    if ((*view)->rank != 1 || (*view)->sizes[0] != input->sizes[1])
        return clt_fail(CLT_BAD_SHAPE, "%s has shape %s, but the input %s has %" PRId64 " channels",
                        name, clt_view_shape(*view).text, clt_view_shape(input).text,
                        input->sizes[1]);
    return clt_check_weights_dtype(*view, name, input->dtype);
}

static clt_status read_groups(channel_notes *notes, const clt_op_call *call) {
    const int64_t channels = clt_view_arg(call, INPUT_PARAM)->sizes[1];
    const int64_t groups = call->args[GROUPS_PARAM].integer;
    if (groups < 1)
        return clt_fail(CLT_BAD_ARGUMENT, "num_groups is %" PRId64 ", and must be positive",
                        groups);
    if (channels % groups != 0)
        return clt_fail(CLT_BAD_SHAPE,
                        "num_groups is %" PRId64 ", which does not divide the input's %" PRId64
                        " channels",
                        groups, channels);
    notes->group_channels = channels / groups;
    CLT_TRY(read_per_channel(&notes->per_channel[WEIGHT], call, GROUPS_PARAM + 1));
    return read_per_channel(&notes->per_channel[BIAS], call, GROUPS_PARAM + 2);
}

static int64_t count_positions(const clt_view *input) {
    int64_t count = 1;
    for (int dim = 2; dim < input->rank; dim++)
        count *= input->sizes[dim];
    return count;
}

static clt_status read_running_statistics(channel_notes *notes, const clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const bool measures = clt_arg_of(call, OWN_STATISTICS_PARAM)->flag;
    if (measures && call->row->which == CLT_OP_batch_norm)
        return clt_fail(CLT_UNSUPPORTED, "training is true, but only inference is supported");
    for (int i = 0; i < PER_CHANNEL_COUNT; i++)
        CLT_TRY(read_per_channel(&notes->per_channel[i], call, MEAN_PARAM + i));
    const int given = !!notes->per_channel[MEAN] + !!notes->per_channel[VARIANCE];
    if (!measures && given < 2)
        return clt_fail(CLT_BAD_ARGUMENT, "running_mean and running_var must both be given");
    if (measures && given > 0)
        return clt_fail(CLT_UNSUPPORTED, "use_input_stats would update the running statistics, "
                                         "but only inference is supported");
    if (measures && count_positions(input) == 1)
        return clt_fail(CLT_BAD_SHAPE, "the input %s has only one element in each channel",
                        clt_view_shape(input).text);
    notes->group_channels = measures;
    return CLT_OK;
}

/* The result is channels-last if the input's channels are its innermost dim, and else contiguous.
 */
static void lay_out_result(clt_view *result, channel_notes *notes, const clt_view *input) {
    notes->is_channels_last = input->sizes[1] > 1;
    for (int dim = 2; dim < input->rank; dim++)
        notes->is_channels_last &=
            input->sizes[dim] == 1 || input->strides[dim] > input->strides[1];
    int placed = 0;
    if (notes->is_channels_last)
        notes->order[placed++] = 1;
    for (int dim = input->rank - 1; dim >= 0; dim--) {
        if (dim != 1 || !notes->is_channels_last)
            notes->order[placed++] = dim;
    }
    *result = *input;
    clt_view_pack(result, notes->order);
}

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    CLT_TRY(clt_check_float_input(input));
    if (input->rank < 2)
        return clt_fail(CLT_BAD_SHAPE, "the input %s must have dims of samples and of channels",
                        clt_view_shape(input).text);
    channel_notes *notes = CLT_NOTES(channel_notes, call);
    *notes = (channel_notes){0};
    CLT_TRY(call->row->which == CLT_OP_group_norm ? read_groups(notes, call)
                                                  : read_running_statistics(notes, call));
    lay_out_result(&call->results[0], notes, input);
    return CLT_OK;
}

typedef struct {
    clt_tensor *input, *per_channel[PER_CHANNEL_COUNT]; /* dense copies, where they are needed */
    clt_tensor *moments, *factors;
} temporaries;

static clt_status measure_groups(clt_tensor **moments, const clt_view *input,
                                 const clt_scale_channels_geometry *shape, int64_t group_channels) {
    const int64_t all_channels = shape->samples * shape->channels;
    const int64_t columns = shape->is_channels_last ? shape->channels : 1;
    const clt_lines lines = {all_channels / columns,
                             shape->positions,
                             columns,
                             {shape->positions * columns, columns, 1}};
    CLT_TRY(clt_find_moments(moments, input, lines));
    return clt_join_moments(moments, all_channels / group_channels, group_channels, 1);
}

static clt_status find_factors(temporaries *made, const clt_op_call *call,
                               const clt_scale_channels_geometry *shape) {
    const channel_notes *notes = CLT_NOTES(const channel_notes, call);
    clt_view dense[PER_CHANNEL_COUNT];
    const clt_view *views[PER_CHANNEL_COUNT] = {0};
    for (int i = 0; i < PER_CHANNEL_COUNT; i++) {
        if (notes->per_channel[i]) {
            dense[i] = *notes->per_channel[i];
            views[i] = &dense[i];
            CLT_TRY(clt_make_dense(&dense[i], &made->per_channel[i], dense[i].dtype, NULL));
        }
    }
    clt_channel_statistics given = {views[MEAN], views[VARIANCE], .weight = views[WEIGHT],
                                    .bias = views[BIAS]};
    clt_view planes[CLT_MOMENT_PLANES];
    if (made->moments) {
        for (int plane = 0; plane < CLT_MOMENT_PLANES; plane++)
            planes[plane] = clt_plane_of(made->moments, plane);
        given.centres = &planes[CLT_CENTRES];
        given.squares = &planes[CLT_SQUARES];
        given.corrections = &planes[CLT_CORRECTIONS];
        given.counts = &planes[CLT_COUNTS];
    }
    const clt_dtype dtype = clt_view_arg(call, INPUT_PARAM)->dtype;
    const clt_scalar epsilon = clt_arg_of(call, call->row->op.param_count - 1)->scalar;
    const clt_channel_factors_geometry geometry = {
        .samples = shape->has_factors_per_sample ? shape->samples : 1,
        .channels = shape->channels,
        .group_channels = clt_larger(notes->group_channels, 1),
        .epsilon_bits = clt_value_of(epsilon, clt_compute_dtype(dtype)).u64,
    };
    return clt_find_channel_factors(&made->factors, dtype, &given, geometry);
}

static clt_status normalise(const clt_op_call *call, const clt_view *out, temporaries *made) {
    const channel_notes *notes = CLT_NOTES(const channel_notes, call);
    clt_view input = *clt_view_arg(call, INPUT_PARAM);
    CLT_TRY(clt_make_dense(&input, &made->input, input.dtype, notes->order));
    const clt_scale_channels_geometry shape = {
        .samples = input.sizes[0],
        .channels = input.sizes[1],
        .positions = count_positions(&input),
        .is_channels_last = notes->is_channels_last,
        .has_factors_per_sample = notes->group_channels > 0,
    };
    if (notes->group_channels > 0)
        CLT_TRY(measure_groups(&made->moments, &input, &shape, notes->group_channels));
    CLT_TRY(find_factors(made, call, &shape));
    return clt_scale_channels(out, &input, made->factors, &shape);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    temporaries made = {0};
    const clt_status status = normalise(call, outputs[0], &made);
    clt_release(made.input);
    for (int i = 0; i < PER_CHANNEL_COUNT; i++)
        clt_release(made.per_channel[i]);
    clt_release(made.moments);
    clt_release(made.factors);
    return status;
}

const clt_op_logic clt_channel_norm_logic = {.infer = infer, .lower = lower};
