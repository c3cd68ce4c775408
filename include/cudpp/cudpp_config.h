/* For programs that include <cudpp/cudpp_config.h>. */
#include "../cudpp_config.h"
