#include "core/buffer_pool.h"

#include "base/clock.h"
#include "kernels/base/dialect.h"

enum { SMALLEST_BUFFER = 256, USUAL_ALLOWANCE = 64 << 20, SHARE_OF_MEMORY = 8 };
static const int64_t largest_limit = (int64_t)4 << 30;

/* Allocating anew costs little beside a wait this long, so no later use counts as reuse. */
static const double longest_reuse_seconds = 5;

void clt_init_buffer_pool(clt_buffer_pool *pool) {
    pthread_mutex_init(&pool->lock, NULL);
    TAILQ_INIT(&pool->oldest_first);
}

void clt_size_buffer_pool(clt_buffer_pool *pool, size_t fixed_bytes, uint64_t usable_memory) {
    const int64_t limit = clt_smaller((int64_t)(usable_memory / SHARE_OF_MEMORY), largest_limit);
    pool->limit = fixed_bytes ? fixed_bytes : (size_t)limit;
    pool->allowance = fixed_bytes ? fixed_bytes : (size_t)clt_smaller(limit, USUAL_ALLOWANCE);
}

/* A class is told by the four highest bits of its last byte's offset, which start at this bit. */
static int class_shift(size_t last_byte) {
    return 63 - __builtin_clzll(last_byte) - 3;
}

size_t clt_capacity_for(size_t bytes) {
    const size_t last_byte = (bytes < SMALLEST_BUFFER ? SMALLEST_BUFFER : bytes) - 1;
    const int shift = class_shift(last_byte);
    return ((last_byte >> shift) + 1) << shift;
}

static clt_size_class *class_of(clt_buffer_pool *pool, size_t capacity) {
    const size_t last_byte = capacity - 1;
    const int shift = class_shift(last_byte);
    return &pool->classes[shift * 8 + (int)((last_byte >> shift) & 7)];
}

static void unlink_buffer(clt_buffer_pool *pool, clt_storage *storage) {
    LIST_REMOVE(storage, peers);
    TAILQ_REMOVE(&pool->oldest_first, storage, by_age);
    pool->bytes_pooled -= storage->capacity;
}

/* The pool drops the oldest first. So to have kept the buffer that is now wanted, it would have had
 * to keep all that it dropped later too. */
static void learn_from_miss(clt_buffer_pool *pool, const clt_size_class *wanted, size_t capacity) {
    if (wanted->bytes_dropped_then == 0 ||
        clt_coarse_seconds_now() - wanted->dropped_at > longest_reuse_seconds)
        return;
    const uint64_t beside_it =
        pool->bytes_pooled + pool->bytes_dropped - wanted->bytes_dropped_then;
    const uint64_t needed = pool->capacity_in_use + beside_it;
    if (capacity + beside_it <= pool->limit && needed > pool->footprint)
        pool->footprint = needed;
}

clt_storage *clt_take_buffer(clt_buffer_pool *pool, size_t bytes, size_t capacity) {
    const clt_size_class *wanted = class_of(pool, capacity);
    pthread_mutex_lock(&pool->lock);
    pool->capacity_in_use += capacity;
    pool->bytes_live += bytes;
    if (pool->bytes_live > pool->bytes_peak)
        pool->bytes_peak = pool->bytes_live;
    clt_storage *storage = LIST_FIRST(&wanted->buffers);
    if (storage)
        unlink_buffer(pool, storage);
    else
        learn_from_miss(pool, wanted, capacity);
    pthread_mutex_unlock(&pool->lock);
    return storage;
}

static bool oldest_is_unused(const clt_buffer_pool *pool, double now) {
    return now - TAILQ_FIRST(&pool->oldest_first)->pooled_at > longest_reuse_seconds;
}

static bool has_surplus(const clt_buffer_pool *pool, double now) {
    if (pool->bytes_pooled <= pool->allowance)
        return false;
    return pool->bytes_pooled > pool->limit ||
           pool->capacity_in_use + pool->bytes_pooled > pool->footprint ||
           oldest_is_unused(pool, now);
}

bool clt_return_buffer(clt_buffer_pool *pool, clt_storage *storage, size_t bytes, size_t capacity) {
    const double now = clt_coarse_seconds_now();
    pthread_mutex_lock(&pool->lock);
    pool->capacity_in_use -= capacity;
    pool->bytes_live -= bytes;
    if (storage) {
        pool->bytes_pooled += capacity;
        storage->pooled_at = now;
        LIST_INSERT_HEAD(&class_of(pool, capacity)->buffers, storage, peers);
        if (capacity <= pool->limit)
            TAILQ_INSERT_TAIL(&pool->oldest_first, storage, by_age);
        else /* it must go, and should take no other buffer with it */
            TAILQ_INSERT_HEAD(&pool->oldest_first, storage, by_age);
    }
    const bool is_overfull = has_surplus(pool, now);
    pthread_mutex_unlock(&pool->lock);
    return is_overfull;
}

static clt_storage *drop_oldest(clt_buffer_pool *pool, double now) {
    clt_storage *oldest = TAILQ_FIRST(&pool->oldest_first);
    const bool is_unused = oldest_is_unused(pool, now);
    unlink_buffer(pool, oldest);
    if (is_unused) {
        pool->footprint -= clt_smaller((int64_t)oldest->capacity, (int64_t)pool->footprint);
    } else if (oldest->capacity <= pool->limit) {
        clt_size_class *own = class_of(pool, oldest->capacity);
        pool->bytes_dropped += oldest->capacity;
        own->bytes_dropped_then = pool->bytes_dropped;
        own->dropped_at = now;
    }
    return oldest;
}

clt_storage *clt_remove_surplus_buffer(clt_buffer_pool *pool) {
    const double now = clt_coarse_seconds_now();
    pthread_mutex_lock(&pool->lock);
    clt_storage *surplus = has_surplus(pool, now) ? drop_oldest(pool, now) : NULL;
    pthread_mutex_unlock(&pool->lock);
    return surplus;
}

clt_storage *clt_remove_any_buffer(clt_buffer_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    clt_storage *oldest = TAILQ_FIRST(&pool->oldest_first);
    if (oldest)
        unlink_buffer(pool, oldest);
    pool->footprint = 0;
    pthread_mutex_unlock(&pool->lock);
    return oldest;
}
