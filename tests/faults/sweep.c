#include "sweep.h"

#include "layer.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { LARGEST_RESULT = 32 << 20, PATIENCE_MILLISECONDS = 5000 };

typedef struct {
    clt_status status; /* the first error, from the work or from reading its results */
    bool was_read[MOST_RESULTS];
    uLong digests[MOST_RESULTS];
    const char *struck;
    char message[200];
} outcome;

static clt_status read_digest(uLong *digest, const clt_tensor *tensor) {
    static Bytef bytes[LARGEST_RESULT];
    assert_true(clt_nbytes(tensor) <= sizeof bytes);
    memset(bytes, 0, clt_nbytes(tensor));
    const clt_status status = clt_download(tensor, bytes, clt_nbytes(tensor));
    *digest = adler32_z(1 + clt_nbytes(tensor) % 1000, bytes, clt_nbytes(tensor));
    return status;
}

static uLong digest_of_inputs(const work *job) {
    uLong all = 0;
    start_watching(NO_FAULT, 0);
    for (int i = 0; i < CLT_MAX_PARAMS; i++) {
        uLong digest = 0;
        if (job->inputs[i] && read_digest(&digest, job->inputs[i]) != CLT_OK)
            fail_msg("%s: an input cannot be read: %s", job->name, clt_last_error());
        all = all * 31 + digest;
    }
    stop_watching();
    return all;
}

static void note_status(outcome *found, clt_status status) {
    if (found->status != CLT_OK || status == CLT_OK)
        return;
    found->status = status;
    strncat(found->message, clt_last_error(), sizeof found->message - 1);
}

/* The pool is emptied, so that each run allocates alike and no result is right by luck. */
static void settle(void) {
    start_watching(NO_FAULT, 0);
    (void)clt_synchronize(context);
    clt_context_trim(context);
    clt_context_trim(reference);
    stop_watching();
}

static outcome attempt(const work *job, fault_kind kind, long spared) {
    clt_tensor *results[MOST_RESULTS] = {0};
    outcome found = {0};
    start_watching(kind, spared);
    note_status(&found, job->run(results, job->subject));
    const bool returned_results = found.status == CLT_OK;
    for (int i = 0; returned_results && i < MOST_RESULTS && results[i]; i++) {
        const clt_status status = read_digest(&found.digests[i], results[i]);
        found.was_read[i] = status == CLT_OK;
        note_status(&found, status);
    }
    for (int i = 0; i < MOST_RESULTS; i++)
        clt_release(results[i]);
    found.struck = stop_watching();
    settle();
    return found;
}

static bool has_wrong_result(const outcome *found, const outcome *expected) {
    bool wrong = false;
    for (int i = 0; i < MOST_RESULTS; i++)
        wrong |= found->was_read[i] && found->digests[i] != expected->digests[i];
    return wrong;
}

/* A driver may free a buffer's memory a moment after its release. */
static bool has_leaked(resources before) {
    for (int i = 0; i < PATIENCE_MILLISECONDS && resources_held().allocations > before.allocations;
         i++)
        usleep(1000);
    return resources_held().allocations > before.allocations ||
           resources_held().handles != before.handles;
}

typedef struct {
    const work *job;
    outcome expected;
    uLong inputs;
    resources held;
} baseline;

/* What is wrong after a fault, or NULL. */
static const char *complaint(const baseline *usual, const outcome *found, fault_kind kind) {
    if (has_wrong_result(found, &usual->expected))
        return "a wrong result reads as valid";
    if (kind == ONE_KERNEL && found->status == CLT_OK)
        return "no call reported it";
    if (found->status != CLT_OK && found->status != CLT_OUT_OF_MEMORY &&
        found->status != CLT_DEVICE_ERROR && found->status != CLT_NO_DEVICE &&
        found->status != CLT_IO_ERROR)
        return "the status blames the caller";
    if ((kind == ONE_ALLOCATION || kind == HOST_FULL) && found->status == CLT_DEVICE_ERROR)
        return "the status blames the device";
    if (!usual->job->is_slow) {
        const outcome again = attempt(usual->job, NO_FAULT, 0);
        if (again.status != CLT_OK || has_wrong_result(&again, &usual->expected))
            return "the context does not work again";
    }
    if (digest_of_inputs(usual->job) != usual->inputs)
        return "an input has changed";
    settle();
    return has_leaked(usual->held) ? "memory or a handle has leaked" : NULL;
}

static long sweep_kind(const baseline *usual, fault_kind kind) {
    long errors = 0;
    for (long spared = 0;; spared++) {
        const outcome found = attempt(usual->job, kind, spared);
        if (!found.struck) {
            assert_int_equal(found.status, CLT_OK);
            return errors;
        }
        const char *wrong = complaint(usual, &found, kind);
        if (wrong)
            fail_msg("%s, with fault kind %d at chance %ld (%s; \"%s\"): %s", usual->job->name,
                     kind, spared, found.struck, found.message, wrong);
        errors += found.status != CLT_OK;
    }
}

long sweep(const work *job) {
    baseline usual = {.job = job, .inputs = digest_of_inputs(job)};
    usual.expected = attempt(job, NO_FAULT, 0); /* it also builds what the context keeps */
    if (usual.expected.status != CLT_OK)
        fail_msg("%s fails with no fault: %s", job->name, usual.expected.message);
    usual.held = resources_held();
    long errors = 0;
    for (fault_kind kind = ONE_ALLOCATION; kind < FAULT_KINDS; kind++)
        errors += job->is_slow && (kind == HOST_FULL || kind == DEVICE_FULL)
                      ? 0
                      : sweep_kind(&usual, kind);
    return errors;
}
