/* Parses a formula, which reads like the body of a Python lambda. docs/fusion.md has the syntax. */
#include "fusion/expression.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 200, LONGEST_WORD = 63, COMPARISON = 1, UNARY = 8 };

typedef struct {
    char text[LONGEST_WORD + 1];
} word;

typedef struct {
    const char *start;
    size_t length;
    clt_node node;
} binding;

typedef struct {
    const char *next;
    clt_expression *expression;
    int depth;
    int name_count;
    binding names[CLT_MAX_NODES];
} parser;

typedef struct {
    const char *symbol;
    int precedence;
    clt_elementwise_op op;
} infix;

/* The first match wins, so a symbol must come before any shorter one that it starts with. */
static const infix infixes[] = {
    {"**", 9, CLT_OP_pow},
    {"*", 7, CLT_OP_mul},
    {"//", 7, CLT_OP_floor_divide},
    {"/", 7, CLT_OP_div},
    {"%", 7, CLT_OP_remainder},
    {"+", 6, CLT_OP_add},
    {"-", 6, CLT_OP_sub},
    {"<<", 5, CLT_OP_bitwise_left_shift},
    {">>", 5, CLT_OP_bitwise_right_shift},
    {"&", 4, CLT_OP_bitwise_and},
    {"^", 3, CLT_OP_bitwise_xor},
    {"|", 2, CLT_OP_bitwise_or},
    {"==", COMPARISON, CLT_OP_eq},
    {"!=", COMPARISON, CLT_OP_ne},
    {"<=", COMPARISON, CLT_OP_le},
    {">=", COMPARISON, CLT_OP_ge},
    {"<", COMPARISON, CLT_OP_lt},
    {">", COMPARISON, CLT_OP_gt},
    {NULL, 0, 0},
};

static const char digits[] = "0123456789";
static const char word_letters[] =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

static bool sees(parser *reader, const char *symbol) {
    reader->next += strspn(reader->next, " \t\r\n");
    return strncmp(reader->next, symbol, strlen(symbol)) == 0;
}

static bool takes(parser *reader, const char *symbol) {
    const bool seen = sees(reader, symbol);
    reader->next += seen ? strlen(symbol) : 0;
    return seen;
}

static clt_status expected(const char *what) {
    return clt_fail(CLT_BAD_ARGUMENT, "expected %s", what);
}

/* Returns the length of the name that comes next, or 0 if none does. */
static size_t name_length(parser *reader) {
    return sees(reader, "") && strspn(reader->next, digits) ? 0
                                                            : strspn(reader->next, word_letters);
}

static word word_at(const char *start, size_t length) {
    word made;
    snprintf(made.text, sizeof made.text, "%.*s", (int)clt_smaller((int64_t)length, LONGEST_WORD),
             start);
    return made;
}

/* Takes "name =", if that comes next. */
static bool takes_label(parser *reader, binding *label) {
    label->length = name_length(reader);
    label->start = reader->next;
    reader->next += label->length;
    const bool found = label->length > 0 && !sees(reader, "==") && takes(reader, "=");
    reader->next = found ? reader->next : label->start;
    return found;
}

static clt_status bind(parser *reader, binding name) {
    if (reader->name_count == CLT_MAX_NODES)
        return clt_fail(CLT_BAD_ARGUMENT, "a formula can have at most %d names", CLT_MAX_NODES);
    reader->names[reader->name_count++] = name;
    return CLT_OK;
}

static const binding *find_name(const parser *reader, const char *start, size_t length) {
    for (int i = reader->name_count - 1; i >= 0; i--) {
        if (reader->names[i].length == length &&
            strncmp(reader->names[i].start, start, length) == 0)
            return &reader->names[i];
    }
    return NULL;
}

static clt_status apply(clt_node *node, parser *reader, clt_elementwise_op op, clt_node first,
                        clt_node second) {
    return clt_expression_apply(node, reader->expression, &clt_elementwise_table[op].op,
                                (clt_node[]){first, second, CLT_NO_NODE});
}

static clt_status parse_number(clt_node *node, parser *reader) {
    const char *start = reader->next;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return clt_out_of_memory(BUFSIZ);
    char *end = NULL;
    clt_scalar number = clt_float(strtod_l(start, &end, plain));
    freelocale(plain);
    if (end == start)
        return expected("a name, a number or '('");
    if (start + strspn(start, digits) == end) {
        errno = 0;
        number = clt_uint(strtoull(start, NULL, 10));
        if (errno)
            return clt_fail(CLT_BAD_ARGUMENT, "an integer does not fit 64 bits");
    } else if (memchr(start, 'x', (size_t)(end - start)) ||
               memchr(start, 'X', (size_t)(end - start))) {
        return expected("a decimal number");
    }
    reader->next = end;
    return clt_expression_constant(node, reader->expression, clt_scalar_arg(number));
}

static clt_status parse_text(clt_node *node, parser *reader) {
    const size_t length = strspn(reader->next + 1, word_letters);
    if (reader->next[1 + length] != reader->next[0])
        return expected("one word between quotes");
    const word text = word_at(reader->next + 1, length);
    reader->next += length + 2;
    return clt_expression_constant(node, reader->expression,
                                   (clt_arg){CLT_ARG_TEXT, .text = text.text});
}

static clt_status parse_name(clt_node *node, parser *reader, size_t length) {
    const binding *known = find_name(reader, reader->next, length);
    const word name = word_at(reader->next, length);
    clt_arg constant = {.kind = CLT_ARG_DTYPE};
    if (!known && (strcmp(name.text, "inf") == 0 || strcmp(name.text, "nan") == 0))
        return parse_number(node, reader);
    if (strcmp(name.text, "True") == 0 || strcmp(name.text, "False") == 0)
        constant = clt_scalar_arg(clt_bool(name.text[0] == 'T'));
    else if (!known && clt_dtype_from_name(&constant.dtype, name.text) != CLT_OK)
        return clt_fail(CLT_BAD_ARGUMENT, "'%s' is not among the inputs, or named earlier",
                        name.text);
    reader->next += length;
    *node = known ? known->node : CLT_NO_NODE;
    return known ? CLT_OK : clt_expression_constant(node, reader->expression, constant);
}

/* NOLINTBEGIN(misc-no-recursion): at most DEEPEST deep */
static clt_status parse_value(clt_node *node, parser *reader, int lowest_precedence);

static clt_status parse_call(clt_node *node, parser *reader, const clt_op *op) {
    clt_node args[CLT_MAX_PARAMS];
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        args[i] = CLT_NO_NODE;
    for (int position = 0; !takes(reader, ")"); position++) {
        binding label;
        const bool labelled = takes_label(reader, &label);
        const int param =
            labelled ? clt_op_param_index(op, word_at(label.start, label.length).text) : position;
        if (param < 0 || param >= op->param_count || args[param] != CLT_NO_NODE)
            return clt_fail(CLT_BAD_ARGUMENT, "%s has no such parameter, or has it already",
                            op->name);
        CLT_TRY(parse_value(&args[param], reader, 0));
        if (!takes(reader, ",") && !sees(reader, ")"))
            return expected("',' or ')'");
    }
    return clt_expression_apply(node, reader->expression, op, args);
}

static clt_status parse_primary(clt_node *node, parser *reader) {
    if (takes(reader, "(")) {
        CLT_TRY(parse_value(node, reader, 0));
        return takes(reader, ")") ? CLT_OK : expected("')'");
    }
    if (sees(reader, "'") || sees(reader, "\""))
        return parse_text(node, reader);
    const size_t length = name_length(reader);
    const char *start = reader->next;
    if (length == 0)
        return parse_number(node, reader);
    reader->next += length;
    const bool is_call = takes(reader, "(");
    const clt_op *op = is_call ? clt_op_find(word_at(start, length).text) : NULL;
    if (op)
        return parse_call(node, reader, op);
    reader->next = start;
    return is_call ? clt_fail(CLT_BAD_ARGUMENT, "'%s' is not an op", word_at(start, length).text)
                   : parse_name(node, reader, length);
}

/* A negative number is one constant, so that an expression and its formula have as many nodes. */
static clt_status parse_negated(clt_node *node, parser *reader) {
    const int first_new = reader->expression->count;
    CLT_TRY(parse_value(node, reader, UNARY));
    clt_arg *constant = &reader->expression->nodes[*node].constant;
    if (*node < first_new || constant->kind != CLT_ARG_SCALAR)
        return apply(node, reader, CLT_OP_neg, *node, CLT_NO_NODE);
    const clt_scalar number = constant->scalar;
    if (number.kind == CLT_SCALAR_UINT && number.u - 1 > INT64_MAX)
        return clt_fail(CLT_BAD_ARGUMENT, "an integer does not fit 64 bits");
    constant->scalar =
        number.kind == CLT_SCALAR_FLOAT ? clt_float(-number.f) : clt_int((int64_t)(0 - number.u));
    return CLT_OK;
}

static clt_status parse_unary(clt_node *node, parser *reader) {
    if (takes(reader, "-"))
        return parse_negated(node, reader);
    if (takes(reader, "+"))
        return parse_value(node, reader, UNARY);
    if (!takes(reader, "~"))
        return parse_primary(node, reader);
    CLT_TRY(parse_value(node, reader, UNARY));
    return apply(node, reader, CLT_OP_bitwise_not, *node, CLT_NO_NODE);
}

static clt_status parse_value(clt_node *node, parser *reader, int lowest_precedence) {
    if (++reader->depth > DEEPEST)
        return clt_fail(CLT_BAD_ARGUMENT, "a formula can nest at most %d deep", DEEPEST);
    CLT_TRY(parse_unary(node, reader));
    for (bool compared = false;;) {
        const infix *next = infixes;
        while (next->symbol && !sees(reader, next->symbol))
            next++;
        if (!next->symbol || next->precedence <= lowest_precedence)
            break;
        if (compared)
            return clt_fail(CLT_BAD_ARGUMENT, "comparisons do not chain; join them with &");
        compared = next->precedence == COMPARISON;
        reader->next += strlen(next->symbol);
        clt_node right = CLT_NO_NODE;
        CLT_TRY(parse_value(&right, reader, next->op == CLT_OP_pow ? UNARY : next->precedence));
        CLT_TRY(apply(node, reader, next->op, *node, right));
    }
    reader->depth--;
    return CLT_OK;
}
/* NOLINTEND(misc-no-recursion) */

static clt_status parse_inputs(parser *reader) {
    do {
        binding input = {.length = name_length(reader)};
        input.start = reader->next;
        if (input.length == 0 || find_name(reader, input.start, input.length))
            return expected("a new name for an input, as in 'a, b: a + b'");
        reader->next += input.length;
        CLT_TRY(clt_expression_input(&input.node, reader->expression));
        CLT_TRY(bind(reader, input));
    } while (takes(reader, ","));
    return takes(reader, ":") ? CLT_OK : expected("':' after the inputs, as in 'a, b: a + b'");
}

static clt_status parse_formula(parser *reader) {
    CLT_TRY(parse_inputs(reader));
    for (binding label; takes_label(reader, &label);) {
        CLT_TRY(parse_value(&label.node, reader, 0));
        CLT_TRY(takes(reader, ";") ? bind(reader, label) : expected("';'"));
    }
    do {
        clt_node result = CLT_NO_NODE;
        CLT_TRY(parse_value(&result, reader, 0));
        CLT_TRY(clt_expression_result(reader->expression, result));
    } while (takes(reader, ","));
    return *reader->next ? expected("an operator, ',' or the end") : CLT_OK;
}

static clt_status parse(clt_expression **expression, const char *formula) {
    CLT_REQUIRE(expression);
    CLT_REQUIRE(formula);
    parser reader;
    reader.next = formula;
    reader.depth = reader.name_count = 0;
    CLT_TRY(clt_expression_new(&reader.expression));
    const clt_status status = parse_formula(&reader);
    if (status == CLT_OK) {
        *expression = reader.expression;
        return CLT_OK;
    }
    clt_expression_release(reader.expression);
    char cause[256];
    snprintf(cause, sizeof cause, "%s", clt_last_error());
    return clt_fail(status, "at character %td of the formula: %s", reader.next - formula + 1,
                    cause);
}

clt_status clt_expression_parse(clt_expression **expression, const char *formula) {
    return CLT_PUBLIC_CALL("fused", parse(expression, formula));
}
