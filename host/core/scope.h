/* How handles and lists join the calling thread's scope (<cltensor/scope.h>). */
#ifndef CLT_CORE_SCOPE_H
#define CLT_CORE_SCOPE_H

#include <cltensor/scope.h>

#include <sys/queue.h>

typedef struct clt_membership {
    clt_scope *scope; /* NULL if there is none, and then the other fields are not set */
    void (*release)(struct clt_membership *member); /* it must leave the scope */
    LIST_ENTRY(clt_membership) others;
} clt_membership;

/* NULL if the thread has no open scope. */
extern _Thread_local clt_scope *clt_innermost_scope;

void clt_add_member(clt_scope *scope, clt_membership *member);
void clt_remove_member(clt_membership *member);

static inline void clt_join_scope(clt_membership *member, void (*release)(clt_membership *)) {
    member->scope = NULL;
    if (clt_innermost_scope) {
        member->release = release;
        clt_add_member(clt_innermost_scope, member);
    }
}

static inline void clt_leave_scope(clt_membership *member) {
    if (member->scope)
        clt_remove_member(member);
}

#endif
