# Every test program speaks TAP, so that `make check` counts cases and not programs.
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(tap_driver)

# A sanitizer's usual exit status, 1, would pass for the tool's own "damaged input".
AM_TESTS_ENVIRONMENT = \
	export TLDECODE='$(abs_top_builddir)/tldecode$(EXEEXT)'; \
	export TLD_BUILT_WITHOUT='$(BUILT_WITHOUT)'; \
	export CK_TAP_LOG_FILE_NAME=-; \
	export ASAN_OPTIONS="exitcode=99:$$ASAN_OPTIONS"; \
	export UBSAN_OPTIONS="exitcode=99:print_stacktrace=1:$$UBSAN_OPTIONS";

if HAVE_CHECK
include tests/unit/local.mk
endif
include tests/armnn/local.mk
include tests/cli/local.mk
include tests/fuzz/local.mk
include tests/trace/local.mk

check-local:
if !HAVE_CHECK
	@echo 'The unit tests need Check: install it (Debian: check) and configure again.' >&2; exit 1
endif
if !HAVE_PYTHON
	@echo 'The command-line tests need Python 3.8: install it and configure again.' >&2; exit 1
endif

EXTRA_DIST += tests/abi tests/installed.sh

installcheck-local:
	CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' PKG_CONFIG_PATH='$(pkgconfigdir)' \
		$(SHELL) $(top_srcdir)/tests/installed.sh '$(top_srcdir)'
