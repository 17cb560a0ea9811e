/*
 * Checks a stream's GUIDs: that each is declared once, that each reference leads somewhere, and
 * that no long run of them is missing, which is the only sign that whole packets were lost.
 */
#ifndef TLD_CHECK_AUDIT_H
#define TLD_CHECK_AUDIT_H

#include <tldecode/parser.h>

#include "base/problem.h"

struct audit;

/* Returns NULL without memory. */
struct audit *audit_new(tld_problem_sink sink);
void audit_free(struct audit *audit);

/*
 * For one stream. Most problems go to the sink when it ends: after an attached profile is filled,
 * and before any callback of tld_parser_on_end(). Error: TLD_E_LIMIT.
 */
tld_status audit_attach(struct audit *audit, tld_parser *parser);

#endif
