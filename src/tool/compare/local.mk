libengines_a_SOURCES += \
	%D%/changes.c \
	%D%/compare.c %D%/compare.h \
	%D%/match.c %D%/match.h \
	%D%/match_layers.c \
	%D%/rank_test.c %D%/rank_test.h \
	%D%/runs.c %D%/runs.h \
	%D%/verdict.c %D%/verdict.h
