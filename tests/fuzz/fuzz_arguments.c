/* The input is an op's name and arguments, as `cltensor run` takes them, one to a line. */
#include "cli/cli.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 2 * CLT_MAX_PARAMS };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* A word may name a file, which must be in the scratch folder. */
    if (memchr(data, '/', size) || memmem(data, size, "..", 2))
        return 0;
    char *text = strndup((const char *)data, size);
    const char *words[MOST_WORDS];
    int count = 0;
    for (char *rest = text; rest && count < MOST_WORDS;)
        words[count++] = strsep(&rest, "\n");
    op_call call;
    if (parse_call(&call, host, count, words, 0))
        read_tensors(call.args);
    free_call(&call);
    free(text);
    check_all_released();
    return 0;
}
