libengines_a_SOURCES += \
	%D%/counter.c %D%/counter.h \
	%D%/curve.c %D%/curve.h \
	%D%/html.c \
	%D%/kernels.c %D%/kernels.h \
	%D%/latency.c %D%/latency.h \
	%D%/names.c %D%/names.h \
	%D%/plot.c %D%/plot.h \
	%D%/rows.c \
	%D%/section.c %D%/section.h \
	%D%/summary.c %D%/summary.h \
	%D%/table.c %D%/table.h \
	%D%/tables.c %D%/tables.h \
	%D%/timeline.c %D%/timeline.h \
	%D%/track.c %D%/track.h

# html.c includes the style sheet and the script as lists of bytes, since C limits a string's length.
html_assets = %D%/report.css %D%/report.js
html_includes = %D%/report.css.inc %D%/report.js.inc
EXTRA_DIST += $(html_assets)
CLEANFILES += $(html_includes)

$(html_includes): $(html_assets)
	$(AM_V_GEN)$(MKDIR_P) %D% && bytes=$$(od -An -v -tu1 $(srcdir)/$(@:.inc=)) && \
		echo "$$bytes" | sed 's/[0-9][0-9]*/&,/g' >$@.tmp && mv $@.tmp $@

# Named through a variable, or Automake would take this for the whole rule and leave out its own.
html_object = %D%/libengines_a-html.$(OBJEXT)
$(html_object): $(html_includes)

.PHONY: html-includes
html-includes: $(html_includes)
