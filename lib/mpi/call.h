/* The outcome of one collective call.
 *
 * A rank that fails cannot just return, as the others would wait for it. It keeps its first
 * failure, skips its local work, and takes part in all communication up to the next agreement. */
#ifndef PP_MPI_CALL_H
#define PP_MPI_CALL_H

#include <parprim/mpi.h>
#include <stdbool.h>

enum { PP_MPI_CAUSE_BYTES = 384 };

struct pp_mpi_call {
    const char *name;
    MPI_Comm comm; /* MPI_COMM_NULL if no other rank is to be told */
    void *stream;
    bool is_shared; /* all ranks know of the failure */
    struct {
        parprim_status status;
        char cause[PP_MPI_CAUSE_BYTES];
    } outcome;
};

static inline struct pp_mpi_call pp_mpi_begin(const char *name, void *stream)
{
    return (struct pp_mpi_call){.name = name, .comm = MPI_COMM_NULL, .stream = stream};
}

static inline bool pp_mpi_ok(const struct pp_mpi_call *call)
{
    return call->outcome.status == PARPRIM_OK;
}

void pp_mpi_fail(struct pp_mpi_call *call, parprim_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define pp_mpi_refuse(call, ...) pp_mpi_fail(call, PARPRIM_ERROR_ARGUMENT, __VA_ARGS__)

/* These take what a function of libparprim, or of MPI, returned. */
void pp_mpi_note_status(struct pp_mpi_call *call, parprim_status status);
void pp_mpi_note_code(struct pp_mpi_call *call, int code);

/* Calls libparprim, unless this rank has failed. */
#define PP_MPI_LOCAL(call, expression)                                                             \
    pp_mpi_note_status(call, pp_mpi_ok(call) ? (expression) : PARPRIM_OK)

/* Collective. Tells whether all ranks are well; if not, all take the first one's failure. */
bool pp_mpi_agree(struct pp_mpi_call *call);

/* Agrees, and makes any failure the text of parprim_last_error(). */
parprim_status pp_mpi_end(struct pp_mpi_call *call);

#endif
