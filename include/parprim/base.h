/* What every family shares: status codes, element types, operators, flags and handles.
 * All numeric values are part of the ABI and never change. Later releases may add some.
 * Enums are passed as `int`. */
#ifndef PARPRIM_BASE_H
#define PARPRIM_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define PARPRIM_API __attribute__((visibility("default")))
#else
#define PARPRIM_API
#endif

/* The release that these headers belong to. */
#define PARPRIM_VERSION_MAJOR 1
#define PARPRIM_VERSION_MINOR 1
#define PARPRIM_VERSION_PATCH 0

/* The result of every call that can fail. parprim_last_error() gives the details. */
typedef enum parprim_status {
    PARPRIM_OK = 0,
    /* The call is wrong. Nothing was written or queued; correct it and call again. */
    PARPRIM_ERROR_ARGUMENT = 1,
    /* The arguments are valid, but this primitive does not offer their combination. */
    PARPRIM_ERROR_UNSUPPORTED = 2,
    /* Host or device memory ran out. Nothing leaked; free some or ask for less. */
    PARPRIM_ERROR_MEMORY = 3,
    /* The GPU asked for is not there: no CUDA in this build, no driver, or no such ordinal. */
    PARPRIM_ERROR_NO_DEVICE = 4,
    /* The GPU is there but unusable, or CUDA failed. The call's outputs are unspecified. */
    PARPRIM_ERROR_DEVICE = 5,
    /* A table was given more distinct keys than its capacity, and lost some. It remains usable,
     * and the call that returns this has done its work. table.h says which calls do. */
    PARPRIM_ERROR_FULL = 6,
    /* A data fault: a call was given wrong data, such as offsets out of order, and its outputs are
     * unspecified. On a GPU that was an earlier call, which the message names; the call that
     * returns this has done its own work. See plan.h. */
    PARPRIM_ERROR_DATA = 7
} parprim_status;

/* Element types, in the machine's byte order. An array needs only its element's alignment. */
typedef enum parprim_type {
    PARPRIM_I8 = 0,
    PARPRIM_U8 = 1,
    PARPRIM_I16 = 2,
    PARPRIM_U16 = 3,
    PARPRIM_I32 = 4,
    PARPRIM_U32 = 5,
    PARPRIM_I64 = 6,
    PARPRIM_U64 = 7,
    PARPRIM_F16 = 8,  /* IEEE binary16 */
    PARPRIM_BF16 = 9, /* the upper half of an F32 */
    PARPRIM_F32 = 10,
    PARPRIM_F64 = 11,
    PARPRIM_U128 = 12 /* a key type, with no arithmetic: two uint64_t, the low one first */
} parprim_type;

/* Operators. Integers wrap. Float MIN and MAX propagate NaN and put -0 below +0. AND, OR and XOR
 * are for integers. The operators after XOR are not associative, so only parprim_plan_apply() takes
 * them. */
typedef enum parprim_op {
    PARPRIM_SUM = 0,
    PARPRIM_PRODUCT = 1,
    PARPRIM_MIN = 2,
    PARPRIM_MAX = 3,
    PARPRIM_AND = 4,
    PARPRIM_OR = 5,
    PARPRIM_XOR = 6,
    PARPRIM_SUBTRACT = 7,
    PARPRIM_DIVIDE = 8,
    PARPRIM_REMAINDER = 9,
    PARPRIM_SHIFT_LEFT = 10,
    PARPRIM_SHIFT_RIGHT = 11
} parprim_op;

/* Flags, combined with |. 0 gives the usual behaviour. Each flag has its own bit, so one that a
 * call does not take is refused rather than misread. */
enum {
    PARPRIM_EXCLUSIVE = 0x1,              /* scan: leave each item out of its own result */
    PARPRIM_BACKWARD = 0x2,               /* scan, select: from the last item to the first */
    PARPRIM_DESCENDING = 0x4,             /* sort family: greatest key first */
    PARPRIM_TABLE_DENSE = 0x8,            /* table: 90% full, not 50%; smaller and slower */
    PARPRIM_EXTERNAL_WORKSPACE = 0x10,    /* plan, table: the caller lends the workspace */
    PARPRIM_INDEX_64 = 0x20,              /* offsets and indices are uint64_t, not uint32_t */
    PARPRIM_BOOL_32 = 0x40,               /* `heads` and `keep` have 4 bytes an item, not 1 */
    PARPRIM_INDICES = 0x80,               /* sort family, select: give the items' input positions */
    PARPRIM_UPPER_BOUND = 0x100,          /* search: the place after equal keys, not before them */
    PARPRIM_KEEP_REJECTED = 0x200,        /* select: a stable partition, the rejected items last */
    PARPRIM_TABLE_LEAN = 0x400,           /* table: less workspace; large batches are slower */
    PARPRIM_FINITE_IDENTITY = 0x800,      /* float MIN, MAX: the identity is not infinite */
    PARPRIM_ACCUMULATE = 0x1000,          /* histogram, CSR product: add to the output */
    PARPRIM_SCALAR_FIRST = 0x2000,        /* apply: value op item, not item op value */
    PARPRIM_DISTINCT_INDICES = 0x4000,    /* scatter: the caller promises that no index repeats */
    PARPRIM_TERMINATOR_BY_VALUE = 0x8000, /* string sort: the terminator compares by its value */
    PARPRIM_UNSORTED = 0x10000,           /* top-k: the same items, in the order of the input */
    PARPRIM_KTH_ONLY = 0x20000,           /* top-k: only the last of the k items */
    PARPRIM_TABLE_GROW = 0x40000,         /* table: grows as needed, so its batches may wait */
    PARPRIM_ONE_FACTOR = 0x80000,         /* recurrence: one factor for all items */
    PARPRIM_CLOSED_LAST_BIN = 0x100000    /* histogram: the last bin includes its upper edge */
};

typedef struct parprim_context parprim_context;
typedef struct parprim_plan parprim_plan;
typedef struct parprim_table parprim_table;
typedef struct parprim_event parprim_event;

/* The release of the library that is loaded, such as "1.1.0". */
PARPRIM_API const char *parprim_version(void);

/* The enumerator's name, such as "PARPRIM_ERROR_FULL". Never NULL. */
PARPRIM_API const char *parprim_status_name(parprim_status status);

/* This thread's last failure: the call, the argument and the cause. Empty before the first.
 * A call that succeeds leaves it alone; the next failure on this thread overwrites it. */
PARPRIM_API const char *parprim_last_error(void);

#ifdef __cplusplus
}
#endif

/* In C++, a call does not compile if it has a parprim_type where a width in bytes belongs. The
 * check is made by macros, because overloads would make each planner's address ambiguous. */
#if defined(__cplusplus) && __cplusplus >= 201103L
#define PARPRIM_CHECKS_WIDTHS 1
extern "C++" {
constexpr size_t parprim_width_in_bytes(size_t bytes)
{
    return bytes;
}
size_t parprim_width_in_bytes(parprim_type) = delete;
}
#endif

#endif
