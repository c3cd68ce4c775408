/* The commonest 8-byte sequences of a file: a table counts them, two sorts rank them, and a scan
 * adds up how much of the file they cover. The result is the same on the GPU and the CPU.
 *
 *     cc 02-ngrams.c $(pkg-config --cflags --libs parprim)
 *
 * A sequence is a 64-bit key with its first byte on top, so keys sort in byte order. A file can
 * have more distinct keys than the table holds. Then they are counted in shares, with one pass over
 * the file for each range of hash values, and only the best of each share are kept. */
#include <errno.h>
#include <inttypes.h>
#include <parprim.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LENGTH = 8,           /* bytes in a sequence */
    TOP = 20,             /* sequences to print */
    BATCH_KEYS = 1 << 22, /* given to the table at a time */
    LEAST_TABLE_KEYS = 16,
    DEFAULT_TABLE_KEYS = 1 << 26,
    EXIT_USAGE = 2
};

#define HASH_VALUES (UINT64_C(1) << 63)

static const char usage[] =
    "Usage: ngrams [--table-keys=N] [FILE]\n"
    "Counts every overlapping 8-byte sequence of FILE and prints the 20 commonest,\n"
    "each with the part of all sequences that it and those above it cover.\n"
    "With no FILE, or when FILE is -, reads standard input.\n"
    "\n"
    "  --table-keys=N  count at most N distinct sequences in one pass (default 2^26).\n"
    "                  Memory is the file's size and up to about 70 bytes times N.\n"
    "  --help          print this text\n"
    "\n"
    "The device used goes to standard error. To choose it, set PARPRIM_DEVICE to\n"
    "host or to a GPU's number.\n";

struct options {
    const char *path;
    size_t table_keys;
};

struct text {
    unsigned char *bytes;
    size_t size;
    size_t sequences;
};

/* The keys whose hash is in [first, first + width). */
struct share {
    uint64_t first, width;
};

struct counter {
    parprim_context *context;
    parprim_table *table;
    parprim_plan *by_key, *by_count, *running_sum;
    size_t capacity, batch_capacity;
    uint64_t *staged;        /* on the host: the batch being gathered */
    uint64_t *batch, *ones;  /* on the device: what the table accumulates */
    uint64_t *keys, *counts; /* on the device: the `leaders`, then room for a share's entries */
    size_t leaders;          /* how many of the best so far are kept: at most TOP */
};

struct ranking {
    size_t distinct, shares, rows;
    uint64_t keys[TOP], counts[TOP], covered[TOP];
};

/* Errors */

static _Noreturn void fail(const char *subject, const char *cause)
{
    fprintf(stderr, "ngrams: %s: %s\n", subject, cause);
    exit(EXIT_FAILURE);
}

static void check(parprim_status status)
{
    if (status == PARPRIM_OK)
        return;
    fprintf(stderr, "ngrams: %s\n", parprim_last_error());
    if (status == PARPRIM_ERROR_MEMORY)
        fputs("ngrams: a smaller --table-keys needs less memory\n", stderr);
    exit(EXIT_FAILURE);
}

/* Counting and ranking. Every call goes to the default stream, NULL, and so runs in order. */

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static uint64_t *allocate(parprim_context *context, size_t count, parprim_memory kind)
{
    void *memory;
    check(parprim_alloc(context, &memory, count * sizeof(uint64_t), kind));
    return memory;
}

static void copy(parprim_context *context, uint64_t *to, const uint64_t *from, size_t count)
{
    check(parprim_copy(context, to, from, count * sizeof(uint64_t), NULL));
}

/* All memory is taken here: running a plan or filling a table allocates nothing. */
static struct counter create_counter(parprim_context *context, size_t capacity)
{
    struct counter c = {.context = context, .capacity = capacity};
    size_t entries = TOP + capacity;

    check(parprim_table_create(context, &c.table, PARPRIM_U64, PARPRIM_U64, capacity, 0));
    check(parprim_plan_sort(context, &c.by_key, PARPRIM_U64, sizeof(uint64_t), entries,
                            PARPRIM_EXTERNAL_WORKSPACE));
    check(parprim_plan_sort(context, &c.by_count, PARPRIM_U64, sizeof(uint64_t), entries,
                            PARPRIM_EXTERNAL_WORKSPACE | PARPRIM_DESCENDING));
    check(parprim_plan_scan(context, &c.running_sum, PARPRIM_U64, PARPRIM_SUM, TOP, 0));

    /* The sorts take turns, so one workspace serves both. */
    size_t key_bytes, count_bytes;
    check(parprim_plan_workspace_bytes(c.by_key, &key_bytes));
    check(parprim_plan_workspace_bytes(c.by_count, &count_bytes));
    size_t bytes = key_bytes > count_bytes ? key_bytes : count_bytes;
    void *workspace;
    check(parprim_alloc(context, &workspace, bytes, PARPRIM_MEMORY_DEVICE));
    check(parprim_plan_set_workspace(c.by_key, workspace, bytes));
    check(parprim_plan_set_workspace(c.by_count, workspace, bytes));

    c.batch_capacity = smaller(capacity, BATCH_KEYS);
    c.staged = allocate(context, c.batch_capacity, PARPRIM_MEMORY_PINNED);
    c.batch = allocate(context, c.batch_capacity, PARPRIM_MEMORY_DEVICE);
    c.ones = allocate(context, c.batch_capacity, PARPRIM_MEMORY_DEVICE);
    c.keys = allocate(context, entries, PARPRIM_MEMORY_DEVICE);
    c.counts = allocate(context, entries, PARPRIM_MEMORY_DEVICE);

    for (size_t i = 0; i < c.batch_capacity; i++)
        c.staged[i] = 1;
    copy(context, c.ones, c.staged, c.batch_capacity);
    check(parprim_synchronize(context, NULL)); /* before `staged` is written again */
    return c;
}

/* The arrays need no parprim_free(): they go with the context. */
static void destroy_counter(const struct counter *c)
{
    check(parprim_plan_destroy(c->running_sum));
    check(parprim_plan_destroy(c->by_count));
    check(parprim_plan_destroy(c->by_key));
    check(parprim_table_destroy(c->table));
}

/* Below HASH_VALUES. Only two keys have any one hash, so a narrow enough share always fits. */
static uint64_t hash(uint64_t key)
{
    return key * UINT64_C(0xd6e8feb86659fd93) >> 1;
}

/* Gathers up to `room` keys of the share, from sequence *position on, and moves *position. */
static size_t gather(uint64_t *keys, size_t room, struct text text, size_t *position,
                     struct share share)
{
    size_t count = 0, at = *position;
    uint64_t key = 0;
    for (int i = 0; i < LENGTH - 1; i++)
        key = key << 8 | text.bytes[at + i];
    for (; at < text.sequences && count < room; at++) {
        key = key << 8 | text.bytes[at + LENGTH - 1];
        keys[count] = key; /* kept only if counted; a branch here would be unpredictable */
        count += hash(key) - share.first < share.width;
    }
    *position = at;
    return count;
}

/* Counts a share in the table and sets *distinct to its number of keys. If they do not fit, it
 * stops at once, returns false, and sets *distinct to a guess. */
static bool count_share(const struct counter *c, struct text text, struct share share,
                        size_t *distinct)
{
    check(parprim_table_clear(c->table, NULL));
    for (size_t position = 0; position < text.sequences;) {
        size_t count = gather(c->staged, c->batch_capacity, text, &position, share);
        copy(c->context, c->batch, c->staged, count);
        check(parprim_table_accumulate(c->table, PARPRIM_SUM, c->batch, c->ones, count, NULL));

        /* This waits, which also frees `staged` for the next batch. */
        parprim_status status = parprim_table_size(c->table, distinct, NULL);
        if (status == PARPRIM_ERROR_FULL) {
            /* As if new keys kept coming at this rate, and at least twice what fits. */
            size_t times_too_many = text.sequences / position + 1;
            *distinct = c->capacity * times_too_many;
            return false;
        }
        check(status);
    }
    return true;
}

/* Ranks the table's entries together with the leaders, and keeps the best as the new leaders. */
static void rank_share(struct counter *c, size_t distinct)
{
    size_t entries = c->leaders + distinct;
    check(parprim_table_entries(c->table, c->keys + c->leaders, c->counts + c->leaders, NULL,
                                distinct, NULL));

    /* Sorts are stable, so equal counts stay in the order of their keys. */
    check(parprim_sort(c->by_key, c->keys, c->counts, c->keys, c->counts, entries, NULL));
    check(parprim_sort(c->by_count, c->counts, c->keys, c->counts, c->keys, entries, NULL));
    c->leaders = smaller(entries, TOP);
}

/* The share from `first` on that should fill nine tenths of the table, given that `width` hash
 * values held `distinct` keys. */
static struct share next_share(uint64_t first, uint64_t width, size_t distinct, size_t capacity)
{
    double wanted = 1 + 0.9 * (double)width * (double)capacity / (double)(distinct + 1);
    uint64_t left = HASH_VALUES - first;
    return (struct share){first, wanted < (double)left ? (uint64_t)wanted : left};
}

static struct ranking rank_sequences(parprim_context *context, struct text text, size_t table_keys)
{
    struct ranking ranking = {0};
    if (text.sequences == 0)
        return ranking;
    struct counter c = create_counter(context, smaller(text.sequences, table_keys));

    /* The first try takes all keys, and for most files it is the only one. */
    for (struct share share = {0, HASH_VALUES}; share.first < HASH_VALUES;) {
        size_t distinct = 0;
        if (count_share(&c, text, share, &distinct)) {
            rank_share(&c, distinct);
            ranking.distinct += distinct;
            ranking.shares++;
            share.first += share.width;
        }
        share = next_share(share.first, share.width, distinct, c.capacity);
    }

    ranking.rows = c.leaders;
    copy(context, ranking.keys, c.keys, ranking.rows);
    copy(context, ranking.counts, c.counts, ranking.rows);
    check(parprim_scan(c.running_sum, c.counts, c.counts, ranking.rows, NULL));
    copy(context, ranking.covered, c.counts, ranking.rows);
    check(parprim_synchronize(context, NULL));
    destroy_counter(&c);
    return ranking;
}

/* Input and output */

/* Keeps the whole input, because a pipe cannot be read again for the next share. */
static struct text read_text(const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    if (file == NULL)
        fail(name, strerror(errno));

    struct text text = {0};
    for (size_t room = 1 << 16; !feof(file); room += room / 2) {
        unsigned char *grown = realloc(text.bytes, room);
        if (grown == NULL)
            fail(name, "too large to hold in memory");
        text.bytes = grown;
        text.size += fread(text.bytes + text.size, 1, room - text.size, file);
        if (ferror(file))
            fail(name, strerror(errno));
    }
    if (!is_stdin)
        fclose(file);
    text.sequences = text.size < LENGTH ? 0 : text.size - LENGTH + 1;
    return text;
}

/* Only printable ASCII goes out as it is, so that no file can send commands to the terminal. */
static void print_sequence(uint64_t key)
{
    for (int shift = 8 * (LENGTH - 1); shift >= 0; shift -= 8) {
        unsigned char byte = (unsigned char)(key >> shift);
        if (byte == '\n')
            fputs("\\n", stdout);
        else if (byte == '"' || byte == '\\')
            printf("\\%c", byte);
        else if (byte >= ' ' && byte <= '~')
            putchar(byte);
        else
            printf("\\x%02x", byte);
    }
}

static void print_ranking(struct text text, const struct ranking *ranking)
{
    printf("bytes      %zu\nsequences  %zu\ndistinct   %zu\n", text.size, text.sequences,
           ranking->distinct);
    if (ranking->rows > 0)
        puts("\nrank       count  coverage  sequence");
    for (size_t i = 0; i < ranking->rows; i++) {
        double percent = 100.0 * (double)ranking->covered[i] / (double)text.sequences;
        printf("%4zu %11" PRIu64 " %8.3f%%  \"", i + 1, ranking->counts[i], percent);
        print_sequence(ranking->keys[i]);
        puts("\"");
    }
}

static void finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("standard output", strerror(errno));
}

/* The command line */

static _Noreturn void refuse(const char *argument, const char *cause)
{
    fprintf(stderr, "ngrams: %s: %s\nTry 'ngrams --help'.\n", argument, cause);
    exit(EXIT_USAGE);
}

static struct options parse_options(int argc, char **argv)
{
    static const char table_option[] = "--table-keys=";
    struct options options = {NULL, DEFAULT_TABLE_KEYS};
    bool options_ended = false;

    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i];
        if (options_ended || argument[0] != '-' || argument[1] == '\0') {
            if (options.path != NULL)
                refuse(argument, "only one file can be counted");
            options.path = argument;
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (strcmp(argument, "--help") == 0) {
            fputs(usage, stdout);
            finish_output();
            exit(EXIT_SUCCESS);
        } else if (strncmp(argument, table_option, strlen(table_option)) == 0) {
            char *end;
            long long keys = strtoll(argument + strlen(table_option), &end, 10);
            if (*end != '\0' || keys < LEAST_TABLE_KEYS)
                refuse(argument, "needs a whole number, 16 or more");
            options.table_keys = (size_t)keys;
        } else {
            refuse(argument, "unknown option");
        }
    }
    if (options.path == NULL)
        options.path = "-";
    return options;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct text text = read_text(options.path);

    parprim_context *context;
    const char *device;
    check(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    check(parprim_context_describe(context, &device));
    fprintf(stderr, "device     %s\n", device);

    struct ranking ranking = rank_sequences(context, text, options.table_keys);
    check(parprim_context_destroy(context));
    if (ranking.shares > 1)
        fprintf(stderr, "shares     %zu\n", ranking.shares);

    print_ranking(text, &ranking);
    finish_output();
    free(text.bytes);
    return EXIT_SUCCESS;
}
