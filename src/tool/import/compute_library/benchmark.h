/* The results of Compute Library's benchmarks, as JSON or as text, with any log around them. */
#ifndef TLD_IMPORT_COMPUTE_LIBRARY_BENCHMARK_H
#define TLD_IMPORT_COMPUTE_LIBRARY_BENCHMARK_H

#include <tldecode/profile.h>

#include "base/problem.h"
#include "input/source.h"

/* These two are as in a struct input_reader that takes text. */
bool compute_library_probe(struct source *source);
tld_status compute_library_import(struct source *source, tld_profile *profile,
                                  const tld_problem_sink *problems);

#endif
