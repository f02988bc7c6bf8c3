/* Writes an expression as a formula, with a name for each node. */
#include "fusion/expression.h"
#include "os/text_stream.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_number(FILE *out, clt_scalar number) {
    char text[32];
    if (number.kind == CLT_SCALAR_BOOL) {
        fputs(number.i ? "True" : "False", out);
    } else if (number.kind == CLT_SCALAR_FLOAT) {
        snprintf(text, sizeof text, "%.17g", number.f);
        fprintf(out, strpbrk(text, ".en") ? "%s" : "%s.0", text);
    } else {
        fputs(clt_scalar_text(number).text, out);
    }
}

static void write_node(FILE *out, const clt_node_parts *node) {
    if (node->constant.kind == CLT_ARG_SCALAR) {
        write_number(out, node->constant.scalar);
    } else if (node->constant.kind == CLT_ARG_DTYPE) {
        fputs(clt_dtype_name(node->constant.dtype), out);
    } else if (node->constant.kind == CLT_ARG_TEXT) {
        fprintf(out, "'%s'", node->constant.text);
    } else {
        fprintf(out, "%s(t%d", node->op->name, node->args[0]);
        for (int i = 1; i < node->op->param_count; i++) {
            const clt_param *param = &node->op->params[i];
            if (node->args[i] != CLT_NO_NODE && param->default_text)
                fprintf(out, ", %s=t%d", param->name, node->args[i]);
            else if (node->args[i] != CLT_NO_NODE)
                fprintf(out, ", t%d", node->args[i]);
        }
        fputc(')', out);
    }
}

static bool is_input(const clt_node_parts *node) {
    return !node->op && !node->constant.kind;
}

static void write_formula(FILE *out, const clt_expression *expression) {
    for (int number = 0, inputs = 0; number < expression->count; number++) {
        if (is_input(&expression->nodes[number]))
            fprintf(out, inputs++ ? ", t%d" : "t%d", number);
    }
    fputc(':', out);
    for (int number = 0; number < expression->count; number++) {
        if (!is_input(&expression->nodes[number])) {
            fprintf(out, " t%d = ", number);
            write_node(out, &expression->nodes[number]);
            fputc(';', out);
        }
    }
    for (int i = 0; i < expression->result_count; i++)
        fprintf(out, i ? ", t%d" : " t%d", expression->results[i]);
}

clt_status clt_formula_of(char **formula, const clt_expression *expression) {
    clt_text_buffer buffer = {0};
    *formula = NULL;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    FILE *out = plain ? clt_open_text(&buffer) : NULL;
    if (out) {
        const locale_t own = uselocale(plain);
        write_formula(out, expression);
        uselocale(own);
        *formula = clt_close_text(out, &buffer);
    }
    if (plain)
        freelocale(plain);
    return *formula ? CLT_OK : clt_out_of_memory(buffer.length + BUFSIZ);
}
