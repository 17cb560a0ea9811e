libengines_a_SOURCES += \
	%D%/audit.c %D%/audit.h \
	%D%/budget.c %D%/budget.h \
	%D%/expectations.c %D%/expectations.h \
	%D%/findings.c %D%/findings.h \
	%D%/guid_gaps.c %D%/guid_gaps.h \
	%D%/guid_table.c %D%/guid_table.h \
	%D%/guid_usage.c %D%/guid_usage.h
