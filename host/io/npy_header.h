/* The header of a .npy file: a Python dict that gives the dtype, the order and the shape. */
#ifndef CLT_IO_NPY_HEADER_H
#define CLT_IO_NPY_HEADER_H

#include "core/view.h"

#include <stdio.h>

#define CLT_NPY_MAGIC "\x93NUMPY"
#define CLT_NPY_MAGIC_LENGTH 6

typedef struct {
    clt_view layout; /* with the strides that the data has in the file */
    bool big_endian;
} clt_npy_header;

/* text is the dict alone, and ends with a NUL. */
clt_status clt_parse_npy_header(clt_npy_header *header, const char *text);

/* Reads from the file's position and leaves it at the data, which must end within the first
 * file_bytes. SIZE_MAX is an unknown size. */
clt_status clt_read_npy_header(clt_npy_header *header, FILE *file, size_t file_bytes);

typedef struct {
    char bytes[512];
    size_t length;
} clt_npy_preamble;

/* Everything that comes before the row-major data of a tensor with the view's dtype and shape. */
clt_status clt_format_npy_header(clt_npy_preamble *preamble, const clt_view *view);

#endif
