/* For programs that include <cudpp/cudpp.h>. */
#include "../cudpp.h"
