# Only Clang can link these, so only `./dev fuzz` builds them.
EXTRA_PROGRAMS += tests/fuzz/input tests/fuzz/parser tests/fuzz/profile tests/fuzz/reassembly \
	tests/fuzz/json tests/fuzz/chrome tests/fuzz/compute_library tests/fuzz/streamline
CLEANFILES += $(EXTRA_PROGRAMS)
EXTRA_DIST += tests/fuzz/regressions

fuzz_sources = tests/fuzz/fuzz.c tests/fuzz/fuzz.h

tests_fuzz_compute_library_SOURCES = tests/fuzz/compute_library.c $(fuzz_sources)
tests_fuzz_compute_library_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_compute_library_LDADD = $(engines)

tests_fuzz_chrome_SOURCES = tests/fuzz/chrome.c $(fuzz_sources)
tests_fuzz_chrome_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_chrome_LDADD = $(engines)

tests_fuzz_input_SOURCES = tests/fuzz/input.c $(fuzz_sources)
tests_fuzz_input_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_input_LDADD = $(engines)

tests_fuzz_json_SOURCES = tests/fuzz/json.c $(fuzz_sources)
tests_fuzz_json_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_json_LDADD = $(engines)

tests_fuzz_parser_SOURCES = tests/fuzz/parser.c $(fuzz_sources)
tests_fuzz_parser_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_parser_LDADD = libcore.la

tests_fuzz_profile_SOURCES = tests/fuzz/profile.c $(fuzz_sources)
tests_fuzz_profile_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_profile_LDADD = $(engines)

tests_fuzz_reassembly_SOURCES = tests/fuzz/reassembly.c $(fuzz_sources)
tests_fuzz_reassembly_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_reassembly_LDADD = $(engines)

tests_fuzz_streamline_SOURCES = tests/fuzz/streamline.c $(fuzz_sources)
tests_fuzz_streamline_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_streamline_LDADD = $(engines)
