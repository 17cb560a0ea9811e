#include "input/streamline/xml.h"

#include <string.h>

const char *xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

#ifdef HAVE_EXPAT

#include <expat.h>

/* Expat 2.9 deprecates the only name that earlier releases have. */
#if XML_MAJOR_VERSION == 2 && XML_MINOR_VERSION < 9
#define XML_GetCurrentLineNumber64 XML_GetCurrentLineNumber
#endif

struct xml {
    XML_Parser parser;
    xml_element_fn *visit;
    void *user;
    struct error *error;
    int depth;
    tld_status status;
};

static void stop_unless_ok(struct xml *xml, tld_status status)
{
    if (status == TLD_OK)
        return;
    xml->status = status;
    (void)XML_StopParser(xml->parser, XML_FALSE);
}

static void start_element(void *user, const char *name, const char **attributes)
{
    struct xml *xml = user;
    stop_unless_ok(xml, ++xml->depth > DEEPEST_XML
                            ? error_set(xml->error, "it nests more than %d deep", DEEPEST_XML)
                            : xml->visit(xml->user, name, attributes));
}

static void end_element(void *user, const char *name)
{
    (void)name;
    ((struct xml *)user)->depth--;
}

/* Entities can only be declared in a DTD, so without one none is expanded or fetched. */
static void refuse_dtd(void *user, const char *name, const char *system_id, const char *public_id,
                       int has_internal_subset)
{
    struct xml *xml = user;
    (void)name, (void)system_id, (void)public_id, (void)has_internal_subset;
    stop_unless_ok(xml, error_set(xml->error, "it has a DOCTYPE, which gatord never writes"));
}

static tld_status explain(const struct xml *xml)
{
    const enum XML_Error code = XML_GetErrorCode(xml->parser);
    TLD_TRY(code == XML_ERROR_NO_MEMORY ? TLD_E_MEMORY : xml->status);
    return error_set(xml->error, "line %llu: %s",
                     (unsigned long long)XML_GetCurrentLineNumber64(xml->parser),
                     XML_ErrorString(code));
}

static tld_status parse(struct xml *xml, struct source *source)
{
    const size_t size = source_peek(source, LONGEST_XML + 1);
    if (source->status != TLD_OK)
        return source->status == TLD_E_MEMORY ? TLD_E_MEMORY
                                              : error_set(xml->error, "%s", source->cause);
    if (size > LONGEST_XML)
        return error_set(xml->error, "it is past the limit of %d MiB", LONGEST_XML >> 20);
    return XML_Parse(xml->parser, (const char *)source->peeked.at, (int)size, XML_TRUE) ==
                   XML_STATUS_OK
               ? TLD_OK
               : explain(xml);
}

tld_status xml_read(struct source *source, xml_element_fn *visit, void *user, struct error *error)
{
    struct xml xml = {XML_ParserCreate(NULL), visit, user, error};
    if (!xml.parser)
        return TLD_E_MEMORY;
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, start_element, end_element);
    XML_SetStartDoctypeDeclHandler(xml.parser, refuse_dtd);
    const tld_status status = parse(&xml, source);
    XML_ParserFree(xml.parser);
    return status;
}

#else

tld_status xml_read(struct source *source, xml_element_fn *visit, void *user, struct error *error)
{
    (void)source, (void)visit, (void)user;
    return error_set(error, "this tldecode was built without expat");
}

#endif
