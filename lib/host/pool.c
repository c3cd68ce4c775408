/* The thread pool. A caller posts its job, works on it, and withdraws it when no task is left;
 * idle workers join in meanwhile. No job depends on a worker turning up, so any number of callers
 * share the pool without deadlock, and a pool that is short of threads is only slower.
 *
 * Only as many workers take jobs as there are processors beside the caller's. Any more would be
 * preempted in mid-task, and every task behind it at a ticket lock would wait for the scheduler. */
#include "lib/host/pool.h"

#include "lib/core/sizes.h"
#include "lib/host/affinity.h"
#include "lib/host/machine.h"
#include "lib/host/quota.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>

struct team {
    pp_task *run;
    void *job;
    size_t tasks;
    size_t threads;
    atomic_size_t next_task;
    atomic_size_t helpers; /* workers now inside; after its decrement a worker must keep out */
    size_t next_thread;    /* this and `next` are guarded by pool.mutex */
    struct team *next;
};

/* Starting and joining. Its mutex comes before the pool's. */
static struct {
    pthread_mutex_t mutex;
    bool watching_forks;
    size_t references;
    atomic_size_t attempted; /* the most threads asked for, so that runs do not retry a failure */
    atomic_size_t quota;     /* in processors, when the newest context was made */
    size_t workers;
    struct pp_affinity affinity; /* what the workers were last given */
} crew = {.mutex = PTHREAD_MUTEX_INITIALIZER, .quota = SIZE_MAX};

static pthread_t worker_ids[PP_MAX_THREADS];

static struct {
    pthread_mutex_t mutex;
    pthread_cond_t posted;   /* wakes workers */
    pthread_cond_t advanced; /* wakes those who wait for a counter */
    pthread_cond_t resized;  /* wakes the workers that have no processor */
    atomic_size_t processors;
    struct team *teams;
    atomic_size_t posts; /* lets a worker watch for work without the mutex */
    bool stopping;
} pool = {.mutex = PTHREAD_MUTEX_INITIALIZER,
          .posted = PTHREAD_COND_INITIALIZER,
          .advanced = PTHREAD_COND_INITIALIZER,
          .resized = PTHREAD_COND_INITIALIZER};

/* False if it gave up. */
static bool spin_while(const atomic_size_t *counter, size_t value)
{
    for (int spins = 0; spins < PP_SPINS; spins++) {
        if (*counter != value)
            return true;
        pp_spin();
    }
    return false;
}

/* Not a cancellation point: a cancelled caller would leave workers on its stack. */
static void sleep_while(const atomic_size_t *counter, size_t value)
{
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&pool.mutex);
    while (*counter == value)
        pthread_cond_wait(&pool.advanced, &pool.mutex);
    pthread_mutex_unlock(&pool.mutex);
    pthread_setcancelstate(cancel_state, &cancel_state);
}

static void run_tasks(struct team *team, size_t thread)
{
    const pp_float_mode mode = pp_float_mode_reset();
    for (size_t task; (task = team->next_task++) < team->tasks;)
        team->run(team->job, task, thread);
    pp_float_mode_restore(mode);
}

static struct team *team_in_need(void)
{
    struct team *team = pool.teams;
    while (team && (team->next_thread == team->threads || team->next_task >= team->tasks))
        team = team->next;
    return team;
}

/* This and idle() hold the pool's mutex on entry and on return. */
static void help(struct team *team)
{
    const size_t thread = team->next_thread++;
    team->helpers++;
    pthread_mutex_unlock(&pool.mutex);
    run_tasks(team, thread);
    pthread_mutex_lock(&pool.mutex);
    if (--team->helpers == 0)
        pthread_cond_broadcast(&pool.advanced);
}

/* Spins first, because the phases of one call follow each other closely. */
static void idle(void)
{
    const size_t seen = pool.posts;
    pthread_mutex_unlock(&pool.mutex);
    spin_while(&pool.posts, seen);
    pthread_mutex_lock(&pool.mutex);
    while (pool.posts == seen)
        pthread_cond_wait(&pool.posted, &pool.mutex);
}

/* These go to the thread that caused them, and kill the process if that thread blocks them. */
static const int synchronous_signals[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};

static sigset_t asynchronous_signals(void)
{
    sigset_t signals;
    sigfillset(&signals);
    for (size_t i = 0; i < PP_LENGTH(synchronous_signals); i++)
        sigdelset(&signals, synchronous_signals[i]);
    return signals;
}

static void *work(void *number)
{
    const size_t index = (uintptr_t)number;
    const sigset_t blocked = asynchronous_signals(); /* its creator may have blocked more */
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);

    pthread_mutex_lock(&pool.mutex);
    while (!pool.stopping) {
        struct team *team = team_in_need();
        if (index + 1 >= pool.processors)
            pthread_cond_wait(&pool.resized, &pool.mutex);
        else if (team)
            help(team);
        else
            idle();
    }
    pthread_mutex_unlock(&pool.mutex);
    return NULL;
}

static bool start_worker(size_t index)
{
    pthread_t *id = &worker_ids[index];
    void *number = (void *)(uintptr_t)index;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, PP_WORKER_STACK_BYTES);
    const int error = pthread_create(id, &attributes, work, number);
    pthread_attr_destroy(&attributes);
    /* The small stack is refused if the application's thread-local data does not fit in it. */
    return error == 0 || pthread_create(id, NULL, work, number) == 0;
}

static void start_workers(size_t threads)
{
    /* Workers inherit this mask, so the application's signals go to its own threads. */
    const sigset_t blocked = asynchronous_signals();
    sigset_t previous;
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    while (crew.workers + 1 < threads && start_worker(crew.workers))
        crew.workers++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (crew.attempted < threads)
        crew.attempted = threads;
}

/* A new worker has the mask of its creator, which may be pinned. The first `placed` workers have
 * been here before. */
static void place_workers(const struct pp_affinity *affinity, size_t placed)
{
    if (!CPU_EQUAL_S(sizeof affinity->mask, affinity->mask, crew.affinity.mask))
        placed = 0;
    crew.affinity = *affinity;
    for (size_t i = placed; i < crew.workers; i++)
        (void)pthread_setaffinity_np(worker_ids[i], sizeof affinity->mask, affinity->mask);
}

/* With the pool's mutex held. */
static void wake_all_workers(void)
{
    pool.posts++;
    pthread_cond_broadcast(&pool.posted);
    pthread_cond_broadcast(&pool.resized);
}

static void set_processors(size_t processors)
{
    if (pool.processors == processors)
        return;
    pthread_mutex_lock(&pool.mutex);
    pool.processors = processors;
    wake_all_workers();
    pthread_mutex_unlock(&pool.mutex);
}

/* Reading /proc is a cancellation point, which no call of the library may be. */
size_t pp_pool_count_processors(void)
{
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct pp_affinity affinity;
    pp_find_affinity(&affinity);
    const size_t quota = pp_cpu_quota();
    crew.quota = quota;
    pthread_setcancelstate(cancel_state, &cancel_state);
    return pp_min(affinity.count, quota);
}

void pp_pool_prepare(size_t threads)
{
    if (threads < 2)
        return;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct pp_affinity affinity;
    pp_find_affinity(&affinity);
    pthread_mutex_lock(&crew.mutex);
    set_processors(pp_min(affinity.count, crew.quota));
    const size_t placed = crew.workers;
    start_workers(threads);
    place_workers(&affinity, placed);
    pthread_mutex_unlock(&crew.mutex);
    pthread_setcancelstate(cancel_state, &cancel_state);
}

static void set_stopping(bool stopping)
{
    pthread_mutex_lock(&pool.mutex);
    pool.stopping = stopping;
    wake_all_workers();
    pthread_mutex_unlock(&pool.mutex);
}

static void join_workers(void)
{
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    set_stopping(true);
    while (crew.workers > 0)
        pthread_join(worker_ids[--crew.workers], NULL);
    set_stopping(false);
    crew.attempted = 0;
    pthread_setcancelstate(cancel_state, &cancel_state);
}

static void before_fork(void)
{
    pthread_mutex_lock(&crew.mutex);
    pthread_mutex_lock(&pool.mutex);
}

static void after_fork(void)
{
    pthread_mutex_unlock(&pool.mutex);
    pthread_mutex_unlock(&crew.mutex);
}

/* The child has none of the workers, callers and waiters. Its first big job starts new workers. */
static void after_fork_in_child(void)
{
    crew.workers = 0;
    crew.attempted = 0;
    crew.watching_forks = true;
    pool.teams = NULL;
    pthread_cond_init(&pool.posted, NULL);
    pthread_cond_init(&pool.advanced, NULL);
    pthread_cond_init(&pool.resized, NULL);
    after_fork();
}

static void watch_forks(void)
{
    if (!crew.watching_forks)
        crew.watching_forks = pthread_atfork(before_fork, after_fork, after_fork_in_child) == 0;
}

bool pp_pool_retain(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks); /* before the mutex, which a fork must not copy held */
    pthread_mutex_lock(&crew.mutex);
    watch_forks(); /* in case that failed */
    const bool retained = crew.watching_forks;
    crew.references += retained;
    pthread_mutex_unlock(&crew.mutex);
    return retained;
}

void pp_pool_release(void)
{
    pthread_mutex_lock(&crew.mutex);
    if (--crew.references == 0)
        join_workers();
    pthread_mutex_unlock(&crew.mutex);
}

static void post(struct team *team)
{
    if (crew.attempted < team->threads)
        pp_pool_prepare(team->threads);
    pthread_mutex_lock(&pool.mutex);
    team->next = pool.teams;
    pool.teams = team;
    pool.posts++;
    pthread_mutex_unlock(&pool.mutex);
    for (size_t woken = 1; woken < pp_min(team->threads, pool.processors); woken++)
        pthread_cond_signal(&pool.posted);
}

static void withdraw(struct team *team)
{
    pthread_mutex_lock(&pool.mutex);
    struct team **link = &pool.teams;
    while (*link != team)
        link = &(*link)->next;
    *link = team->next;
    pthread_mutex_unlock(&pool.mutex);
    for (size_t helpers; (helpers = team->helpers) != 0;)
        if (!spin_while(&team->helpers, helpers))
            sleep_while(&team->helpers, helpers);
}

void pp_parallel(size_t threads, size_t tasks, pp_task *run, void *job)
{
    struct team team = {run, job, tasks, pp_min(threads, tasks), .next_thread = 1};
    const bool shared = team.threads > 1;
    if (shared)
        post(&team);
    run_tasks(&team, 0);
    if (shared)
        withdraw(&team);
}

/* A sleeper wakes when the lock is next released, and spins again. If it slept until its own turn,
 * one delay would put every task to sleep, and from then on each turn would wait for a wake-up.
 *
 * Each side writes its own counter and then reads the other's, all sequentially consistent, so
 * either the waiter sees the release or the releaser sees the sleeper. */
void pp_ticket_wait(struct pp_ticket_lock *lock, size_t task)
{
    for (size_t seen; (seen = lock->turn) != task;) {
        if (spin_while(&lock->turn, seen))
            continue;
        lock->sleepers++;
        sleep_while(&lock->turn, seen);
        lock->sleepers--;
    }
}

void pp_ticket_release(struct pp_ticket_lock *lock)
{
    lock->turn++;
    if (lock->sleepers == 0)
        return;
    pthread_mutex_lock(&pool.mutex);
    pthread_cond_broadcast(&pool.advanced);
    pthread_mutex_unlock(&pool.mutex);
}
