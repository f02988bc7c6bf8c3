/* The layer's malloc, on top of glibc's. */
#include "layer.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *memory);

enum { MOST_HELD = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *held[MOST_HELD];

static bool fails(const char *name) {
    const bool failed = strikes(ONE_ALLOCATION, name) || strikes(HOST_FULL, name);
    if (failed)
        errno = ENOMEM;
    return failed;
}

static void *remember(void *memory) {
    if (!memory || !is_watched())
        return memory;
    pthread_mutex_lock(&lock);
    if (allocations_held == MOST_HELD)
        abort();
    held[allocations_held++] = memory;
    pthread_mutex_unlock(&lock);
    return memory;
}

/* On any thread, since a driver's may free a buffer's memory. */
static void forget(void *memory) {
    pthread_mutex_lock(&lock);
    long place = allocations_held - 1;
    while (place >= 0 && held[place] != memory)
        place--;
    if (place >= 0)
        held[place] = held[--allocations_held];
    pthread_mutex_unlock(&lock);
}

EXPORTED void *malloc(size_t bytes) {
    return fails("malloc") ? NULL : remember(__libc_malloc(bytes));
}

EXPORTED void *calloc(size_t count, size_t size) {
    return fails("calloc") ? NULL : remember(__libc_calloc(count, size));
}

EXPORTED void *realloc(void *memory, size_t bytes) {
    if (fails("realloc"))
        return NULL;
    forget(memory);
    return remember(__libc_realloc(memory, bytes));
}

EXPORTED void *aligned_alloc(size_t alignment, size_t bytes) {
    return fails("aligned_alloc") ? NULL : remember(__libc_memalign(alignment, bytes));
}

EXPORTED int posix_memalign(void **memory, size_t alignment, size_t bytes) {
    void *made = aligned_alloc(alignment, bytes);
    if (made)
        *memory = made;
    return made ? 0 : ENOMEM;
}

EXPORTED void free(void *memory) {
    if (memory)
        forget(memory);
    __libc_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
