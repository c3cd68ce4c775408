/* What the CPU's scans share. Those that round are in rows/. */
#ifndef PP_SCAN_HOST_H
#define PP_SCAN_HOST_H

#include "lib/host/host.h"

/* Tuning. */
enum {
    PP_SCAN_STREAM_BYTES = 16 << 20, /* a bigger output gets non-temporal stores */
    PP_SCAN_PREFETCH_PAGES = 4,      /* that are prefetched side by side */
    PP_SCAN_PREFETCH_WINDOW = PP_SCAN_PREFETCH_PAGES * PP_PAGE_BYTES
};

/* Items for a SIMD loop to scan. */
struct pp_slice {
    void *out; /* may equal `in` */
    const void *in;
    uintptr_t upcoming; /* as many bytes from here are prefetched; any address will do */
    bool exclusive;
    bool non_temporal; /* needs `out` aligned as the loop says, and a fence afterwards */
};

/* Forward sums of integers in one instruction set. */
struct pp_simd_sums {
    /* The total of so many cache lines of items of 4 or 8 bytes. */
    uint64_t (*total_integers)(const void *in, size_t lines, size_t bytes);

    /* Scans such lines, which are aligned in `out`, and returns the new carry. */
    uint64_t (*sum_integers)(const struct pp_slice *slice, size_t lines, uint64_t carry,
                             size_t bytes);
};

extern const struct pp_simd_sums pp_avx2_sums, pp_avx512_sums;

struct pp_host_scan {
    void *out;
    const void *in;
    size_t count;
    size_t threads;
    parprim_type type;
    parprim_op op;
    const void *initial; /* may be NULL */
    void *total_out;     /* likewise */
    uint64_t identity;   /* pp_identity_of() */
    bool exclusive;
    bool backward;
    bool non_temporal;               /* SIMD loops should use non-temporal stores */
    const struct pp_simd_sums *simd; /* NULL if none serve this scan */
};

/* Scans a chunk, and returns the thread's next one, which it draws from `next_chunk`. SIMD loops
 * draw it early, to prefetch it. The others draw it last, since all later chunks wait for one that
 * is drawn but not begun. */
typedef size_t pp_chunk_scanner(void *job, size_t chunk, atomic_size_t *next_chunk);

void pp_scan_chunks(size_t threads, size_t chunks, pp_chunk_scanner *scan_chunk, void *job);

/* It needs at least one item. */
void pp_host_scan_exact(const struct pp_host_scan *scan);

/* The initial value and the total, as items. Call them within a
 * task, which has the default floating-point mode. */
uint64_t pp_scan_initial_item(const struct pp_host_scan *scan);
void pp_scan_write_total(const struct pp_host_scan *scan, uint64_t item);

/* The lowest array index of the `count` items that the scan meets after its first `skipped`. */
static inline size_t pp_scan_index(const struct pp_host_scan *scan, size_t skipped, size_t count)
{
    return scan->backward ? scan->count - skipped - count : skipped;
}

/* The hardware's prefetcher stops at every page. The address may lie outside the array. */
PP_GENERIC void pp_prefetch_ahead(const void *address, bool backward)
{
    const uintptr_t distance = backward ? -(uintptr_t)PP_PREFETCH_BYTES : PP_PREFETCH_BYTES;
    __builtin_prefetch((const void *)((uintptr_t)address + distance));
}

/* Reorders the lines of each prefetch window to visit its pages in turn. The hardware's prefetcher
 * follows every page by itself, so more lines are then in flight. */
PP_GENERIC const void *pp_interleaved(uintptr_t address)
{
    const uintptr_t line = address % PP_SCAN_PREFETCH_WINDOW / PP_LINE_BYTES;
    const uintptr_t page = line % PP_SCAN_PREFETCH_PAGES,
                    line_in_page = line / PP_SCAN_PREFETCH_PAGES;
    return (const void *)(address - address % PP_SCAN_PREFETCH_WINDOW + page * PP_PAGE_BYTES +
                          line_in_page * PP_LINE_BYTES);
}

#endif
