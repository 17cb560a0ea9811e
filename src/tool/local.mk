# All of the tool but its command line, so that the tests can link to it.
noinst_LIBRARIES = libengines.a
libengines_a_SOURCES =
libengines_a_CFLAGS = $(AM_CFLAGS) $(TOOL_CFLAGS)
engines = libengines.a libcore.la $(PTHREAD_FLAGS) $(TOOL_LIBS)
include src/common/local.mk
include %D%/base/local.mk
include %D%/input/local.mk
include %D%/input/pcap/local.mk
include %D%/input/streamline/local.mk
include %D%/import/local.mk
include %D%/import/armnn_json/local.mk
include %D%/import/chrome/local.mk
include %D%/import/compute_library/local.mk
include %D%/import/details/local.mk
include %D%/check/local.mk
include %D%/compare/local.mk
include %D%/outline/local.mk
include %D%/follow/local.mk
include %D%/load/local.mk
include %D%/cut/local.mk
include %D%/record/local.mk
include %D%/top/local.mk
include %D%/tables/local.mk
include %D%/export/local.mk
include %D%/export/html/local.mk
include %D%/export/overview/local.mk
include %D%/export/merge/local.mk
include %D%/export/trend/local.mk

bin_PROGRAMS += tldecode
tldecode_SOURCES =
tldecode_LDADD = $(engines)
include %D%/cli/local.mk

# Made only on request: one stripped file to copy to a board. See scripts/musl.sh.
EXTRA_PROGRAMS += tldecode-static
tldecode_static_SOURCES = $(tldecode_SOURCES)
tldecode_static_LDADD = $(engines)
tldecode_static_LDFLAGS = -all-static -s
