/* How a kernel's code is declared.
 *
 * A kernel has several forms, which all give the same bits. Each is a function that does item
 * number `number` of a launch. It returns non-zero if it meets bad data, such as a bad index.
 *
 *   NAME_of.h      what the forms share, and the reference form: the simplest loop for one output
 *   NAME_cpu_of.h  a CPU's form, whose item is a cache-sized tile of outputs, in vectorised loops
 *   NAME_gpu_of.h  a GPU's form, whose item belongs to a work-item or to a work-group
 *
 * The same text is compiled into the library for the host, and by the driver for a device. */
#ifndef CLT_BASE_FORM_H
#define CLT_BASE_FORM_H

#include "kernels/base/dtypes.h"

/* The most scratch memory that a CPU's form can ask for. */
#define CLT_SCRATCH_BYTES (256 << 10)

/* GROUP_SIZE, the number of work-items in a GPU's work-group, is a power of two up to this. */
#define CLT_LARGEST_GROUP 256

/* Starts the definition of a form. `at` is a struct of pointers to the first element of each
 * operand, in the launch's order. `parameters` points to what the form's plan on the host has made.
 */
#define CLT_FORM(function, operands_type, parameters_type, parameters)               \
    CLT_FORM_TYPES(function, operands_type, parameters_type)                         \
    CLT_INLINE clt_u32 function(const parameters_type *parameters, operands_type at, \
                                clt_i64 number, CLT_UNUSED CLT_GLOBAL clt_u8 *scratch)

/* The same for a form that a whole work-group runs together. `number` counts the work-groups. In a
 * probe several groups may have one number, so it must not read what it has written to an output.
 */
#define CLT_GROUP_FORM(function, operands_type, parameters_type, parameters)         \
    CLT_FORM_TYPES(function, operands_type, parameters_type)                         \
    CLT_INLINE clt_u32 function(const parameters_type *parameters, operands_type at, \
                                clt_i64 number, local ulong *shared)

/* The code that calls a form finds its types from its name. */
#define CLT_OPERANDS_OF(function) CLT_PASTE(function, _operands)
#define CLT_PARAMETERS_OF(function) CLT_PASTE(function, _parameters)
#define CLT_FORM_TYPES(function, operands_type, parameters_type) \
    typedef operands_type CLT_OPERANDS_OF(function);             \
    typedef parameters_type CLT_PARAMETERS_OF(function);

#endif
