/* The calling thread's last failure. */
#ifndef PP_CORE_ERROR_H
#define PP_CORE_ERROR_H

#include <parprim/base.h>

enum { PP_MESSAGE_BYTES = 384 };

/* Notes why the present call fails, and gives `status`. The entry point's name is added later.
 * A macro, so that compilers and analysers see which status comes back. */
#define pp_fail(status, ...) (pp_note_failure(__VA_ARGS__), (parprim_status)(status))
void pp_note_failure(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* What pp_fail() last noted. Callers may recover from it: users see it only if it is published. */
const char *pp_failure_cause(void);

/* Makes the noted cause, under the entry point's name, the text of parprim_last_error(). */
void pp_publish_failure(const char *call);

#define PP_TRY(expression)                                                                         \
    do {                                                                                           \
        const parprim_status pp_try_status = (expression);                                         \
        if (pp_try_status != PARPRIM_OK)                                                           \
            return pp_try_status;                                                                  \
    } while (0)

#endif
