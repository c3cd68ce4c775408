/* Counts the live heap by interposing on glibc's allocator. mallinfo2() would not do: it takes
 * blocks in the per-thread caches for live ones, and cannot say whose a block is. */
#include "tests/runtime/footprint/heap.h"

#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_long live_bytes, own_blocks;

long heap_bytes(void)
{
    return live_bytes;
}

long heap_own_blocks(void)
{
    return own_blocks;
}

#ifdef __GLIBC__

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *block, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);

enum { MOST_SEGMENTS = 8 };

static struct {
    uintptr_t start, bytes;
} own_code[MOST_SEGMENTS];
static size_t own_segments;

/* The program itself has no name. */
static int note_own_code(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    if (object->dlpi_name[0] && !strstr(object->dlpi_name, "libparprim.so"))
        return 0;
    for (size_t i = 0; i < object->dlpi_phnum && own_segments < MOST_SEGMENTS; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            own_code[own_segments].start = object->dlpi_addr + segment->p_vaddr;
            own_code[own_segments++].bytes = segment->p_memsz;
        }
    }
    return 0;
}

/* Each further arena reserves 64 MiB, and their number follows the cores and the environment. */
void heap_start(void)
{
    mallopt(M_ARENA_MAX, 1);
    dl_iterate_phdr(note_own_code, NULL);
}

static bool is_own(const void *caller)
{
    for (size_t i = 0; i < own_segments; i++)
        if ((uintptr_t)caller - own_code[i].start < own_code[i].bytes)
            return true;
    return false;
}

#define CALLER_IS_OWN() is_own(__builtin_return_address(0))

/* An own block ends in a mark, so that freeing needs no table and no lock. */
static uintptr_t mark_of(const void *block)
{
    return (uintptr_t)block ^ (uintptr_t)0x9e3779b97f4a7c15;
}

static void *place_of_mark(void *block)
{
    return (char *)block + malloc_usable_size(block) - sizeof(uintptr_t);
}

static size_t with_mark(size_t bytes, bool own)
{
    return own && bytes <= PTRDIFF_MAX ? bytes + sizeof(uintptr_t) : bytes;
}

static void *count_in(void *block, bool own)
{
    if (!block)
        return NULL;
    live_bytes += (long)malloc_usable_size(block);
    if (own) {
        const uintptr_t mark = mark_of(block);
        memcpy(place_of_mark(block), &mark, sizeof mark);
        own_blocks++;
    }
    return block;
}

/* Tells whether the block was an own one. */
static bool count_out(void *block)
{
    if (!block)
        return false;
    live_bytes -= (long)malloc_usable_size(block);
    const uintptr_t mark = mark_of(block);
    if (memcmp(place_of_mark(block), &mark, sizeof mark) != 0)
        return false;
    memset(place_of_mark(block), 0, sizeof mark);
    own_blocks--;
    return true;
}

static void *allocate_aligned(size_t alignment, size_t bytes, bool own)
{
    return count_in(__libc_memalign(alignment, with_mark(bytes, own)), own);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */

void *malloc(size_t bytes)
{
    const bool own = CALLER_IS_OWN();
    return count_in(__libc_malloc(with_mark(bytes, own)), own);
}

void *calloc(size_t count, size_t item_bytes)
{
    const bool own = CALLER_IS_OWN();
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes))
        bytes = SIZE_MAX;
    return count_in(__libc_calloc(1, with_mark(bytes, own)), own);
}

void *realloc(void *block, size_t bytes)
{
    const bool own = CALLER_IS_OWN();
    const bool was_own = count_out(block);
    const bool frees = block && bytes == 0;
    void *moved = __libc_realloc(block, frees ? 0 : with_mark(bytes, own));
    if (!moved && !frees)
        count_in(block, was_own);
    return count_in(moved, own);
}

void *memalign(size_t alignment, size_t bytes)
{
    return allocate_aligned(alignment, bytes, CALLER_IS_OWN());
}

void *aligned_alloc(size_t alignment, size_t bytes)
{
    return allocate_aligned(alignment, bytes, CALLER_IS_OWN());
}

void *valloc(size_t bytes)
{
    return allocate_aligned((size_t)sysconf(_SC_PAGESIZE), bytes, CALLER_IS_OWN());
}

int posix_memalign(void **out, size_t alignment, size_t bytes)
{
    void *block = allocate_aligned(alignment, bytes, CALLER_IS_OWN());
    if (!block)
        return errno;
    *out = block;
    return 0;
}

void free(void *block)
{
    count_out(block);
    __libc_free(block);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#else

/* The tests skip, but must still link. */
void heap_start(void) {}

#endif
