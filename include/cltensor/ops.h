/* Ops that compute. Names, parameters and results are PyTorch's; docs/semantics.md has the rules.
 *
 * Each takes clt_tensor **out. If *out is NULL the op allocates its result there; otherwise it
 * writes into *out, which may be one of the inputs. All tensors must share a context. A refused
 * call leaves out untouched. On OpenCL, ops return once they are queued. */
#ifndef CLTENSOR_OPS_H
#define CLTENSOR_OPS_H

#include <cltensor/attention.h>
#include <cltensor/elementwise.h>
#include <cltensor/functions.h>
#include <cltensor/indexing.h>
#include <cltensor/movement.h>
#include <cltensor/pooling.h>
#include <cltensor/products.h>
#include <cltensor/random.h>
#include <cltensor/reductions.h>
#include <cltensor/statistics.h>
#include <cltensor/vision.h>

#endif
