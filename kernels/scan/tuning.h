/* Scan's tuning, measured on an H100. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_TUNING_H
#define PP_KERNELS_SCAN_TUNING_H

#ifndef PP_SCAN_WARP_STRIPS
#define PP_SCAN_WARP_STRIPS 1
#endif
#ifndef PP_SCAN_SLOT_BYTES
#define PP_SCAN_SLOT_BYTES 128
#endif
#ifndef PP_SCAN_BLOCKS_PER_SM
#define PP_SCAN_BLOCKS_PER_SM 4
#endif

#endif
