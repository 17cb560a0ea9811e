/* The messages that every Arm NN release declares. */
#include <tldecode/wire.h>

#include "base/compiler.h"

#define LABEL                                                                                      \
    {                                                                                              \
        0, "declareLabel", "declare label", "ps", "guid,value"                                     \
    }
#define ENTITY                                                                                     \
    {                                                                                              \
        1, "declareEntity", "declare entity", "p", "guid"                                          \
    }
#define EVENT_CLASS(types, names)                                                                  \
    {                                                                                              \
        2, "declareEventClass", "declare event class", types, names                                \
    }
#define RELATIONSHIP(types, more_names)                                                            \
    {                                                                                              \
        3, "declareRelationship", "declare relationship", types,                                   \
            "relationshipType,relationshipGuid,headGuid,tailGuid" more_names                       \
    }
#define EVENT                                                                                      \
    {                                                                                              \
        4, "declareEvent", "declare event", "@tp", "timestamp,threadId,eventGuid"                  \
    }

const tld_directory *tld_standard_directory(void)
{
    static const tld_declaration declarations[] = {
        LABEL, ENTITY, EVENT_CLASS("pp", "guid,nameGuid"), RELATIONSHIP("Ipppp", ",attributeGuid"),
        EVENT,
    };
    static const tld_directory directory = {4, 8, 4, declarations, TLD_COUNT(declarations)};
    return &directory;
}

const tld_directory *tld_old_directory(void)
{
    static const tld_declaration declarations[] = {
        LABEL, ENTITY, EVENT_CLASS("p", "guid"), RELATIONSHIP("Ippp", ""), EVENT,
    };
    static const tld_directory directory = {4, 8, 8, declarations, TLD_COUNT(declarations)};
    return &directory;
}

const char *tld_relationship_type_name(uint32_t type)
{
    static const char *const names[] = {"retention", "execution", "data", "label"};
    return type < TLD_COUNT(names) ? names[type] : NULL;
}
