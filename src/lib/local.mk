# The whole library with its internals in reach, for the tool and the tests.
noinst_LTLIBRARIES += libcore.la
libcore_la_SOURCES =
libcore_la_CFLAGS = $(library_cflags)
include %D%/base/local.mk
include %D%/wire/local.mk
include %D%/model/local.mk
include %D%/profile/local.mk
include %D%/graph/local.mk
include %D%/table/local.mk

lib_LTLIBRARIES += libtldecode.la
libtldecode_la_SOURCES =
libtldecode_la_LIBADD = libcore.la
libtldecode_la_LDFLAGS = -version-info 1:0:1 -no-undefined \
	-Wl,--version-script=$(top_srcdir)/%D%/libtldecode.sym
EXTRA_libtldecode_la_DEPENDENCIES = %D%/libtldecode.sym
EXTRA_DIST += %D%/libtldecode.sym
pkgconfig_DATA += %D%/libtldecode.pc
