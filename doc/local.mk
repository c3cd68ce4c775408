## The manual. It is installed as it lies in the source tree, so that its links work, and so do the
## headers' citations, such as doc/coding.md.

dist_doc_DATA = README.md COPYING
manualdir = $(docdir)/doc
dist_manual_DATA = $(call in_source,doc/*.md doc/*.svg)

## `make html` puts it and the reference into the folder html. That has the MPI library's page in any
## build, as the manual links to it.
site_headers = $(sort $(wildcard $(srcdir)/include/parprim/*.h))

html-local: man/man1/parprim.1
	$(AM_V_at)rm -rf man/site && $(MKDIR_P) man/site && $(call write_api_pages,man/site,$(site_headers))
	$(AM_V_GEN)$(srcdir)/build-aux/site/build $(srcdir) html $(PACKAGE_VERSION) $< \
	    man/site/parprim.3 man/site/parprim-*.3

## Named as Automake names a Texinfo manual's folder, and like that removed whole.
sitedir = $(htmldir)/parprim.html

install-html-local: html-local
	$(MKDIR_P) '$(DESTDIR)$(sitedir)'
	$(INSTALL_DATA) html/* '$(DESTDIR)$(sitedir)'

uninstall-local: uninstall-site
clean-local: clean-site

.PHONY: uninstall-site clean-site
uninstall-site:
	rm -rf '$(DESTDIR)$(sitedir)'
clean-site:
	rm -rf html man/site

EXTRA_DIST += $(addprefix build-aux/site/,build page.awk style.css)
