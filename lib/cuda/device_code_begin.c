#include "lib/cuda/device_code.h"

__extension__ const char pp_device_code_begin[0];
