/* usage: repeat COUNT CAPTURE. Writes the capture's timeline that many times over, as one run. */
#include <stdio.h>
#include <stdlib.h>
#include <tldecode/tldecode.h>

struct copier {
    tld_encoder *encoder;
    tld_guid guid_shift, next_guid;
    uint64_t time_shift, latest_time;
};

/* Each round's dynamic GUIDs follow the last round's. Hashes stay as they are. */
static tld_guid shifted(struct copier *copier, tld_guid guid)
{
    if (guid >> 63)
        return guid;
    guid += copier->guid_shift;
    copier->next_guid = guid < copier->next_guid ? copier->next_guid : guid + 1;
    return guid;
}

static tld_status copy_metadata(void *user, const tld_metadata *metadata)
{
    const struct copier *copier = user;
    return copier->next_guid ? TLD_OK : tld_encode_metadata(copier->encoder, metadata);
}

static tld_status copy_directory(void *user, const tld_directory *directory)
{
    return tld_encode_directory(((struct copier *)user)->encoder, directory);
}

static tld_status copy_label(void *user, const tld_label *label)
{
    return tld_encode_label(((struct copier *)user)->encoder, label);
}

static tld_status copy_event_class(void *user, const tld_event_class *event_class)
{
    return tld_encode_event_class(((struct copier *)user)->encoder, event_class);
}

static tld_status copy_entity(void *user, const tld_entity *entity)
{
    struct copier *copier = user;
    return tld_encode_entity(copier->encoder, &(tld_entity){shifted(copier, entity->guid)});
}

static tld_status copy_event(void *user, const tld_event *event)
{
    struct copier *copier = user;
    copier->latest_time = event->timestamp + copier->time_shift;
    const tld_event copy = {copier->latest_time, event->thread_id, shifted(copier, event->guid)};
    return tld_encode_event(copier->encoder, &copy);
}

static tld_status copy_relationship(void *user, const tld_relationship *relationship)
{
    struct copier *copier = user;
    tld_relationship copy = *relationship;
    copy.guid = shifted(copier, copy.guid);
    copy.head = shifted(copier, copy.head);
    copy.tail = shifted(copier, copy.tail);
    return tld_encode_relationship(copier->encoder, &copy);
}

static bool attach(tld_parser *parser, struct copier *copier)
{
    return parser && !tld_parser_on_metadata(parser, copy_metadata, copier) &&
           !tld_parser_on_directory(parser, copy_directory, copier) &&
           !tld_parser_on_label(parser, copy_label, copier) &&
           !tld_parser_on_event_class(parser, copy_event_class, copier) &&
           !tld_parser_on_entity(parser, copy_entity, copier) &&
           !tld_parser_on_event(parser, copy_event, copier) &&
           !tld_parser_on_relationship(parser, copy_relationship, copier);
}

static bool copy_once(struct copier *copier, FILE *capture)
{
    static char block[1 << 20];
    tld_parser *parser = tld_parser_new();
    bool fine = attach(parser, copier);
    for (size_t size = 1; fine && size > 0;) {
        size = fread(block, 1, sizeof block, capture);
        fine = (size ? tld_parser_feed(parser, block, size) : tld_parser_finish(parser)) == TLD_OK;
        size_t encoded;
        const uint8_t *bytes = tld_encoder_take(copier->encoder, &encoded);
        fine = fine && fwrite(bytes, 1, encoded, stdout) == encoded;
    }
    tld_parser_free(parser);
    copier->guid_shift = copier->next_guid;
    copier->time_shift = copier->latest_time;
    return fine && fseek(capture, 0, SEEK_SET) == 0;
}

int main(int argc, char **argv)
{
    FILE *capture = argc == 3 ? fopen(argv[2], "rb") : NULL;
    struct copier copier = {.encoder = tld_encoder_new(0)};
    bool fine = capture && copier.encoder;
    for (long left = fine ? strtol(argv[1], NULL, 10) : 0; fine && left > 0; left--)
        fine = copy_once(&copier, capture);
    tld_encoder_free(copier.encoder);
    if (capture)
        fclose(capture);
    if (fine && fflush(stdout) == 0)
        return EXIT_SUCCESS;
    fputs("usage: repeat COUNT CAPTURE, with a capture that can be read\n", stderr);
    return EXIT_FAILURE;
}
