#include "kernels/common/bounds.h"

__extension__ const char pp_device_code_end[0];
