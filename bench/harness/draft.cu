// The benchmark's one module with --enable-draft-kernels: local.mk puts every other before it.
