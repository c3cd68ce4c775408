/* Allocator callbacks that keep books on what a context asks for. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include "tests/support/suite.h"

enum { LEDGER_BLOCKS = 64 };

/* For one thread at a time. A release that matches no allocation fails the case. */
struct ledger {
    parprim_context *source; /* where the memory really comes from */
    bool refuse;
    size_t refused_one; /* unless 0, the allocation that would have this number fails */
    size_t allocations, live_blocks, live_bytes;
    struct ledger_block {
        void *pointer;
        size_t bytes, alignment;
        parprim_memory kind;
    } blocks[LEDGER_BLOCKS];
};

void *ledger_allocate(void *user, size_t bytes, size_t alignment, parprim_memory kind);
void ledger_release(void *user, void *pointer, size_t bytes, size_t alignment, parprim_memory kind);

bool ledger_holds(struct ledger *ledger, const void *pointer);

/* Starts the ledger, and returns a new context that it serves. The caller destroys that. */
parprim_context *ledger_open(struct ledger *ledger, const struct backend *backend);

#endif
