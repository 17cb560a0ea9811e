/* Fills a profile from a parser: tld_profile_attach() and what it keeps until the stream ends. */
#ifndef TLD_GRAPH_READER_H
#define TLD_GRAPH_READER_H

struct tld_reader;

void tld_reader_free(struct tld_reader *reader);

#endif
