#include "cli/run_folder.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/diagnostics.h"

const char *const side_names[SIDES] = {"base", "new"};

struct path {
    char text[PATH_MAX + 64];
};

/* A process has one, and exit() must reach it. */
static struct {
    char root[PATH_MAX];
    bool is_temporary;
    bool made_root;
    int made_sides;
    int side;   /* this and the next are of the capture that is being made */
    size_t run; /* 0 if there is none */
} folder;

static struct path side_path(int side)
{
    struct path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", folder.root, side_names[side]);
    return path;
}

/* The recorder puts a first application in 3.bin, and a second in 3.2.bin. */
static struct path capture_path(unsigned application)
{
    struct path path;
    char number[sizeof ".4294967295"] = "";
    if (application > 1)
        (void)snprintf(number, sizeof number, ".%u", application);
    (void)snprintf(path.text, sizeof path.text, "%s/%s/%zu%s.bin", folder.root,
                   side_names[folder.side], folder.run, number);
    return path;
}

static void remove_from(unsigned application)
{
    while (folder.run > 0 && unlink(capture_path(application).text) == 0)
        application++;
}

void run_folder_close(void)
{
    remove_from(1);
    folder.run = 0;
    while (folder.made_sides > 0)
        (void)rmdir(side_path(--folder.made_sides).text);
    if (folder.made_root)
        (void)rmdir(folder.root);
    folder.made_root = false;
}

static void make_temporary_root(void)
{
    const char *parent = temporary_folder();
    (void)snprintf(folder.root, sizeof folder.root, "%s/tldecode-XXXXXX", parent);
    if (!mkdtemp(folder.root))
        die("cannot make a folder in %s: %s; set TMPDIR, or use --keep", parent, strerror(errno));
    folder.is_temporary = folder.made_root = true;
}

static void make_root(const char *path)
{
    folder.made_root = mkdir(path, 0777) == 0;
    if (!folder.made_root && errno != EEXIST)
        die("cannot make the folder '%s': %s", path, strerror(errno));
    (void)snprintf(folder.root, sizeof folder.root, "%s", path);
}

void run_folder_open(const char *keep)
{
    must(atexit(run_folder_close) == 0 ? TLD_OK : TLD_E_MEMORY);
    if (keep)
        make_root(keep);
    else
        make_temporary_root();
    for (; folder.made_sides < SIDES; folder.made_sides++) {
        const struct path path = side_path(folder.made_sides);
        if (mkdir(path.text, 0777) == 0)
            continue;
        if (errno == EEXIST)
            die("%s exists, and old runs must not mix with new ones; remove it, or --keep another "
                "folder",
                path.text);
        die("cannot make the folder '%s': %s", path.text, strerror(errno));
    }
}

const char *run_folder_next(int side, size_t run)
{
    static struct path path;
    remove_from(1);
    folder.side = side;
    folder.run = run;
    path = capture_path(1);
    return path.text;
}

void run_folder_choose(unsigned application)
{
    const struct path chosen = capture_path(application);
    if (rename(chosen.text, capture_path(1).text) != 0)
        die("cannot rename %s: %s", chosen.text, strerror(errno));
    for (unsigned other = 2; other < application; other++)
        (void)unlink(capture_path(other).text);
    remove_from(application + 1);
}

void run_folder_keep(void)
{
    if (!folder.is_temporary)
        folder.run = 0;
}
