/* cltensor bench: times calls of ops, and compares their bandwidth with that of a plain copy. */
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 6, ROUNDS = 5, MIN_SAMPLES = 5, MAX_SAMPLES = 101 };
static const double seconds_per_round = 0.03;
/* In a shorter sample, the cost of reading the clock would show. */
static const double min_seconds_per_sample = 20e-6;

/* One of the calls that are timed by default. */
typedef struct {
    const char *name;
    const char *words[MAX_WORDS]; /* the op and its arguments, as cltensor run takes them */
    bool permutes; /* the argument at permuted_arg is viewed with its dims reordered */
    int permuted_arg;
    int64_t permutation[4];
} bench_row;

#define F32(shape) "random:float32:" shape
#define I32(shape) "random:int32:" shape
#define N18 "262144"
#define N24 "16777216"

static const bench_row rows[] = {
    {"sub f32 64", {"sub", F32("64"), F32("64")}},
    {"sub f32 2^18", {"sub", F32(N18), F32(N18)}},
    {"sub f32 2^24", {"sub", F32(N24), F32(N24)}},
    {"minimum f32 2^24", {"minimum", F32(N24), F32(N24)}},
    {"sub f16 2^24", {"sub", "random:float16:" N24, "random:float16:" N24}},
    {"sub int32 with f32 2^24", {"sub", I32(N24), F32(N24)}},
    {"sub [8,512,512,3] with [3]", {"sub", F32("8x512x512x3"), F32("3")}},
    {"sub transposed b 4096^2",
     {"sub", F32("4096x4096"), F32("4096x4096")},
     .permutes = true,
     .permuted_arg = 1,
     .permutation = {1, 0}},
    {"floor_divide f32 2^18", {"floor_divide", F32(N18), F32(N18)}},
    {"floor_divide f32 2^24", {"floor_divide", F32(N24), F32(N24)}},
    {"floor_divide int32 2^24", {"floor_divide", I32(N24), I32(N24)}},
    {"floor_divide int32 by 7 2^24", {"floor_divide", I32(N24), "7"}},
    {"max_pool2d k3 s2 p1 [8,64,112,112]", {"max_pool2d", F32("8x64x112x112"), "3", "2", "1"}},
    {"max_pool2d k3 s2 p1 channels-last",
     {"max_pool2d", F32("8x112x112x64"), "3", "2", "1"},
     .permutes = true,
     .permuted_arg = 0,
     .permutation = {0, 3, 1, 2}},
    {"max_pool2d k2 s2 [8,64,224,224]", {"max_pool2d", F32("8x64x224x224"), "2", "2"}},
    {"max_pool2d k5 s1 p2 [8,256,20,20]", {"max_pool2d", F32("8x256x20x20"), "5", "1", "2"}},
    {"max_pool2d k13 s1 p6 [8,256,20,20]", {"max_pool2d", F32("8x256x20x20"), "13", "1", "6"}},
    {"max_pool2d k3 s1 p1 [1,80,128,128]", {"max_pool2d", F32("1x80x128x128"), "3", "1", "1"}},
    {"split in 16 1024^2", {"split", F32("1024x1024"), "64"}},
};

typedef struct {
    const command_line *line;
    clt_context *context;
    clt_context *reference; /* the host's reference loops, which every result is checked against */
    json_t *json_rows;      /* NULL if the report is text */
} bench_run;

typedef struct {
    clt_context *context;
    op_call call;
    clt_tensor *outs[CLT_MAX_OUTS];
    size_t bytes; /* read and written by one call; 0 for an op that takes no out */
} timed_call;

static int compare_doubles(const void *left_item, const void *right_item) {
    const double left = *(const double *)left_item;
    const double right = *(const double *)right_item;
    return (left > right) - (left < right);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* Gives the mean time of a call, including a wait for the device after each one. A split queues no
 * work, so it is timed without the wait. */
static bool time_calls(double *seconds, const timed_call *timed, int repeats) {
    const bool waits = timed->call.op->family != CLT_FAMILY_SPLIT;
    const double start = seconds_now();
    for (int i = 0; i < repeats; i++) {
        clt_tensor_list results = {0};
        if (!succeeded(clt_call(&results, timed->call.op, timed->call.args, timed->outs)))
            return false;
        clt_list_release(&results);
        if (waits && !succeeded(clt_synchronize(timed->context)))
            return false;
    }
    *seconds = (seconds_now() - start) / repeats;
    return true;
}

/* Gives the median time of a call, over as many samples as fit in one round. */
static bool time_round(double *seconds, const timed_call *timed) {
    double estimate = 0;
    if (!time_calls(&estimate, timed, 2))
        return false;
    const int repeats = (int)ceil(min_seconds_per_sample / estimate);
    const double samples_that_fit = seconds_per_round / (estimate * repeats);
    const int count = (int)fmax(MIN_SAMPLES, fmin(MAX_SAMPLES, samples_that_fit));
    double samples[MAX_SAMPLES];
    for (int i = 0; i < count; i++) {
        if (!time_calls(&samples[i], timed, repeats))
            return false;
    }
    *seconds = median(samples, count);
    return true;
}

static bool make_row_call(op_call *call, const bench_row *row, clt_context *context,
                          uint64_t seed) {
    int word_count = 0;
    while (word_count < MAX_WORDS && row->words[word_count])
        word_count++;
    if (!parse_call(call, context, word_count, row->words, seed))
        return false;
    if (!row->permutes)
        return true;
    clt_arg *arg = &call->args[row->permuted_arg];
    clt_tensor *view = NULL;
    if (!succeeded(clt_permute(&view, arg->tensor, clt_rank(arg->tensor), row->permutation)))
        return false;
    clt_release((clt_tensor *)arg->tensor);
    arg->tensor = view;
    return true;
}

static bool check_results(const clt_tensor_list *results, const op_call *reference,
                          const char *name) {
    clt_tensor_list expected = {0};
    bool agree = succeeded(clt_call(&expected, reference->op, reference->args, NULL));
    for (size_t i = 0; agree && i < results->count; i++) {
        clt_comparison comparison;
        agree = succeeded(clt_compare(&comparison, results->items[i], expected.items[i], NULL));
        if (agree && !comparison.agree)
            agree = fail("%s: the result differs from the reference", name);
    }
    clt_list_release(&expected);
    return agree;
}

static size_t tensor_bytes(const clt_arg *arg) {
    return arg->kind == CLT_ARG_TENSOR ? clt_nbytes(arg->tensor) : 0;
}

static size_t input_bytes(const op_call *call) {
    size_t bytes = 0;
    for (int i = 0; i < call->op->param_count; i++) {
        const clt_arg *arg = &call->args[i];
        bytes += tensor_bytes(arg);
        for (size_t item = 0; arg->kind == CLT_ARG_LIST && item < arg->list.count; item++)
            bytes += tensor_bytes(&arg->list.items[item]);
    }
    return bytes;
}

/* Copies the call to the device, runs it once and checks the results. They then become the outs of
 * the timed calls, so that allocation is not timed. */
static bool prepare(timed_call *timed, const op_call *reference, const char *name) {
    const clt_op *op = reference->op;
    clt_tensor_list results = {0};
    const bool ready = copy_call(&timed->call, reference, timed->context) &&
                       succeeded(clt_warm_up(op, timed->call.args)) &&
                       succeeded(clt_call(&results, op, timed->call.args, NULL)) &&
                       check_results(&results, reference, name);
    if (ready && op->out_count > 0) {
        timed->bytes = input_bytes(reference);
        for (size_t i = 0; i < results.count && i < CLT_MAX_OUTS; i++) {
            timed->bytes += clt_nbytes(results.items[i]);
            timed->outs[i] = results.items[i];
            results.items[i] = NULL;
        }
    }
    clt_list_release(&results);
    return ready;
}

static void report_row(json_t *report, const char *name, double seconds, size_t bytes,
                       double copy_rate) {
    const double rate = (double)bytes / seconds;
    if (report) {
        json_t *row = json_pack("{s:s, s:f}", "name", name, "microseconds", seconds * 1e6);
        if (bytes)
            json_object_update_new(row,
                                   json_pack("{s:I, s:f, s:f, s:f}", "bytes", (json_int_t)bytes,
                                             "gb_per_s", rate / 1e9, "copy_gb_per_s",
                                             copy_rate / 1e9, "share_of_copy", rate / copy_rate));
        json_array_append_new(report, row);
        return;
    }
    printf("%-36s %11.2f", name, seconds * 1e6);
    if (bytes)
        printf(" %9.1f %10.1f %5.0f%%", rate / 1e9, copy_rate / 1e9, 100 * rate / copy_rate);
    putchar('\n');
    fflush(stdout);
}

/* Rounds of the op alternate with rounds of the copy, so that other load affects both alike. */
static bool bench_call(const bench_run *run, const char *name, op_call *reference) {
    timed_call timed = {.context = run->context};
    double seconds[ROUNDS];
    double copy_rates[ROUNDS] = {0};
    bool done = prepare(&timed, reference, name);
    free_call(reference); /* Its tensors are large, and are not needed for the timing. */
    for (int i = 0; done && i < ROUNDS; i++) {
        done = time_round(&seconds[i], &timed);
        if (done && timed.bytes > 0)
            done = succeeded(clt_measure_copy_rate(&copy_rates[i], run->context, timed.bytes));
    }
    if (done)
        report_row(run->json_rows, name, median(seconds, ROUNDS), timed.bytes,
                   median(copy_rates, ROUNDS));
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        clt_release(timed.outs[i]);
    free_call(&timed.call);
    return done;
}

static void print_heading(const bench_run *run) {
    if (!run->json_rows)
        printf("%s\n%-36s %11s %9s %10s %6s\n", device_text(clt_context_device(run->context)).text,
               "row", "time, us", "GB/s", "copy GB/s", "share");
}

static bool is_chosen(const bench_row *row, const command_line *line) {
    for (int i = 0; i < line->word_count; i++) {
        if (!strstr(row->name, line->words[i]))
            return false;
    }
    return true;
}

static bool is_any_row_chosen(const command_line *line) {
    for (int i = 0; i < LENGTH_OF(rows); i++) {
        if (is_chosen(&rows[i], line))
            return true;
    }
    return false;
}

static bool bench_chosen_rows(const bench_run *run) {
    print_heading(run);
    bool done = true;
    for (int i = 0; done && i < LENGTH_OF(rows); i++) {
        if (!is_chosen(&rows[i], run->line))
            continue;
        op_call call = {0};
        done = make_row_call(&call, &rows[i], run->reference, run->line->seed) &&
               bench_call(run, rows[i].name, &call);
        free_call(&call);
    }
    return done;
}

/* The row's name is the op's, with the dtype and the shape of its first argument if that is a
 * tensor. */
static bool bench_named_op(const bench_run *run, const clt_op *op) {
    const command_line *line = run->line;
    op_call call = {0};
    bool done = line->word_count == 1
                    ? make_typical_call(&call, run->reference, op, line->seed)
                    : parse_call(&call, run->reference, line->word_count, line->words, line->seed);
    if (done) {
        char name[512];
        if (call.args[0].kind == CLT_ARG_TENSOR)
            snprintf(name, sizeof name, "%s %.400s", op->name,
                     tensor_text(call.args[0].tensor).text);
        else
            snprintf(name, sizeof name, "%s", op->name);
        print_heading(run);
        done = bench_call(run, name, &call);
    }
    free_call(&call);
    return done;
}

static bool bench_what_was_asked(const bench_run *run) {
    if (is_any_row_chosen(run->line))
        return bench_chosen_rows(run);
    const clt_op *op = find_op(run->line->words[0]);
    if (!op)
        return fail("no row's name holds all of those words, and the first is not an op");
    return bench_named_op(run, op);
}

int bench_command(const command_line *line) {
    /* It is strict, since a fallback's time would pass for the device's. */
    const clt_context_options options = {.device = line->device, .strict = true};
    const clt_context_options reference_options = {.device = "host",
                                                   .kernels = CLT_KERNELS_REFERENCE};
    bench_run run = {.line = line, .json_rows = line->json ? json_array() : NULL};
    bool done = succeeded(clt_context_create(&run.context, &options)) &&
                succeeded(clt_context_create(&run.reference, &reference_options)) &&
                bench_what_was_asked(&run);
    if (done && run.json_rows)
        done = print_json(json_pack("{s:o, s:O}", "device",
                                    device_json(clt_context_device(run.context)), "rows",
                                    run.json_rows));
    json_decref(run.json_rows);
    clt_context_release(run.reference);
    clt_context_release(run.context);
    return done ? EXIT_AGREED : EXIT_ERROR;
}
