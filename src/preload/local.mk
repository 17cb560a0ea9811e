# The two libraries of record --inject. They have rules of their own because they are shared even
# with --disable-shared, and because a sanitizer cannot be loaded into a program built without it.
preload_sources = %D%/hooks.c %D%/notes.c %D%/originals.c %D%/pacing.c %D%/runtimes.c
adapter_sources = %D%/adapter.cpp
if HAVE_ARMNN_STRATEGY
adapter_sources += %D%/labels.cpp
endif
preload_headers = %D%/adapter.h %D%/labels.hpp %D%/notes.h %D%/originals.h %D%/pacing.h \
	%D%/runtimes.h src/common/preload_notes.h src/lib/base/compiler.h
EXTRA_DIST += $(preload_sources) %D%/adapter.cpp %D%/labels.cpp $(preload_headers)

preload_flags = $(AM_CPPFLAGS) $(CPPFLAGS) $(LDFLAGS) $(PTHREAD_FLAGS) -shared -fPIC -fexceptions \
	-fvisibility=hidden -fno-sanitize=all -Wl,-z,defs

tldecode-preload.so: $(preload_sources) $(preload_headers) config.h
	$(AM_V_CCLD)$(CC) $(AM_CFLAGS) $(CFLAGS) $(preload_flags) -o $@ \
		$(preload_sources:%=$(srcdir)/%) -ldl

tldecode-armnn.so: $(adapter_sources) $(preload_headers) config.h
	$(AM_V_CXXLD)$(CXX) -std=c++17 $(WARNING_CXXFLAGS) $(ARMNN_CPPFLAGS) $(CXXFLAGS) \
		$(preload_flags) -o $@ $(adapter_sources:%=$(srcdir)/%) -larmnn

if HAVE_PRELOAD
preloaddir = $(pkglibdir)
preload_DATA = tldecode-preload.so tldecode-armnn.so
CLEANFILES += $(preload_DATA)
endif

.PHONY: preload
preload: $(preload_DATA)
