tests_unit_unit_SOURCES += %D%/test_audit.c %D%/test_budget.c
