/* nonzero: the device counts each part's elements, the host adds the counts up to size the result
 * and place the parts, and the device writes the coordinates. */
#include "ops/movement.h"
#include "plan/lines.h"

#include <stdlib.h>
#include <string.h>

enum { WORK_PER_COORDINATE = 32 };

typedef struct {
    clt_view mask;
    clt_tensor *copy;   /* of the input as a contiguous mask, if it was not one */
    clt_tensor *starts; /* each part's first row, and then the number of rows */
    int64_t parts;
    int64_t rows;
} search;

static clt_status count_parts(const search *call) {
    clt_task task;
    clt_begin_task(&task, clt_view_context(&call->mask), CLT_ROUTINE_SUM, CLT_BOOL);
    task.geometry.lines = (clt_lines){
        .outer = 1, .length = clt_view_count(&call->mask), .columns = 1, .from = {0, 1, 1}};
    clt_cut_lines(&task, CLT_LOCATE_SPAN, 1);
    CLT_TRY(clt_group_lines(&task, false, 0));
    return clt_run_task(&task, &call->mask, NULL, &call->starts->view, NULL);
}

static clt_status place_parts(search *call) {
    const size_t bytes = (size_t)call->parts * sizeof(int64_t);
    int64_t *counts = malloc(bytes + sizeof *counts);
    if (!counts)
        return clt_out_of_memory(bytes);
    clt_status status = clt_read_bytes(&call->starts->view, 0, counts, bytes);
    for (int64_t part = 0; part < call->parts && status == CLT_OK; part++) {
        const int64_t count = counts[part];
        counts[part] = call->rows;
        call->rows += count;
    }
    counts[call->parts] = call->rows;
    if (status == CLT_OK)
        status = clt_write_bytes(&call->starts->view, 0, counts, bytes + sizeof *counts);
    free(counts);
    return status;
}

static clt_status write_coordinates(const search *call, const clt_view *out) {
    clt_task task;
    clt_begin_task(&task, clt_view_context(out), CLT_ROUTINE_LOCATE, CLT_BOOL);
    int64_t team_size = 0;
    CLT_TRY(clt_size_team(&team_size, &task, CLT_TEAM_WORDS));
    clt_locating *mask = &task.geometry.locating;
    mask->count = clt_view_count(&call->mask);
    mask->rank = call->mask.rank;
    memcpy(mask->sizes, call->mask.sizes, sizeof mask->sizes);
    task.count = call->parts;
    task.work = mask->count + clt_view_count(out) * WORK_PER_COORDINATE;
    task.scratch_bytes = (CLT_LOCATE_SPAN + 1) * sizeof(uint16_t);
    return clt_run_task(&task, &call->mask, &call->starts->view, NULL, out);
}

static clt_status find(clt_tensor **out, search *call, const clt_view *input) {
    call->parts = clt_divide_up(clt_view_count(input), CLT_LOCATE_SPAN);
    if (call->parts > 0) {
        CLT_TRY(clt_make_dense(&call->mask, &call->copy, CLT_BOOL, NULL));
        CLT_TRY(clt_empty(&call->starts, clt_view_context(input), CLT_INT64, 1,
                          &(int64_t){call->parts + 1}));
        CLT_TRY(count_parts(call));
        CLT_TRY(place_parts(call));
    }
    clt_view layout;
    CLT_TRY(clt_view_init(&layout, CLT_INT64, 2, (int64_t[]){call->rows, input->rank}));
    clt_outputs outputs;
    clt_status status = clt_open_outputs(&outputs, out, NULL, &layout, &input, 1);
    if (status == CLT_OK && clt_view_count(&layout) > 0)
        status = write_coordinates(call, outputs.values);
    return clt_close_outputs(&outputs, status);
}

clt_status clt_call_nonzero(clt_tensor_list *results, const clt_arg *args, CLT_UNUSED int which) {
    search call = {.mask = args[0].tensor->view};
    const clt_status status = find(results->items, &call, &args[0].tensor->view);
    clt_release(call.copy);
    clt_release(call.starts);
    return status;
}
