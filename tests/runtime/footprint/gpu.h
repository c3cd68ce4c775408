/* Facts about CUDA device 0, straight from the driver, which the process must have started. */
#ifndef FOOTPRINT_GPU_H
#define FOOTPRINT_GPU_H

/* Each gives -1 if the driver does not answer. */

long gpu_used_kib(void);      /* by all processes */
int gpu_architecture(void);   /* 90 for sm_90 */
int gpu_driver_version(void); /* 13000 for CUDA 13.0 */

#endif
