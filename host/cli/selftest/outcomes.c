/* What selftest found: as text, as JSON and as JUnit XML. */
#include "selftest.h"

#include <inttypes.h>

size_t count_failures(const selftest_result *result) {
    size_t failures = 0;
    for (size_t i = 0; i < result->count; i++)
        failures += result->ops[i].failure != NULL;
    return failures;
}

void print_latest_outcome(const selftest_result *result) {
    const op_outcome *outcome = &result->ops[result->finished - 1];
    printf("%-24s %-6s %5d agreed %6.1f s   %3zu of %zu", outcome->op->name,
           outcome->failure ? "FAILED" : "ok", outcome->passed, outcome->seconds, result->finished,
           result->count);
    if (outcome->fell_back)
        printf(", and %d ran on the host", outcome->fell_back);
    putchar('\n');
    if (outcome->failure) {
        write_escaped_lines(stdout, outcome->failure);
        putchar('\n');
    }
}

void print_conclusion(const selftest_result *result) {
    const size_t failures = count_failures(result);
    printf("%zu passed, %zu failed\n", result->count - failures, failures);
    printf("%" PRIu64 " calls agreed with the host, and the kernels ran %" PRIu64 " new probes.\n",
           result->checked_ops, result->probes);
    if (!print_missing_features("This device has ", &result->device))
        puts("This device has float64, denormals and exact division.");
}

json_t *selftest_json(const selftest_result *result) {
    json_t *ops = json_array();
    for (size_t i = 0; i < result->count; i++) {
        const op_outcome *outcome = &result->ops[i];
        json_array_append_new(
            ops, json_pack("{s:s, s:i, s:i, s:f, s:o?, s:o?}", "op", outcome->op->name, "agreed",
                           outcome->passed, "ran_on_host", outcome->fell_back, "seconds",
                           outcome->seconds, "failure",
                           outcome->failure ? text_json(outcome->failure) : NULL, "case",
                           outcome->case_dir ? text_json(outcome->case_dir) : NULL));
    }
    return json_pack("{s:b, s:o, s:I, s:I, s:I, s:o}", "agree", count_failures(result) == 0,
                     "device", device_json(&result->device), "seed", (json_int_t)result->seed,
                     "checked_ops", (json_int_t)result->checked_ops, "probes",
                     (json_int_t)result->probes, "ops", ops);
}

void write_junit(FILE *out, const void *subject) {
    const selftest_result *result = subject;
    const size_t unfinished = result->count - result->finished;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"cltensor "
          "selftest on ",
          out);
    write_escaped_markup(out, device_text(&result->device).text);
    fprintf(out,
            ", seed %" PRId64 "\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\">\n",
            (int64_t)result->seed, result->count, count_failures(result), unfinished > 0,
            unfinished > 0 ? unfinished - 1 : 0);
    for (size_t i = 0; i < result->count; i++) {
        const op_outcome *outcome = &result->ops[i];
        fprintf(out, "<testcase classname=\"cltensor.selftest\" name=\"%s\" time=\"%.3f\">",
                outcome->op->name, outcome->seconds);
        if (i == result->finished) {
            fputs("<error message=\"the self-test ended during this op\"/>", out);
        } else if (i > result->finished) {
            fputs("<skipped message=\"the self-test ended before this op\"/>", out);
        } else if (outcome->failure) {
            fputs("<failure message=\"the device and the host differ\">", out);
            write_escaped_markup(out, outcome->failure);
            fputs("</failure>", out);
        }
        fputs("</testcase>\n", out);
    }
    fputs("</testsuite>\n</testsuites>\n", out);
}
