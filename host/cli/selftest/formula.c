/* Random formulas, for selftest's trials of fused expressions. A formula names its inputs and its
 * intermediate values v0, v1 and so on. */
#include "selftest.h"

enum { MAX_OPS_PER_FORMULA = 8 };

/* An operand is most often the latest value, so that few values go unused. */
static void write_operand(FILE *out, int value_count, uint64_t *random) {
    const int latest = value_count - 1;
    fprintf(out, "v%d", one_in(random, 2) ? latest : (int)random_between(random, 0, latest));
}

static void write_call(FILE *out, const clt_op *op, int value_count, uint64_t *random) {
    fprintf(out, "%s(", op->name);
    for (int i = 0; i < op->param_count && (op->params[i].accepts & CLT_ARG_TENSOR); i++) {
        const clt_param *param = &op->params[i];
        const bool may_be_number = i > 0 && (param->accepts & CLT_ARG_SCALAR);
        if (i > 0)
            fputs(", ", out);
        if (param->role == CLT_ROLE_FILL_VALUE || (may_be_number && one_in(random, 4)))
            fprintf(out, "%d", (int)random_between(random, 2, 9));
        else
            write_operand(out, value_count, random);
        if (param->role == CLT_ROLE_MASK)
            fputs(" > 1", out);
    }
    fputc(')', out);
}

static const clt_op *draw_elementwise_op(uint64_t *random) {
    while (true) {
        const clt_op *op =
            clt_op_at((size_t)random_between(random, 0, (int64_t)clt_op_count() - 1));
        if (op->family == CLT_FAMILY_ELEMENTWISE)
            return op;
    }
}

void draw_formula(char *formula, size_t size, int input_count, uint64_t *random) {
    FILE *out = fmemopen(formula, size, "w");
    if (!out)
        return;
    for (int value = 0; value < input_count; value++)
        fprintf(out, "%sv%d", value > 0 ? ", " : "", value);
    fputc(':', out);
    const int value_count = input_count + (int)random_between(random, 2, MAX_OPS_PER_FORMULA);
    for (int value = input_count; value < value_count; value++) {
        fprintf(out, " v%d = ", value);
        write_call(out, draw_elementwise_op(random), value, random);
        fputc(';', out);
    }
    fprintf(out, " v%d", value_count - 1);
    if (one_in(random, 2))
        fprintf(out, ", v%d * v0", value_count - 2);
    fclose(out);
}
