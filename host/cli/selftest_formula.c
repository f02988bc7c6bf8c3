/* Random formulas, for selftest's trials of fused expressions. */
#include "selftest.h"

enum { MOST_OPS = 8 };

/* Any of the values so far, and most often the latest, so that few go unused. */
static void write_operand(FILE *out, int values, uint64_t *random) {
    fprintf(out, "v%d", one_in(random, 2) ? values - 1 : (int)between(random, 0, values - 1));
}

static void write_call(FILE *out, const clt_op *op, int values, uint64_t *random) {
    fprintf(out, "%s(", op->name);
    for (int i = 0; i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        if (!(param->accepts & CLT_ARG_TENSOR))
            break;
        fputs(i ? ", " : "", out);
        if (strcmp(param->name, "value") == 0 ||
            (i > 0 && (param->accepts & CLT_ARG_SCALAR) && one_in(random, 4)))
            fprintf(out, "%d", (int)between(random, 2, 9));
        else
            write_operand(out, values, random);
        fputs(is_mask(param) ? " > 1" : "", out);
    }
    fputc(')', out);
}

void draw_formula(char *formula, size_t size, int inputs, uint64_t *random) {
    FILE *out = fmemopen(formula, size, "w");
    if (!out)
        return;
    int values = 0;
    for (; values < inputs; values++)
        fprintf(out, values ? ", v%d" : "v%d", values);
    fputc(':', out);
    for (int64_t left = between(random, 2, MOST_OPS); left > 0; left--, values++) {
        const clt_op *op = NULL;
        while (!op || op->family != CLT_FAMILY_ELEMENTWISE)
            op = clt_op_at((size_t)between(random, 0, (int64_t)clt_op_count() - 1));
        fprintf(out, " v%d = ", values);
        write_call(out, op, values, random);
        fputc(';', out);
    }
    fprintf(out, " v%d", values - 1);
    if (one_in(random, 2))
        fprintf(out, ", v%d * v0", values - 2);
    fclose(out);
}
