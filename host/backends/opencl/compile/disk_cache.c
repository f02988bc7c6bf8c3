/* An entry is a checksum followed by the binary. PoCL crashes on a damaged binary, so none may
 * reach a driver. */
#include "backends/opencl/compile/disk_cache.h"

#include "backends/opencl/compile/cache_eviction.h"
#include "os/new_file.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_ENTRY = 64 << 20 };

static char *join(const char *folder, const char *name) {
    char *path = NULL;
    return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

char *clt_cache_dir(const char *option, bool driver_has_cache) {
    const char *chosen = option ? option : getenv("CLT_CACHE_DIR");
    if (chosen)
        return *chosen ? strdup(chosen) : NULL;
    if (driver_has_cache)
        return NULL;
    const char *caches = getenv("XDG_CACHE_HOME");
    if (caches && *caches)
        return join(caches, "cltensor");
    const char *home = getenv("HOME");
    return home && *home ? join(home, ".cache/cltensor") : NULL;
}

char *clt_cache_path(const char *dir, const char *const *texts, size_t count) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    for (size_t i = 0; i < count; i++)
        XXH3_128bits_update(&state, texts[i], strlen(texts[i]) + 1);
    const XXH128_hash_t key = XXH3_128bits_digest(&state);
    char name[40];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 ".bin", key.high64, key.low64);
    return join(dir, name);
}

/* The seed ties an entry to its name, so that one copied over another does not pass. */
static XXH128_hash_t checksum(const char *path, const unsigned char *binary, size_t size) {
    const char *name = strrchr(path, '/');
    return XXH3_128bits_withSeed(binary, size, XXH3_64bits(name, strlen(name)));
}

/* A binary is code that this process will run, so it must be this user's or root's alone. */
static bool is_trusted(const struct stat *file) {
    return S_ISREG(file->st_mode) && (file->st_uid == geteuid() || file->st_uid == 0) &&
           !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static unsigned char *read_entry(int descriptor, const char *path, size_t *size) {
    struct stat file;
    XXH128_hash_t stored;
    if (fstat(descriptor, &file) != 0 || !is_trusted(&file) || file.st_size > LARGEST_ENTRY ||
        file.st_size <= (off_t)sizeof stored ||
        read(descriptor, &stored, sizeof stored) != sizeof stored)
        return NULL;
    *size = (size_t)file.st_size - sizeof stored;
    unsigned char *binary = malloc(*size);
    if (binary && read(descriptor, binary, *size) == (ssize_t)*size &&
        XXH128_isEqual(stored, checksum(path, binary, *size)))
        return binary;
    free(binary);
    return NULL;
}

unsigned char *clt_cache_load(const char *path, size_t *size) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* it may be a pipe */
    if (descriptor < 0)
        return NULL;
    unsigned char *binary = read_entry(descriptor, path, size);
    if (binary)
        (void)futimens(descriptor, NULL); /* eviction goes by the last use */
    close(descriptor);
    return binary;
}

void clt_cache_store(const char *path, const unsigned char *binary, size_t size) {
    const XXH128_hash_t sum = checksum(path, binary, size);
    if (sizeof sum + size > LARGEST_ENTRY)
        return;
    clt_make_folders_for(path, 0700);
    clt_cache_make_room(path, sizeof sum + size);
    clt_new_file file;
    if (clt_new_file_open_private(&file, path) == CLT_OK &&
        clt_new_file_write(&file, &sum, sizeof sum) == CLT_OK &&
        clt_new_file_write(&file, binary, size) == CLT_OK && clt_new_file_close(&file) == CLT_OK)
        (void)clt_new_file_publish(&file);
    clt_new_file_discard(&file);
}
