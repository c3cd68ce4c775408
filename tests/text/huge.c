/* Suffix arrays of texts that are long enough for the sort's largest routes. */
#include "tests/text/trial.h"

/* The GPU's sort takes other routes from this count on. */
TEST("suffixes of huge texts", HUGE_CASE)
{
    check_long_texts(32 * MIB + 1);
}
