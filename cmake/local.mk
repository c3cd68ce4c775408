## The packages that CMake's find_package() reads.

parprimcmakedir = $(libdir)/cmake/parprim
parprimcmake_DATA = cmake/parprim-config.cmake cmake/parprim-config-version.cmake
cmake_filled = $(parprimcmake_DATA) cmake/cudpp-targets.cmake

$(cmake_filled): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@libdir[@]|$(libdir)|' \
	    -e 's|@includedir[@]|$(includedir)|' -e 's|@version[@]|$(PACKAGE_VERSION)|' \
	    -e 's|@libraries[@]|$(strip $(CUDA_SYSTEM_LIBS) $(LIBS))|' $< >$@

cudpp_config = cmake/cudpp-config.cmake cmake/cudpp-config-version.cmake
cudpp_package = $(cudpp_config) cmake/cudpp-targets.cmake

## CUDPP installs its package beside the libraries, where find_package() does not look by itself. So its
## users' builds name that folder, as cudpp_DIR or to include the targets, and need these files there.
cudpp_forwarders = $(cudpp_package:cmake/%=cmake/forward/%)

$(cudpp_forwarders): cmake/forward.cmake
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's|@file[@]|$(@F)|' $< >$@

if HAVE_CUDPP
cudppcmakedir = $(libdir)/cmake/cudpp
cudppcmake_DATA = $(cudpp_package)
cudppforwarddir = $(libdir)
cudppforward_DATA = $(cudpp_forwarders)
endif

EXTRA_DIST += $(cmake_filled:=.in) $(cudpp_config) cmake/forward.cmake
CLEANFILES += $(cmake_filled) $(cudpp_forwarders)
