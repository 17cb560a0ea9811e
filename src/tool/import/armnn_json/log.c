#include "import/armnn_json/log.h"

#include "import/armnn_json/documents.h"
#include "import/armnn_json/lookalike.h"
#include "import/armnn_json/site.h"
#include "input/text.h"

bool armnn_json_probe(struct source *source)
{
    return name_lookalike(slice_of_bytes(source->peeked)) != NULL;
}

tld_status armnn_json_import(struct source *source, tld_profile *profile,
                             const tld_problem_sink *problems)
{
    const char *lookalike = name_lookalike(slice_of_bytes(source->peeked));
    struct json_site first;
    text_make_plain(&source->peeked);
    if (!json_find_site(slice_of_bytes(source->peeked), &first))
        return refuse_input(problems, TLD_RULE_UNREADABLE, "%s", lookalike);
    if (!profile)
        return TLD_OK;
#ifdef HAVE_JSON_C
    return json_read_documents(source_take_peeked(source), profile, problems);
#else
    return refuse_input(problems, TLD_RULE_BAD_JSON,
                        "is a JSON profile, and this tldecode was built without json-c");
#endif
}
