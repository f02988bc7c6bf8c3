/* Tensors in files: .npy, .npz and .safetensors.
 *
 * .npy may be of format version 1 to 3, in either byte order, with a header of up to 1 MiB. A
 * .safetensors header may have up to 100 MB and 2^20 JSON values, and a file up to 65,536
 * tensors. A path is a file, or FILE.npz:NAME or FILE.safetensors:NAME for one tensor of several.
 * Any other extension means .npy. A file that changes while it is read gives CLT_IO_ERROR. */
#ifndef CLTENSOR_FILES_H
#define CLTENSOR_FILES_H

#include <cltensor/compare.h>

/* The path must name exactly one tensor. A Fortran-order file gives Fortran strides. Of several
 * arrays in one .npy file it reads the first, as NumPy does. */
CLT_API clt_status clt_load(clt_tensor **result, clt_context *context, const char *path);

/* Saves tensors[i] to paths[i], as .npy or .safetensors; only the second has bfloat16. Tensors in a
 * row with one .safetensors path share that file, and are named 0, 1 and so on. No file is replaced
 * until all are written, so a failure leaves the old ones whole. Any other two paths that reach
 * one file are refused. Symbolic links are followed. A pipe, a device or a descriptor such as
 * /dev/stdout is written directly, after whatever it already has. */
CLT_API clt_status clt_save_all(size_t count, const clt_tensor *const *tensors,
                                const char *const *paths);
CLT_API clt_status clt_save(const clt_tensor *tensor, const char *path);

/* Replaces a file with these bytes in the same way, for reports that go beside tensors. */
CLT_API clt_status clt_save_bytes(const void *data, size_t bytes, const char *path);

/* The tensors under a path, which may also be a folder, in the natural order of their names. In a
 * folder, sub/a.npy is named "sub/a", and x in b.npz is "b:x". Opening one reads only headers, and
 * its files must then stay as they are.
 *
 * So that comparing two dumps misses nothing, a dump also lists what is no tensor, as uint8 under a
 * name that ends with " (bytes)": the other files of a folder or a .npz, and whatever follows the
 * array in a .npy. Hidden names are left out, except those of tensor files. */
typedef struct clt_dump clt_dump;

CLT_API clt_status clt_dump_open(clt_dump **dump, const char *path);
CLT_API void clt_dump_close(clt_dump *dump); /* accepts NULL */
CLT_API size_t clt_dump_count(const clt_dump *dump);

/* Any bytes at all: escape it before showing it. NULL if index is out of range. */
CLT_API const char *clt_dump_name(const clt_dump *dump, size_t index);

/* The path of the file that holds it, or NULL if index is out of range. */
CLT_API const char *clt_dump_file(const clt_dump *dump, size_t index);

/* False for bytes, and if index is out of range. */
CLT_API bool clt_dump_is_tensor(const clt_dump *dump, size_t index);

/* Like strcmp, in the order of a dump's names: "layer2" comes before "layer10". */
CLT_API int clt_dump_order(const char *a, const char *b);

/* clt_compare, straight from the files, in a few megabytes of memory. A compressed tensor goes
 * through a file in $TMPDIR. The context lends its host threads. No tolerance applies to bytes. */
CLT_API clt_status clt_dump_compare(clt_comparison *comparison, clt_context *context,
                                    const clt_dump *actual, size_t actual_index,
                                    const clt_dump *expected, size_t expected_index,
                                    const clt_compare_options *options);

#endif
