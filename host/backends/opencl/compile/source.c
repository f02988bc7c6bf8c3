/* Writes the source of a program from the embedded files that its variants need, and no others.
 *
 * A header with an include guard is written once, before whatever includes it. Any other file is a
 * template, and is written in place of each #include that names it. */
#include "backends/opencl/compile/source.h"

#include "base/error.h"
#include "os/text_stream.h"

#include <stdlib.h>
#include <string.h>

#define INCLUDE "\n#include \""

typedef struct {
    FILE *out;
    bool *is_written; /* for each file with a guard */
} writer;

/* The path may be followed by a quote. NULL if there is no such file. */
static const clt_kernel_file *find_file(const char *path) {
    const size_t length = strcspn(path, "\"");
    for (size_t i = 0; i < clt_kernel_file_count; i++) {
        const char *candidate = clt_kernel_files[i].path;
        if (strncmp(candidate, path, length) == 0 && candidate[length] == '\0')
            return &clt_kernel_files[i];
    }
    return NULL;
}

static bool has_guard(const clt_kernel_file *file) {
    const char *first_directive = strstr(file->text, "\n#");
    return first_directive &&
           strncmp(first_directive, "\n#ifndef CLT_", strlen("\n#ifndef CLT_")) == 0;
}

static int count_lines(const char *start, const char *end) {
    int lines = 0;
    for (; start < end; start++)
        lines += *start == '\n';
    return lines;
}

/* NOLINTBEGIN(misc-no-recursion): these go only as deep as the kernels' includes */

/* Writes a file with its templates in place. #line makes a driver's messages name the real files.
 */
static void write_text(FILE *out, const clt_kernel_file *file) {
    const char *rest = file->text;
    int line = 1;
    for (const char *directive = strstr(rest, INCLUDE); directive;
         directive = strstr(rest, INCLUDE)) {
        fprintf(out, "\n#line %d \"%s\"\n%.*s", line, file->path, (int)(directive - rest), rest);
        const clt_kernel_file *included = find_file(directive + strlen(INCLUDE));
        if (!has_guard(included))
            write_text(out, included);
        const char *end_of_line = strchr(directive + 1, '\n');
        line += count_lines(rest, end_of_line);
        rest = end_of_line;
    }
    fprintf(out, "\n#line %d \"%s\"\n%s", line, file->path, rest);
}

/* Writes the guarded headers that a file needs, and the file too if it is one of those. */
static void write_headers(writer *program, const clt_kernel_file *file) {
    bool *is_written = &program->is_written[file - clt_kernel_files];
    if (*is_written)
        return;
    *is_written = true;
    for (const char *directive = strstr(file->text, INCLUDE); directive;
         directive = strstr(directive + 1, INCLUDE))
        write_headers(program, find_file(directive + strlen(INCLUDE)));
    if (has_guard(file))
        write_text(program->out, file);
}

/* NOLINTEND(misc-no-recursion) */

static void define_dialect(FILE *out, const clt_dialect *dialect) {
    clt_define_number(out, "CLT_HAS_FLOAT64", dialect->float64);
    clt_define_number(out, "CLT_EXACT_DIVISION", dialect->exact_division);
    clt_define_number(out, "CLT_SPOIL_DIVISION", dialect->spoil_division);
    clt_define_number(out, "CLT_HAS_ATTRIBUTES", dialect->has_attributes);
    clt_define_number(out, "CLT_CLANG_ON_CPU", dialect->clang_on_cpu);
    clt_define_number(out, "CLT_FOR_CPU", dialect->for_cpu);
    clt_define_number(out, "CLT_GUARD_FMA", dialect->guard_fma);
    clt_define_number(out, "CLT_HAS_INLINE_PTX", dialect->has_inline_ptx);
    clt_define_number(out, "CLT_HAS_INTEL_SHUFFLES", dialect->has_intel_shuffles);
    clt_define_number(out, "CLT_SHUFFLE_WIDTH", dialect->shuffle_width);
    clt_define_number(out, "GROUP_SIZE", dialect->group_size);
}

/* Writes the OpenCL kernel that calls a form's function. */
static void write_caller(FILE *out, const clt_dialect *dialect, const clt_variant *variant) {
    clt_begin_macro(out, "FORM", " ");
    fprintf(out, "clt_%s_%s", variant->source->function, clt_dtype_tag(variant->dtype));
    clt_begin_macro(out, "EACH_OPERAND", "(X)");
    for (int operand = 0; operand < variant->operand_count; operand++)
        fprintf(out, " X(%d)", operand);
    if (variant->local_words) {
        clt_define_number(out, "LOCAL_WORDS", variant->local_words);
        write_text(out, find_file("kernels/base/run_by_work_groups.cl"));
    } else {
        write_text(out, find_file(dialect->for_cpu ? "kernels/base/run_on_cpu.cl"
                                                   : "kernels/base/run_by_work_items.cl"));
    }
}

static clt_status write_kernel(writer *program, const clt_dialect *dialect,
                               const clt_variant *variant, size_t number) {
    FILE *out = program->out;
    const clt_form_source *source = variant->source;
    const clt_kernel_file *file = find_file(source->path);
    if (!file)
        return clt_fail(CLT_DEVICE_ERROR, "the library was built without %s", source->path);
    write_headers(program, file);
    clt_begin_macro(out, "KERNEL_NAME", " ");
    fprintf(out, "kernel_%zu", number);
    clt_define_number(out, "OPERAND_COUNT", variant->operand_count);
    clt_define_text(out, "CLT_TAG", clt_dtype_tag(variant->dtype));
    if (source->define_macros)
        source->define_macros(out, variant->key);
    if (!has_guard(file))
        write_text(out, file);
    if (source->function)
        write_caller(out, dialect, variant);
    fputs("\n#undef CLT_TAG\n", out);
    return CLT_OK;
}

static clt_status write_program(FILE *out, const clt_dialect *dialect, const clt_variant *variants,
                                size_t count) {
    writer program = {out, calloc(clt_kernel_file_count, sizeof(bool))};
    if (!program.is_written)
        return clt_out_of_memory(clt_kernel_file_count);
    const clt_kernel_file *prelude = find_file("kernels/base/prelude.cl");
    define_dialect(out, dialect);
    write_headers(&program, prelude);
    write_text(out, prelude);
    clt_status status = CLT_OK;
    for (size_t i = 0; i < count && status == CLT_OK; i++)
        status = write_kernel(&program, dialect, &variants[i], i);
    free(program.is_written);
    return status;
}

clt_status clt_program_source(char **source, const clt_dialect *dialect,
                              const clt_variant *variants, size_t count) {
    clt_text_buffer buffer;
    FILE *out = clt_open_text(&buffer);
    const clt_status status = out ? write_program(out, dialect, variants, count) : CLT_OK;
    *source = out ? clt_close_text(out, &buffer) : NULL;
    if (status != CLT_OK) {
        free(*source);
        return status;
    }
    return *source ? CLT_OK
                   : clt_fail(CLT_OUT_OF_MEMORY, "cannot allocate memory for a kernel's source");
}
