/* What this rank has handed to MPI, seen through the profiling interface. */
#ifndef TESTS_MPI_TRAFFIC_H
#define TESTS_MPI_TRAFFIC_H

#include <stddef.h>

extern struct traffic {
    size_t message_bytes, longest_message;
    size_t collective_bytes;
    size_t live_duplicates; /* of communicators */
} traffic;

void reset_byte_counts(void);

#endif
