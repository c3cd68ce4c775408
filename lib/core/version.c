/* The release of this library. */
#include <parprim/base.h>

#define TEXT(token) #token
#define RELEASE(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *parprim_version(void)
{
    return RELEASE(PARPRIM_VERSION_MAJOR, PARPRIM_VERSION_MINOR, PARPRIM_VERSION_PATCH);
}
