#include "export/html/names.h"

#include "export/html/section.h"
#include "export/markup.h"
#include "table/display.h"

enum {
    LONGEST = 100,  /* letters that show whole, on as many lines as they need */
    SHORT_FORM = 64 /* letters that are left of a name with more */
};

bool html_name_is_long(const char *name)
{
    char text[TLD_DISPLAY_SIZE];
    const tld_display shown = tld_display_text(text, name, LONGEST, false);
    size_t bytes = 0; /* of its markup, at most */
    for (const char *at = text; at < shown.end; at++)
        bytes += strchr("&<>\"'", *at) ? strlen("&quot;") : 1;
    return shown.is_cut || bytes > HTML_NAME_BYTES;
}

tld_status html_names_add(struct html_names *names, const char *name)
{
    if (!html_name_is_long(name))
        return TLD_OK;
    names->long_count++;
    return tld_short_forms_add(&names->forms, name);
}

tld_status html_names_fit(struct html_names *names, size_t bytes)
{
    names->whole_bytes = bytes / TLD_MAX(names->long_count, 1);
    return tld_short_forms_make(&names->forms, SHORT_FORM);
}

bool html_short_name(tld_writer *out, const struct html_names *names, const char *name)
{
    char text[TLD_DISPLAY_SIZE];
    if (!html_name_is_long(name))
        return html_text(out, name, HTML_NAME_BYTES);
    *tld_display_text(text, tld_short_form_of(&names->forms, name), SHORT_FORM, false).end = '\0';
    return html_text(out, text, HTML_NAME_BYTES);
}

void html_names_free(struct html_names *names)
{
    tld_short_forms_free(&names->forms);
}
