#include "record/control.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>

#include "base/number.h"
#include "model/counters.h"

/* Arm NN aborts if a command's header and payload arrive apart, so each goes in one write. */
static void send_encoded(const struct control *control, tld_status encoded)
{
    size_t size;
    const uint8_t *bytes = tld_encoder_take(control->encoder, &size);
    if (encoded == TLD_OK && send(control->fd, bytes, size, MSG_NOSIGNAL) < 0 && errno == EAGAIN)
        control->notices.news("pid %u is not reading its commands; one was dropped",
                              (unsigned)control->pid);
}

static void send_command(const struct control *control, tld_packet_kind kind)
{
    if (control->can_toggle || (kind != TLD_PACKET_ACTIVATE && kind != TLD_PACKET_DEACTIVATE))
        send_encoded(control, tld_encode_command(control->encoder, kind));
}

static void send_selection(const struct control *control, const tld_selection *selection)
{
    send_encoded(control, tld_encode_selection(control->encoder, selection));
}

void control_acknowledge(struct control *control)
{
    if (control->encoder)
        return;
    const bool big_endian = control->parser && tld_parser_stream(control->parser)->big_endian;
    control->encoder = tld_encoder_new(big_endian ? TLD_ENCODE_BIG_ENDIAN : 0);
    if (control->encoder)
        send_command(control, TLD_PACKET_ACKNOWLEDGE);
}

/*
 * Activates the timeline at once, before the application can load a network, so that the network
 * is reported in full. Arm NN ignores this if the timeline is already on.
 */
static tld_status take_metadata(void *user, const tld_metadata *metadata)
{
    struct control *control = user;
    if (control->encoder)
        return TLD_OK;
    const char *software = metadata->software ? metadata->software : "";
    control->can_toggle = !strstr(software, "19.11") && !strstr(software, "20.02");
    control->pid = metadata->pid;
    (void)snprintf(control->process, sizeof control->process, "%s",
                   metadata->process ? metadata->process : "");
    control_acknowledge(control);
    if (!control->encoder)
        return TLD_E_MEMORY;
    if (!control->plan->script.activates && !control->stopped)
        send_command(control, TLD_PACKET_ACTIVATE);
    return TLD_OK;
}

static bool is_named(const char *item, const tld_counter_record *record)
{
    uint64_t uid;
    return strcmp(item, "all") == 0 || strcasecmp(item, record->counter.name) == 0 ||
           (tld_parse_number(item, &uid) && uid == record->uid);
}

static bool is_chosen(const struct plan *plan, const tld_counter_record *record)
{
    bool chosen = plan->counters.count == 0;
    for (size_t i = 0; i < plan->counters.count; i++)
        chosen |= is_named(plan->counters.at[i], record);
    return chosen;
}

/* The application is already running, so a wrong name does not stop the recording. */
static void check_name(const struct control *control, const tld_counter_list *counters,
                       const char *name)
{
    struct name_list known = {0};
    for (size_t i = 0; i < counters->records.count; i++) {
        if (is_named(name, &counters->records.at[i]))
            return;
        list_name(&known, "%s", counters->records.at[i].counter.name);
    }
    if (strcmp(name, "all") != 0)
        control->notices.trouble("unknown counter '%s'; the application has %s", name, known.text);
}

static tld_status select_counters(const struct control *control, const tld_counter_list *counters)
{
    uint16_t *uids = calloc(counters->records.count + 1, sizeof *uids);
    if (!uids)
        return TLD_E_MEMORY;
    tld_selection selection = {
        .kind = TLD_PACKET_SELECTION, .period_us = control->plan->period_us, .uids = uids};
    for (size_t i = 0; i < counters->records.count; i++)
        if (is_chosen(control->plan, &counters->records.at[i]))
            uids[selection.uid_count++] = counters->records.at[i].uid;
    if (selection.uid_count > 0)
        send_selection(control, &selection);
    free(uids);
    for (size_t i = 0; i < control->plan->counters.count; i++)
        check_name(control, counters, control->plan->counters.at[i]);
    return TLD_OK;
}

static tld_status take_counters(void *user, const tld_counter_directory *directory)
{
    struct control *control = user;
    const bool first = !control->has_counters && control->encoder;
    control->has_counters |= first;
    if (!first || !control->plan->selects || control->stopped)
        return TLD_OK;
    tld_counter_list counters = {0};
    tld_status status = tld_counter_list_add(&counters, directory);
    if (status == TLD_OK)
        status = select_counters(control, &counters);
    tld_counter_list_free(&counters);
    return status;
}

tld_status control_attach(struct control *control, tld_parser *parser)
{
    control->parser = parser;
    TLD_TRY(tld_parser_on_metadata(parser, take_metadata, control));
    return tld_parser_on_counter_directory(parser, take_counters, control);
}

void control_ask_for_networks(struct control *control)
{
    if (control->asked_for_networks || control->stopped || !control->encoder ||
        control->plan->script.activates)
        return;
    control->asked_for_networks = true;
    send_command(control, TLD_PACKET_DEACTIVATE);
    send_command(control, TLD_PACKET_ACTIVATE);
}

uint64_t control_run_script(struct control *control, uint64_t now)
{
    const struct script *script = &control->plan->script;
    while (control->encoder && !control->stopped && control->next_step < script->steps.count) {
        if (now < control->resume_ns)
            return control->resume_ns;
        const struct step *step = &script->steps.at[control->next_step++];
        if (step->kind == TLD_PACKET_UNKNOWN)
            control->resume_ns = now + 1000 * step->wait_us;
        else if (step->kind == TLD_PACKET_SELECTION)
            send_selection(control, &step->selection);
        else
            send_command(control, step->kind);
    }
    return UINT64_MAX;
}

void control_stop(struct control *control)
{
    if (control->encoder && !control->stopped) {
        send_command(control, TLD_PACKET_DEACTIVATE);
        send_selection(control, &(tld_selection){.kind = TLD_PACKET_SELECTION});
    }
    control->stopped = true;
}
