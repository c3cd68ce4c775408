/* Checks of calls that must fail. */
#include "tests/support/refusal.h"

#include <ctype.h>
#include <string.h>

static bool is_name_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool has_word(const char *text, const char *word, size_t length)
{
    for (const char *at = text; *at; at++)
        if (strncmp(at, word, length) == 0 && (at == text || !is_name_part(at[-1])) &&
            !is_name_part(at[length]))
            return true;
    return false;
}

void check_failure(parprim_status got, parprim_status expected, const char *call, const char *word,
                   const char *file, int line)
{
    const char *message = parprim_last_error();
    if (got != expected)
        tap_fail("%s:%d: %s gave %s, expected %s", file, line, call, parprim_status_name(got),
                 parprim_status_name(expected));
    else if (expected != PARPRIM_OK && (!has_word(message, call, strcspn(call, "(")) ||
                                        (word && !has_word(message, word, strlen(word)))))
        tap_fail("%s:%d: \"%s\" should name the call and %s", file, line, message,
                 word ? word : "its cause");
}

void *stale_handle(void)
{
    static max_align_t object;
    return &object;
}

struct regions make_regions(void)
{
    struct regions regions = {0};
    regions.a = array_put(&regions.memory, NULL, 4 * REGION, 0);
    regions.b = regions.a + REGION;
    regions.c = regions.b + REGION;
    regions.d = regions.c + REGION;
    return regions;
}

void check_data_fault(const struct backend *backend, parprim_status got, const char *call,
                      const char *word, const char *file, int line)
{
    if (backend->is_gpu) {
        check_failure(got, PARPRIM_OK, call, NULL, file, line);
        got = parprim_synchronize(backend->context, backend->stream);
    }
    check_failure(got, PARPRIM_ERROR_DATA, call, word, file, line);
    if (parprim_synchronize(backend->context, backend->stream) != PARPRIM_OK)
        tap_fail("%s:%d: a second report followed: %s", file, line, parprim_last_error());
}
