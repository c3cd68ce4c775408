/* Failures, and how the ranks come to share them. */
#include "lib/mpi/call.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void pp_mpi_fail(struct pp_mpi_call *call, parprim_status status, const char *format, ...)
{
    if (!pp_mpi_ok(call))
        return;
    call->outcome.status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(call->outcome.cause, sizeof call->outcome.cause, format, arguments);
    va_end(arguments);
}

void pp_mpi_note_status(struct pp_mpi_call *call, parprim_status status)
{
    if (status == PARPRIM_OK)
        return;
    /* Drops the name of a function that the user did not call. */
    const char *message = parprim_last_error();
    const char *colon = strstr(message, ": ");
    pp_mpi_fail(call, status, "%s", colon ? colon + 2 : message);
}

void pp_mpi_note_code(struct pp_mpi_call *call, int code)
{
    if (code == MPI_SUCCESS)
        return;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    (void)MPI_Error_string(code, text, &length);
    pp_mpi_fail(call, PARPRIM_ERROR_DEVICE, "MPI failed: %s", text);
}

bool pp_mpi_agree(struct pp_mpi_call *call)
{
    if (call->comm == MPI_COMM_NULL || call->is_shared)
        return pp_mpi_ok(call);
    int rank = 0;
    pp_mpi_note_code(call, MPI_Comm_rank(call->comm, &rank));
    int first = pp_mpi_ok(call) ? INT_MAX : rank;
    pp_mpi_note_code(call, MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, call->comm));
    if (first != INT_MAX) {
        pp_mpi_note_code(
            call, MPI_Bcast(&call->outcome, sizeof call->outcome, MPI_BYTE, first, call->comm));
        const struct pp_mpi_call told = *call;
        call->outcome.status = PARPRIM_OK;
        pp_mpi_fail(call, told.outcome.status, "on rank %d, %s", first, told.outcome.cause);
    }
    call->is_shared = !pp_mpi_ok(call);
    return pp_mpi_ok(call);
}

parprim_status pp_mpi_end(struct pp_mpi_call *call)
{
    if (!pp_mpi_agree(call)) {
        char message[2 * PP_MPI_CAUSE_BYTES];
        (void)snprintf(message, sizeof message, "%s: %s", call->name, call->outcome.cause);
        parprim_set_last_error(message);
    }
    return call->outcome.status;
}
