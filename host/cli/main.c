/* Reads the options and runs a command. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    int (*run)(const command_line *line);
    bool takes_op;
    bool writes_files;
} command;

static const command commands[] = {
    {"devices", devices_command, false, false},
    {"run", run_command, true, true},
    {"compare", compare_command, true, false},
    {"bench", bench_command, false, false},
};

enum { NOT_AN_OPTION = 1, OPTION_JSON = 256, OPTION_SEED, OPTION_VERSION };

static const struct option options[] = {
    {"device", required_argument, NULL, 'd'},
    {"output", required_argument, NULL, 'o'},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"json", no_argument, NULL, OPTION_JSON},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0},
};

static bool is_negative_number(const char *word) {
    clt_scalar number;
    return word[0] == '-' && (isdigit((unsigned char)word[1]) || read_scalar(&number, word));
}

static bool take_option(command_line *line, bool *version, int option, const char *word) {
    int64_t seed = 0;
    switch (option) {
    case NOT_AN_OPTION:
        line->words[line->word_count++] = optarg;
        return true;
    case 'd':
        line->device = optarg;
        return true;
    case 'o':
        line->outputs[line->output_count++] = optarg;
        return true;
    case OPTION_SEED:
        if (!read_integer(&seed, optarg))
            return fail("--seed must be an integer, not '%s'", optarg);
        line->seed = (uint64_t)seed;
        return true;
    case OPTION_JSON:
        return line->json = true;
    case 'h':
        return line->help = true;
    case OPTION_VERSION:
        return *version = true;
    case ':':
        return fail("%s needs a value", word);
    default:
        return fail("unknown option %s; try cltensor --help", word);
    }
}

static bool read_options(command_line *line, bool *version, int argc, char **argv) {
    while (optind < argc) {
        const char *word = argv[optind];
        if (is_negative_number(word)) {
            line->words[line->word_count++] = argv[optind++];
            continue;
        }
        /* The leading - keeps the words in order, and the colon keeps getopt quiet. */
        const int option = getopt_long(argc, argv, "-:d:o:h", options, NULL);
        if (option == -1)
            break;
        if (!take_option(line, version, option, word))
            return false;
    }
    while (optind < argc)
        line->words[line->word_count++] = argv[optind++];
    return true;
}

static int dispatch(command_line line) {
    if (line.word_count == 0 || strcmp(line.words[0], "help") == 0) {
        print_help(line.word_count > 1 ? line.words[1] : NULL);
        return line.help || line.word_count ? EXIT_AGREED : EXIT_ERROR;
    }
    const char *name = *line.words++;
    line.word_count--;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        const clt_op *op =
            commands[i].takes_op && line.word_count ? clt_op_find(*line.words) : NULL;
        if (line.help) {
            op ? print_op_help(op) : print_help(name);
            return EXIT_AGREED;
        }
        if (line.output_count == 0 || commands[i].writes_files)
            return commands[i].run(&line);
        print_error("%s writes no files, so it takes no -o", name);
        return EXIT_ERROR;
    }
    print_error("unknown command '%s'; use devices, run, compare or bench", name);
    return EXIT_ERROR;
}

/* Linux often wakes two of PoCL's threads on one core, which doubles the time of a short kernel.
 * PoCL pins thread N to CPU N, so this is safe only if the process may use them all. */
static void pin_pocl_threads(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF))
        setenv("POCL_AFFINITY", "1", 0);
}

int main(int argc, char **argv) {
    const char **words = calloc(2 * (size_t)argc, sizeof *words);
    if (!words)
        return EXIT_ERROR;
    pin_pocl_threads();
    command_line line = {.words = words, .outputs = words + argc};
    bool version = false;
    int status = EXIT_ERROR;
    if (read_options(&line, &version, argc, argv))
        status = version ? printf("cltensor %s\n", clt_version()) < 0 : dispatch(line);
    free(words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_error("cannot write to the standard output: %s", strerror(errno));
        return EXIT_ERROR;
    }
    return status;
}
