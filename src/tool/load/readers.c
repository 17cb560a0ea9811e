#include "load/readers.h"

#include <string.h>
#include <unistd.h>

#include "import/armnn_json/log.h"
#include "import/chrome/chrome.h"
#include "import/compute_library/benchmark.h"
#include "input/bare.h"
#include "input/compressed.h"
#include "input/folder.h"
#include "input/foreign.h"
#include "input/pcap/pcap.h"
#include "input/streamline/streamline.h"
#include "input/text.h"

/* They are tried in this order. A damaged stream can start with anything, so it comes last. */
static const struct input_reader readers[] = {
    {"a Streamline capture", streamline_probe, streamline_read, .files = streamline_files,
     .no_stream = "it holds no Arm NN application's stream; set m_EnableProfiling and "
                  "m_TimelineEnabled, but not m_FileOnly, in its m_ProfilingOptions, and start it "
                  "once gatord is capturing, as with 'gatord -o NAME.apc --app COMMAND'"},
    {"a pcap", pcap_probe, pcap_read_connections,
     .no_stream = "no TCP connection that was searched in it carries an Arm NN stream; start "
                  "capturing before the relay from the board connects"},
    {"a file that is not read", foreign_binary_probe, foreign_binary_refuse},
    {"a Chrome trace", chrome_probe, .import = chrome_import},
    {"a Chrome trace", chrome_probe, .import = chrome_import, .takes_text = true}, /* in UTF-16 */
    {"a Compute Library result", compute_library_probe, .import = compute_library_import,
     .takes_text = true},
    {"a JSON profile", armnn_json_probe, .import = armnn_json_import, .takes_text = true},
    {"a text that is not read", foreign_text_probe, foreign_text_refuse, .takes_text = true},
    {"a bare stream", NULL, bare_read},
};

/* What has shown itself to be no text is offered to none of the readers that take it. */
static const struct input_reader binary_stream = {"a bare stream", NULL, bare_read,
                                                  .is_binary = true};

static bool has_any_of(const char *folder, const char *const *names)
{
    char path[PATH_MAX];
    for (; *names; names++)
        if (path_in(path, folder, *names) && access(path, F_OK) == 0)
            return true;
    return false;
}

static bool is_folder_of(const struct input_reader *reader, const char *path)
{
    struct file file;
    if (!reader->files || !file_open_in(&file, path, reader->files[0]))
        return false;
    /* A recorder that is killed leaves a file that is empty, or too short for the probe. */
    const bool is_its =
        file.size == 0 || has_any_of(path, reader->files + 1) || reader->probe(&file.source);
    source_close(&file.source);
    return is_its;
}

static tld_status recognise(struct source *source, const struct receiver *receiver,
                            const struct input_reader **reader)
{
    const tld_problem_sink *problems = &receiver->problems;
    for (*reader = readers; !(*reader)->takes_text; ++*reader)
        if ((receiver->folder && is_folder_of(*reader, receiver->folder)) ||
            (*reader)->probe(source))
            return TLD_OK;
    tld_status status = text_peek(source);
    if (status == TLD_OK)
        status = text_decode(&source->peeked);
    if (status == TLD_E_UNKNOWN)
        return refuse_input(problems, TLD_RULE_UNREADABLE, TEXT_WITHOUT_CONVERTER);
    if (status == TLD_E_LIMIT)
        return refuse_input(problems, TLD_RULE_LIMIT,
                            "is text past the limit of %d MiB for a log with a JSON profile; give "
                            "only its last profile, or profile fewer inferences",
                            LONGEST_TEXT >> 20);
    if (status == TLD_E_FORMAT) {
        *reader = &binary_stream;
        return TLD_OK;
    }
    TLD_TRY(status);
    while ((*reader)->probe && !(*reader)->probe(source))
        ++*reader;
    return TLD_OK;
}

static tld_status read_unpacked(struct source *source, const struct receiver *receiver,
                                tld_profile *profile, const struct input_reader **found)
{
    /* A folder shows its kind even if its data file is empty. */
    if (source_peek(source, 1) == 0 && !receiver->folder)
        return TLD_OK;
    TLD_TRY(recognise(source, receiver, found));
    const struct input_reader *reader = *found;
    if (reader->import)
        return reader->import(source, profile, &receiver->problems);
    return reader->read(source, receiver);
}

tld_status read_input(struct source *source, const struct receiver *receiver, tld_profile *profile,
                      const struct input_reader **reader)
{
    struct unpacking unpacking;
    *reader = NULL;
    tld_status status = unpack(&unpacking, source, &receiver->problems);
    if (status == TLD_OK)
        status = read_unpacked(unpacking.layers[unpacking.depth], receiver, profile, reader);
    const tld_status ending = unpack_finish(&unpacking, &receiver->problems);
    return status == TLD_OK || ending == TLD_E_MEMORY ? ending : status;
}

const char *const *capture_folder_files(const char *path)
{
    for (size_t i = 0; i < TLD_COUNT(readers) && strcmp(path, "-") != 0; i++)
        if (is_folder_of(&readers[i], path))
            return readers[i].files;
    return NULL;
}
