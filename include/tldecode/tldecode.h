/* All of libtldecode; libtldecode(3) is its manual. */
#ifndef TLDECODE_TLDECODE_H
#define TLDECODE_TLDECODE_H

#include <tldecode/encoder.h>
#include <tldecode/model.h>
#include <tldecode/names.h>
#include <tldecode/parser.h>
#include <tldecode/profile.h>
#include <tldecode/status.h>
#include <tldecode/table.h>
#include <tldecode/wire.h>

#endif
