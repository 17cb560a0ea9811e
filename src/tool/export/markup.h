/* Writes any bytes as inert text in an HTML or XML element, or in a quoted attribute. */
#ifndef TLD_EXPORT_MARKUP_H
#define TLD_EXPORT_MARKUP_H

#include "base/writer.h"

/* Cuts the text with an ellipsis after `limit` bytes of output. Returns whether all of it fit. */
bool html_text(tld_writer *out, const char *text, size_t limit);

/* A line break is written as a character reference if `keep_lines`, or else spelled out as \n. */
void xml_text(tld_writer *out, const char *text, bool keep_lines);

#endif
