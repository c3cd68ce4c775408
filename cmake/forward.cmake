# The package's files are beside the libraries, where CUDPP has them.
include("${CMAKE_CURRENT_LIST_DIR}/../../@file@")
