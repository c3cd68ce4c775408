/* The planted faults. */
#include "tests/runtime/footprint/plant.h"

#include "tests/support/suite.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Keeps the compiler from removing the allocations. */
static void *volatile lost;

static void reserve(size_t bytes)
{
    lost = malloc(bytes);
    REQUIRE(lost != NULL);
}

static void hoard(size_t bytes)
{
    reserve(bytes);
    memset(lost, 1, bytes);
}

static _Noreturn void hang(void)
{
    for (;;)
        pause();
}

/* It allocates, as that is when glibc gives a thread an arena. */
static void *stray(void *started)
{
    reserve(1);
    sem_post(started);
    hang();
}

static void start_stray_thread(void)
{
    static sem_t started;
    pthread_t thread;
    REQUIRE(sem_init(&started, 0, 0) == 0);
    REQUIRE(pthread_create(&thread, NULL, stray, &started) == 0);
    REQUIRE(sem_wait(&started) == 0);
}

/* Bounded, in case the watchdog is what is broken. */
static void run_away(void)
{
    for (int i = 0; i < 256; i++) {
        hoard(MIB);
        sleep_milliseconds(1);
    }
    hang();
}

void plant(const char *fault)
{
    if (strcmp(fault, "leak") == 0)
        hoard(64);
    else if (strcmp(fault, "hoard") == 0)
        hoard(16 * MIB);
    else if (strcmp(fault, "reserve") == 0)
        reserve(16 * MIB);
    else if (strcmp(fault, "thread") == 0)
        start_stray_thread();
    else if (strcmp(fault, "runaway") == 0)
        run_away();
    else if (CHECK(strcmp(fault, "hang") == 0))
        hang();
}
