/* For programs that include <cudpp/cudpp_hash.h>. */
#include "../cudpp_hash.h"
