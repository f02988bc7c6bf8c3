/* What the fuzzers share. Each runs in a scratch folder of its own. */
#ifndef TESTS_FUZZ_SUPPORT_H
#define TESTS_FUZZ_SUPPORT_H

#include <cltensor/cltensor.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A host context that refuses large tensors, so that no input is slow. */
extern clt_context *host;

/* Aborts, naming the promise, unless it holds. */
void require(bool holds, const char *promise);

void write_file(const char *name, const void *data, size_t size);

/* Touches each element, so that ASan sees a view that leaves its storage. */
void read_tensor(const clt_tensor *tensor);
void read_tensors(const clt_arg *args);

/* Reads a file by both routes: loading it, and mapping it for a comparison. */
void read_file(const char *name, const void *data, size_t size);

/* Aborts if a tensor is still alive. */
void check_all_released(void);

#endif
