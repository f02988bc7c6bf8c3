/* cltensor selftest: runs trials of every op in check mode, and shrinks the first that fails. */
#include "selftest.h"

#include <stdlib.h>
#include <unistd.h>

enum { ATTEMPTS_PER_TRIAL = 30, VALUES_PER_SHRINK = 12, BAR_WIDTH = 30 };

/* The general kernels cost nothing to compile, so they get every pair of dtypes. Each trial of the
 * tuned kernels may compile one. */
enum { GENERAL, TUNED, SWEEPS };

typedef struct {
    const command_line *line;
    clt_context *contexts[SWEEPS];
    bool shows_progress;
    size_t steps_done;
    size_t steps;
} tester;

/* The quick level of every op gives the tuned kernels float32 and one more dtype for each op. */
static int trials_for(const tester *test, int sweep, const clt_op *op, clt_dtype dtype,
                      clt_dtype second) {
    const bool casts = op->params[op->param_count - 1].accepts == CLT_ARG_DTYPE;
    const bool moves_only =
        !casts && (op->family == CLT_FAMILY_SPLIT || op->family == CLT_FAMILY_VIEW);
    const bool full = test->line->full;
    const bool every_op = test->line->word_count == 0;
    if (sweep == GENERAL) /* a formula may be too long for the general kernel */
        return op->family == CLT_FAMILY_FUSED ? 1 + 7 * full : (full ? 8 : 1) * CLT_DTYPE_COUNT;
    /* A CPU-shaped kernel serves every layout, so more trials compile little more. */
    const bool shared = clt_context_device(test->contexts[sweep])->profile == CLT_PROFILE_CPU;
    if (full)
        return moves_only ? 2 : shared ? 60 : 8;
    if (dtype == CLT_FLOAT32 && !moves_only)
        return every_op ? 2 : shared ? 16 : 5;
    return dtype == CLT_FLOAT32 || (!moves_only && (!every_op || dtype == second));
}

static bool is_refusal(clt_status status) {
    return status >= CLT_BAD_ARGUMENT && status <= CLT_BAD_INDEX;
}

/* A smaller trial has other values, so a fault that needs a certain one may take a few draws. */
static bool still_fails(trial *recipe, trial smaller, clt_context *context) {
    for (int i = 0; i < VALUES_PER_SHRINK; i++, smaller.value_seed += 8) {
        const clt_status status = run_trial(&smaller, context);
        if (status == CLT_MISMATCH)
            *recipe = smaller;
        if (status != CLT_OK)
            return status == CLT_MISMATCH;
    }
    return false;
}

static bool shrink_once(trial *recipe, clt_context *context) {
    trial plain = *recipe;
    plain.layout_seed = 0;
    if (recipe->layout_seed && still_fails(recipe, plain, context))
        return true;
    for (int dim = 0; dim < recipe->rank; dim++) {
        const int64_t size = recipe->sizes[dim];
        const int64_t choices[] = {1, 2, 3, size / 2, size / 2 + 1, size - 1};
        for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
            trial smaller = *recipe;
            smaller.sizes[dim] = choices[i];
            if (choices[i] >= 1 && choices[i] < size && still_fails(recipe, smaller, context))
                return true;
        }
    }
    return false;
}

/* Runs the trial again, this time saving it. Returns false if the fault did not show. */
static bool save_failure(op_outcome *outcome, const trial *recipe, clt_context *context) {
    const char *dir = getenv("CLT_CASE_DIR");
    (void)clt_set_case_dir(context, dir && *dir ? dir : "cltensor-cases");
    const bool failed = run_trial(recipe, context) == CLT_MISMATCH;
    if (failed) {
        free(outcome->failure);
        outcome->failure = strdup(clt_last_error());
        outcome->case_dir = *clt_last_case() ? strdup(clt_last_case()) : NULL;
    }
    (void)clt_set_case_dir(context, NULL);
    return failed;
}

static void record_failure(op_outcome *outcome, const trial *recipe, clt_context *context,
                           clt_status status) {
    outcome->failure = strdup(clt_last_error());
    if (!outcome->failure)
        abort(); /* anything else would read as a pass */
    if (status != CLT_MISMATCH)
        return;
    trial smallest = *recipe;
    for (int round = 0; round < 100 && shrink_once(&smallest, context); round++)
        continue;
    if (!save_failure(outcome, &smallest, context))
        save_failure(outcome, recipe, context);
}

static void try_once(op_outcome *outcome, const tester *test, int sweep, clt_dtype dtype,
                     int number, uint64_t *random) {
    clt_context *context = test->contexts[sweep];
    for (int attempt = 0; attempt < ATTEMPTS_PER_TRIAL; attempt++) {
        const trial recipe = draw_trial(outcome->op, dtype, number, sweep == GENERAL, random);
        const uint64_t fallbacks = clt_context_stats(context).fallbacks;
        const clt_status status = run_trial(&recipe, context);
        if (is_refusal(status) && (status != CLT_BAD_DTYPE || attempt < 3))
            continue;
        if (status == CLT_OK || status == CLT_ZERO_DIVISION)
            ++*(clt_context_stats(context).fallbacks > fallbacks ? &outcome->fell_back
                                                                 : &outcome->passed);
        else if (!is_refusal(status))
            record_failure(outcome, &recipe, context, status);
        return;
    }
}

static void show_progress(tester *test, const clt_op *op) {
    static const char bar[BAR_WIDTH + 1] = "##############################";
    if (test->shows_progress)
        fprintf(stderr, "\r[%-*.*s] %3zu%% %s\033[K", BAR_WIDTH,
                (int)(BAR_WIDTH * test->steps_done / test->steps), bar,
                100 * test->steps_done / test->steps, op->name);
    test->steps_done++;
}

static void test_op(op_outcome *outcome, tester *test) {
    const double start = seconds_now();
    uint64_t random = test->line->seed;
    for (const char *letter = outcome->op->name; *letter;
         letter++) /* so a filter changes no trial */
        random = random * 31 + (uint64_t)*letter;
    static const clt_dtype others[] = {CLT_UINT8,   CLT_INT32,    CLT_INT64,
                                       CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT64};
    const clt_dtype second = PICK(&random, others);
    for (clt_dtype dtype = 0; dtype < CLT_DTYPE_COUNT; dtype++) {
        show_progress(test, outcome->op);
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            for (int i = 0;
                 !outcome->failure && i < trials_for(test, sweep, outcome->op, dtype, second); i++)
                try_once(outcome, test, sweep, dtype, i, &random);
        }
    }
    if (!outcome->failure && outcome->passed == 0)
        outcome->failure = strdup("no trial of this op ran on the device");
    outcome->seconds = seconds_now() - start;
    if (test->shows_progress)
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
    return result->count > 0 || fail("no op's name holds any of those words");
}

static bool run_all(selftest_result *result, tester *test) {
    const command_line *line = test->line;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        const clt_context_options options = {.device = line->device,
                                             .check = true,
                                             .kernels = sweep == TUNED ? CLT_KERNELS_SPECIALIZED
                                                                       : CLT_KERNELS_AUTO};
        if (!succeeded(clt_context_create(&test->contexts[sweep], &options)))
            return false;
        (void)clt_set_case_dir(test->contexts[sweep], NULL);
    }
    result->device = *clt_context_device(test->contexts[TUNED]);
    if (!line->json)
        printf("%s against the host's reference loops\n", device_text(&result->device).text);
    test->steps = result->count * CLT_DTYPE_COUNT;
    for (size_t i = 0; i < result->count; i++) {
        fflush(stdout);
        test_op(&result->ops[i], test);
        if (!line->json)
            print_outcome(&result->ops[i]);
    }
    if (!line->json)
        print_conclusion(result);
    return (!line->json || print_json(selftest_json(result))) &&
           (!line->junit || write_report(line->junit, write_junit, result));
}

int selftest_command(const command_line *line) {
    tester test = {.line = line, .shows_progress = isatty(STDERR_FILENO)};
    selftest_result result = {.seed = line->seed,
                              .ops = calloc(clt_op_count(), sizeof(op_outcome))};
    const bool done = result.ops && choose_ops(&result, line) && run_all(&result, &test);
    const size_t failures = count_failures(&result);
    for (size_t i = 0; i < result.count; i++) {
        free(result.ops[i].failure);
        free(result.ops[i].case_dir);
    }
    free(result.ops);
    clt_context_release(test.contexts[GENERAL]);
    clt_context_release(test.contexts[TUNED]);
    return !done ? EXIT_ERROR : failures ? EXIT_DIFFERED : EXIT_AGREED;
}
