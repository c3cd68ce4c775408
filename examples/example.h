/* The chores that the examples from 03 on share. Define PROGRAM, the name in messages, first. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <inttypes.h>
#include <parprim.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static inline void check(parprim_status status)
{
    if (status != PARPRIM_OK) {
        fprintf(stderr, PROGRAM ": %s\n", parprim_last_error());
        exit(EXIT_FAILURE);
    }
}

/* What is not freed goes with the context. */
static inline void *allocate(parprim_context *context, size_t bytes, parprim_memory kind)
{
    void *memory;
    check(parprim_alloc(context, &memory, bytes, kind));
    return memory;
}

static inline uint32_t next_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

/* The exit status of a program that has printed its results. */
static inline int finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror(PROGRAM ": standard output");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

/* Exits after --help, or if there are more than `most` arguments. */
static inline void check_usage(int argc, char **argv, int most, const char *usage)
{
    if (argc - 1 > most) {
        fprintf(stderr, PROGRAM ": too many arguments\n%s", usage);
        exit(EXIT_USAGE);
    }
    if (argc > 1 && strcmp(argv[1], "--help") == 0) {
        fputs(usage, stdout);
        exit(finish_output());
    }
}

static inline size_t parse_number(const char *name, const char *argument, long least, long most)
{
    char *end;
    long number = strtol(argument, &end, 10);
    if (end == argument || *end != '\0' || number < least || number > most) {
        fprintf(stderr,
                PROGRAM ": %s is '%s', but must be a whole number from %ld to %ld\n"
                        "Try '" PROGRAM " --help'.\n",
                name, argument, least, most);
        exit(EXIT_USAGE);
    }
    return (size_t)number;
}

#endif
