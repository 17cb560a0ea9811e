AC_PREREQ([2.69])
AC_INIT([tldecode], [0.1.0])
AC_CONFIG_SRCDIR([include/tldecode/tldecode.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])

AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT
LT_LIB_M
LIBS="$LIBM $LIBS"

m4_pattern_forbid([^PKG_(PROG|CHECK|INSTALL)], [pkg-config's macros are missing: install pkg-config])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_REQUIRE_AUX_FILE([tap-driver.sh])

# Only the tests need these, so it is `make check` that complains, not configure.
PKG_CHECK_MODULES([CHECK], [check >= 0.12], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AM_PATH_PYTHON([3.8], [], [:])
AM_CONDITIONAL([HAVE_PYTHON], [test "$PYTHON" != :])

WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
-Wmissing-prototypes -Wformat=2 -Wvla -Wno-missing-field-initializers"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile libtldecode.pc])
AC_OUTPUT
