libengines_a_SOURCES += \
	%D%/chrome.c %D%/chrome.h \
	%D%/decimal.c %D%/decimal.h \
	%D%/names.h
if HAVE_JSON_C
libengines_a_SOURCES += \
	%D%/counters.c \
	%D%/document.c \
	%D%/events.c \
	%D%/exported.c \
	%D%/onert.c \
	%D%/pairing.c \
	%D%/scanner.c %D%/scanner.h \
	%D%/slices.c \
	%D%/trace.c %D%/trace.h
endif
