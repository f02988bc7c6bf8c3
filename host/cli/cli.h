/* What the files of the command share. Functions that return bool have printed the error. */
#ifndef CLT_CLI_H
#define CLT_CLI_H

#include <cltensor/cltensor.h>

#include <jansson.h>

#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof *(array)))

enum { EXIT_AGREED = 0, EXIT_DIFFERED = 1, EXIT_ERROR = 2 };

typedef struct {
    const char *device; /* NULL if not given */
    uint64_t seed;
    bool json;
    bool help;
    bool full;
    const char *html;
    const char *junit;
    clt_compare_options tolerance;
    int word_count; /* what is not an option, after the command's name */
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

/* help.c. command may be NULL. */
void print_help(const char *command);
void print_op_help(const clt_op *op);

/* report.c */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define fail(...) (print_error(__VA_ARGS__), false)

/* Set once check mode has failed a call, which makes the exit status a difference. */
extern bool saw_mismatch;
void print_failure(clt_status status);

static inline bool succeeded(clt_status status) {
    if (status != CLT_OK)
        print_failure(status);
    return status == CLT_OK;
}

double seconds_now(void);
/* A line for each thing that the device lacks. Returns whether there is any. */
bool print_lacks(const char *lead, const clt_device_info *device);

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

#define ADD_INTEGER(object, record, field) \
    json_object_set_new(object, #field, json_integer((json_int_t)(record)->field))

/* comparison.c */
json_t *comparison_json(const clt_comparison *found, const char *actual_name,
                        const char *expected_name);

/* text.c. Control characters and bytes that are not UTF-8 are shown as \xNN. */
void put_name(FILE *out, const char *name);
void put_lines(FILE *out, const char *lines);
void put_markup(FILE *out, const char *text); /* for HTML and XML */
json_t *text_json(const char *text);

/* outputs.c */
bool is_regular_file(const char *path);
bool is_same_file(const char *path, const char *other_path);
bool is_standard_output(const char *path);
/* These two are clt_save_all and clt_save_bytes, with no temporary file left by a signal. */
bool save_tensors(const clt_tensor_list *tensors, const char *const *paths);
bool save_bytes(const void *data, size_t bytes, const char *path);
/* Replaces the file in one step with what `write` writes. */
bool write_report(const char *path, void (*write)(FILE *out, const void *subject),
                  const void *subject);

/* op_call.c */
static inline bool is_required(const clt_param *param) {
    return param->default_text == NULL;
}

typedef struct {
    const clt_op *op;
    clt_arg args[CLT_MAX_PARAMS]; /* it owns their tensors and lists */
    const char **inputs;          /* the words that tensors were loaded from */
    int input_count;
} op_call;

/* words are the op's name and its arguments. Free the call whether or not this succeeds. */
bool parse_call(op_call *call, clt_context *context, int word_count, const char *const *words,
                uint64_t seed);
/* The same call, with copies of its tensors in another context. */
bool copy_call(op_call *copy, const op_call *call, clt_context *context);
void free_call(op_call *call);

/* typical_call.c. Free the call whether or not this succeeds. */
bool make_typical_call(op_call *call, clt_context *context, const clt_op *op, uint64_t seed);

/* values.c */
/* Returns false, with no message, if the text is not of that form. */
bool read_integer(int64_t *integer, const char *text);
bool read_scalar(clt_scalar *scalar, const char *text);
/* "3,3", "[3, 3]", "(3,)" or "[]". None, if it is taken, is CLT_KEEP_SIZE. The caller frees
 * *numbers. */
bool read_list(int64_t **numbers, size_t *count, const char *text, char separator, bool takes_none);

/* random.c */
uint64_t next_random(uint64_t *state);
int64_t random_integer(uint64_t *state, size_t size);
/* spec is "DTYPE:SHAPE", such as "float32:8x64". */
bool make_random(clt_tensor **tensor, clt_context *context, const char *spec, uint64_t seed);

#endif
