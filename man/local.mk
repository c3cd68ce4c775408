## The manual pages. Those of section 3 are made from the installed headers.

man_headers = $(sort $(addprefix $(srcdir)/,$(filter %.h,$(pkginclude_HEADERS))))
function_name = s/^PARPRIM_API .*[ *]\(parprim_[a-z0-9_]*\)(.*/\1/p
man_functions = $(shell sed -n '$(function_name)' $(man_headers))
api_pages = parprim $(patsubst %.h,parprim-%,$(notdir $(man_headers))) $(man_functions)

nodist_man1_MANS = man/man1/parprim.1
notrans_nodist_man3_MANS = $(api_pages:%=man/man3/%.3)

## The sources' date, so that builds are reproducible.
man_date = $$(date -u -d "@$${SOURCE_DATE_EPOCH:-$$(date -r $(srcdir)/ChangeLog +%s)}" +%F)

man/man1/parprim.1: man/parprim.1.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	    sed -e "s/@date[@]/$(man_date)/" -e 's/@version[@]/$(PACKAGE_VERSION)/' $< >$@

## $(call write_api_pages,FOLDER,HEADERS)
write_api_pages = $(AWK) -v directory=$(1) -v version=$(PACKAGE_VERSION) -v date=$(man_date) \
	-v docdir='$(docdir)' -f $(srcdir)/man/pages.awk $(2) $(srcdir)/include/parprim.h

## As patterns, the targets are all made by one run.
api_page_patterns = $(addprefix %/,$(addsuffix .3,$(api_pages)))
$(api_page_patterns): man/pages.awk $(man_headers) include/parprim.h Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(call write_api_pages,$(@D),$(man_headers))

EXTRA_DIST += man/pages.awk man/parprim.1.in
CLEANFILES += $(nodist_man1_MANS) $(notrans_nodist_man3_MANS)
