tests_unit_unit_SOURCES += %D%/test_monitor.c %D%/test_window.c
