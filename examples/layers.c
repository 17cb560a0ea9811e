/*
 * Lists the layers in an Arm NN capture, using the installed library:
 *
 *     cc layers.c $(pkg-config --cflags --libs libtldecode) -o layers
 *     ./layers < capture.bin
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tldecode/tldecode.h>

/* The library is silent, and damage does not fail the parse: this is the only way to hear of it. */
static tld_status print_problem(void *user, const tld_problem *problem)
{
    fprintf(user, "layers: %s: %s\n", tld_severity_name(problem->severity), problem->rule);
    return TLD_OK;
}

static tld_status parse(tld_parser *parser, FILE *input)
{
    char block[BUFSIZ];
    tld_status status = TLD_OK;

    while (status == TLD_OK && !feof(input) && !ferror(input))
        status = tld_parser_feed(parser, block, fread(block, 1, sizeof block, input));
    return status == TLD_OK ? tld_parser_finish(parser) : status;
}

static void print_layers(const tld_model *model, const tld_names *names)
{
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_ENTITY); i++) {
        tld_guid guid = tld_model_entity(model, i).guid;
        const char *type = tld_names_type(names, guid);

        if (type && strcmp(type, "layer") == 0)
            printf("%" PRIu64 "\t%s\n", guid, tld_names_describe(names, guid));
    }
}

int main(void)
{
    tld_parser *parser = tld_parser_new();
    tld_model *model = tld_model_new();
    tld_names *names = tld_names_new();
    tld_status status = parser && model && names ? TLD_OK : TLD_E_MEMORY;

    if (status == TLD_OK)
        status = tld_parser_on_problem(parser, print_problem, stderr);
    if (status == TLD_OK)
        status = tld_model_attach(model, parser, TLD_RECORD_ENTITY);
    if (status == TLD_OK)
        status = tld_names_attach(names, parser);
    if (status == TLD_OK)
        status = parse(parser, stdin);

    /* A name can come after its entity, so look names up only once the stream has ended. */
    if (ferror(stdin))
        perror("layers: standard input");
    else if (status != TLD_OK)
        fprintf(stderr, "layers: %s\n", tld_status_text(status));
    else
        print_layers(model, names);

    tld_parser_free(parser);
    tld_names_free(names);
    tld_model_free(model);
    return status == TLD_OK && !ferror(stdin) ? EXIT_SUCCESS : EXIT_FAILURE;
}
