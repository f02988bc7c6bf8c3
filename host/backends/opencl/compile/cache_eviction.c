#include "backends/opencl/compile/cache_eviction.h"

#include "os/new_file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MOST_CACHE_BYTES = 256 << 20, ABANDONED_AFTER_SECONDS = 3600, KEY_DIGITS = 32 };

typedef struct {
    char name[KEY_DIGITS + sizeof ".bin"];
    time_t used;
    size_t bytes;
} entry;

typedef struct {
    entry *entries;
    size_t count;
    size_t bytes;
} listing;

static bool has_form(const char *name, const char *prefix, size_t digits, const char *ending) {
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    name += strlen(prefix);
    return strspn(name, "0123456789abcdef") == digits && strcmp(name + digits, ending) == 0;
}

static void add_entry(listing *found, const char *name, const struct stat *file) {
    entry *entries = reallocarray(found->entries, found->count + 1, sizeof *entries);
    if (!entries)
        return;
    found->entries = entries;
    entry *added = &entries[found->count++];
    *added = (entry){.used = file->st_mtime, .bytes = (size_t)file->st_size};
    memcpy(added->name, name, sizeof added->name);
    found->bytes += added->bytes;
}

static void sweep(listing *found, DIR *folder) {
    for (const struct dirent *each; (each = readdir(folder));) {
        struct stat file;
        if (fstatat(dirfd(folder), each->d_name, &file, AT_SYMLINK_NOFOLLOW) != 0 ||
            file.st_uid != geteuid())
            continue;
        if (has_form(each->d_name, "", KEY_DIGITS, ".bin"))
            add_entry(found, each->d_name, &file);
        else if (has_form(each->d_name, CLT_TEMPORARY_PREFIX, 16, "") &&
                 file.st_mtime < time(NULL) - ABANDONED_AFTER_SECONDS)
            (void)unlinkat(dirfd(folder), each->d_name, 0);
    }
}

static int by_last_use(const void *a, const void *b) {
    const time_t first = ((const entry *)a)->used;
    const time_t second = ((const entry *)b)->used;
    return (first > second) - (first < second);
}

void clt_cache_make_room(const char *path, size_t bytes) {
    char *name = strndup(path, (size_t)(strrchr(path, '/') - path) + 1);
    DIR *folder = name ? opendir(name) : NULL;
    free(name);
    if (!folder)
        return;
    listing found = {.bytes = bytes};
    sweep(&found, folder);
    if (found.count > 1)
        qsort(found.entries, found.count, sizeof *found.entries, by_last_use);
    for (size_t i = 0; i < found.count && found.bytes > MOST_CACHE_BYTES; i++) {
        (void)unlinkat(dirfd(folder), found.entries[i].name, 0);
        found.bytes -= found.entries[i].bytes;
    }
    free(found.entries);
    closedir(folder);
}
