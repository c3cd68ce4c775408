/* For programs that include <cudpp/cudpp_config.h>. This brings that in, installed or not. */
#include "../cudpp.h"
