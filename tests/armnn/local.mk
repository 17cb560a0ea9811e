if HAVE_ARMNN
check_PROGRAMS += tests/armnn/chain tests/armnn/plain
AM_TESTS_ENVIRONMENT += export TLD_CHAIN='$(abs_top_builddir)/tests/armnn/chain$(EXEEXT)';
AM_TESTS_ENVIRONMENT += export TLD_PLAIN='$(abs_top_builddir)/tests/armnn/plain$(EXEEXT)';
endif

tests_armnn_chain_SOURCES = tests/armnn/chain.cpp
tests_armnn_chain_CXXFLAGS = -Wall -Wextra -pthread
tests_armnn_chain_LDADD = -larmnn
tests_armnn_plain_SOURCES = tests/armnn/plain.cpp
tests_armnn_plain_CXXFLAGS = $(tests_armnn_chain_CXXFLAGS)
tests_armnn_plain_LDADD = -larmnn
EXTRA_DIST += tests/armnn/isolated.sh
