/* Our export has a second array of metadata events, which viewers pass over. */
#ifndef TLD_IMPORT_CHROME_NAMES_H
#define TLD_IMPORT_CHROME_NAMES_H

#define CHROME_STRUCTURE "tldecodeEvents"
#define CHROME_DECLARATION "tldecode_layer"
#define CHROME_CONNECTION "tldecode_connection"

#endif
