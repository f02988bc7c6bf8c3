#include "ops/index/advanced/offsets.h"

#include "ops/index/index.h"
#include "ops/reduce/index_range.h"

#include <stdio.h>

clt_status clt_report_bad_position(const clt_indexed_dim *dim) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "the index for dim %d", dim->number);
    const clt_view positions = clt_with_a_dim(&dim->positions);
    return clt_report_bad_index(&positions, dim->name ? dim->name : numbered,
                                dim->takes_negative ? -dim->size : 0, dim->size);
}

static int add_number(clt_program *program, int64_t number) {
    return clt_program_scalar(program, (clt_value){.i64 = number}, CLT_INT64);
}

static int add_op(clt_program *program, clt_step_code code, int a, int b, int c) {
    return clt_program_op(program, code, (int[]){a, b, c});
}

/* Appends the steps that load a position, count it from the start and check it. The only check that
 * programs have is for a zero divisor, so that is what a position out of range becomes. */
static int add_position(clt_program *program, int operand, const clt_indexed_dim *dim) {
    const int loaded = clt_program_load(program, operand, dim->positions.dtype);
    int position = clt_program_cast(program, loaded, CLT_INT64);
    const int zero = add_number(program, 0);
    if (dim->takes_negative) {
        const int is_negative = add_op(program, CLT_STEP_LESS, position, zero, 0);
        const int wrapped =
            add_op(program, CLT_STEP_ADD, position, add_number(program, dim->size), 0);
        position = add_op(program, CLT_STEP_CHOICE, wrapped, position, is_negative);
    }
    const int nearest =
        add_op(program, CLT_STEP_CLAMP, position, zero, add_number(program, dim->size - 1));
    const int is_inside = add_op(program, CLT_STEP_EQUAL, nearest, position, 0);
    add_op(program, CLT_STEP_IS_ZERO_DIVISOR, clt_program_cast(program, is_inside, CLT_UINT8), 0,
           0);
    return position;
}

static clt_status run_checked(const clt_program *program, const clt_view *const *views,
                              const clt_indexed_dim *dim) {
    const clt_status status =
        dim->size > 0 ? clt_run_program(program, views, program->operand_count) : CLT_ZERO_DIVISION;
    return status == CLT_ZERO_DIVISION ? clt_report_bad_position(dim) : status;
}

clt_status clt_check_positions(const clt_indexed_dim *dim) {
    const clt_view distinct = clt_view_without_repeats(&dim->positions);
    clt_program program;
    clt_program_init(&program);
    add_position(&program, 0, dim);
    return run_checked(&program, (const clt_view *[]){&distinct}, dim);
}

/* sum = earlier + weight * the dim's positions. `earlier` may be NULL. */
static clt_status add_weighted(const clt_view *sum, const clt_view *earlier,
                               const clt_indexed_dim *dim, int64_t weight) {
    clt_program program;
    clt_program_init(&program);
    int value = add_position(&program, 1, dim);
    if (earlier) {
        const int loaded = clt_program_load(&program, 2, CLT_INT64);
        value = add_op(&program, CLT_STEP_ADD_SCALED, loaded, value, add_number(&program, weight));
    } else if (weight != 1) {
        value = add_op(&program, CLT_STEP_MUL, value, add_number(&program, weight), 0);
    }
    clt_program_store(&program, value, 0);
    return run_checked(&program, (const clt_view *[]){sum, &dim->positions, earlier}, dim);
}

/* The largest stride that divides every dim's, which keeps whole rows aligned for a GPU. */
static int64_t find_common_stride(const clt_indexed_dim *dims, int count) {
    int64_t common = 0;
    for (const clt_indexed_dim *dim = dims; dim < dims + count; dim++) {
        for (int64_t other = dim->size > 1 ? dim->stride : 0; other != 0;) {
            const int64_t rest = common % other;
            common = other;
            other = rest;
        }
    }
    return common;
}

clt_status clt_join_indexed_dims(clt_indexed_dim *joined, clt_temporaries *temporaries,
                                 const clt_indexed_dim *dims, int count) {
    if (count == 1 && dims->is_from_mask) {
        *joined = *dims;
        return CLT_OK;
    }
    clt_context *context = clt_view_context(&dims->positions);
    *joined = (clt_indexed_dim){.size = 1, .stride = find_common_stride(dims, count)};
    for (int i = 0; i < count; i++) {
        const clt_view earlier = joined->positions;
        const int64_t weight = joined->stride ? dims[i].stride / joined->stride : 0;
        CLT_TRY(clt_broadcast(&joined->positions,
                              (const clt_view *[]){&earlier, &dims[i].positions}, 2));
        CLT_TRY(clt_add_temporary(&joined->positions, temporaries, CLT_INT64, context));
        CLT_TRY(add_weighted(&joined->positions, i > 0 ? &earlier : NULL, &dims[i], weight));
        joined->size += (dims[i].size - 1) * weight;
    }
    return CLT_OK;
}
