/* cltensor: tensor ops on OpenCL devices and on the host, with PyTorch's results. */
#ifndef CLTENSOR_H
#define CLTENSOR_H

#include <cltensor/check.h>
#include <cltensor/compare.h>
#include <cltensor/context.h>
#include <cltensor/dtype.h>
#include <cltensor/expression.h>
#include <cltensor/files.h>
#include <cltensor/op_table.h>
#include <cltensor/opencl.h>
#include <cltensor/ops.h>
#include <cltensor/scope.h>
#include <cltensor/status.h>
#include <cltensor/tensor.h>
#include <cltensor/views.h>

#endif
