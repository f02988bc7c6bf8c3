/* rand, randn and randint on the command line. Each is the op of its name with _like added, and
 * takes a shape in place of that op's input. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

const clt_op *find_op(const char *name) {
    char like[64];
    snprintf(like, sizeof like, "%s_like", name);
    const clt_op *op = clt_op_find(like);
    return op && op->family == CLT_FAMILY_RANDOM ? op : clt_op_find(name);
}

bool make_model(clt_arg *model, clt_context *context, const clt_op *op, const char *shape) {
    int64_t *sizes = NULL;
    size_t rank = 0;
    if (!shape || !read_list(&sizes, &rank, shape, strchr(shape, 'x') ? 'x' : ',', false))
        return fail("the first argument must be a shape, such as 8x64");
    const bool makes_integers = clt_op_param_index(op, "high") >= 0;
    clt_tensor *tensor = NULL;
    const bool made =
        succeeded(clt_empty_strided(&tensor, context, makes_integers ? CLT_INT64 : CLT_FLOAT32,
                                    (int)rank, sizes, (int64_t[CLT_MAX_RANK]){0}));
    free(sizes);
    *model = clt_tensor_arg(tensor);
    return made;
}
