/* Runs a program tile by tile, one loop per step, for one instruction set. */
#include "kernels/tiles/tiles.h"
#include "program/host/loops.h"

#include <stdalign.h>

typedef struct {
    const clt_program *program;
    const clt_buffers *buffers;
    const clt_tiling *tiling;
    void *const *starts;
    int rank;
    clt_tile_operand operands[CLT_MAX_OPERANDS];
    clt_step_loop *loops[CLT_MAX_STEPS];
    clt_u8 *values[CLT_MAX_STEPS]; /* each step's elements for the current tile */
    clt_stream streams[CLT_MAX_OPERANDS];
    alignas(CLT_CACHE_LINE) clt_u8 seams[CLT_MAX_OPERANDS][CLT_STREAM_BYTES];
} tile_runner;

static void open_operand(tile_runner *runner, const clt_plan *plan, int number, clt_u8 *buffer) {
    const clt_operand *operand = &plan->operands[number];
    const int size = clt_item_size(operand->dtype);
    clt_open_operand(&runner->operands[number], runner->tiling, number, runner->starts[number],
                     operand->strides, size, buffer);
}

static void repeat_scalar(clt_u8 *buffer, const clt_program *program, clt_step step,
                          int64_t count) {
    const clt_block scalar = {(clt_u8 *)&program->scalars[step.args[0]], 0, 0};
    clt_copy_block((clt_block){buffer, 1, 0}, scalar, count, 1, clt_item_size(step.dtype));
}

/* Gives each step its loop and its buffer. A scalar becomes a buffer of copies. */
static void prepare(tile_runner *runner, const clt_plan *plan, clt_u8 *scratch) {
    const clt_program *program = runner->program;
    const int64_t capacity = runner->tiling->capacity;
    for (int i = 0; i < program->step_count; i++) {
        const clt_step step = program->steps[i];
        clt_u8 *buffer = runner->values[i] = scratch + capacity * runner->buffers->offsets[i];
        if (step.code == CLT_STEP_LOAD) {
            open_operand(runner, plan, step.args[0], buffer);
        } else if (step.code == CLT_STEP_STORE) {
            open_operand(runner, plan, step.args[1], buffer);
        } else if (step.code == CLT_STEP_SCALAR) {
            repeat_scalar(buffer, program, step, capacity);
        } else {
            runner->loops[i] = CLT_FOR_ISA(clt_loop_for)(step);
        }
    }
}

static bool run_tile(tile_runner *runner, const clt_tile *tile) {
    const clt_program *program = runner->program;
    clt_u8 **values = runner->values;
    bool fault = false;
    for (int i = 0; i < program->step_count; i++) {
        const clt_step *step = &program->steps[i];
        if (step->code == CLT_STEP_LOAD) {
            values[i] = clt_read_tile(&runner->operands[step->args[0]], tile, runner->rank);
            clt_prefetch_tile(&runner->operands[step->args[0]], tile, runner->tiling);
        } else if (step->code == CLT_STEP_STORE) {
            clt_tile_operand *output = &runner->operands[step->args[1]];
            if (runner->buffers->outputs[step->args[0]] != step->args[1])
                clt_begin_tile(output, tile, runner->rank, runner->tiling);
            clt_write_tile(output, &runner->streams[step->args[1]], tile, runner->tiling,
                           values[step->args[0]]);
        } else if (step->code != CLT_STEP_SCALAR) {
            const int output = runner->buffers->outputs[i];
            if (output != CLT_NO_OUTPUT)
                values[i] =
                    clt_begin_tile(&runner->operands[output], tile, runner->rank, runner->tiling);
            const void *args[] = {values[step->args[0]], values[step->args[1]],
                                  values[step->args[2]]};
            fault |= runner->loops[i](values[i], args, (size_t)(tile->columns * tile->rows));
        }
    }
    return fault;
}

/* Runs the program's one step straight on the tensors. A scalar becomes a span of copies, so a step
 * that has one goes a span at a time. */
CLT_NOINLINE void run_direct(const clt_elementwise_job *job, const clt_item_range *range) {
    const clt_step *steps = job->program->steps;
    const clt_step *step = &steps[job->program->step_count - 2];
    const int64_t start = range->first * CLT_DIRECT_SPAN;
    const int64_t count = clt_smaller(range->end * CLT_DIRECT_SPAN, job->plan->count) - start;
    int64_t span = count;
    alignas(CLT_CACHE_LINE) clt_u8 copies[CLT_MAX_ARITY][CLT_DIRECT_SPAN * sizeof(clt_value)];
    const clt_u8 *args[CLT_MAX_ARITY] = {0};
    int arg_sizes[CLT_MAX_ARITY] = {0}; /* 0 for a scalar, whose copies serve every span */
    const int arity = clt_steps[step->code].arity;
    for (int i = 0; i < arity; i++) {
        const clt_step *source = &steps[step->args[i]];
        if (source->code == CLT_STEP_SCALAR) {
            span = clt_smaller(count, CLT_DIRECT_SPAN);
            repeat_scalar(copies[i], job->program, *source, span);
            args[i] = copies[i];
        } else {
            arg_sizes[i] = clt_item_size(job->plan->operands[source->args[0]].dtype);
            args[i] = (const clt_u8 *)range->starts[source->args[0]] + start * arg_sizes[i];
        }
    }
    const int result_size = clt_item_size(job->plan->operands[0].dtype);
    clt_u8 *results = (clt_u8 *)range->starts[0] + start * result_size;
    clt_step_loop *const loop = CLT_FOR_ISA(clt_loop_for)(*step);
    for (int64_t left = count;; left -= span) {
        loop(results, (const void *const *)args, (size_t)clt_smaller(span, left));
        if (left <= span)
            return;
        results += span * result_size;
        for (int i = 0; i < arity; i++)
            args[i] += span * arg_sizes[i];
    }
}

/* It is kept apart so that a direct call does not pay for its large frame. */
CLT_NOINLINE bool run_tiles(const clt_elementwise_job *job, const clt_item_range *range) {
    const clt_plan *plan = job->plan;
    alignas(CLT_CACHE_LINE) clt_u8 scratch[CLT_TILE_SCRATCH_BYTES];
    tile_runner runner;
    runner.program = job->program;
    runner.buffers = &job->buffers;
    runner.tiling = &job->tiling;
    runner.starts = range->starts;
    runner.rank = plan->rank < 2 ? 2 : plan->rank;
    prepare(&runner, plan, scratch);
    const int outputs = plan->output_count;
    for (int i = 0; i < outputs; i++)
        runner.streams[i] = clt_open_stream(runner.seams[i]);

    clt_tile tile;
    clt_seek_tile(&tile, runner.tiling, runner.rank, plan->sizes, range->first);
    bool fault = false;
    for (int64_t number = range->first; number < range->end; number++) {
        fault |= run_tile(&runner, &tile);
        clt_next_tile(&tile, runner.tiling, runner.rank, plan->sizes);
    }
    for (int i = 0; i < outputs; i++)
        clt_close_stream(&runner.streams[i]);
    return fault;
}

bool CLT_FOR_ISA(clt_elementwise_loop)(const clt_item_range *range) {
    const clt_elementwise_job *job = range->parameters;
    if (!job->is_direct)
        return run_tiles(job, range);
    run_direct(job, range);
    return false;
}
