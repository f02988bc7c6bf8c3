/* Lists the tensors of a file or a folder. */
#include "io/dump.h"

#include "io/npy_header.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_TENSORS_IN_FILE = 1 << 16 };

clt_status clt_check_tensor_count(uint64_t count) {
    if (count > MOST_TENSORS_IN_FILE)
        return clt_fail(CLT_BAD_FILE, "it has %" PRIu64 " tensors, above the limit of %d", count,
                        MOST_TENSORS_IN_FILE);
    return CLT_OK;
}

bool clt_ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

const char *clt_find_member(const char *path) {
    const char *npz = strstr(path, ".npz:");
    const char *safetensors = strstr(path, ".safetensors:");
    const char *earlier = npz && (!safetensors || npz < safetensors) ? npz : safetensors;
    return earlier ? strchr(earlier, ':') : NULL;
}

clt_status clt_dump_add(clt_dump *dump, clt_dump_entry entry, const char *path, const char *prefix,
                        const char *name, size_t name_length) {
    if (dump->count == dump->capacity) {
        const size_t capacity = 2 * dump->capacity + 8;
        clt_dump_entry *entries = reallocarray(dump->entries, capacity, sizeof entry);
        if (!entries)
            return clt_out_of_memory(capacity * sizeof entry);
        dump->entries = entries;
        dump->capacity = capacity;
    }
    /* One allocation holds the name and then the path. */
    const int length = asprintf(&entry.name, "%s%.*s%s%c%s", prefix, (int)name_length, name,
                                entry.content == CLT_HOLDS_BYTES ? " (bytes)" : "", 0, path);
    if (length < 0)
        return clt_out_of_memory(name_length);
    entry.path = entry.name + length - strlen(path);
    dump->entries[dump->count++] = entry;
    return CLT_OK;
}

static clt_dump_entry whole_file(const struct stat *facts, clt_content content) {
    return (clt_dump_entry){
        .version = clt_version_of(facts), .content = content, .bytes = (uint64_t)facts->st_size};
}

/* Shortens the entry to the file's first array. */
static clt_status measure_array(clt_dump_entry *array, const char *path) {
    clt_input_file file;
    clt_npy_header header;
    CLT_TRY(clt_input_open(&file, path));
    const clt_status status = clt_read_npy_header(&header, file.stream, array->bytes);
    if (status == CLT_OK)
        array->bytes = (uint64_t)ftell(file.stream) + clt_view_bytes(&header.layout);
    return clt_input_close(&file, status);
}

/* np.save can put further arrays after the first, so what follows that is listed too. */
static clt_status list_npy(clt_dump *dump, const char *path, const struct stat *facts,
                           const char *name_in_folder) {
    clt_dump_entry array = whole_file(facts, CLT_HOLDS_NPY);
    /* A broken file is an error only once it is read, so that the others can still be compared. */
    if (S_ISREG(facts->st_mode) && measure_array(&array, path) == CLT_OUT_OF_MEMORY)
        return CLT_OUT_OF_MEMORY;
    const char *name = name_in_folder ? name_in_folder : basename(path);
    CLT_TRY(clt_dump_add(dump, array, path, "", name,
                         strlen(name) - (clt_ends_with(name, ".npy") ? 4 : 0)));
    clt_dump_entry rest = whole_file(facts, CLT_HOLDS_BYTES);
    rest.offset = array.bytes;
    rest.bytes -= array.bytes;
    const char *rest_name = name_in_folder ? name_in_folder : "the file";
    return rest.bytes ? clt_dump_add(dump, rest, path, "rest of ", rest_name, strlen(rest_name))
                      : CLT_OK;
}

static bool is_archive(const char *path) {
    return clt_ends_with(path, ".npz") || clt_ends_with(path, ".safetensors");
}

static clt_status list_archive(clt_dump *dump, const char *path, const char *name_in_folder) {
    char prefix[PATH_MAX] = "";
    if (name_in_folder)
        snprintf(prefix, sizeof prefix,
                 "%.*s:", (int)(strrchr(name_in_folder, '.') - name_in_folder), name_in_folder);
    clt_input_file file;
    CLT_TRY(clt_input_open(&file, path));
    clt_status status;
    if (file.version.bytes == 0)
        status = clt_fail(CLT_BAD_FILE, "it is empty");
    else if (clt_ends_with(path, ".npz"))
        status = clt_list_npz(dump, &file, path, prefix);
    else
        status = clt_list_safetensors(dump, &file, path, prefix);
    return clt_input_close(&file, status);
}

/* name_in_folder is NULL for a file on its own. */
static clt_status list_file(clt_dump *dump, const char *path, const struct stat *facts,
                            const char *name_in_folder) {
    return clt_named(path, is_archive(path) ? list_archive(dump, path, name_in_folder)
                                            : list_npy(dump, path, facts, name_in_folder));
}

static bool is_tensor_file(const char *name) {
    return clt_ends_with(name, ".npy") || is_archive(name);
}

/* Hidden names belong to other tools, such as git, and macOS puts a ._ twin beside any file. But a
 * tensor's own name may begin with a dot, as the parameters of an unnamed module do. */
static bool is_bookkeeping(const char *name) {
    return name[0] == '.' && (name[1] == '_' || !is_tensor_file(name));
}

/* The walk is our own, since glibc's fts crashes when memory runs out. */
typedef struct folder {
    const char *path;
    struct stat facts;
    const struct folder *parent;
    size_t top_length; /* of the path that the walk began at */
    int depth;         /* below that path */
} folder;

/* Each level of the walk takes a kilobyte of stack, and a file descriptor. */
enum { DEEPEST_FOLDER = 64 };

static bool is_within(const folder *inner, const struct stat *facts) {
    while (inner && (inner->facts.st_dev != facts->st_dev || inner->facts.st_ino != facts->st_ino))
        inner = inner->parent;
    return inner != NULL;
}

static clt_status cannot_read(const char *path) {
    return clt_named(path, clt_fail(CLT_IO_ERROR, "cannot read: %s", strerror(errno)));
}

static clt_status list_folder(clt_dump *dump, const folder *current);

/* NOLINTBEGIN(misc-no-recursion): at most DEEPEST_FOLDER deep */
static clt_status list_child(clt_dump *dump, const folder *parent, const char *base_name) {
    const char *separator = clt_ends_with(parent->path, "/") ? "" : "/";
    char *path = NULL;
    if (asprintf(&path, "%s%s%s", parent->path, separator, base_name) < 0)
        return clt_out_of_memory(PATH_MAX);
    folder child = {path, .parent = parent, .top_length = parent->top_length,
                    .depth = parent->depth + 1};
    const char *name = path + parent->top_length;
    name += strspn(name, "/");
    const bool exists = stat(path, &child.facts) == 0;
    clt_status status = CLT_OK;
    /* ENOENT and ELOOP mean a link that leads nowhere, which is no failure to read the folder. */
    if (!exists && errno != ENOENT && errno != ELOOP)
        status = cannot_read(path);
    else if (exists && S_ISDIR(child.facts.st_mode))
        status = is_within(parent, &child.facts) ? CLT_OK : list_folder(dump, &child);
    else if (is_tensor_file(base_name))
        status = list_file(dump, path, &child.facts, name);
    else if (exists && S_ISREG(child.facts.st_mode))
        status = clt_dump_add(dump, whole_file(&child.facts, CLT_HOLDS_BYTES), path, "", name,
                              strlen(name));
    free(path);
    return status;
}

static clt_status list_folder(clt_dump *dump, const folder *current) {
    if (current->depth > DEEPEST_FOLDER)
        return clt_named(
            current->path,
            clt_fail(CLT_BAD_FILE, "a dump's folders can nest at most %d deep", DEEPEST_FOLDER));
    DIR *listing = opendir(current->path);
    if (!listing)
        return cannot_read(current->path);
    clt_status status = CLT_OK;
    while (status == CLT_OK) {
        errno = 0;
        const struct dirent *child = readdir(listing);
        if (!child) {
            status = errno ? cannot_read(current->path) : CLT_OK;
            break;
        }
        if (!is_bookkeeping(child->d_name))
            status = list_child(dump, current, child->d_name);
    }
    closedir(listing);
    return status;
}
/* NOLINTEND(misc-no-recursion) */

static clt_status list_member(clt_dump *dump, const char *path, const char *colon) {
    char *file = strndup(path, (size_t)(colon - path));
    const clt_status status =
        file ? clt_named(file, list_archive(dump, file, NULL)) : clt_out_of_memory(strlen(path));
    free(file);
    CLT_TRY(status);
    const size_t count = dump->count;
    dump->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(dump->entries[i].name, colon + 1) == 0)
            dump->entries[dump->count++] = dump->entries[i];
        else
            free(dump->entries[i].name);
    }
    return dump->count
               ? CLT_OK
               : clt_named(path, clt_fail(CLT_BAD_ARGUMENT, "the file has no tensor of that name"));
}

int clt_dump_order(const char *a, const char *b) {
    return strverscmp(a, b);
}

static int by_name(const void *a, const void *b) {
    return clt_dump_order(((const clt_dump_entry *)a)->name, ((const clt_dump_entry *)b)->name);
}

static clt_status list_path(clt_dump *dump, const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0)
        CLT_TRY(S_ISDIR(facts.st_mode)
                    ? list_folder(dump, &(folder){path, facts, NULL, strlen(path)})
                    : list_file(dump, path, &facts, NULL));
    else if (clt_find_member(path))
        CLT_TRY(list_member(dump, path, clt_find_member(path)));
    else
        return clt_named(path, clt_fail(CLT_IO_ERROR, "cannot open: %s", strerror(errno)));
    if (dump->count > 1)
        qsort(dump->entries, dump->count, sizeof *dump->entries, by_name);
    for (size_t i = 1; i < dump->count; i++) {
        if (by_name(&dump->entries[i - 1], &dump->entries[i]) == 0)
            return clt_named(
                path, clt_fail(CLT_BAD_FILE, "two tensors are named '%s'", dump->entries[i].name));
    }
    return CLT_OK;
}

clt_status clt_dump_open(clt_dump **dump, const char *path) {
    if (!dump || !path)
        return clt_fail(CLT_BAD_ARGUMENT, "dump_open: %s is NULL", dump ? "path" : "dump");
    clt_dump *made = calloc(1, sizeof *made);
    const clt_status status = made ? list_path(made, path) : clt_out_of_memory(sizeof *made);
    if (status == CLT_OK)
        *dump = made;
    else
        clt_dump_close(made);
    return status;
}

void clt_dump_close(clt_dump *dump) {
    if (!dump)
        return;
    for (size_t i = 0; i < dump->count; i++)
        free(dump->entries[i].name);
    free(dump->entries);
    free(dump);
}

size_t clt_dump_count(const clt_dump *dump) {
    return dump ? dump->count : 0;
}

const char *clt_dump_name(const clt_dump *dump, size_t index) {
    return index < clt_dump_count(dump) ? dump->entries[index].name : NULL;
}

const char *clt_dump_file(const clt_dump *dump, size_t index) {
    return index < clt_dump_count(dump) ? dump->entries[index].path : NULL;
}

bool clt_dump_is_tensor(const clt_dump *dump, size_t index) {
    return index < clt_dump_count(dump) && dump->entries[index].content != CLT_HOLDS_BYTES;
}
