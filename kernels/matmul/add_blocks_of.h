/* Template: adds up a product's blocks in order, and finishes the result. An item is an output. */
#include "kernels/matmul/add_blocks.h"
#include "kernels/matmul/finish_of.h"

CLT_FORM(CLT_FN(add_blocks_reference), clt_add_blocks_operands, clt_product, product) {
    const clt_i64 outputs = product->outer * product->inner * product->rows * product->columns;
    CLT_GLOBAL const CLT_WIDE *sums = (CLT_GLOBAL const CLT_WIDE *)at.sums + number;
    const clt_i64 blocks = clt_count_blocks(product);
    CLT_WIDE total = 0;
    CLT_IN_TURN
    for (clt_i64 block = 0; block < blocks; block++)
        total = CLT_WIDE_FN(add)(total, sums[block * outputs]);

    const clt_i64 column = clt_take_digit(&number, product->columns);
    const clt_i64 row = clt_take_digit(&number, product->rows);
    const clt_product_operands result = {at.out, 0, 0, at.bias};
    CLT_FN(store_total)(product, result, clt_find_product(product, number), 0, row, column, total);
    return 0;
}
