/* The two ends of the library's device code. Their objects are linked before and after the modules,
 * so that they land on either side of them in the section that nvcc puts fat binaries in. */
#ifndef PP_CUDA_DEVICE_CODE_H
#define PP_CUDA_DEVICE_CODE_H

#define PP_AMONG_DEVICE_CODE __attribute__((section(".nv_fatbin"), visibility("hidden")))

__extension__ extern const char pp_device_code_begin[0] PP_AMONG_DEVICE_CODE;
__extension__ extern const char pp_device_code_end[0] PP_AMONG_DEVICE_CODE;

#endif
