#include "tables/normal.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "base/guid_map.h"
#include "base/text.h"
#include "common/clock_labels.h"

enum {
    GUIDS_PER_INFERENCE = 100000,
    /* Parents come first in all but a reordered packet, so only a cycle goes this deep. */
    DEEPEST_SEARCH = 32
};

/* The keys of the labels whose text differs from run to run. */
static const char *const varying_keys[] = {"processId"};
static const char steady_text[] = "1";

/* How the labels start that a trace adds about itself. Their number varies too. */
static const char *const clock_labels[] = {TLD_BOOT_LABEL, TLD_CLOCKS_LABEL, TLD_WRITER_LABEL,
                                           TLD_END_LABEL};

/* What a GUID stands for. Its key hashes that, and is 0 until it is worked out. */
struct identity {
    uint64_t key;
    uint64_t stand_in;
    uint32_t inference;
    uint32_t heads[2]; /* of the retentions to it: its parent, and what it is an execution of */
    bool varies;
    size_t label_row; /* where it is first declared as a label, counting from 1 */
};

struct normal {
    const tld_model *model;
    const tld_names *names;
    TLD_ARRAY(struct identity) identities; /* after one that stands for none */
    TLD_ARRAY(tld_guid) guids;             /* of each */
    tld_guid_map by_guid;
    tld_map threads;
    tld_map occurrences; /* how many identities have had each key, before it was made unique */
    tld_guid_map taken;  /* stand-ins */
    bool is_trace;       /* it has clock labels */
    bool failed;         /* for want of memory */
};

static struct identity *find(const struct normal *normal, tld_guid guid)
{
    return &normal->identities.at[tld_guid_map_get(&normal->by_guid, guid)];
}

/* Finds or adds an identity, and returns its index; 0 without memory. */
static uint32_t mention(struct normal *normal, tld_guid guid)
{
    uint32_t id = tld_guid_map_get(&normal->by_guid, guid);
    if (id || normal->failed)
        return id;
    id = (uint32_t)normal->identities.count;
    normal->failed = !TLD_APPEND(normal->identities, (struct identity){0}) ||
                     !TLD_APPEND(normal->guids, guid) ||
                     !tld_guid_map_put(&normal->by_guid, guid, id);
    return normal->failed ? 0 : id;
}

static uint64_t combine(uint64_t key, uint64_t more)
{
    return tld_mix(key * 31 + more + 1);
}

static uint64_t combine_text(uint64_t key, const char *text)
{
    return combine(key, text ? tld_name_key(1, text) : 0);
}

/* A crowded inference spills over into the numbers of the next, more widely at each try. */
static uint64_t choose_stand_in(struct normal *normal, uint64_t key, uint32_t inference)
{
    for (unsigned tries = 0;; tries++, key = combine(key, 0)) {
        const uint64_t room = (uint64_t)GUIDS_PER_INFERENCE << TLD_MIN(tries / 4, 32);
        const uint64_t number = (uint64_t)inference * GUIDS_PER_INFERENCE + 1 + key % (room - 1);
        if (!tld_guid_map_get(&normal->taken, number)) {
            normal->failed |= !tld_guid_map_put(&normal->taken, number, true);
            return number;
        }
    }
}

/* Things that are alike in every way, such as a network's inferences, go by their order. */
static void settle(struct normal *normal, uint32_t id, uint64_t key, uint32_t inference)
{
    struct identity *identity = &normal->identities.at[id];
    const uint32_t occurrence = tld_map_get(&normal->occurrences, key) + 1;
    normal->failed |= !tld_map_put(&normal->occurrences, key, occurrence);
    const bool is_inference =
        tld_same_text(tld_names_type(normal->names, normal->guids.at[id]), "inference");
    identity->key = combine(key, occurrence) | 1;
    identity->inference = is_inference ? occurrence : inference;
    identity->stand_in = choose_stand_in(normal, identity->key, identity->inference);
}

static uint64_t own_key(const struct normal *normal, uint32_t id)
{
    const tld_guid guid = normal->guids.at[id];
    const char *name = normal_text(normal, guid, tld_names_name(normal->names, guid));
    const uint64_t key = combine_text(normal->identities.at[id].varies, name);
    return combine_text(combine_text(key, tld_names_type(normal->names, guid)),
                        tld_names_class(normal->names, guid));
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it */
static void identify(struct normal *normal, uint32_t id, unsigned depth)
{
    if (!id || normal->identities.at[id].key || depth > DEEPEST_SEARCH)
        return;
    uint32_t heads[2];
    tld_guid entity;
    memcpy(heads, normal->identities.at[id].heads, sizeof heads);
    if (tld_names_entity(normal->names, normal->guids.at[id], &entity))
        heads[0] = mention(normal, entity);

    uint64_t key = own_key(normal, id);
    uint32_t inference = 0;
    for (size_t i = 0; i < TLD_COUNT(heads); i++) {
        identify(normal, heads[i], depth + 1);
        key = combine(key, normal->identities.at[heads[i]].key);
        inference = TLD_MAX(inference, normal->identities.at[heads[i]].inference);
    }
    if (!normal->identities.at[id].key) /* a cycle may have settled it meanwhile */
        settle(normal, id, key, inference);
}

static struct identity identity_of(struct normal *normal, tld_guid guid)
{
    const uint32_t id = mention(normal, guid);
    identify(normal, id, 0);
    return normal->identities.at[id];
}

static void identify_relationship(struct normal *normal, tld_relationship link)
{
    const struct identity head = identity_of(normal, link.head);
    const struct identity tail = identity_of(normal, link.tail);
    const uint64_t role = link.attribute ? identity_of(normal, link.attribute).key : 0;
    const uint32_t id = mention(normal, link.guid);
    if (id && !normal->identities.at[id].key)
        settle(normal, id, combine(combine(combine(link.type, head.key), tail.key), role),
               TLD_MAX(head.inference, tail.inference));
}

static bool has_type(const struct normal *normal, tld_guid guid, const char *type)
{
    return tld_same_text(tld_names_type(normal->names, guid), type);
}

/* What feeds a layer is no part of its identity, and only an execution has a second head. */
static void note_retention(struct normal *normal, tld_relationship link)
{
    if (has_type(normal, link.head, "layer") && has_type(normal, link.tail, "layer"))
        return;
    const uint32_t head = mention(normal, link.head);
    const uint32_t tail = mention(normal, link.tail);
    uint32_t *heads = normal->identities.at[tail].heads;
    if (!heads[0])
        heads[0] = head;
    else if (!heads[1] && has_type(normal, link.tail, "workload_execution"))
        heads[1] = head;
}

static void note_label(struct normal *normal, tld_relationship link)
{
    const char *key = link.attribute ? tld_names_name(normal->names, link.attribute) : NULL;
    const uint32_t id = mention(normal, link.tail);
    for (size_t i = 0; id && i < TLD_COUNT(varying_keys); i++)
        normal->identities.at[id].varies |= tld_same_text(key, varying_keys[i]);
}

static void survey(struct normal *normal)
{
    for (size_t i = 0; i < tld_model_count(normal->model, TLD_RECORD_RELATIONSHIP); i++) {
        const tld_relationship link = tld_model_relationship(normal->model, i);
        if (link.type == TLD_RELATIONSHIP_RETENTION)
            note_retention(normal, link);
        else if (link.type == TLD_RELATIONSHIP_LABEL)
            note_label(normal, link);
    }
}

static void identify_event(struct normal *normal, tld_event event)
{
    (void)identity_of(normal, event.guid);
    if (!tld_map_get(&normal->threads, event.thread_id))
        normal->failed |=
            !tld_map_put(&normal->threads, event.thread_id, (uint32_t)normal->threads.count + 1);
}

static bool is_clock_label(const char *text)
{
    for (size_t i = 0; i < TLD_COUNT(clock_labels); i++)
        if (strncmp(text, clock_labels[i], strlen(clock_labels[i])) == 0)
            return true;
    return false;
}

/* A clock label gets no stand-in, since it could take the number that something else would have. */
static void identify_labels(struct normal *normal)
{
    for (size_t i = 0; i < tld_model_count(normal->model, TLD_RECORD_LABEL); i++) {
        const tld_label label = tld_model_label(normal->model, i);
        if (is_clock_label(label.value) && !tld_guid_map_get(&normal->by_guid, label.guid)) {
            normal->is_trace = true;
            continue;
        }
        const uint32_t id = mention(normal, label.guid);
        identify(normal, id, 0);
        if (id && !normal->identities.at[id].label_row)
            normal->identities.at[id].label_row = i + 1;
    }
}

static void identify_all(struct normal *normal)
{
    const tld_model *model = normal->model;
    identify_labels(normal);
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_EVENT_CLASS); i++) {
        const tld_event_class event_class = tld_model_event_class(model, i);
        (void)identity_of(normal, event_class.guid);
        if (event_class.has_name)
            (void)identity_of(normal, event_class.name_guid);
    }
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_ENTITY); i++)
        (void)identity_of(normal, tld_model_entity(model, i).guid);
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_EVENT); i++)
        identify_event(normal, tld_model_event(model, i));
    for (size_t i = 0; i < tld_model_count(model, TLD_RECORD_RELATIONSHIP); i++)
        identify_relationship(normal, tld_model_relationship(model, i));
}

struct normal *normal_new(const tld_model *model, const tld_names *names)
{
    struct normal *normal = calloc(1, sizeof *normal);
    if (!normal || !TLD_APPEND(normal->identities, (struct identity){0}) ||
        !TLD_APPEND(normal->guids, 0)) {
        normal_free(normal);
        return NULL;
    }
    normal->model = model;
    normal->names = names;
    survey(normal);
    identify_all(normal);
    tld_map_free(&normal->occurrences);
    tld_guid_map_free(&normal->taken);
    if (!normal->failed)
        return normal;
    normal_free(normal);
    return NULL;
}

void normal_free(struct normal *normal)
{
    if (!normal)
        return;
    free(normal->identities.at);
    free(normal->guids.at);
    tld_guid_map_free(&normal->by_guid);
    tld_map_free(&normal->threads);
    free(normal);
}

/* The tracer declares a label again once its cache has lost it, which any reading can cause. */
bool normal_keeps_label(const struct normal *normal, size_t row)
{
    return !normal->is_trace ||
           find(normal, tld_model_label(normal->model, row).guid)->label_row == row + 1;
}

size_t normal_left_out(const struct normal *normal)
{
    size_t count = 0;
    for (size_t row = 0; row < tld_model_count(normal->model, TLD_RECORD_LABEL); row++)
        count += !normal_keeps_label(normal, row);
    return count;
}

uint64_t normal_guid(const struct normal *normal, tld_guid guid)
{
    return find(normal, guid)->stand_in;
}

uint64_t normal_time(const struct normal *normal, tld_guid event)
{
    return find(normal, event)->inference;
}

uint64_t normal_thread(const struct normal *normal, uint64_t thread_id)
{
    return tld_map_get(&normal->threads, thread_id);
}

const char *normal_text(const struct normal *normal, tld_guid guid, const char *text)
{
    return find(normal, guid)->varies ? steady_text : text;
}

tld_label shown_label(const struct normal *normal, tld_label label)
{
    if (normal && find(normal, label.guid)->varies) {
        label.value = steady_text;
        label.length = sizeof steady_text - 1;
    }
    label.guid = shown_guid(normal, label.guid);
    return label;
}
