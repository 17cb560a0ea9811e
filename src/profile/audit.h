/*
 * Checks a stream's GUIDs: that each is declared once, that each reference leads somewhere, and
 * that no long run of them is missing, which is the only sign that whole packets were lost.
 */
#ifndef TLD_PROFILE_AUDIT_H
#define TLD_PROFILE_AUDIT_H

#include <tldecode/parser.h>

#include "base/problem.h"

typedef struct tld_audit tld_audit;

/* Returns NULL without memory. */
tld_audit *tld_audit_new(tld_problem_sink sink);
void tld_audit_free(tld_audit *audit);

/* For one stream. Most problems go to the sink only when it ends. Error: TLD_E_LIMIT. */
tld_status tld_audit_attach(tld_audit *audit, tld_parser *parser);

#endif
