/* cltensor selftest: runs trials of every op in check mode, and shrinks the first that fails. */
#include "selftest.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    ATTEMPTS_PER_TRIAL = 30,
    ATTEMPTS_PER_DTYPE = 4, /* an op that refuses the dtypes this often does not take them */
    VALUE_SEEDS_PER_SHRINK = 12,
    MAX_SHRINKS = 100,
    BAR_WIDTH = 30
};

/* Each op is tried on general and on tuned kernels. A general kernel serves all dtypes and is
 * compiled once, so it gets every pair of dtypes. Each trial of the tuned kernels may compile a new
 * one. So may each elementwise trial on a GPU, unless it asks for the reference. */
typedef enum { GENERAL, TUNED, REFERENCE, KERNEL_KINDS } kernel_kind;

typedef struct {
    const command_line *line;
    clt_context *contexts[KERNEL_KINDS];
    bool shows_progress;
    char *rejection; /* the report on a kernel that failed a probe during this op, or NULL */
} selftest_run;

static int general_trial_count(const selftest_run *run, const clt_op *op) {
    const int repeats = run->line->full ? 8 : 1;
    /* A formula may be too long for the general kernel, and then its trial compiles a tuned one. */
    return op->family == CLT_FAMILY_FUSED ? repeats : repeats * CLT_DTYPE_COUNT;
}

/* The kernels of such an op only copy, so they differ little from one dtype to another. */
static bool only_makes_views(const clt_op *op) {
    for (int i = 0; i < op->param_count; i++) {
        if (op->params[i].accepts == CLT_ARG_DTYPE)
            return false;
    }
    return op->family == CLT_FAMILY_SPLIT || op->family == CLT_FAMILY_VIEW;
}

/* A run of all ops without --full compiles tuned kernels for float32 and `extra_dtype` alone. */
static int tuned_trial_count(const selftest_run *run, const clt_op *op, clt_dtype dtype,
                             clt_dtype extra_dtype) {
    const bool tests_all_ops = run->line->word_count == 0;
    /* In the CPU profile one kernel serves every layout, so more trials compile little more. */
    const bool is_cheap = clt_context_device(run->contexts[TUNED])->profile == CLT_PROFILE_CPU;
    if (only_makes_views(op)) {
        if (run->line->full)
            return 2;
        return dtype == CLT_FLOAT32 ? 1 : 0;
    }
    if (run->line->full)
        return is_cheap ? 60 : 8;
    if (dtype != CLT_FLOAT32)
        return !tests_all_ops || dtype == extra_dtype ? 1 : 0;
    if (tests_all_ops)
        return 2;
    return is_cheap ? 16 : 5;
}

static bool is_refusal(clt_status status) {
    return status == CLT_BAD_ARGUMENT || status == CLT_BAD_SHAPE || status == CLT_BAD_DTYPE ||
           status == CLT_BAD_INDEX || status == CLT_UNSUPPORTED;
}

/* Replaces *trial with `smaller` if that fails too. A smaller trial has other elements, so it is
 * tried with several seeds, in case the fault needs a certain value. */
static bool replace_if_failing(selftest_trial *trial, selftest_trial smaller,
                               clt_context *context) {
    for (int i = 0; i < VALUE_SEEDS_PER_SHRINK; i++) {
        const clt_status status = run_trial(&smaller, context);
        if (status == CLT_MISMATCH) {
            *trial = smaller;
            return true;
        }
        if (status != CLT_OK)
            return false;
        smaller.value_seed++;
    }
    return false;
}

/* Simplifies the layouts of a failing trial, or makes one size smaller, so that it still fails.
 * Returns false if neither is possible. */
static bool shrink_once(selftest_trial *trial, clt_context *context) {
    selftest_trial contiguous = *trial;
    contiguous.layout_seed = 0;
    if (trial->layout_seed != 0 && replace_if_failing(trial, contiguous, context))
        return true;
    for (int dim = 0; dim < trial->rank; dim++) {
        const int64_t size = trial->sizes[dim];
        const int64_t choices[] = {1, 2, 3, size / 2, size / 2 + 1, size - 1};
        for (int i = 0; i < LENGTH_OF(choices); i++) {
            if (choices[i] < 1 || choices[i] >= size)
                continue;
            selftest_trial smaller = *trial;
            smaller.sizes[dim] = choices[i];
            if (replace_if_failing(trial, smaller, context))
                return true;
        }
    }
    return false;
}

/* Runs the trial again, and saves it as a case for replay. Returns false if it passes this time. */
static bool save_failure(op_outcome *outcome, const selftest_trial *trial, clt_context *context) {
    const char *dir = getenv("CLT_CASE_DIR");
    (void)clt_set_case_dir(context, dir && *dir ? dir : "cltensor-cases");
    const bool failed = run_trial(trial, context) == CLT_MISMATCH;
    if (failed) {
        free(outcome->failure);
        outcome->failure = strdup(clt_last_error());
        outcome->case_dir = *clt_last_case() ? strdup(clt_last_case()) : NULL;
    }
    (void)clt_set_case_dir(context, NULL);
    return failed;
}

static void record_failure(op_outcome *outcome, const selftest_trial *trial, clt_context *context,
                           clt_status status) {
    outcome->failure = strdup(clt_last_error());
    if (!outcome->failure)
        abort(); /* With no text, the failure would be reported as a pass. */
    if (status != CLT_MISMATCH)
        return;
    selftest_trial smallest = *trial;
    for (int i = 0; i < MAX_SHRINKS; i++) {
        if (!shrink_once(&smallest, context))
            break;
    }
    if (!save_failure(outcome, &smallest, context))
        save_failure(outcome, trial, context);
}

static clt_context *context_for(const selftest_run *run, const clt_op *op, kernel_kind kind) {
    const bool is_elementwise =
        op->family == CLT_FAMILY_ELEMENTWISE || op->family == CLT_FAMILY_IN_PLACE;
    const bool needs_reference = kind == GENERAL && is_elementwise && run->contexts[REFERENCE];
    return run->contexts[needs_reference ? REFERENCE : kind];
}

/* Draws trials until the op accepts one, and records how that one went. */
static void run_accepted_trial(op_outcome *outcome, const selftest_run *run, kernel_kind kind,
                               clt_dtype dtype, int number, uint64_t *random) {
    clt_context *context = context_for(run, outcome->op, kind);
    for (int attempt = 1; attempt <= ATTEMPTS_PER_TRIAL; attempt++) {
        const selftest_trial trial =
            draw_trial(outcome->op, dtype, number, kind == GENERAL, random);
        const uint64_t earlier_fallbacks = clt_context_stats(context).fallbacks;
        const clt_status status = run_trial(&trial, context);
        if (status == CLT_BAD_DTYPE && attempt >= ATTEMPTS_PER_DTYPE)
            return;
        if (is_refusal(status))
            continue;
        if (status != CLT_OK && status != CLT_ZERO_DIVISION)
            record_failure(outcome, &trial, context, status);
        else if (clt_context_stats(context).fallbacks > earlier_fallbacks)
            outcome->fell_back++;
        else
            outcome->passed++;
        return;
    }
}

static void show_progress(const selftest_result *result, clt_dtype dtype) {
    static const char bar[BAR_WIDTH + 1] = "##############################";
    const size_t steps_done = result->finished * CLT_DTYPE_COUNT + dtype;
    const size_t filled = BAR_WIDTH * steps_done / (result->count * CLT_DTYPE_COUNT);
    fprintf(stderr, "\r[%-*.*s] %zu of %zu: %s\033[K", BAR_WIDTH, (int)filled, bar,
            result->finished + 1, result->count, result->ops[result->finished].op->name);
}

static void keep_rejection(const char *report, void *data) {
    selftest_run *run = data;
    if (!run->rejection && !(run->rejection = strdup(report)))
        abort(); /* With no text, the failure would be reported as a pass. */
}

/* Each op has a seed of its own, so its trials do not depend on which ops ran before it. */
static uint64_t seed_for_op(const clt_op *op, uint64_t seed) {
    for (const char *letter = op->name; *letter; letter++)
        seed = seed * 31 + (uint64_t)*letter;
    return seed;
}

static void test_next_op(selftest_result *result, selftest_run *run) {
    static const clt_dtype extra_dtypes[] = {CLT_UINT8,   CLT_INT32,    CLT_INT64,
                                             CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT64};
    op_outcome *outcome = &result->ops[result->finished];
    const clt_op *op = outcome->op;
    const double start = seconds_now();
    uint64_t random = seed_for_op(op, run->line->seed);
    const clt_dtype extra_dtype = RANDOM_ITEM(&random, extra_dtypes);
    for (clt_dtype dtype = 0; dtype < CLT_DTYPE_COUNT; dtype++) {
        if (run->shows_progress)
            show_progress(result, dtype);
        const int counts[] = {[GENERAL] = general_trial_count(run, op),
                              [TUNED] = tuned_trial_count(run, op, dtype, extra_dtype)};
        for (kernel_kind kind = GENERAL; kind <= TUNED; kind++) {
            for (int i = 0; i < counts[kind] && !outcome->failure; i++)
                run_accepted_trial(outcome, run, kind, dtype, i, &random);
        }
    }
    /* A failed trial is the better report, since it has been shrunk and saved. */
    if (outcome->failure)
        free(run->rejection);
    else
        outcome->failure = run->rejection;
    run->rejection = NULL;
    if (!outcome->failure && outcome->passed == 0)
        outcome->failure = strdup("no trial of this op ran on the device");
    outcome->seconds = seconds_now() - start;
    result->finished++;
    if (run->shows_progress)
        fputs("\r\033[K", stderr);
}

static bool choose_ops(selftest_result *result, const command_line *line) {
    for (size_t i = 0; i < clt_op_count(); i++) {
        bool chosen = line->word_count == 0;
        for (int word = 0; word < line->word_count; word++)
            chosen |= strstr(clt_op_at(i)->name, line->words[word]) != NULL;
        if (chosen)
            result->ops[result->count++].op = clt_op_at(i);
    }
    if (result->count == 0)
        return fail("no op's name holds any of those words");
    return true;
}

/* The file is replaced before each op, so it is whole and true however the process ends. A pipe or
 * a terminal cannot be replaced, and gets only the last report. */
static bool save_junit_so_far(const char *path, const selftest_result *result) {
    const bool can_be_replaced =
        path && !is_standard_output(path) && (is_regular_file(path) || access(path, F_OK) != 0);
    return !can_be_replaced || write_report(path, write_junit, result);
}

static bool open_context(selftest_run *run, kernel_kind kind, clt_kernel_choice kernels) {
    const clt_context_options options = {.device = run->line->device,
                                         .kernels = kernels,
                                         .check = true,
                                         .strict = true,
                                         .on_rejection = keep_rejection,
                                         .rejection_data = run};
    return succeeded(clt_context_create(&run->contexts[kind], &options)) &&
           succeeded(clt_set_case_dir(run->contexts[kind], NULL));
}

static bool run_all(selftest_result *result, selftest_run *run) {
    const command_line *line = run->line;
    if (!open_context(run, GENERAL, CLT_KERNELS_AUTO) ||
        !open_context(run, TUNED, CLT_KERNELS_SPECIALIZED))
        return false;
    result->device = *clt_context_device(run->contexts[TUNED]);
    if (result->device.kind == CLT_DEVICE_GPU &&
        !open_context(run, REFERENCE, CLT_KERNELS_REFERENCE))
        return false;
    if (!line->json)
        printf("%s against the host's reference loops\n", device_text(&result->device).text);
    while (result->finished < result->count) {
        fflush(stdout);
        if (!save_junit_so_far(line->junit, result))
            return false;
        test_next_op(result, run);
        if (!line->json)
            print_latest_outcome(result);
    }
    for (kernel_kind kind = 0; kind < KERNEL_KINDS; kind++) {
        const clt_stats stats = clt_context_stats(run->contexts[kind]);
        result->checked_ops += stats.checked_ops;
        result->probes += stats.probes;
    }
    if (!line->json)
        print_conclusion(result);
    else if (!print_json(selftest_json(result)))
        return false;
    return !line->junit || write_report(line->junit, write_junit, result);
}

int selftest_command(const command_line *line) {
    selftest_run run = {.line = line, .shows_progress = isatty(STDERR_FILENO)};
    selftest_result result = {.seed = line->seed,
                              .ops = calloc(clt_op_count(), sizeof(op_outcome))};
    const bool done = result.ops && choose_ops(&result, line) && run_all(&result, &run);
    const size_t failures = count_failures(&result);
    for (size_t i = 0; i < result.count; i++) {
        free(result.ops[i].failure);
        free(result.ops[i].case_dir);
    }
    free(result.ops);
    for (kernel_kind kind = 0; kind < KERNEL_KINDS; kind++)
        clt_context_release(run.contexts[kind]);
    if (!done)
        return EXIT_ERROR;
    return failures > 0 ? EXIT_DIFFERED : EXIT_AGREED;
}
