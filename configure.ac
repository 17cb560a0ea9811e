AC_PREREQ([2.69])
AC_INIT([tldecode], [0.2.0])
AC_CONFIG_SRCDIR([include/tldecode/tldecode.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])

AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
# Only for src/preload and tests/armnn; finding none is no error.
AC_PROG_CXX
AC_SYS_LARGEFILE
: "${ARFLAGS=cr}" "${AR_FLAGS=cr}"
AM_PROG_AR
AC_SUBST([ARFLAGS])
LT_INIT
LT_LIB_M
LIBS="$LIBM $LIBS"

# Only the recording side has threads, so the flag stays out of LIBS.
AC_SUBST([PTHREAD_FLAGS], [-pthread])

# Android's C library lacks these; see src/trace/libc.h.
AC_CHECK_DECLS([pthread_setcancelstate, secure_getenv, program_invocation_short_name], [], [], [[
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
]])

m4_pattern_forbid([^PKG_(PROG|CHECK|INSTALL)], [pkg-config's macros are missing: install pkg-config])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl TLD_REFUSE_OLD(MODULE, VERSION, REMEDY)
AC_DEFUN([TLD_REFUSE_OLD], [
  PKG_CHECK_EXISTS([$1 < $2], [
    old_version=`$PKG_CONFIG --modversion $1`
    AC_MSG_ERROR([$1 $old_version is too old: install $2 or later$3])
  ])
])

# Only the tool is linked to these; the library needs nothing but libc.
TLD_REFUSE_OLD([libpcap], [1.9.1])
PKG_CHECK_MODULES([PCAP], [libpcap], [],
  [AC_MSG_ERROR([pkg-config cannot find libpcap: install 1.9.1 or later (Debian: libpcap-dev)])])
TOOL_CFLAGS=$PCAP_CFLAGS
TOOL_LIBS=$PCAP_LIBS
AC_SUBST([TOOL_CFLAGS])
AC_SUBST([TOOL_LIBS])

dnl TLD_OPTIONAL(NAME, PREFIX, MODULE, VERSION, PURPOSE)
dnl Uses the pkg-config MODULE if it is there, and defines HAVE_PREFIX. One older than VERSION is an
dnl error. --without-NAME turns it off, and --with-NAME makes its absence an error too.
dnl BUILT_WITHOUT lists the absent, for the tests.
AC_SUBST([BUILT_WITHOUT])
AC_DEFUN([TLD_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1], [$5 (default: if found)])])
  AS_IF([test "$AS_TR_SH([with_$1])" != no], [
    TLD_REFUSE_OLD([$3], [$4], [, or give --without-$1])
    PKG_CHECK_MODULES([$2], [$3], [
      AC_DEFINE([HAVE_$2], [1], [Define to $5.])
      TOOL_CFLAGS="$TOOL_CFLAGS $$2_CFLAGS"
      TOOL_LIBS="$TOOL_LIBS $$2_LIBS"
    ], [
      AS_IF([test "$AS_TR_SH([with_$1])" = yes],
        [AC_MSG_ERROR([--with-$1 was given, but pkg-config cannot find $3])])
      AS_TR_SH([with_$1])=no
    ])
  ])
  AS_IF([test "$AS_TR_SH([with_$1])" = no], [BUILT_WITHOUT="$BUILT_WITHOUT $1"])
  AM_CONDITIONAL([HAVE_$2], [test "$AS_TR_SH([with_$1])" != no])
])

# debian/control repeats these versions.
TLD_OPTIONAL([zlib], [ZLIB], [zlib], [1.2.5.2], [read gzip files])
TLD_OPTIONAL([zstd], [ZSTD], [libzstd], [1.4.0], [read zstd files])
TLD_OPTIONAL([lzma], [LZMA], [liblzma], [5.0.0], [read xz files])
TLD_OPTIONAL([libarchive], [LIBARCHIVE], [libarchive], [3.2.0], [read zipped Streamline captures])
TLD_OPTIONAL([expat], [EXPAT], [expat], [2.0.0], [read the counters of Streamline captures])
TLD_OPTIONAL([json-c], [JSON_C], [json-c], [0.14], [read JSON])
TLD_OPTIONAL([sqlite3], [SQLITE], [sqlite3], [3.24.0], [write SQLite databases])

# Only the tracing benchmark uses LTTng, as a yardstick.
PKG_CHECK_MODULES([LTTNG], [lttng-ust >= 2.13],
  [AC_DEFINE([HAVE_LTTNG], [1], [Define if bench/tracepoints can be built.])], [:])

AC_REQUIRE_AUX_FILE([tap-driver.sh])

# Only the tests need these, so it is `make check` that complains, not configure.
PKG_CHECK_MODULES([CHECK], [check >= 0.12], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AM_PATH_PYTHON([3.8], [], [:])
AM_CONDITIONAL([HAVE_PYTHON], [test "$PYTHON" != :])

# The libraries of record --inject. An object from the C compiler is linked into the trial, since a
# cross build that has no C++ compiler of its own is given this machine's.
AC_ARG_WITH([armnn], [AS_HELP_STRING([--with-armnn], [build record --inject (default: if found)])])
AS_IF([test "$with_armnn" != no], [
  AC_CACHE_CHECK([for the Arm NN to inject into], [tld_cv_preload], [
    saved_LIBS=$LIBS
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int from_c;]])], [mv conftest.$OBJEXT conftest_c.$OBJEXT])
    AC_COMPUTE_INT([armnn_major], [ARMNN_MAJOR_VERSION], [#include <armnn/Version.hpp>],
      [armnn_major=0])
    AS_IF([test "$armnn_major" -ge 22], [
      LIBS="$CFLAGS conftest_c.$OBJEXT -larmnn $LIBS"
      AC_LANG_PUSH([C++])
      AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <armnn/ArmNN.hpp>]], [[armnn::IRuntime::Create({});]])],
        [tld_cv_preload=libarmnn.so.$armnn_major], [tld_cv_preload=no])
      AC_LANG_POP([C++])
    ], [tld_cv_preload=no])
    LIBS=$saved_LIBS
    rm -f conftest_c.$OBJEXT
  ])
], [tld_cv_preload=no])
AS_IF([test "$tld_cv_preload" != no], [preload_armnn=$tld_cv_preload],
  [test "$with_armnn" = yes],
  [AC_MSG_ERROR([--with-armnn was given, but there is no Arm NN 20.08 or later, or no C++ compiler])],
  [preload_armnn= BUILT_WITHOUT="$BUILT_WITHOUT armnn"])
AC_DEFINE_UNQUOTED([PRELOAD_ARMNN], ["$preload_armnn"],
  [The soname of the Arm NN that record --inject is built for, or empty.])
AM_CONDITIONAL([HAVE_PRELOAD], [test "$preload_armnn"])

# Layers are described with release 23.08 and later. Its timeline headers name each other from a
# folder of their own.
armnn_strategy=no
AS_IF([test "$preload_armnn" && test "${preload_armnn##*.}" -ge 33], [
  armnn_folder=`echo '#include <armnn/Version.hpp>' | $CC $CPPFLAGS -E - |
    sed -n 's|^# 1 "\(.*\)/Version.hpp".*|\1|p'`
  AS_IF([test -f "$armnn_folder/profiling/client/include/TimelineUtilityMethods.hpp"], [
    armnn_strategy=yes
    AC_SUBST([ARMNN_CPPFLAGS], ["-isystem '$armnn_folder/profiling'"])
    AC_DEFINE([HAVE_ARMNN_STRATEGY], [1], [Define if record --inject can describe layers.])
  ])
])
AM_CONDITIONAL([HAVE_ARMNN_STRATEGY], [test "$armnn_strategy" = yes])

# The end-to-end tests are skipped without Arm NN. Its backends are plug-ins, which only a run finds.
AC_CACHE_CHECK([for Arm NN with the CpuRef backend], [tld_cv_armnn], [
  AC_LANG_PUSH([C++])
  saved_LIBS=$LIBS
  LIBS="-larmnn $LIBS"
  AC_RUN_IFELSE([AC_LANG_PROGRAM([[#include <armnn/ArmNN.hpp>]], [[
    armnn::IRuntime::CreationOptions options;
    options.m_ProfilingOptions.m_TimelineEnabled = false;
    return !armnn::IRuntime::Create(options)->GetDeviceSpec().GetSupportedBackends().count("CpuRef");
  ]])], [tld_cv_armnn=yes], [tld_cv_armnn=no], [tld_cv_armnn=no])
  LIBS=$saved_LIBS
  AC_LANG_POP([C++])
])
AS_IF([test "$tld_cv_armnn" = yes],
  [AC_DEFINE([HAVE_ARMNN], [1], [Define if tests/armnn can be built.])])
AM_CONDITIONAL([HAVE_ARMNN], [test "$tld_cv_armnn" = yes])

warnings="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla \
-Wno-missing-field-initializers"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [warnings="$warnings -Werror"])
AC_SUBST([WARNING_CFLAGS], ["$warnings -Wstrict-prototypes -Wmissing-prototypes"])
AC_SUBST([WARNING_CXXFLAGS], ["$warnings -Wmissing-declarations -Wold-style-cast"])

AC_CONFIG_FILES([Makefile src/lib/libtldecode.pc src/trace/libtldecode-trace.pc])
AC_OUTPUT
