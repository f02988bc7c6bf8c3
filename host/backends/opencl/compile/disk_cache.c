/* An entry is a header, the binary, and then the marks that have been appended since. PoCL crashes
 * on a damaged binary, so none may reach a driver. */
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

typedef struct {
    XXH128_hash_t checksum;
    uint64_t binary_bytes;
} entry_header;

static char *join(const char *folder, const char *name) {
    char *path = NULL;
    return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

char *clt_cache_dir(const char *option) {
    const char *chosen = option ? option : getenv("CLT_CACHE_DIR");
    if (chosen)
        return *chosen ? strdup(chosen) : NULL;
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

static bool read_all(int descriptor, void *data, size_t bytes) {
    return data && read(descriptor, data, bytes) == (ssize_t)bytes;
}

static bool read_entry(clt_cache_entry *entry, int descriptor, const char *path) {
    struct stat file;
    entry_header header;
    if (fstat(descriptor, &file) != 0 || !is_trusted(&file) || file.st_size > LARGEST_ENTRY ||
        file.st_size <= (off_t)sizeof header || !read_all(descriptor, &header, sizeof header))
        return false;
    const size_t rest = (size_t)file.st_size - sizeof header;
    if (header.binary_bytes > rest || (rest - header.binary_bytes) % sizeof *entry->marks != 0)
        return false;
    const size_t mark_bytes = rest - header.binary_bytes;
    *entry = (clt_cache_entry){.binary = malloc(header.binary_bytes),
                               .binary_bytes = header.binary_bytes,
                               .identity = header.checksum.low64,
                               .marks = malloc(mark_bytes + 1),
                               .mark_count = mark_bytes / sizeof *entry->marks};
    return read_all(descriptor, entry->binary, entry->binary_bytes) &&
           read_all(descriptor, entry->marks, mark_bytes) &&
           XXH128_isEqual(header.checksum, checksum(path, entry->binary, entry->binary_bytes));
}

bool clt_cache_load(clt_cache_entry *entry, const char *path) {
    *entry = (clt_cache_entry){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* it may be a pipe */
    if (descriptor < 0)
        return false;
    const bool is_whole = read_entry(entry, descriptor, path);
    if (is_whole)
        (void)futimens(descriptor, NULL); /* eviction goes by the last use */
    else
        clt_free_cache_entry(entry);
    close(descriptor);
    return is_whole;
}

void clt_free_cache_entry(clt_cache_entry *entry) {
    free(entry->binary);
    free(entry->marks);
    *entry = (clt_cache_entry){0};
}

bool clt_cache_store(clt_cache_entry *entry, const char *path) {
    const size_t size = entry->binary_bytes;
    const entry_header header = {checksum(path, entry->binary, size), size};
    entry->identity = header.checksum.low64;
    if (sizeof header + size > LARGEST_ENTRY)
        return false;
    clt_make_folders_for(path, 0700);
    clt_cache_make_room(path, sizeof header + size);
    clt_new_file file;
    const bool is_stored = clt_new_file_open_private(&file, path) == CLT_OK &&
                           clt_new_file_write(&file, &header, sizeof header) == CLT_OK &&
                           clt_new_file_write(&file, entry->binary, size) == CLT_OK &&
                           clt_new_file_close(&file) == CLT_OK &&
                           clt_new_file_publish(&file) == CLT_OK;
    clt_new_file_discard(&file);
    return is_stored;
}

bool clt_cache_add_mark(const char *path, uint64_t mark) {
    const int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (descriptor < 0)
        return false;
    struct stat file;
    const bool is_added = fstat(descriptor, &file) == 0 && is_trusted(&file) &&
                          write(descriptor, &mark, sizeof mark) == sizeof mark;
    close(descriptor);
    return is_added;
}
