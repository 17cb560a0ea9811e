#include "cli/terminal.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <termios.h>

#include "base/text.h"
#include "common/descriptor.h"

/* The alternate screen, with no cursor and no wrapping of long lines; and the reverse. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[0m\033[?7h\033[?25h\033[?1049l"
#define HOME "\033[H"
#define ERASE_LINE "\033[2K"
#define ERASE_BELOW "\033[J"

enum {
    MOST_HELD = 1 << 20, /* bytes; past that, they are let out behind the picture */
    LONGEST_MESSAGE = 512
};

/* A process has one terminal, and exit() must reach it. */
static struct {
    bool taken;
    bool has_keys;
    bool has_modes;
    struct termios modes; /* as they were */
    int real_stderr;      /* while a file in memory has its place, and otherwise -1 */
    tld_writer out;
} terminal = {.real_stderr = -1};

/* A terminal that has been hung up takes nothing, and that is no reason to stop tidying up. */
static tld_status write_terminal(void *user, const void *data, size_t size)
{
    (void)user;
    (void)tld_write_all(STDOUT_FILENO, data, size);
    return TLD_OK;
}

static void send(const char *sequence)
{
    (void)write_terminal(NULL, sequence, strlen(sequence));
}

bool terminal_can_draw(void)
{
    return isatty(STDOUT_FILENO) && !tld_same_text(getenv("TERM"), "dumb");
}

static void hold_stderr(void)
{
    const int held = isatty(STDERR_FILENO) ? memfd_create("stderr", MFD_CLOEXEC) : -1;
    if (held < 0)
        return;
    terminal.real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (terminal.real_stderr >= 0)
        (void)dup2(held, STDERR_FILENO);
    (void)close(held);
}

static void release_stderr(void)
{
    if (terminal.real_stderr < 0)
        return;
    char block[TLD_WRITER_SIZE];
    (void)lseek(STDERR_FILENO, 0, SEEK_SET);
    for (ssize_t count; (count = read(STDERR_FILENO, block, sizeof block)) > 0;)
        (void)tld_write_all(terminal.real_stderr, block, (size_t)count);
    (void)dup2(terminal.real_stderr, STDERR_FILENO);
    (void)close(terminal.real_stderr);
    terminal.real_stderr = -1;
}

static off_t held_size(void)
{
    return terminal.real_stderr < 0 ? 0 : lseek(STDERR_FILENO, 0, SEEK_CUR);
}

/*
 * Keys come one at a time and unseen, and Ctrl-S cannot stall us. In the background this stops the
 * job, so the modes are read after it: until then they are the shell's own.
 */
static void set_modes(void)
{
    (void)tcdrain(STDOUT_FILENO);
    terminal.has_keys = terminal.has_modes = tcgetattr(STDOUT_FILENO, &terminal.modes) == 0;
    struct termios modes = terminal.modes;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    modes.c_iflag &= ~(tcflag_t)IXON;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    if (terminal.has_modes)
        (void)tcsetattr(STDOUT_FILENO, TCSANOW, &modes);
}

bool terminal_take(void)
{
    static bool is_given_back_at_exit;
    if (terminal.taken)
        return false;
    if (!is_given_back_at_exit)
        is_given_back_at_exit = atexit(terminal_give_back) == 0;
    terminal.taken = true;
    set_modes();
    send(ENTER);
    hold_stderr();
    return true;
}

/* On Ctrl-Z, a shell may have taken the terminal already, and SIGTTOU would stop us half-way. */
void terminal_give_back(void)
{
    if (!terminal.taken)
        return;
    terminal.taken = terminal.has_keys = false;
    void (*const before)(int) = signal(SIGTTOU, SIG_IGN);
    send(LEAVE);
    if (terminal.has_modes)
        (void)tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
    release_stderr();
    (void)signal(SIGTTOU, before);
}

bool terminal_make_room(void)
{
    if (held_size() <= MOST_HELD)
        return false;
    send(LEAVE);
    release_stderr();
    send(ENTER);
    hold_stderr();
    return true;
}

void terminal_draw(const char *text, size_t size, const char *footer)
{
    tld_writer *out = &terminal.out;
    tld_writer_init(out, write_terminal, NULL);
    tld_put(out, HOME);
    const size_t height = terminal_size().height;
    size_t line = 1;
    for (const char *end; line < height && (end = memchr(text, '\n', size)); line++) {
        const size_t length = (size_t)(end - text) + 1;
        tld_put(out, ERASE_LINE);
        tld_put_bytes(out, text, length);
        text += length;
        size -= length;
    }
    tld_putf(out, ERASE_BELOW "\033[%zuH%s", height, footer);
    (void)tld_writer_flush(out);
}

struct screen terminal_size(void)
{
    const struct screen size = output_screen();
    return size.width && size.height ? size : (struct screen){80, 24};
}

int terminal_keys(void)
{
    return terminal.has_keys ? STDOUT_FILENO : -1;
}

char terminal_read_key(void)
{
    char key = 0;
    const ssize_t count = read(STDOUT_FILENO, &key, 1);
    terminal.has_keys = count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
    return key;
}

const char *terminal_last_message(void)
{
    static char tail[LONGEST_MESSAGE];
    const off_t size = held_size();
    const off_t wanted = TLD_MIN(size, (off_t)sizeof tail - 1);
    const ssize_t count = size > 0 ? pread(STDERR_FILENO, tail, (size_t)wanted, size - wanted) : 0;
    char *end = tail + TLD_MAX(count, 0);
    while (end > tail && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    *end = '\0';
    while (end > tail && end[-1] != '\n' && end[-1] != '\r')
        end--;
    return end;
}
