/*
 * Stable stand-ins for what varies between two runs of one program, for `show --normalize`.
 *
 * A GUID's stand-in comes from what it names, such as "the end of conv1's execution in inference
 * 3", and not from its place in the stream, so that a new layer leaves the other rows as they were.
 */
#ifndef TLD_TABLES_NORMAL_H
#define TLD_TABLES_NORMAL_H

#include <tldecode/model.h>
#include <tldecode/names.h>

struct normal;

/* `model` has the five kinds of message, and must outlast the result. NULL without memory. */
struct normal *normal_new(const tld_model *model, const tld_names *names);
void normal_free(struct normal *normal);

/* Whether the model's label at `row` is shown. A trace's clock labels and repeats are not. */
bool normal_keeps_label(const struct normal *normal, size_t row);

/* How many messages are not shown. */
size_t normal_left_out(const struct normal *normal);

/* The number of its inference, or 0, and then five digits. */
uint64_t normal_guid(const struct normal *normal, tld_guid guid);

/* What stands for an event's time: the number of its inference, or 0. */
uint64_t normal_time(const struct normal *normal, tld_guid event);

/* From 1, in the order of their first events. */
uint64_t normal_thread(const struct normal *normal, uint64_t thread_id);

/* Returns `text`, which describes `guid`, unless that is a label that varies, such as the pid. */
const char *normal_text(const struct normal *normal, tld_guid guid, const char *text);

/* Each of these returns a record as it is to be shown, which with a NULL `normal` is as it was. */

static inline uint64_t shown_guid(const struct normal *normal, tld_guid guid)
{
    return normal ? normal_guid(normal, guid) : guid;
}

static inline const char *shown_text(const struct normal *normal, tld_guid guid, const char *text)
{
    return normal ? normal_text(normal, guid, text) : text;
}

tld_label shown_label(const struct normal *normal, tld_label label);

static inline tld_event shown_event(const struct normal *normal, tld_event event)
{
    if (!normal)
        return event;
    return (tld_event){normal_time(normal, event.guid), normal_thread(normal, event.thread_id),
                       normal_guid(normal, event.guid)};
}

static inline tld_relationship shown_relationship(const struct normal *normal,
                                                  tld_relationship link)
{
    if (!normal)
        return link;
    link.guid = normal_guid(normal, link.guid);
    link.head = normal_guid(normal, link.head);
    link.tail = normal_guid(normal, link.tail);
    link.attribute = link.attribute ? normal_guid(normal, link.attribute) : 0;
    return link;
}

#endif
