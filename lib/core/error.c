/* Failure messages and status names. */
#include "lib/core/error.h"

#include "lib/core/sizes.h"

#include <parprim/context.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { CALL_NAME_BYTES = 64 };

static _Thread_local char cause[PP_MESSAGE_BYTES];
static _Thread_local char last_error[CALL_NAME_BYTES + PP_MESSAGE_BYTES];

void pp_note_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
}

const char *pp_failure_cause(void)
{
    return cause;
}

void pp_publish_failure(const char *call)
{
    (void)snprintf(last_error, sizeof last_error, "%s: %s", call, cause);
}

const char *parprim_last_error(void)
{
    return last_error;
}

void parprim_set_last_error(const char *text)
{
    const size_t length = text ? strnlen(text, sizeof last_error - 1) : 0;
    if (length > 0)
        memmove(last_error, text, length); /* it may be part of the present text */
    last_error[length] = '\0';
}

const char *parprim_status_name(parprim_status status)
{
    static const char *const names[] = {
        [PARPRIM_OK] = "PARPRIM_OK",
        [PARPRIM_ERROR_ARGUMENT] = "PARPRIM_ERROR_ARGUMENT",
        [PARPRIM_ERROR_UNSUPPORTED] = "PARPRIM_ERROR_UNSUPPORTED",
        [PARPRIM_ERROR_MEMORY] = "PARPRIM_ERROR_MEMORY",
        [PARPRIM_ERROR_NO_DEVICE] = "PARPRIM_ERROR_NO_DEVICE",
        [PARPRIM_ERROR_DEVICE] = "PARPRIM_ERROR_DEVICE",
        [PARPRIM_ERROR_FULL] = "PARPRIM_ERROR_FULL",
        [PARPRIM_ERROR_DATA] = "PARPRIM_ERROR_DATA",
    };
    return (unsigned)status < PP_LENGTH(names) ? names[status] : "unknown status";
}
