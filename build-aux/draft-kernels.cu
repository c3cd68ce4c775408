// The one module of --enable-draft-kernels: library.mk puts every kernel file before this one.
// nvcc then parses the headers of CUDA and CUB once, which is most of what a draft takes.
