#include "core/scope.h"

#include "core/tensor.h"

#include <stdlib.h>

struct clt_scope {
    clt_scope *outer;
    pthread_mutex_t lock; /* any thread may release a member */
    LIST_HEAD(, clt_membership) members;
};

_Thread_local clt_scope *clt_innermost_scope;

void clt_add_member(clt_scope *scope, clt_membership *member) {
    member->scope = scope;
    pthread_mutex_lock(&scope->lock);
    LIST_INSERT_HEAD(&scope->members, member, others);
    pthread_mutex_unlock(&scope->lock);
}

void clt_remove_member(clt_membership *member) {
    pthread_mutex_lock(&member->scope->lock);
    LIST_REMOVE(member, others);
    pthread_mutex_unlock(&member->scope->lock);
    member->scope = NULL;
}

static clt_status open_scope(clt_scope **scope) {
    CLT_REQUIRE(scope);
    clt_scope *opened = calloc(1, sizeof *opened);
    if (!opened)
        return clt_out_of_memory(sizeof *opened);
    pthread_mutex_init(&opened->lock, NULL);
    opened->outer = clt_innermost_scope;
    *scope = clt_innermost_scope = opened;
    return CLT_OK;
}

clt_status clt_scope_open(clt_scope **scope) {
    return CLT_PUBLIC_CALL("scope_open", open_scope(scope));
}

clt_tensor *clt_scope_keep(clt_tensor *tensor) {
    if (!tensor || !tensor->membership.scope)
        return tensor;
    clt_scope *outer = tensor->membership.scope->outer;
    clt_remove_member(&tensor->membership);
    if (outer)
        clt_add_member(outer, &tensor->membership);
    return tensor;
}

static void close_innermost(void) {
    clt_scope *scope = clt_innermost_scope;
    clt_innermost_scope = scope->outer;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a member unlinks itself as it is released */
    for (clt_membership *member; (member = LIST_FIRST(&scope->members));)
        member->release(member);
    pthread_mutex_destroy(&scope->lock);
    free(scope);
}

static bool is_open(const clt_scope *scope) {
    const clt_scope *each = clt_innermost_scope;
    while (each && each != scope)
        each = each->outer;
    return each != NULL;
}

void clt_scope_close(clt_scope *scope) {
    if (!is_open(scope))
        return;
    const clt_scope *outer = scope->outer;
    while (clt_innermost_scope != outer)
        close_innermost();
}
