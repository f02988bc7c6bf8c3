/* Writes the source of a program: the embedded .cl files, each after its macros. No text here
 * comes from the user. */
#include "backends/opencl/variant.h"
#include "core/text_stream.h"
#include "plan/task.h"
#include "program/program.h"

#include <stdio.h>
#include <stdlib.h>

/* cmake/embed_kernels.cmake defines these. */
#define DECLARE_TEXT(code, name) extern const char clt_text_of_##name[];
DECLARE_TEXT(PRELUDE, prelude)
CLT_KERNEL_FILES(DECLARE_TEXT)

#define FILE_TEXT(code, name) [CLT_FILE_##code] = clt_text_of_##name,
static const char *const file_texts[] = {CLT_KERNEL_FILES(FILE_TEXT)};

#define TAG_NAME(tag, kind, wide) #tag,
#define KIND_NAME(tag, kind, wide) #kind,
static const char *const tags[] = {CLT_DTYPES(TAG_NAME)};
static const char *const kinds[] = {CLT_DTYPES(KIND_NAME)};

static const char *const access_names[] = {
    [CLT_ACCESS_SCATTERED] = "SCATTERED",   [CLT_ACCESS_LINEAR] = "LINEAR",
    [CLT_ACCESS_PACKED] = "PACKED",         [CLT_ACCESS_REPEATED] = "REPEATED",
    [CLT_ACCESS_TRANSPOSED] = "TRANSPOSED",
};

/* Starts a macro's line, which the next directive ends. */
static void begin_macro(FILE *out, const char *name, const char *parameters) {
    fprintf(out, "\n#undef %s\n#define %s%s", name, name, parameters);
}

static void define_text(FILE *out, const char *name, const char *text) {
    begin_macro(out, name, " ");
    fputs(text, out);
}

static void define_number(FILE *out, const char *name, size_t number) {
    begin_macro(out, name, " ");
    fprintf(out, "%zu", number);
}

/* Vectors of uint are the ones that every compiler moves with one instruction. */
static const char *packet_type(clt_dtype dtype, int lanes) {
    static const char *const by_log_size[] = {"uchar", "ushort", "uint", "uint2", "uint4"};
    return by_log_size[__builtin_ctz((unsigned)(clt_item_size(dtype) * (lanes ? lanes : 1)))];
}

static void define_operands(FILE *out, const char *name, const clt_variant *variant,
                            clt_step_code code) {
    begin_macro(out, name, "(X)");
    for (int operand = 0; operand < variant->operand_count; operand++) {
        for (const clt_step *step = variant->steps; step < variant->steps + variant->step_count;
             step++) {
            if (step->code == code && step->args[code == CLT_STEP_STORE] == operand)
                fprintf(out, " X(%d, %s, %s, %s)", operand, tags[step->dtype],
                        access_names[variant->access[operand]],
                        packet_type(step->dtype, variant->lanes));
        }
    }
}

static void write_call(FILE *out, clt_step step, bool fast) {
    const clt_step_facts *op = &clt_steps[step.code];
    const bool may_be_unsure = fast && op->form == CLT_FORM_REPAIRED;
    fprintf(out, "clt_%s%s_%s(", op->name, may_be_unsure ? "_fast" : "", tags[step.arg_dtype]);
    for (int i = 0; i < op->arity; i++)
        fprintf(out, i ? ", v%d" : "v%d", step.args[i]);
    fputs(may_be_unsure ? ", thorough, unsure)" : ")", out);
}

static void write_statement(FILE *out, clt_step step, int number, bool fast) {
    const char *tag = tags[step.dtype];
    if (step.code == CLT_STEP_STORE)
        fprintf(out, "*value%d = ", step.args[1]);
    else if (clt_steps[step.code].form == CLT_FORM_CHECK)
        fputs("fault |= ", out);
    else
        fprintf(out, "const clt_%s v%d = ", tag, number);

    if (step.code == CLT_STEP_STORE)
        fprintf(out, "v%d", step.args[0]);
    else if (step.code == CLT_STEP_LOAD)
        fprintf(out, "value%d", step.args[0]);
    else if (step.code == CLT_STEP_SCALAR)
        fprintf(out, "clt_from_bits_%s(scalars.bits[%d])", tag, step.args[0]);
    else if (step.code == CLT_STEP_CAST)
        fprintf(out, "clt_%s_from_%s(clt_widen_%s(v%d))", tag, kinds[step.arg_dtype],
                tags[step.arg_dtype], step.args[0]);
    else
        write_call(out, step, fast);
    fputc(';', out);
}

static void define_steps(FILE *out, const char *name, const clt_variant *variant, bool fast) {
    begin_macro(out, name, "");
    for (int i = 0; i < variant->step_count; i++) {
        fputs(" \\\n    ", out);
        write_statement(out, variant->steps[i], i, fast);
    }
}

static bool repairs_floats(const clt_variant *variant) {
    bool repairs = false;
    for (const clt_step *step = variant->steps; step < variant->steps + variant->step_count; step++)
        repairs |=
            clt_steps[step->code].form == CLT_FORM_REPAIRED && clt_dtype_is_float(step->dtype);
    return repairs;
}

static void define_elementwise(FILE *out, const clt_variant *variant) {
    define_number(out, "RANK", variant->rank);
    define_number(out, "OPERAND_COUNT", variant->operand_count);
    define_number(out, "SCALAR_COUNT", variant->scalar_count);
    define_number(out, "HAS_FUNCTIONS", variant->has_functions);
    define_number(out, "REPAIRS_FLOATS", repairs_floats(variant));
    define_number(out, "PACKETS", variant->packets);
    define_number(out, "SIDE", variant->side);
    define_text(out, "INDEX", variant->wide_index ? "ulong" : "uint");
    define_operands(out, "INPUTS", variant, CLT_STEP_LOAD);
    define_operands(out, "OUTPUTS", variant, CLT_STEP_STORE);
    define_steps(out, "FAST_STEPS", variant, true);
    define_steps(out, "EXACT_STEPS", variant, false);
}

static void define_pool(FILE *out, const clt_variant *variant) {
    define_text(out, "CLT_TAG", tags[variant->dtype]);
    define_text(out, "PACKET", packet_type(variant->dtype, variant->lanes));
    define_number(out, "INDEXED", variant->indexed);
    define_number(out, "USED_DIMS", variant->used_dims);
    define_number(out, "STRIP", variant->strip);
    define_number(out, "TAPS_H", variant->taps_h);
    define_number(out, "TAPS_W", variant->taps_w);
    define_number(out, "STRIDE_H", variant->stride_h);
    define_number(out, "DILATION_H", variant->dilation_h);
    define_number(out, "DILATION_W", variant->dilation_w);
}

static void define_routine(FILE *out, const clt_variant *variant) {
#define ROUTINE_TEXTS(code, name, geometry, domain) {#name, "IS_" #name, #geometry},
    static const struct {
        const char *name, *flag, *geometry;
    } routines[] = {CLT_ROUTINES(ROUTINE_TEXTS)};
    static const char *const shapes[][2] = {
        {"one", "IS_ONE"}, {"tile", "IS_TILE"}, {"team", "IS_TEAM"}};
    define_text(out, "CLT_TAG", tags[variant->dtype]);
    define_text(out, "GEOMETRY", routines[variant->routine].geometry);
    define_number(out, routines[variant->routine].flag, 1);
    define_number(out, shapes[variant->shape][1], 1);
    begin_macro(out, "ITEM", " ");
    fprintf(out, "clt_%s_%s_%s", routines[variant->routine].name, shapes[variant->shape][0],
            tags[variant->dtype]);
}

char *clt_program_source(const clt_dialect *dialect, const clt_variant *variants, size_t count) {
    clt_text_buffer source;
    FILE *out = clt_open_text(&source);
    if (!out)
        return NULL;
    define_number(out, "CLT_HAS_FLOAT64", dialect->float64);
    define_number(out, "CLT_EXACT_DIVISION", dialect->exact_division);
    define_number(out, "CLT_SPOIL_DIVISION", dialect->spoil_division);
    define_number(out, "CLT_HAS_ATTRIBUTES", dialect->has_attributes);
    define_number(out, "CLT_CLANG_ON_CPU", dialect->clang_on_cpu);
    define_number(out, "CLT_CPU_SHAPED", dialect->cpu_shaped);
    define_number(out, "CLT_GUARD_FMA", dialect->guard_fma);
    define_number(out, "GROUP_SIZE", dialect->group_size);
    fprintf(out, "\n%s", clt_text_of_prelude);
    for (size_t i = 0; i < count; i++) {
        begin_macro(out, "KERNEL_NAME", " ");
        fprintf(out, "kernel_%zu", i);
        define_number(out, "LANES", variants[i].lanes);
        if (variants[i].file < CLT_FILE_POOL_WINDOWS)
            define_elementwise(out, &variants[i]);
        else if (variants[i].file == CLT_FILE_ROUTINE)
            define_routine(out, &variants[i]);
        else
            define_pool(out, &variants[i]);
        fprintf(out, "\n%s", file_texts[variants[i].file]);
    }
    return clt_close_text(out, &source);
}
