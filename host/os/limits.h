/* How much of the machine this process may use. */
#ifndef CLT_OS_LIMITS_H
#define CLT_OS_LIMITS_H

#include <stdint.h>

/* By its affinity mask, and the quotas of its cgroup and of those above that. At least 1. */
int64_t clt_usable_cpus(void);

/* In bytes, by its resource limits and its cgroups'. INT64_MAX if it has none. */
int64_t clt_memory_limit(void);

/* How much of the CPU's last-level cache the process can count on. */
uint64_t clt_cache_bytes(void);

#endif
