/* What the files of the cltensor command share. Unless a comment says otherwise, a function that
 * returns false to report a failure has already printed the error. */
#ifndef CLT_CLI_H
#define CLT_CLI_H

#include <cltensor/cltensor.h>

#include <jansson.h>

#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { EXIT_AGREED = 0, EXIT_DIFFERED = 1, EXIT_ERROR = 2 };

typedef struct {
    const char *device; /* NULL if --device is not given */
    uint64_t seed;
    bool json;
    bool help;
    bool full;
    const char *html;
    const char *junit;
    clt_compare_options tolerance;
    int word_count; /* the words after the command's name that are not options */
    const char **words;
    int output_count;
    const char **outputs;
} command_line;

/* The commands. Each returns an exit status. */
int devices_command(const command_line *line);
int run_command(const command_line *line);
int compare_command(const command_line *line);
int diff_command(const command_line *line);
int selftest_command(const command_line *line);
int replay_command(const command_line *line);
int bench_command(const command_line *line);

/* help.c */
/* Prints the page of that command, or the overview if `command` is NULL or unknown. */
void print_help(const char *command);
void print_op_help(const clt_op *op);

/* report.c */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Prints an error, and has the value false. */
#define fail(...) (print_error(__VA_ARGS__), false)

/* It becomes true when check mode fails a call. The exit status is then EXIT_DIFFERED. */
extern bool saw_mismatch;
/* Prints the library's last error. */
void print_failure(clt_status status);

static inline bool succeeded(clt_status status) {
    if (status != CLT_OK)
        print_failure(status);
    return status == CLT_OK;
}

/* For clt_context_options.on_rejection. */
void print_rejection(const char *report, void *unused);

double seconds_now(void);
/* Prints a line for each floating-point feature that the device lacks, and returns whether it lacks
 * any. */
bool print_missing_features(const char *prefix, const clt_device_info *device);

/* A string that can be returned by value. It has room for a shape of the highest rank. */
typedef struct {
    char text[CLT_MAX_RANK * 21 + 200];
} short_text;

short_text list_text(int count, const int64_t *numbers);
short_text tensor_text(const clt_tensor *tensor);
short_text device_text(const clt_device_info *device);
json_t *list_json(int count, const int64_t *numbers);
json_t *tensor_json(const clt_tensor *tensor);
json_t *device_json(const clt_device_info *device);
json_t *stats_json(clt_context *context);
/* JSON has no infinity or NaN, so those become strings. */
json_t *number_json(double number);
/* Prints the report and frees it. */
bool print_json(json_t *report);

/* Adds a struct's field to a JSON object, under the field's name. */
#define ADD_INTEGER(object, record, field) \
    json_object_set_new(object, #field, json_integer((json_int_t)(record)->field))

/* comparison.c */
json_t *comparison_json(const clt_comparison *comparison, const char *actual_name,
                        const char *expected_name);

/* text.c. These write control characters, and bytes that are not UTF-8, as \xNN. */
void write_escaped_name(FILE *out, const char *name); /* It escapes newlines too. */
void write_escaped_lines(FILE *out, const char *lines);
void write_escaped_markup(FILE *out,
                          const char *text); /* It also escapes the syntax of HTML and XML. */
json_t *text_json(const char *text);

/* outputs.c */
bool is_regular_file(const char *path);
bool is_same_file(const char *path, const char *other_path);
bool is_standard_output(const char *path);
/* These two call clt_save_all and clt_save_bytes, and hold back signals meanwhile so that no
 * temporary file is left behind. */
bool save_tensors(const clt_tensor_list *tensors, const char *const *paths);
bool save_bytes(const void *data, size_t bytes, const char *path);
/* Collects the output of write(out, subject), and then replaces the file with it in one step. */
bool write_report(const char *path, void (*write)(FILE *out, const void *subject),
                  const void *subject);

/* op_call.c */
static inline bool is_required(const clt_param *param) {
    return param->default_text == NULL;
}

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS]; /* The call owns their tensors and lists. */
    const char **inputs;          /* the paths that its tensors were loaded from */
    int input_count;
} op_call;

/* words are the op's name and its arguments. Free the call whether or not this succeeds. */
bool parse_call(op_call *call, clt_context *context, int word_count, const char *const *words,
                uint64_t seed);
/* Copies a call, and its tensors, to another context. */
bool copy_call(op_call *copy, const op_call *call, clt_context *context);
void free_call(op_call *call);

/* typical_call.c. Free the call whether or not this succeeds. */
bool make_typical_call(op_call *call, clt_context *context, const clt_op *op, uint64_t seed);

/* values.c. If the text is not of the expected form, these return false and print nothing. */
bool read_integer(int64_t *integer, const char *text);
bool read_scalar(clt_scalar *scalar, const char *text);
/* Reads a list such as "3,3", "[3, 3]", "(3,)" or "[]". With takes_none, an item may be None, which
 * is read as CLT_KEEP_SIZE. The caller frees *numbers. */
bool read_list(int64_t **numbers, size_t *count, const char *text, char separator, bool takes_none);
/* The same for a list of floats such as "0.5,2", which must not be empty. */
bool read_floats(double **numbers, size_t *count, const char *text);

/* random_makers.c */
/* As clt_op_find, but rand, randn and randint give the ops of their names with _like added. */
const clt_op *find_op(const char *name);
/* Makes the input of such an op, which holds one element, from a shape such as "8x64". */
bool make_model(clt_arg *model, clt_context *context, const clt_op *op, const char *shape);

/* random.c */
uint64_t next_random(uint64_t *state);
/* A random signed integer that fits `size` bytes and is not 0. */
int64_t random_integer(uint64_t *state, size_t size);
/* spec is "DTYPE:SHAPE", such as "float32:8x64". */
bool make_random(clt_tensor **tensor, clt_context *context, const char *spec, uint64_t seed);

#endif
