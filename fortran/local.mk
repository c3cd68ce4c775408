## The Fortran modules, made from the headers. They are installed as source, because a compiled
## module serves only one compiler.

fortrandir = $(includedir)
nodist_fortran_DATA = fortran/parprim.f90
if HAVE_MPI
nodist_fortran_DATA += fortran/parprim_mpi.f90
endif

## base.h goes first, as the others use its types.
fortran_headers = $(filter-out %/base.h %/mpi.h,$(sort $(call in_source,include/parprim/*.h)))
fortran_generator = fortran/module.awk include/parprim/base.h
write_module = $(MKDIR_P) $(@D) && $(AWK) -v template=$< $(1) -f $(filter %.awk %.h,$^) >$@.new && \
	mv $@.new $@

fortran/parprim.f90: fortran/parprim.f90.in $(fortran_generator) $(fortran_headers) Makefile
	$(AM_V_GEN)$(call write_module)

fortran/parprim_mpi.f90: fortran/parprim_mpi.f90.in $(fortran_generator) include/parprim/mpi.h Makefile
	$(AM_V_GEN)mpi=$$($(CC) -E $(MPI_CPPFLAGS) $(CPPFLAGS) -include mpi.h -xc /dev/null) && \
	    case $$(echo "$$mpi" | grep '^typedef .*[ *]MPI_Comm;') in \
	    *'*'*) communicator=pointer ;; \
	    *' int '*) communicator=integer ;; \
	    *) echo "$@: MPI_Comm is neither a pointer nor an int" >&2; exit 1 ;; \
	    esac && $(call write_module,-v communicator=$$communicator)

EXTRA_DIST += fortran/module.awk fortran/parprim.f90.in fortran/parprim_mpi.f90.in
CLEANFILES += $(nodist_fortran_DATA) $(nodist_fortran_DATA:=.new)
