/* Writes a program as the macros that kernels/elementwise/element.cl takes. No text here comes from
 * the user. */
#include "program/device/key.h"

#define KIND_NAME(tag, kind, wide) #kind,
static const char *const kinds[] = {CLT_DTYPES(KIND_NAME)};

static const char *const access_names[] = {
    [CLT_ACCESS_SCATTERED] = "SCATTERED",   [CLT_ACCESS_LINEAR] = "LINEAR",
    [CLT_ACCESS_PACKED] = "PACKED",         [CLT_ACCESS_REPEATED] = "REPEATED",
    [CLT_ACCESS_TRANSPOSED] = "TRANSPOSED",
};

static void define_operands(FILE *out, const char *name, const clt_elementwise_key *key,
                            clt_step_code code) {
    clt_begin_macro(out, name, "(X)");
    for (int operand = 0; operand < key->operand_count; operand++) {
        for (const clt_step *step = key->steps; step < key->steps + key->step_count; step++) {
            if (step->code == code && step->args[code == CLT_STEP_STORE] == operand)
                fprintf(out, " X(%d, %s, %s, %s)", operand, clt_dtype_tag(step->dtype),
                        access_names[key->access[operand]],
                        clt_packet_type(step->dtype, key->lanes));
        }
    }
}

static void write_call(FILE *out, clt_step step, bool fast) {
    const clt_step_facts *op = &clt_steps[step.code];
    const bool may_be_unsure = fast && op->kind == CLT_STEP_KIND_REPAIRED;
    fprintf(out, "clt_%s%s_%s(", op->name, may_be_unsure ? "_fast" : "",
            clt_dtype_tag(step.arg_dtype));
    for (int i = 0; i < op->arity; i++)
        fprintf(out, i ? ", v%d" : "v%d", step.args[i]);
    fputs(may_be_unsure ? ", thorough, unsure)" : ")", out);
}

static void write_statement(FILE *out, clt_step step, int number, bool fast) {
    const char *tag = clt_dtype_tag(step.dtype);
    if (step.code == CLT_STEP_STORE)
        fprintf(out, "*value%d = ", step.args[1]);
    else if (clt_steps[step.code].kind == CLT_STEP_KIND_CHECK)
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
                clt_dtype_tag(step.arg_dtype), step.args[0]);
    else
        write_call(out, step, fast);
    fputc(';', out);
}

static void define_steps(FILE *out, const char *name, const clt_elementwise_key *key, bool fast) {
    clt_begin_macro(out, name, "");
    for (int i = 0; i < key->step_count; i++) {
        fputs(" \\\n    ", out);
        write_statement(out, key->steps[i], i, fast);
    }
}

static bool repairs_floats(const clt_elementwise_key *key) {
    bool repairs = false;
    for (const clt_step *step = key->steps; step < key->steps + key->step_count; step++)
        repairs |=
            clt_steps[step->code].kind == CLT_STEP_KIND_REPAIRED && clt_dtype_is_float(step->dtype);
    return repairs;
}

void clt_define_elementwise_macros(FILE *out, const void *bytes) {
    const clt_elementwise_key *key = bytes;
    clt_define_number(out, "LANES", key->lanes);
    clt_define_number(out, "RANK", key->rank);
    clt_define_number(out, "SCALAR_COUNT", key->scalar_count);
    clt_define_number(out, "STEP_LISTS", key->step_lists);
    clt_define_number(out, "REPAIRS_FLOATS", repairs_floats(key));
    clt_define_number(out, "PACKETS", key->packets);
    clt_define_number(out, "SIDE", key->side);
    clt_define_text(out, "INDEX", key->wide_index ? "ulong" : "uint");
    define_operands(out, "INPUTS", key, CLT_STEP_LOAD);
    define_operands(out, "OUTPUTS", key, CLT_STEP_STORE);
    define_steps(out, "FAST_STEPS", key, true);
    define_steps(out, "EXACT_STEPS", key, false);
}
