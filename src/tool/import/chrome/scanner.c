#include "import/chrome/scanner.h"

#include <ctype.h>

static int next_byte(struct scanner *scanner)
{
    if (scanner->at == scanner->size) {
        scanner->size = source_read(scanner->source, scanner->block, sizeof scanner->block);
        scanner->at = 0;
    }
    return scanner->at < scanner->size ? scanner->block[scanner->at] : EOF;
}

static void advance(struct scanner *scanner)
{
    scanner->at++;
    scanner->offset++;
}

int scanner_peek(struct scanner *scanner)
{
    while (isspace(next_byte(scanner)))
        advance(scanner);
    return next_byte(scanner);
}

bool scanner_accept(struct scanner *scanner, char byte)
{
    const bool matches = scanner_peek(scanner) == (uint8_t)byte;
    if (matches)
        advance(scanner);
    return matches;
}

/* Moves the next byte to the value, and returns it or EOF. */
static int take_byte(struct scanner *scanner)
{
    const int byte = next_byte(scanner);
    if (byte == EOF)
        return EOF;
    if (scanner->length <= LONGEST_VALUE)
        scanner->value[scanner->length++] = (char)byte;
    advance(scanner);
    return byte;
}

static bool take_rest_of_string(struct scanner *scanner)
{
    for (int byte; (byte = take_byte(scanner)) != '"';)
        if (byte == EOF || (byte == '\\' && take_byte(scanner) == EOF))
            return false;
    return true;
}

static bool ends_word(int byte)
{
    return byte == ',' || byte == ']' || byte == '}' || byte == '{';
}

static bool take_value(struct scanner *scanner)
{
    for (int64_t depth = 0;;) {
        const int byte = take_byte(scanner);
        if (byte == EOF || (byte == '"' && !take_rest_of_string(scanner)))
            return false;
        const bool closes = byte == '}' || byte == ']';
        depth += (byte == '{' || byte == '[') - closes;
        if (depth <= 0 && (closes || byte == '"' || ends_word(next_byte(scanner))))
            return true;
    }
}

bool scanner_take_value(struct scanner *scanner)
{
    scanner->length = 0;
    const bool is_whole = scanner_peek(scanner) != EOF && take_value(scanner);
    scanner->value[scanner->length] = '\0';
    return is_whole;
}
