/* Template: the routines of one signed integer type, which stands for every dtype of its size. */
#include "kernels/order_of.h"

#include "kernels/adaptive_max_of.h"
#include "kernels/best_of.h"
#include "kernels/extreme_of.h"
#include "kernels/gather_of.h"
#include "kernels/merge_of.h"
#include "kernels/sum_of.h"
#include "kernels/top_of.h"
