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
    const char *options; /* the letters of the options that it takes, besides --json and --help */
} command;

static const command commands[] = {
    {"devices", devices_command, false, ""},       {"run", run_command, true, "dso"},
    {"compare", compare_command, true, "ds"},      {"diff", diff_command, false, "rauH"},
    {"selftest", selftest_command, false, "dsfJ"}, {"replay", replay_command, false, "d"},
    {"bench", bench_command, false, "ds"},
};

/* getopt_long returns this for a word that is not an option. */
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

/* Whether each option was given, indexed by its letter. */
static bool given[128];

static bool read_tolerance(double *tolerance, const char *name) {
    clt_scalar number = clt_none();
    *tolerance = read_scalar(&number, optarg) ? clt_scalar_to_double(number) : -1;
    if (*tolerance < 0 || !isfinite(*tolerance))
        return fail("--%s must be a number that is not negative, not '%s'", name, optarg);
    return true;
}

static bool read_unsigned(uint64_t *value, const char *name) {
    int64_t number = 0;
    if (!read_integer(&number, optarg) || number < 0)
        return fail("--%s must be an integer that is not negative, not '%s'", name, optarg);
    *value = (uint64_t)number;
    return true;
}

static bool takes_given_options(const command *chosen) {
    for (const struct option *option = options; option->name; option++) {
        if (given[option->val] && !strchr("jh", option->val) &&
            !strchr(chosen->options, option->val))
            return fail("%s takes no --%s", chosen->name, option->name);
    }
    return true;
}

static bool is_negative_number(const char *word) {
    clt_scalar number;
    return word[0] == '-' && (isdigit((unsigned char)word[1]) || read_scalar(&number, word));
}

static bool take_option(command_line *line, int option, const char *word) {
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
        line->html = optarg;
        return true;
    case 'J':
        line->junit = optarg;
        return true;
    case 's':
        return read_unsigned(&line->seed, "seed");
    case 'u':
        return read_unsigned(&line->tolerance.ulp, "ulp");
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
        /* The leading - makes getopt_long keep the words in order, and the colon after it stops
         * getopt_long from printing errors of its own. */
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

static const command *find_command(const char *name) {
    for (int i = 0; i < LENGTH_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    }
    return NULL;
}

static void print_command_help(const command *chosen, const command_line *line) {
    const clt_op *op = chosen->takes_op && line->word_count > 0 ? find_op(line->words[0]) : NULL;
    if (op)
        print_op_help(op);
    else
        print_help(chosen->name);
}

static int dispatch(command_line line) {
    if (given['v']) {
        printf("cltensor %s\n", clt_version());
        return EXIT_AGREED;
    }
    if (line.word_count == 0 || strcmp(line.words[0], "help") == 0) {
        print_help(line.word_count > 1 ? line.words[1] : NULL);
        return line.help || line.word_count > 0 ? EXIT_AGREED : EXIT_ERROR;
    }
    const command *chosen = find_command(line.words[0]);
    if (!chosen) {
        print_error("unknown command '%s'; try cltensor --help", line.words[0]);
        return EXIT_ERROR;
    }
    line.words++;
    line.word_count--;
    if (line.help) {
        print_command_help(chosen, &line);
        return EXIT_AGREED;
    }
    if (!takes_given_options(chosen))
        return EXIT_ERROR;
    return chosen->run(&line);
}

/* Linux often wakes two of PoCL's threads on one core, which doubles the time of a short kernel.
 * POCL_AFFINITY prevents that by pinning thread N to CPU N, which is safe only if the process may
 * use every CPU. */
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
    /* A write past the limit on file size then fails like any other, and does not end the
     * process. */
    signal(SIGXFSZ, SIG_IGN);
    command_line line = {.words = words, .outputs = words + argc};
    int status = EXIT_ERROR;
    if (read_options(&line, argc, argv))
        status = dispatch(line);
    free(words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_error("cannot write to the standard output: %s", strerror(errno));
        return EXIT_ERROR;
    }
    return status;
}
