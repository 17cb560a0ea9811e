if HAVE_ARMNN
check_PROGRAMS += tests/armnn/chain tests/armnn/plain tests/armnn/traced tests/armnn/unruly
AM_TESTS_ENVIRONMENT += export TLD_CHAIN='$(abs_top_builddir)/tests/armnn/chain$(EXEEXT)';
AM_TESTS_ENVIRONMENT += export TLD_PLAIN='$(abs_top_builddir)/tests/armnn/plain$(EXEEXT)';
check_DATA = tests/armnn/plain.so tests/armnn/other.so
CLEANFILES += $(check_DATA)
endif
if HAVE_ARMNN_STRATEGY
check_PROGRAMS += tests/armnn/mixed
AM_TESTS_ENVIRONMENT += export TLD_MIXED='$(abs_top_builddir)/tests/armnn/mixed$(EXEEXT)';
endif

tests_armnn_chain_SOURCES = tests/armnn/chain.cpp
tests_armnn_chain_CXXFLAGS = -Wall -Wextra -pthread
tests_armnn_chain_CPPFLAGS = $(AM_CPPFLAGS) -DTLD_TRACE_DISABLE
tests_armnn_chain_LDADD = -larmnn
tests_armnn_plain_SOURCES = tests/armnn/plain.cpp
tests_armnn_plain_CXXFLAGS = $(tests_armnn_chain_CXXFLAGS)
tests_armnn_plain_LDADD = -larmnn
# The chain again, with a region around each inference.
tests_armnn_traced_SOURCES = tests/armnn/chain.cpp
tests_armnn_traced_CXXFLAGS = $(tests_armnn_chain_CXXFLAGS)
# The library may have been built with a sanitizer.
tests_armnn_traced_LDFLAGS = $(CFLAGS)
tests_armnn_traced_LDADD = -larmnn libtldecode-trace.la
tests_armnn_unruly_SOURCES = tests/armnn/unruly.cpp
tests_armnn_unruly_CXXFLAGS = $(tests_armnn_chain_CXXFLAGS)
tests_armnn_unruly_LDADD = -larmnn
tests_armnn_mixed_SOURCES = tests/armnn/mixed.cpp
tests_armnn_mixed_CXXFLAGS = $(tests_armnn_chain_CXXFLAGS)
tests_armnn_mixed_LDADD = -larmnn
EXTRA_DIST += tests/armnn/application.hpp tests/armnn/isolated.sh tests/armnn/other.cpp \
	tests/armnn/python_app.py

# Libraries for Python to load with dlopen(), which rules out sanitizers.
plugin_flags = $(CPPFLAGS) $(CXXFLAGS) $(LDFLAGS) -Wall -Wextra -shared -fPIC -fno-sanitize=all
tests/armnn/plain.so: tests/armnn/plain.cpp tests/armnn/application.hpp
	@$(MKDIR_P) tests/armnn
	$(AM_V_CXXLD)$(CXX) $(plugin_flags) -o $@ $(srcdir)/tests/armnn/plain.cpp -larmnn
tests/armnn/other.so: tests/armnn/other.cpp
	@$(MKDIR_P) tests/armnn
	$(AM_V_CXXLD)$(CXX) $(plugin_flags) -o $@ $(srcdir)/tests/armnn/other.cpp
