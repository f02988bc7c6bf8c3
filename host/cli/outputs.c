/* Writing the command's output files. */
#include "cli.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

static const int deferred_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
enum { DEFERRED_SIGNALS = sizeof deferred_signals / sizeof *deferred_signals };
static struct sigaction previous_actions[DEFERRED_SIGNALS];
static volatile sig_atomic_t caught_signal;

static void remember_signal(int number) {
    caught_signal = number;
}

/* Holds back the signals that end the process until end_saving, since a save that is cut short
 * leaves its temporary files behind. */
static void begin_saving(void) {
    /* An output may be the standard output, and must then come after what was already printed. */
    fflush(stdout);
    for (int i = 0; i < DEFERRED_SIGNALS; i++)
        sigaction(deferred_signals[i], &(struct sigaction){.sa_handler = remember_signal},
                  &previous_actions[i]);
}

static bool end_saving(clt_status status) {
    for (int i = 0; i < DEFERRED_SIGNALS; i++)
        sigaction(deferred_signals[i], &previous_actions[i], NULL);
    if (caught_signal)
        raise(caught_signal);
    return succeeded(status);
}

bool save_tensors(const clt_tensor_list *tensors, const char *const *paths) {
    begin_saving();
    return end_saving(
        clt_save_all(tensors->count, (const clt_tensor *const *)tensors->items, paths));
}

bool save_bytes(const void *data, size_t bytes, const char *path) {
    begin_saving();
    return end_saving(clt_save_bytes(data, bytes, path));
}

bool is_regular_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

bool is_same_file(const char *path, const char *other_path) {
    struct stat file;
    struct stat other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_dev == other.st_dev &&
           file.st_ino == other.st_ino;
}

bool is_standard_output(const char *path) {
    return is_same_file(path, "/dev/stdout");
}

bool write_report(const char *path, void (*write)(FILE *out, const void *subject),
                  const void *subject) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (out)
        write(out, subject);
    /* Replacing the file that the standard output goes to would lose what was printed. */
    if (is_standard_output(path))
        path = "/dev/stdout";
    const bool collected = out && fclose(out) == 0;
    const bool written = collected ? save_bytes(text, length, path) : fail("out of memory");
    free(text);
    return written;
}
