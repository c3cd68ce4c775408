/* The tuning numbers that the CPU's families share. None of them changes a result. */
#ifndef PP_HOST_TUNING_H
#define PP_HOST_TUNING_H

enum {
    PP_LINE_BYTES = 64, /* of a cache line */
    PP_PAGE_BYTES = 4 << 10,
    PP_HUGE_PAGE_BYTES = 2 << 20,
    PP_HUGE_BLOCK_BYTES = 8 << 20, /* blocks this big ask for huge pages */

    PP_MAX_THREADS = 1024,
    PP_ALWAYS_GRANTED_THREADS = 4,   /* so that a small machine can test work cut for several */
    PP_WORKER_STACK_BYTES = 1 << 20, /* mostly for the application's thread-local data */
    PP_SPINS = 512,                  /* before sleeping: about as long as a wake-up takes */
    PP_THREAD_BYTES = 512 << 10,     /* the least streaming work that pays for a thread */
    PP_CHUNK_BYTES = 128 << 10,      /* stays in the level-2 cache between two passes */
    PP_TASKS_PER_THREAD = 8,         /* lets threads even out unequal tasks */
    PP_PREFETCH_BYTES = 2048,        /* how far a streaming pass reads ahead */
    PP_BATCH_ITEMS = 128 /* a constant trip count, which lets compilers vectorise a loop at -O2 */
};

#endif
