/* The two kinds of scan: those that any bracketing gets exactly right, and those that round. */
#ifndef PP_HOST_SCAN_H
#define PP_HOST_SCAN_H

#include "lib/host/host.h"

struct pp_host_scan {
    void *out;
    const void *in;
    size_t count;
    size_t threads;
    parprim_type type;
    parprim_op op;
    const void *initial; /* may be NULL */
    void *total_out;     /* likewise */
    uint64_t identity;   /* the item that stands for no items */
    bool exclusive;
    bool backward;
};

/* These need at least one item. */
void pp_host_scan_exact(const struct pp_host_scan *scan);
void pp_host_scan_rounded(const struct pp_host_scan *scan);

/* For the scans that do not round: the initial value and the total, as items. Only for tasks. */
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

#endif
