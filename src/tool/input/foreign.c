#include "input/foreign.h"

#include <string.h>

#include "base/compiler.h"

#define RECORD_IT                                                                                  \
    "record a program that runs it, with 'tldecode record --inject -o run.bin -- ./app'"
#define ONE_SUMMARY                                                                                \
    "is a summary by ONE's runtime, which holds less than its trace; give the .chrome.json of "    \
    "the same run"

enum {
    LONGEST_FOR_STREAM = 12 /* a live stream is made to wait for no more bytes than this */
};

struct magic {
    size_t offset;
    const char *bytes;
    size_t size;
};

#define AT(offset, bytes)                                                                          \
    {                                                                                              \
        offset, bytes, sizeof(bytes) - 1                                                           \
    }

/* A file must have both of a row's magics. */
static const struct {
    struct magic magics[2];
    const char *advice;
} binaries[] = {
    /* A directory packet for stream 1, of version 3; Arm NN's are for stream 0. */
    {{AT(0, "\x01\x00\x00\x04"), AT(8, "\x03")},
     "is a timeline of Mali's kernel driver, which is framed like Arm NN's but has no layers; for "
     "the GPU's time in each layer, give the JSON profile of 'ExecuteNetwork -e'"},
    {{AT(4, "TFL3")}, "is a TensorFlow Lite model (.tflite), which has no times; " RECORD_IT},
    {{AT(4, "ARMN")}, "is a serialized Arm NN model (.armnn), which has no times; " RECORD_IT},
    {{AT(0, "\177ELF")},
     "is a program or a library; to run a command under record or top, put -- before it, as in "
     "'tldecode record --inject -o run.bin -- ./app'"},
    {{AT(0, "\x04\x22\x4D\x18")}, "is compressed with lz4; use 'lz4 -dc FILE | tldecode report -'"},
    {{AT(0, "\x02\x21\x4C\x18")}, "is compressed with lz4; use 'lz4 -dc FILE | tldecode report -'"},
    {{AT(0, "BZh"), AT(4, "1AY&SY")},
     "is compressed with bzip2; use 'bzip2 -dc FILE | tldecode report -'"},
    {{AT(0, "7z\xBC\xAF\x27\x1C")}, "is a 7-Zip archive; unpack it with '7z x FILE'"},
    {{AT(0, "snoop\0\0\0")},
     "is a snoop network capture; convert it with 'editcap -F pcap FILE out.pcap'"},
    {{AT(0, "SQLite format 3\0")},
     "is an SQLite database; query it with sqlite3, or give the capture that it was made from"},
    {{AT(0, "PERFILE2")}, "is a recording by perf; 'perf report' reads it"},
    {{AT(257, "ustar")},
     "is a tar archive; unpack it with 'tar -xf FILE', and give a capture or a folder from it"},
};

static const struct {
    const char *sign;
    const char *advice;
} texts[] = {
    {"\"Execution_Data\"", ONE_SUMMARY},
    {"| latency(us) | rss_min(kb) |", ONE_SUMMARY},
};

/* A stream starts with a packet's header, which has zeros. A name or a long magic has none. */
static bool has_magic(struct source *source, struct magic magic)
{
    const size_t end = magic.offset + magic.size;
    if (magic.size == 0)
        return true;
    if (end > LONGEST_FOR_STREAM && (source_peek(source, 1) == 0 || source->peeked.at[0] < ' '))
        return false;
    return source_peek(source, end) >= end &&
           memcmp(source->peeked.at + magic.offset, magic.bytes, magic.size) == 0;
}

static const char *advice_on_binary(struct source *source)
{
    for (size_t i = 0; i < TLD_COUNT(binaries); i++)
        if (has_magic(source, binaries[i].magics[0]) && has_magic(source, binaries[i].magics[1]))
            return binaries[i].advice;
    return NULL;
}

static const char *advice_on_text(const struct source *source)
{
    for (size_t i = 0; i < TLD_COUNT(texts); i++)
        if (memmem(source->peeked.at, source->peeked.count, texts[i].sign, strlen(texts[i].sign)))
            return texts[i].advice;
    return NULL;
}

bool foreign_binary_probe(struct source *source)
{
    return advice_on_binary(source) != NULL;
}

tld_status foreign_binary_refuse(struct source *source, const struct receiver *receiver)
{
    return refuse_input(&receiver->problems, TLD_RULE_UNREADABLE, "%s", advice_on_binary(source));
}

bool foreign_text_probe(struct source *source)
{
    return advice_on_text(source) != NULL;
}

tld_status foreign_text_refuse(struct source *source, const struct receiver *receiver)
{
    return refuse_input(&receiver->problems, TLD_RULE_UNREADABLE, "%s", advice_on_text(source));
}
