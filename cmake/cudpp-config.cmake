# The package `cudpp`: the targets cudpp and cudpp_hash, and variables that name them and the headers.
include("${CMAKE_CURRENT_LIST_DIR}/cudpp-targets.cmake")

# Projects' own FindCUDPP modules spell these in capitals, and in the singular too.
foreach(_cudpp_name cudpp CUDPP)
    get_target_property(${_cudpp_name}_INCLUDE_DIRS cudpp INTERFACE_INCLUDE_DIRECTORIES)
    set(${_cudpp_name}_INCLUDE_DIR "${${_cudpp_name}_INCLUDE_DIRS}")
    set(${_cudpp_name}_LIBRARIES cudpp_hash cudpp)
    set(${_cudpp_name}_LIBRARY cudpp)
endforeach()
