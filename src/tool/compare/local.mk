libengines_a_SOURCES += \
	%D%/changes.c %D%/changes.h \
	%D%/compare.c %D%/compare.h \
	%D%/fusion.c %D%/fusion.h \
	%D%/match.c %D%/match.h \
	%D%/match_layers.c %D%/match_layers.h \
	%D%/pairing.c %D%/pairing.h \
	%D%/parts.c %D%/parts.h \
	%D%/plateaus.c %D%/plateaus.h \
	%D%/rank_test.c %D%/rank_test.h \
	%D%/rule.c %D%/rule.h \
	%D%/runs.c %D%/runs.h \
	%D%/side.c %D%/side.h \
	%D%/steps.c \
	%D%/times.c %D%/times.h \
	%D%/trend.c %D%/trend.h \
	%D%/verdict.c %D%/verdict.h
