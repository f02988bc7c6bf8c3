/* The input is a formula. One that parses is written out again, and run on tensors of mixed kinds.
 */
#include "fusion/expression.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { INPUTS = 4 };

static void check_round_trip(const clt_expression *expression) {
    char *written = NULL;
    clt_expression *reread = NULL;
    require(clt_formula_of(&written, expression) == CLT_OK, "an expression can be written");
    require(clt_expression_parse(&reread, written) == CLT_OK, "what was written parses");
    clt_expression_release(reread);
    free(written);
}

static void run(const clt_expression *expression) {
    static const clt_dtype dtypes[INPUTS] = {CLT_FLOAT32, CLT_INT8, CLT_BFLOAT16, CLT_BOOL};
    clt_tensor *tensors[INPUTS] = {0};
    clt_arg inputs[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
        require(clt_full(&tensors[i], host, dtypes[i], i % 2 + 1, (int64_t[]){3, 1}, clt_int(1)) ==
                    CLT_OK,
                "tensors can be made");
        inputs[i] = clt_tensor_arg(tensors[i]);
    }
    for (size_t count = 1; count <= INPUTS; count++) {
        clt_tensor *outs[CLT_MAX_OUTS] = {0};
        (void)clt_expression_run(outs, expression, count, inputs);
        for (int i = 0; i < CLT_MAX_OUTS; i++) {
            read_tensor(outs[i]);
            clt_release(outs[i]);
        }
    }
    for (int i = 0; i < INPUTS; i++)
        clt_release(tensors[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *formula = strndup((const char *)data, size);
    clt_expression *expression = NULL;
    if (clt_expression_parse(&expression, formula) == CLT_OK) {
        check_round_trip(expression);
        run(expression);
    }
    clt_expression_release(expression);
    free(formula);
    check_all_released();
    return 0;
}
