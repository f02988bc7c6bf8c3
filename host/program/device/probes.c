/* The probes of the elementwise kernel: the model's program, on plans that suit the variant. */
#include "kernels/elementwise/interpret.h"
#include "program/device/key.h"
#include "program/host/loops.h"

#include <string.h>

/* A variant whose key fixes its layout has only the first two, and the last. */
enum { SPECIAL_VALUES, GAPS, TRANSPOSED, SHORT_ROWS, STREAMED, ZERO_DIVISORS, PROBE_COUNT };

enum {
    INTERPRETED_ELEMENTS = 701,
    TILED_BYTES = 120 << 10, /* of all the operands, which makes several tiles for each worker */
    MOST_REDRAWS = 24,
};

typedef struct {
    clt_elementwise_geometry geometry;
    clt_program program;
    clt_plan plan;
} probe_geometry;

typedef enum {
    DENSE,
    PADDED_ROWS,
    REPEATED_ROWS,
    REPEATED_ALONG_ROWS,
    CONSTANT,
    STRIDED,
    TURNED
} layout;

static const clt_elementwise_key *key_of(const clt_probe *probe) {
    return (const clt_elementwise_key *)probe->variant->key;
}

static bool is_interpreter(const clt_elementwise_key *key) {
    return key->step_count == 0;
}

static bool applies(const clt_probe *probe, const clt_program *program) {
    const clt_elementwise_key *key = key_of(probe);
    if (probe->number == ZERO_DIVISORS)
        return program->has_checks;
    return probe->number <= GAPS || !(key->lanes || key->side || is_interpreter(key));
}

/* Whether a packet must lie within a row, so that the rows are whole packets. */
static bool needs_whole_packets(const clt_probe *probe) {
    const clt_elementwise_key *key = key_of(probe);
    return memchr(key->access, CLT_ACCESS_PACKED, key->operand_count) ||
           (probe->number == GAPS && key->rank > 1);
}

static int64_t count_wanted(const clt_probe *probe, const clt_plan *plan) {
    const clt_elementwise_key *key = key_of(probe);
    if (key->lanes) /* two work-groups and half of another */
        return (int64_t)CLT_LARGEST_GROUP * key->lanes * key->packets * 5 / 2;
    if (is_interpreter(key))
        return INTERPRETED_ELEMENTS;
    int element_bytes = clt_item_size(plan->operands[0].dtype);
    for (int i = 1; i < plan->operand_count; i++)
        element_bytes += clt_item_size(plan->operands[i].dtype);
    return clt_larger(TILED_BYTES / element_bytes / (probe->number == GAPS ? 1 : 2),
                      INTERPRETED_ELEMENTS);
}

static int choose_rank(const clt_probe *probe) {
    const clt_elementwise_key *key = key_of(probe);
    if (key->lanes || key->side || probe->number == GAPS)
        return key->rank;
    return probe->number == TRANSPOSED || probe->number == SHORT_ROWS ? 2 : 1;
}

static void choose_sizes(clt_plan *plan, const clt_probe *probe) {
    const clt_elementwise_key *key = key_of(probe);
    const int64_t wanted = count_wanted(probe, plan);
    plan->rank = choose_rank(probe);
    plan->sizes[1] = 1;
    int64_t rows = 1;
    for (int dim = 1; dim < plan->rank; dim++) {
        /* Most high dims are 1, or there would be too many elements. */
        const bool is_long = dim < 4 || dim == plan->rank - 1 || dim == plan->rank / 2;
        plan->sizes[dim] = is_long ? 2 + (dim == 1) : 1;
        rows *= plan->sizes[dim];
    }
    plan->sizes[0] = wanted / rows | 3; /* which leaves a tail after the last packet */
    if (key->lanes && needs_whole_packets(probe))
        plan->sizes[0] = clt_round_up(plan->sizes[0], key->lanes);
    if (key->side || probe->number == TRANSPOSED) {
        plan->sizes[0] = 70;
        plan->sizes[1] = 45;
    } else if (probe->number == SHORT_ROWS) {
        plan->sizes[0] = 3;
        plan->sizes[1] = wanted / 3;
    }
    plan->count = 1;
    for (int dim = 0; dim < plan->rank; dim++)
        plan->count *= plan->sizes[dim];
}

/* For a variant that takes any layout. */
static layout vary_layout(const clt_probe *probe, int operand, bool is_output) {
    static const layout of_inputs[] = {STRIDED, REPEATED_ALONG_ROWS, REPEATED_ROWS, PADDED_ROWS};
    if (probe->number == TRANSPOSED)
        return !is_output && operand % 2 ? TURNED : DENSE;
    if (probe->number != GAPS && probe->number != SHORT_ROWS)
        return DENSE;
    if (is_output)
        return probe->number == GAPS ? PADDED_ROWS : STRIDED;
    return of_inputs[(operand + probe->number) % 4];
}

static layout choose_layout(const clt_probe *probe, int operand, bool is_output) {
    const clt_elementwise_key *key = key_of(probe);
    switch (key->access[operand]) {
    case CLT_ACCESS_LINEAR:
        return DENSE;
    case CLT_ACCESS_TRANSPOSED:
        return TURNED;
    case CLT_ACCESS_REPEATED:
        return needs_whole_packets(probe) ? REPEATED_ALONG_ROWS : CONSTANT;
    case CLT_ACCESS_PACKED:
        if (key->lanes > 1)
            return probe->number == GAPS ? PADDED_ROWS : DENSE;
        return vary_layout(probe, operand, is_output);
    default:
        return vary_layout(probe, operand, is_output);
    }
}

static void set_strides(int64_t *strides, const clt_plan *plan, layout chosen) {
    enum { PADDING = 16 }; /* whole packets, of any dtype */
    const int64_t columns = plan->sizes[0];
    const int64_t rows = plan->sizes[1];
    const struct {
        int64_t column, row, plane;
    } steps[] = {
        [DENSE] = {1, columns, columns * rows},
        [PADDED_ROWS] = {1, columns + PADDING, (columns + PADDING) * rows},
        [REPEATED_ROWS] = {1, 0, columns},
        [REPEATED_ALONG_ROWS] = {0, 1, rows},
        [CONSTANT] = {0, 0, 0},
        [STRIDED] = {2, 2 * columns + 1, (2 * columns + 1) * rows},
        [TURNED] = {rows + 1, 1, columns * (rows + 1)},
    };
    strides[0] = steps[chosen].column;
    strides[1] = plan->rank > 1 ? steps[chosen].row : 0;
    int64_t stride = steps[chosen].plane;
    for (int dim = 2; dim < plan->rank; dim++) {
        strides[dim] = stride;
        stride *= plan->sizes[dim];
    }
}

static clt_status add_operand(clt_probe *probe, clt_plan *plan, int number) {
    const bool is_output = number < plan->output_count;
    const layout chosen = choose_layout(probe, number, is_output);
    clt_operand *operand = &plan->operands[number];
    set_strides(operand->strides, plan, chosen);
    plan->transposed |= chosen == TURNED;

    const bool is_misaligned = chosen == STRIDED || probe->number == STREAMED;
    const int64_t count = clt_operand_span(plan, operand) + is_misaligned;
    const clt_probe_values values = {.special_one_in = probe->number == GAPS ? 0 : 8,
                                     .pairs_specials =
                                         probe->number != GAPS && count >= CLT_SPECIAL_PAIRS};
    CLT_TRY(is_output ? clt_add_probe_operand(probe, number, operand->dtype, count)
                      : clt_add_probe_input(probe, number, operand->dtype, count, values));
    if (is_misaligned)
        clt_misalign_probe_operand(probe, number);
    operand->offset = probe->operands[number].view.offset;
    return CLT_OK;
}

/* The model's own scalars may hide a fault, as an alpha of 2 hides a wrong rounding. */
static void redraw_scalars(clt_program *program, clt_probe *probe) {
    const clt_step *end = program->steps + program->step_count;
    for (const clt_step *step = program->steps; step < end; step++) {
        if (step->code == CLT_STEP_FLOOR_DIVIDE_BY) /* its scalars are not just any numbers */
            return;
    }
    for (const clt_step *step = program->steps; step < end; step++) {
        if (step->code != CLT_STEP_SCALAR)
            continue;
        do /* a scalar divisor is never 0 */
            program->scalars[step->args[0]] = clt_draw_ordinary_value(probe, step->dtype);
        while (step->dtype != CLT_BOOL && program->scalars[step->args[0]].u64 == 0);
    }
}

static void redraw_inputs(clt_probe *probe, const clt_plan *plan, int64_t element) {
    for (int i = plan->output_count; i < plan->operand_count; i++) {
        const clt_operand *operand = &plan->operands[i];
        const clt_value value = clt_draw_ordinary_value(probe, operand->dtype);
        clt_store_bits(clt_probe_elements(probe, i),
                       clt_element_offset(element, plan->rank, plan->sizes, operand->strides),
                       operand->dtype, value.u64);
    }
}

/* After a zero divisor the results are undefined, and so could not be compared. */
static void avoid_zero_divisors(clt_probe *probe, const probe_geometry *drawn) {
    clt_program without_stores = drawn->program;
    without_stores.step_count -= without_stores.output_count;
    void *starts[CLT_MAX_OPERANDS] = {0};
    for (int i = 0; i < drawn->plan.operand_count; i++)
        starts[i] = clt_probe_elements(probe, i);
    clt_item_range one = {.starts = starts,
                          .parameters = &(clt_elementwise_geometry){&without_stores, &drawn->plan}};
    /* A broadcast input that is redrawn changes other elements too, so this takes several passes.
     */
    bool has_zero = true;
    for (int pass = 0; has_zero && pass < MOST_REDRAWS; pass++) {
        has_zero = false;
        for (one.first = 0; one.first < drawn->plan.count; one.first++) {
            one.end = one.first + 1;
            if (clt_elementwise_reference_loop(&one)) {
                redraw_inputs(probe, &drawn->plan, one.first);
                has_zero = true;
            }
        }
    }
}

/* A single cheap step rounds once at most, and its result shows any fault. */
static bool may_hide_rounding(const clt_program *program) {
    int cost = 0;
    for (const clt_step *step = program->steps; step < program->steps + program->step_count;
         step++) {
        /* Integers are divided as floats. */
        const bool uses_floats = clt_kind_of(step->arg_dtype) == CLT_KIND_FLOAT ||
                                 clt_steps[step->code].kind == CLT_STEP_KIND_REPAIRED;
        if (step->code > CLT_STEP_CAST && uses_floats)
            cost += clt_steps[step->code].cost + (step->code == CLT_STEP_ADD_SCALED);
    }
    return cost > 1;
}

static clt_status draw(clt_probe *probe) {
    const clt_elementwise_geometry *model = probe->model->geometry;
    if (!applies(probe, model->program))
        return CLT_OK;
    probe_geometry *drawn = CLT_PROBE_GEOMETRY(probe_geometry, probe);
    drawn->geometry = (clt_elementwise_geometry){&drawn->program, &drawn->plan};
    drawn->program = *model->program;
    drawn->program.bytes_beside = 0;
    if (probe->number != SPECIAL_VALUES)
        redraw_scalars(&drawn->program, probe);

    clt_plan *plan = &drawn->plan;
    plan->operand_count = model->plan->operand_count;
    plan->output_count = model->plan->output_count;
    plan->in_place = probe->number == GAPS; /* which sends a tile's results through a buffer */
    for (int i = 0; i < plan->operand_count; i++)
        plan->operands[i].dtype = model->plan->operands[i].dtype;
    choose_sizes(plan, probe);
    for (int i = 0; i < plan->operand_count; i++)
        CLT_TRY(add_operand(probe, plan, i));
    if (drawn->program.has_checks && probe->number != ZERO_DIVISORS)
        avoid_zero_divisors(probe, drawn);
    if (probe->number == STREAMED)
        probe->processor.cache_bytes = 0;
    probe->needs_exact_arithmetic = may_hide_rounding(&drawn->program);
    return CLT_OK;
}

const clt_probes clt_elementwise_probes = {PROBE_COUNT, draw};
