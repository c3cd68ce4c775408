# For builds that look for this file beside the libraries, where CUDPP installs it.
include("${CMAKE_CURRENT_LIST_DIR}/cmake/cudpp/@file@")
