/* The commonest 8-byte sequences of a file: a table counts them, two sorts rank them, and a scan
 * adds up how much of the file they cover. The result is the same on the GPU and the CPU.
 *
 *     cc 02-ngrams.c $(pkg-config --cflags --libs parprim)
 *
 * A sequence is a 64-bit key with its first byte on top, so keys sort in byte order. The input is
 * read a piece at a time, and the table grows with the distinct keys. If it reaches its limit, they
 * are counted in shares, with one pass over the input for each range of hash values, and only the
 * best of each share are kept. */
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
    BATCH_KEYS = 1 << 20, /* given to the table, or ranked, at a time */
    READ_BYTES = 1 << 16,
    LEAST_TABLE_KEYS = 16,
    FIRST_TABLE_KEYS = 1 << 18,
    CPU_TABLE_KEYS = 1 << 25,
    GPU_TABLE_KEYS = 1 << 28,
    EXIT_USAGE = 2
};

#define HASH_VALUES (UINT64_C(1) << 63)

static const char usage[] =
    "Usage: ngrams [--table-keys=N] [FILE]\n"
    "Counts every overlapping 8-byte sequence of FILE and prints the 20 commonest,\n"
    "each with the part of all sequences that it and those above it cover.\n"
    "With no FILE, or when FILE is -, reads standard input.\n"
    "\n"
    "  --table-keys=N  count at most N distinct sequences in one pass (default 2^25\n"
    "                  on the CPU, 2^28 on a GPU), and fewer if memory runs out.\n"
    "                  Memory follows their number, up to about 130 bytes times N.\n"
    "                  Past that, the rest of a pipe is kept in a temporary file.\n"
    "  --help          print this text\n"
    "\n"
    "The device used goes to standard error. To choose it, set PARPRIM_DEVICE to\n"
    "host or to a GPU's number.\n";

struct options {
    const char *path;
    size_t table_keys; /* 0 for the device's default */
};

struct place {
    size_t bytes; /* before it in the input */
    uint64_t key; /* the last 8 of them */
};

struct input {
    const char *name;
    FILE *file;
    struct place place;
    size_t size; /* SIZE_MAX until the end has been seen */
    /* Another pass begins at `restart`, which is `offset` in the file. That is -1 for a pipe. */
    struct place restart;
    long offset;
};

struct entries {
    uint64_t *keys, *counts;
    size_t count;
};

/* The keys whose hash is in [first, first + width). */
struct share {
    uint64_t first, width;
};

struct counter {
    parprim_context *context;
    parprim_table *table;
    parprim_plan *by_key, *by_count, *running_sum;
    size_t distinct, most_keys; /* in the table, now and at its limit */
    size_t batch_capacity;
    struct entries staged;  /* on the host: the batch that is not yet counted */
    struct entries batch;   /* on the device: what the table is given */
    struct entries leaders; /* on the device: the TOP best so far, then room for a batch */
    struct entries head;    /* on the host: what a pipe held before its restart */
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

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Input */

static struct input open_input(const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    struct input input = {.name = is_stdin ? "standard input" : path, .size = SIZE_MAX};
    input.file = is_stdin ? stdin : fopen(path, "rb");
    if (input.file == NULL)
        fail(input.name, strerror(errno));
    input.offset = ftell(input.file);
    return input;
}

static bool has_more(const struct input *input)
{
    return input->place.bytes < input->size;
}

/* Every pass ends where the first did, even if the file has grown since. */
static size_t read_bytes(struct input *input, unsigned char *bytes, size_t most)
{
    size_t wanted = smaller(most, input->size - input->place.bytes);
    size_t count = fread(bytes, 1, wanted, input->file);
    if (ferror(input->file))
        fail(input->name, strerror(errno));
    input->place.bytes += count;
    if (count < wanted) {
        if (input->size != SIZE_MAX)
            fail(input->name, "it shrank while it was being counted");
        input->size = input->place.bytes;
    }
    return count;
}

/* Reads on to the end, to learn the size. A pipe cannot be read again, so its rest is kept. */
static void prepare_restarts(struct input *input)
{
    static const char spool_name[] = "the temporary file for a pipe";
    FILE *spool = NULL;
    if (input->offset < 0) {
        spool = tmpfile();
        if (spool == NULL)
            fail(spool_name, strerror(errno));
        input->restart = input->place;
    }
    while (has_more(input)) {
        unsigned char bytes[READ_BYTES];
        size_t count = read_bytes(input, bytes, sizeof bytes);
        if (spool != NULL && (fwrite(bytes, 1, count, spool) != count || fflush(spool) != 0))
            fail(spool_name, strerror(errno));
    }
    if (spool != NULL) {
        fclose(input->file);
        input->file = spool;
        input->offset = 0;
    }
}

static void restart(struct input *input)
{
    if (fseek(input->file, input->offset, SEEK_SET) != 0)
        fail(input->name, strerror(errno));
    input->place = input->restart;
}

/* Below HASH_VALUES. Only two keys have any one hash, so a narrow enough share always fits. */
static uint64_t hash(uint64_t key)
{
    return key * UINT64_C(0xd6e8feb86659fd93) >> 1;
}

static bool is_in(struct share share, uint64_t key)
{
    return hash(key) - share.first < share.width;
}

/* Gathers the input's next keys of the share, until the input ends or they take half of `room`. */
static size_t gather(uint64_t *keys, size_t room, struct input *input, struct share share)
{
    size_t count = 0;
    uint64_t key = input->place.key;
    while (count <= room / 2 && has_more(input)) {
        unsigned char bytes[READ_BYTES];
        size_t before = input->place.bytes;
        size_t length = read_bytes(input, bytes, smaller(sizeof bytes, room - count));
        for (size_t i = 0; i < length; i++) {
            key = key << 8 | bytes[i];
            keys[count] = key; /* kept only if counted; a branch here would be unpredictable */
            count += before + i >= LENGTH - 1 && is_in(share, key);
        }
    }
    input->place.key = key;
    return count;
}

/* Counting and ranking. Every call goes to the default stream, NULL, and so runs in order. */

static struct entries allocate(parprim_context *context, size_t room, parprim_memory kind)
{
    void *memory;
    check(parprim_alloc(context, &memory, 2 * room * sizeof(uint64_t), kind));
    return (struct entries){memory, (uint64_t *)memory + room, 0};
}

static void copy(parprim_context *context, uint64_t *to, const uint64_t *from, size_t count)
{
    check(parprim_copy(context, to, from, count * sizeof(uint64_t), NULL));
}

static void set_limit(struct counter *c, size_t most_keys)
{
    c->most_keys = most_keys;
    c->batch_capacity = smaller(most_keys / 4, BATCH_KEYS);
}

static struct counter create_counter(parprim_context *context, size_t most_keys)
{
    struct counter c = {.context = context};
    set_limit(&c, most_keys);
    size_t ranked = TOP + c.batch_capacity;

    check(parprim_table_create(context, &c.table, PARPRIM_U64, PARPRIM_U64,
                               smaller(most_keys, FIRST_TABLE_KEYS),
                               PARPRIM_TABLE_GROW | PARPRIM_TABLE_LEAN));
    check(parprim_plan_sort(context, &c.by_key, PARPRIM_U64, sizeof(uint64_t), ranked,
                            PARPRIM_EXTERNAL_WORKSPACE));
    check(parprim_plan_sort(context, &c.by_count, PARPRIM_U64, sizeof(uint64_t), ranked,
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

    c.staged = allocate(context, c.batch_capacity, PARPRIM_MEMORY_PINNED);
    c.batch = allocate(context, c.batch_capacity, PARPRIM_MEMORY_DEVICE);
    c.leaders = allocate(context, ranked, PARPRIM_MEMORY_DEVICE);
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

/* Adds the staged keys, with their `counts` or else 1 each. It returns false, and leaves them
 * staged, if they might pass the limit or memory runs out. The table is then as it was. */
static bool count_batch(struct counter *c, bool with_counts)
{
    size_t count = c->staged.count, capacity;
    if (c->distinct + count > c->most_keys)
        return false;
    copy(c->context, c->batch.keys, c->staged.keys, count);
    copy(c->context, c->batch.counts, c->staged.counts, with_counts ? count : 0);
    parprim_status status = with_counts
                                ? parprim_table_accumulate(c->table, PARPRIM_SUM, c->batch.keys,
                                                           c->batch.counts, count, NULL)
                                : parprim_table_tally(c->table, c->batch.keys, count, NULL);
    if (status == PARPRIM_ERROR_MEMORY) {
        check(parprim_table_capacity(c->table, &capacity));
        set_limit(c, capacity);
        return false;
    }
    check(status);
    check(parprim_table_size(c->table, &c->distinct, NULL)); /* waits, which frees `staged` */
    return true;
}

/* Counts a share of the head and of the rest of the input, unless it does not fit. */
static bool count_share(struct counter *c, struct input *input, struct share share)
{
    for (size_t i = 0; i < c->head.count;) {
        for (c->staged.count = 0; i < c->head.count && c->staged.count < c->batch_capacity; i++) {
            c->staged.keys[c->staged.count] = c->head.keys[i];
            c->staged.counts[c->staged.count] = c->head.counts[i];
            c->staged.count += is_in(share, c->head.keys[i]);
        }
        if (!count_batch(c, true))
            return false;
    }
    while (has_more(input)) {
        c->staged.count = gather(c->staged.keys, c->batch_capacity, input, share);
        if (!count_batch(c, false))
            return false;
    }
    return true;
}

/* With room for `more` after them. */
static struct entries take_entries(const struct counter *c, size_t more, parprim_memory kind)
{
    struct entries entries = allocate(c->context, c->distinct + more, kind);
    entries.count = c->distinct;
    check(parprim_table_entries(c->table, entries.keys, entries.counts, NULL, c->distinct, NULL));
    check(parprim_synchronize(c->context, NULL));
    return entries;
}

/* Ranks the table's entries with the leaders, a batch at a time, and keeps the best as leaders. */
static void rank_share(struct counter *c, struct ranking *ranking)
{
    struct entries entries = take_entries(c, 0, PARPRIM_MEMORY_DEVICE);
    uint64_t *keys = c->leaders.keys, *counts = c->leaders.counts;
    for (size_t done = 0; done < entries.count; done += c->batch_capacity) {
        size_t added = smaller(entries.count - done, c->batch_capacity);
        size_t ranked = c->leaders.count + added;
        copy(c->context, keys + c->leaders.count, entries.keys + done, added);
        copy(c->context, counts + c->leaders.count, entries.counts + done, added);

        /* Sorts are stable, so equal counts stay in the order of their keys. */
        check(parprim_sort(c->by_key, keys, counts, keys, counts, ranked, NULL));
        check(parprim_sort(c->by_count, counts, keys, counts, keys, ranked, NULL));
        c->leaders.count = smaller(ranked, TOP);
    }
    check(parprim_free(c->context, entries.keys));
    ranking->distinct += entries.count;
    ranking->shares++;
}

/* The share from `first` on that should fill nine tenths of the table, less a batch, given that
 * `width` hash values held `distinct` keys. */
static struct share next_share(const struct counter *c, uint64_t first, uint64_t width,
                               size_t distinct)
{
    double room = (double)(c->most_keys - c->batch_capacity);
    double wanted = 1 + 0.9 * (double)width * room / (double)(distinct + 1);
    uint64_t left = HASH_VALUES - first;
    return (struct share){first, wanted < (double)left ? (uint64_t)wanted : left};
}

/* Goes on from a first pass that stopped. */
static void rank_in_shares(struct counter *c, struct input *input, struct ranking *ranking)
{
    if (input->offset < 0) {
        c->head = take_entries(c, c->staged.count, PARPRIM_MEMORY_PINNED);
        for (size_t i = 0; i < c->staged.count; i++) {
            c->head.keys[c->head.count] = c->staged.keys[i];
            c->head.counts[c->head.count++] = 1;
        }
    }
    double rate = (double)(c->distinct + c->staged.count) / (double)input->place.bytes;
    prepare_restarts(input);

    struct share share = next_share(c, 0, HASH_VALUES, (size_t)(rate * (double)input->size));
    while (share.first < HASH_VALUES) {
        check(parprim_table_clear(c->table, NULL));
        c->distinct = 0;
        restart(input);
        if (count_share(c, input, share)) {
            rank_share(c, ranking);
            share = next_share(c, share.first + share.width, share.width, c->distinct);
        } else { /* as if new keys kept coming at this rate, and at least twice what fits */
            size_t guess = c->most_keys * (input->size / (input->place.bytes + 1) + 2);
            share = next_share(c, share.first, share.width, guess);
        }
    }
}

static struct ranking rank_sequences(parprim_context *context, struct input *input,
                                     size_t table_keys)
{
    struct ranking ranking = {0};
    struct counter c = create_counter(context, table_keys);
    if (count_share(&c, input, (struct share){0, HASH_VALUES}))
        rank_share(&c, &ranking);
    else
        rank_in_shares(&c, input, &ranking);

    ranking.rows = c.leaders.count;
    copy(context, ranking.keys, c.leaders.keys, ranking.rows);
    copy(context, ranking.counts, c.leaders.counts, ranking.rows);
    check(parprim_scan(c.running_sum, c.leaders.counts, c.leaders.counts, ranking.rows, NULL));
    copy(context, ranking.covered, c.leaders.counts, ranking.rows);
    check(parprim_synchronize(context, NULL));
    destroy_counter(&c);
    return ranking;
}

/* Output */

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

static void print_ranking(size_t bytes, const struct ranking *ranking)
{
    size_t sequences = bytes < LENGTH ? 0 : bytes - LENGTH + 1;
    printf("bytes      %zu\nsequences  %zu\ndistinct   %zu\n", bytes, sequences, ranking->distinct);
    if (ranking->rows > 0)
        puts("\nrank       count  coverage  sequence");
    for (size_t i = 0; i < ranking->rows; i++) {
        double percent = 100.0 * (double)ranking->covered[i] / (double)sequences;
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
    struct options options = {NULL, 0};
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
    struct input input = open_input(options.path);

    parprim_context *context;
    const char *description;
    int device;
    check(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
    check(parprim_context_describe(context, &description));
    fprintf(stderr, "device     %s\n", description);
    check(parprim_context_device(context, &device));
    if (options.table_keys == 0)
        options.table_keys = device == PARPRIM_DEVICE_HOST ? CPU_TABLE_KEYS : GPU_TABLE_KEYS;

    struct ranking ranking = rank_sequences(context, &input, options.table_keys);
    check(parprim_context_destroy(context));
    if (ranking.shares > 1)
        fprintf(stderr, "shares     %zu\n", ranking.shares);

    print_ranking(input.size, &ranking);
    finish_output();
    fclose(input.file);
    return EXIT_SUCCESS;
}
