/* Scopes, which release many handles at once.
 *
 *     clt_scope_open(&scope);
 *     ... any number of ops, views and splits ...
 *     clt_scope_keep(result);
 *     clt_scope_close(scope);
 *
 * While a scope is open, it owns every tensor handle and every list that its thread makes. You may
 * still release one yourself before the scope closes. Do not use or release a list after
 * its scope has closed. Scopes nest, and the innermost is the owner.
 */
#ifndef CLTENSOR_SCOPE_H
#define CLTENSOR_SCOPE_H

#include <cltensor/tensor.h>

typedef struct clt_scope clt_scope;

CLT_API clt_status clt_scope_open(clt_scope **scope);

/* Passes a handle from its scope to the scope around that, or to you if there is none. Returns the
 * handle. It accepts NULL, and a handle that no scope owns. */
CLT_API clt_tensor *clt_scope_keep(clt_tensor *tensor);

/* Releases all that the scope still owns, and closes any scope inside it. Call it on the thread
 * that opened the scope. Accepts NULL. */
CLT_API void clt_scope_close(clt_scope *scope);

#endif
