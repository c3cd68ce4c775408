# The package `cudpp`: the targets cudpp and cudpp_hash, and cudpp_INCLUDE_DIRS.
include("${CMAKE_CURRENT_LIST_DIR}/cudpp-targets.cmake")
get_target_property(cudpp_INCLUDE_DIRS cudpp INTERFACE_INCLUDE_DIRECTORIES)
