/* Lists of handles. A scope owns a list's array, and each of its items apart. */
#include "core/tensor.h"

#include <stdlib.h>

typedef struct {
    clt_membership membership;
    clt_tensor *items[];
} list_array;

static void free_array(clt_membership *membership) {
    clt_leave_scope(membership);
    free(membership);
}

clt_status clt_allocate_list(clt_tensor_list *list, size_t capacity) {
    const size_t bytes = sizeof(list_array) + capacity * sizeof(clt_tensor *);
    list_array *array = malloc(bytes);
    if (!array)
        return clt_out_of_memory(bytes);
    clt_join_scope(&array->membership, free_array);
    *list = (clt_tensor_list){0, array->items};
    return CLT_OK;
}

void clt_list_release(clt_tensor_list *list) {
    if (!list || !list->items)
        return;
    for (size_t i = 0; i < list->count; i++)
        clt_release(list->items[i]);
    free_array((clt_membership *)((char *)list->items - offsetof(list_array, items)));
    *list = (clt_tensor_list){0};
}
