# shellcheck shell=sh
# Settings for ranks on this machine alone. They are variables, not options, so that each version of
# Open MPI, and any other MPI, ignores those that it does not know.

# Shared memory only, by a method that containers allow; and no search for displays or fabrics.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,ofi,openib,uct,usnic OMPI_MCA_coll=^hcoll,ucc
export OMPI_MCA_osc=^ucx OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_smsc=^cma
export HWLOC_COMPONENTS=-gl,-opencl
export OMPI_MCA_plm_rsh_agent=false # no remote shell is wanted, or need be installed

# More ranks than processors, which must not spin while they wait.
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# MPI leaks. The test keeps its own books of the library's blocks and communicators.
export ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0"
