/* Template: the routines of one float dtype. */
#include "kernels/average_of.h"
#include "kernels/softmax_of.h"
#include "kernels/sum_of.h"
#include "kernels/unpool_of.h"
