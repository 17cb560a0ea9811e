#include "cli/progress.h"

#include "cli/diagnostics.h"
#include "common/clock.h"

void progress_update(struct progress *progress, uint64_t done, uint64_t total)
{
    static const char bar[] = "##############################";
    const int width = sizeof bar - 1;
    const double mebibytes = (double)done / (1 << 20);
    const uint64_t now = tld_now_ns();
    if (progress->next_update_ns == 0)
        progress->next_update_ns = now + TLD_SECOND;
    if (now < progress->next_update_ns)
        return;
    progress->next_update_ns = now + TLD_SECOND / 10;

    if (done > total) {
        show_status("read %.1f MiB", mebibytes);
        return;
    }
    const double part = total ? (double)done / (double)total : 0;
    show_status("[%-*.*s] %3.0f%%  %.1f MiB", width, (int)(part * width), bar, part * 100,
                mebibytes);
}
