## The packages that CMake's find_package() reads.

parprimcmakedir = $(libdir)/cmake/parprim
parprimcmake_DATA = cmake/parprim-config.cmake cmake/parprim-config-version.cmake
cmake_filled = $(parprimcmake_DATA) cmake/cudpp-targets.cmake

$(cmake_filled): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@libdir[@]|$(libdir)|' \
	    -e 's|@includedir[@]|$(includedir)|' -e 's|@version[@]|$(PACKAGE_VERSION)|' \
	    -e 's|@libraries[@]|$(strip $(CUDA_SYSTEM_LIBS) $(LIBS))|' $< >$@

## CUDPP has its files beside the libraries. find_package() does not look there by itself, so files
## that forward to them go where it does.
cudpp_package = cmake/cudpp-config.cmake cmake/cudpp-config-version.cmake
cudpp_forwarders = $(cudpp_package:cmake/%=cmake/found/%)

$(cudpp_forwarders): cmake/forward.cmake
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's|@file[@]|$(@F)|' $< >$@

if HAVE_CUDPP
cudppcmakedir = $(libdir)
cudppcmake_DATA = $(cudpp_package) cmake/cudpp-targets.cmake
cudppforwarddir = $(libdir)/cmake/cudpp
cudppforward_DATA = $(cudpp_forwarders)
endif

EXTRA_DIST += $(cmake_filled:=.in) $(cudpp_package) cmake/forward.cmake
CLEANFILES += $(cmake_filled) $(cudpp_forwarders)
