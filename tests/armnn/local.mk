if HAVE_ARMNN
check_PROGRAMS += tests/armnn/chain
AM_TESTS_ENVIRONMENT += export TLD_CHAIN='$(abs_top_builddir)/tests/armnn/chain$(EXEEXT)';
endif

tests_armnn_chain_SOURCES = tests/armnn/chain.cpp
tests_armnn_chain_CXXFLAGS = -Wall -Wextra -pthread
tests_armnn_chain_LDADD = -larmnn
EXTRA_DIST += tests/armnn/isolated.sh
