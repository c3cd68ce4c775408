/* The units that fix the order of float scans and recurrences (doc/scan.md) on both back ends. They
 * are not tuning. */
#ifndef PP_KERNELS_SCAN_ROWS_BRACKETING_H
#define PP_KERNELS_SCAN_ROWS_BRACKETING_H

enum {
    PP_SCAN_SPAN_BYTES = 1 << 20,       /* of items under one tree; spans are chained serially */
    PP_RECURRENCE_SPAN_BYTES = 1 << 19, /* likewise, of `b` */
    PP_SCAN_LEAF_BYTES = 128            /* a thread's items, which a recurrence takes serially */
};

#endif
