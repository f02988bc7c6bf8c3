/* cltensor bench */
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 6, ROUNDS = 5, MOST_SAMPLES = 101 };
static const double seconds_per_round = 0.03;
static const double shortest_sample = 20e-6; /* or the clock's own cost would show */

typedef struct {
    const char *name;
    const char *words[MOST_WORDS];
    int permuted; /* 1 or 2: which tensor is viewed through `dims` */
    int64_t dims[4];
} bench_row;

#define F32(shape) "random:float32:" shape
#define I32(shape) "random:int32:" shape
#define N18 "262144"
#define N24 "16777216"
#define ROW(name, ...)            \
    {                             \
        name, {__VA_ARGS__}, 0, { \
            0                     \
        }                         \
    }

static const bench_row rows[] = {
    ROW("sub f32 64", "sub", F32("64"), F32("64")),
    ROW("sub f32 2^18", "sub", F32(N18), F32(N18)),
    ROW("sub f32 2^24", "sub", F32(N24), F32(N24)),
    ROW("minimum f32 2^24", "minimum", F32(N24), F32(N24)),
    ROW("sub f16 2^24", "sub", "random:float16:" N24, "random:float16:" N24),
    ROW("sub int32 with f32 2^24", "sub", I32(N24), F32(N24)),
    ROW("sub [8,512,512,3] with [3]", "sub", F32("8x512x512x3"), F32("3")),
    {"sub transposed b 4096^2", {"sub", F32("4096x4096"), F32("4096x4096")}, 2, {1, 0}},
    ROW("floor_divide f32 2^18", "floor_divide", F32(N18), F32(N18)),
    ROW("floor_divide f32 2^24", "floor_divide", F32(N24), F32(N24)),
    ROW("floor_divide int32 2^24", "floor_divide", I32(N24), I32(N24)),
    ROW("floor_divide int32 by 7 2^24", "floor_divide", I32(N24), "7"),
    ROW("max_pool2d k3 s2 p1 [8,64,112,112]", "max_pool2d", F32("8x64x112x112"), "3", "2", "1"),
    {"max_pool2d k3 s2 p1 channels-last",
     {"max_pool2d", F32("8x112x112x64"), "3", "2", "1"},
     1,
     {0, 3, 1, 2}},
    ROW("max_pool2d k2 s2 [8,64,224,224]", "max_pool2d", F32("8x64x224x224"), "2", "2"),
    ROW("max_pool2d k5 s1 p2 [8,256,20,20]", "max_pool2d", F32("8x256x20x20"), "5", "1", "2"),
    ROW("max_pool2d k13 s1 p6 [8,256,20,20]", "max_pool2d", F32("8x256x20x20"), "13", "1", "6"),
    ROW("max_pool2d k3 s1 p1 [1,80,128,128]", "max_pool2d", F32("1x80x128x128"), "3", "1", "1"),
    ROW("split in 16 1024^2", "split", F32("1024x1024"), "64"),
};

typedef struct {
    clt_context *context;
    op_call call;
    clt_tensor *outs[CLT_MAX_OUTS];
    size_t bytes; /* read and written by one call; 0 for a split */
} timed_call;

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return values[count / 2];
}

/* Seconds per call, each with its own wait for the device. */
static bool time_calls(double *seconds, const timed_call *timed, int repeats) {
    const double start = seconds_now();
    for (int i = 0; i < repeats; i++) {
        clt_tensor_list results = {0};
        if (!succeeded(clt_call(&results, timed->call.op, timed->call.args, timed->outs)))
            return false;
        clt_list_release(&results);
        if (timed->bytes && !succeeded(clt_synchronize(timed->context)))
            return false;
    }
    *seconds = (seconds_now() - start) / repeats;
    return true;
}

static bool time_round(double *seconds, const timed_call *timed) {
    double samples[MOST_SAMPLES];
    if (!time_calls(seconds, timed, 2))
        return false;
    const int repeats = (int)ceil(shortest_sample / *seconds);
    const int count = (int)fmax(5, fmin(MOST_SAMPLES, seconds_per_round / (*seconds * repeats)));
    for (int i = 0; i < count; i++) {
        if (!time_calls(&samples[i], timed, repeats))
            return false;
    }
    *seconds = median(samples, count);
    return true;
}

static bool make_call(op_call *call, const bench_row *row, clt_context *context, uint64_t seed) {
    int word_count = 0;
    while (word_count < MOST_WORDS && row->words[word_count])
        word_count++;
    if (!parse_call(call, context, word_count, row->words, seed))
        return false;
    if (!row->permuted)
        return true;
    clt_arg *arg = &call->args[row->permuted - 1];
    clt_tensor *view = NULL;
    if (!succeeded(clt_permute(&view, arg->tensor, clt_rank(arg->tensor), row->dims)))
        return false;
    clt_release((clt_tensor *)arg->tensor);
    arg->tensor = view;
    return true;
}

/* Makes the out that the timed calls write to, and checks it against the reference loops. */
static bool prepare(timed_call *timed, const op_call *reference, const char *name) {
    const clt_op *op = reference->op;
    clt_tensor_list expected = {0};
    clt_tensor_list results = {0};
    bool right = copy_call(&timed->call, reference, timed->context) &&
                 succeeded(clt_warm_up(op, timed->call.args)) &&
                 succeeded(clt_call(&results, op, timed->call.args, NULL)) &&
                 succeeded(clt_call(&expected, op, reference->args, NULL));
    for (size_t i = 0; right && i < results.count; i++) {
        clt_comparison found;
        right = succeeded(clt_compare(&found, results.items[i], expected.items[i], NULL)) &&
                (found.agree || fail("%s: the result differs from the reference", name));
    }
    if (right && op->family != CLT_FAMILY_SPLIT) {
        timed->outs[0] = results.items[0];
        results.items[0] = NULL;
        timed->bytes = clt_nbytes(timed->outs[0]);
        for (int i = 0; i < op->param_count; i++)
            timed->bytes += reference->args[i].kind == CLT_ARG_TENSOR
                                ? clt_nbytes(reference->args[i].tensor)
                                : 0;
    }
    clt_list_release(&expected);
    clt_list_release(&results);
    return right;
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

/* Rounds of the op and of the copy alternate, so that both see the same machine. */
static bool bench(json_t *report, const bench_row *row, clt_context *context,
                  clt_context *reference, uint64_t seed) {
    op_call call = {0};
    timed_call timed = {.context = context};
    double seconds[ROUNDS];
    double copy_rates[ROUNDS] = {0};
    bool done = make_call(&call, row, reference, seed) && prepare(&timed, &call, row->name);
    free_call(&call);
    for (int i = 0; done && i < ROUNDS; i++)
        done = time_round(&seconds[i], &timed) &&
               (!timed.bytes ||
                succeeded(clt_measure_copy_rate(&copy_rates[i], context, timed.bytes)));
    if (done)
        report_row(report, row->name, median(seconds, ROUNDS), timed.bytes,
                   median(copy_rates, ROUNDS));
    clt_release(timed.outs[0]);
    free_call(&timed.call);
    return done;
}

static bool is_chosen(const bench_row *row, const command_line *line) {
    for (int i = 0; i < line->word_count; i++) {
        if (!strstr(row->name, line->words[i]))
            return false;
    }
    return true;
}

static bool bench_all(const command_line *line, clt_context *context, clt_context *reference) {
    const clt_device_info *device = clt_context_device(context);
    json_t *report = line->json ? json_array() : NULL;
    bool done = true;
    int chosen = 0;
    for (size_t i = 0; done && i < sizeof rows / sizeof *rows; i++) {
        if (!is_chosen(&rows[i], line))
            continue;
        if (chosen++ == 0 && !report)
            printf("%s\n%-36s %11s %9s %10s %6s\n", device_text(device).text, "row", "time, us",
                   "GB/s", "copy GB/s", "share");
        done = bench(report, &rows[i], context, reference, line->seed);
    }
    done = done && (chosen > 0 || fail("no row's name holds all of those words"));
    if (done && report)
        done = print_json(json_pack("{s:o, s:O}", "device", device_json(device), "rows", report));
    json_decref(report);
    return done;
}

int bench_command(const command_line *line) {
    const clt_context_options reference_options = {.device = "host",
                                                   .kernels = CLT_KERNELS_REFERENCE};
    clt_context *context = NULL;
    clt_context *reference = NULL;
    const bool done =
        succeeded(clt_context_create(&context, &(clt_context_options){.device = line->device})) &&
        succeeded(clt_context_create(&reference, &reference_options)) &&
        bench_all(line, context, reference);
    clt_context_release(reference);
    clt_context_release(context);
    return done ? EXIT_AGREED : EXIT_ERROR;
}
