#include "os/limits.h"

#include "kernels/base/dialect.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"
#define NO_LIMIT INT64_MAX

/* Number `field` on the file's first line. It is 0 for "max", and if there is no such file. */
static int64_t read_number(const char *folder, const char *name, int field) {
    char path[PATH_MAX + NAME_MAX];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *cursor = fgets(line, sizeof line, file);
    fclose(file);
    int64_t number = 0;
    for (int i = 0; cursor && i <= field; i++)
        number = strtoll(cursor, &cursor, 10);
    return number;
}

/* Gives the limit that the cgroup in a folder sets by itself. */
typedef int64_t limit_reader(const char *folder, bool is_version_2);

static int64_t read_cpu_limit(const char *folder, bool is_version_2) {
    const int64_t quota = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota <= 0)
        return NO_LIMIT;
    const int64_t period = is_version_2 ? read_number(folder, "cpu.max", 1)
                                        : read_number(folder, "cpu.cfs_period_us", 0);
    return period > 0 ? clt_divide_up(quota, period) : NO_LIMIT;
}

static int64_t read_memory_limit(const char *folder, bool is_version_2) {
    const int64_t bytes =
        read_number(folder, is_version_2 ? "memory.max" : "memory.limit_in_bytes", 0);
    return bytes > 0 ? bytes : NO_LIMIT;
}

static bool list_holds(char *list, const char *word) {
    while (list) {
        if (strcmp(strsep(&list, ","), word) == 0)
            return true;
    }
    return false;
}

/* A container may see only its own cgroup, as the root, so folders that are missing do not stop the
 * walk up. */
static int64_t lowest_on_path(const char *controller, const char *path, limit_reader *read_limit) {
    char folder[PATH_MAX];
    const size_t root_length = strlen(CGROUP_ROOT "/") + strlen(controller);
    snprintf(folder, sizeof folder, CGROUP_ROOT "/%s%s", controller, path);
    int64_t lowest = NO_LIMIT;
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + root_length, '/')) {
        *end = '\0';
        lowest = clt_smaller(lowest, read_limit(folder, *controller == '\0'));
    }
    return lowest;
}

/* Each line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH. Version 2 lists no controllers. */
static int64_t cgroup_limit(const char *controller, limit_reader *read_limit) {
    FILE *memberships = fopen("/proc/self/cgroup", "re");
    if (!memberships)
        return lowest_on_path("", "", read_limit);
    int64_t lowest = NO_LIMIT;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, memberships)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (path && *controllers == '\0')
            lowest = clt_smaller(lowest, lowest_on_path("", path, read_limit));
        else if (path && list_holds(controllers, controller))
            lowest = clt_smaller(lowest, lowest_on_path(controller, path, read_limit));
    }
    fclose(memberships);
    return lowest;
}

int64_t clt_usable_cpus(void) {
    cpu_set_t mask;
    const long cpus = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask)
                                                                    : sysconf(_SC_NPROCESSORS_ONLN);
    return clt_larger(1, clt_smaller(cpus, cgroup_limit("cpu", read_cpu_limit)));
}

static int64_t resource_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur < NO_LIMIT ? (int64_t)limit.rlim_cur
                                                                         : NO_LIMIT;
}

int64_t clt_memory_limit(void) {
    return clt_smaller(clt_smaller(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)),
                       cgroup_limit("memory", read_memory_limit));
}

uint64_t clt_cache_bytes(void) {
    /* A server's last-level cache is shared by many cores and tenants, so count on no more than
     * this. */
    const long most = 32 << 20;
    const long size = sysconf(_SC_LEVEL3_CACHE_SIZE);
    return size > 0 && size < most ? size : most;
}
