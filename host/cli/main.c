/* Reads the options and runs a command. */
#include "cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    int (*run)(const command_line *line);
    bool takes_op;
    const char *options; /* the letters of those it takes, beyond --json and --help */
} command;

static const command commands[] = {
    {"devices", devices_command, false, ""},       {"run", run_command, true, "dso"},
    {"compare", compare_command, true, "ds"},      {"diff", diff_command, false, "rauH"},
    {"selftest", selftest_command, false, "dsfJ"}, {"replay", replay_command, false, "d"},
    {"bench", bench_command, false, "ds"},
};

enum { NOT_AN_OPTION = 1 };

/* Only -d, -o and -h have a short form; the other letters just tell the options apart. */
static const struct option options[] = {
    {"device", required_argument, NULL, 'd'},
    {"output", required_argument, NULL, 'o'},
    {"seed", required_argument, NULL, 's'},
    {"rtol", required_argument, NULL, 'r'},
    {"atol", required_argument, NULL, 'a'},
    {"ulp", required_argument, NULL, 'u'},
    {"html", required_argument, NULL, 'H'},
    {"junit", required_argument, NULL, 'J'},
    {"full", no_argument, NULL, 'f'},
    {"json", no_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'v'},
    {0},
};

static bool given[128];

static bool read_tolerance(double *tolerance, const char *name) {
    clt_scalar number = clt_none();
    *tolerance = read_scalar(&number, optarg) ? clt_scalar_to_double(number) : -1;
    return (*tolerance >= 0 && isfinite(*tolerance)) ||
           fail("--%s must be a number that is not negative, not '%s'", name, optarg);
}

static bool takes_given_options(const command *chosen) {
    for (const struct option *each = options; each->name; each++) {
        if (given[each->val] && !strchr("jh", each->val) && !strchr(chosen->options, each->val))
            return fail("%s takes no --%s", chosen->name, each->name);
    }
    return true;
}

static bool is_negative_number(const char *word) {
    clt_scalar number;
    return word[0] == '-' && (isdigit((unsigned char)word[1]) || read_scalar(&number, word));
}

static bool take_option(command_line *line, int option, const char *word) {
    int64_t number = 0;
    given[option] = true;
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
    case 'H':
    case 'J':
        *(option == 'H' ? &line->html : &line->junit) = optarg;
        return true;
    case 's':
    case 'u':
        if (!read_integer(&number, optarg) || number < 0)
            return fail("--%s must be an integer that is not negative, not '%s'",
                        option == 's' ? "seed" : "ulp", optarg);
        *(option == 's' ? &line->seed : &line->tolerance.ulp) = (uint64_t)number;
        return true;
    case 'r':
        return read_tolerance(&line->tolerance.rtol, "rtol");
    case 'a':
        return read_tolerance(&line->tolerance.atol, "atol");
    case ':':
        return fail("%s needs a value", word);
    case '?':
        return fail("unknown option %s; try cltensor --help", word);
    default:
        return true;
    }
}

static bool read_options(command_line *line, int argc, char **argv) {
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
        if (!take_option(line, option, word))
            return false;
    }
    while (optind < argc)
        line->words[line->word_count++] = argv[optind++];
    line->json = given['j'];
    line->help = given['h'];
    line->full = given['f'];
    line->tolerance.use_tolerance = given['r'] || given['a'];
    line->tolerance.use_ulp = given['u'];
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
        return takes_given_options(&commands[i]) ? commands[i].run(&line) : EXIT_ERROR;
    }
    print_error("unknown command '%s'; try cltensor --help", name);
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
    signal(SIGXFSZ, SIG_IGN); /* so that a write past the limit on file size fails like any other */
    command_line line = {.words = words, .outputs = words + argc};
    int status = EXIT_ERROR;
    if (read_options(&line, argc, argv))
        status = given['v'] ? printf("cltensor %s\n", clt_version()) < 0 : dispatch(line);
    free(words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_error("cannot write to the standard output: %s", strerror(errno));
        return EXIT_ERROR;
    }
    return status;
}
