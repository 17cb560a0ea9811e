/*
 * Events are asked for by each PMU's own type and code. Naming the PMU in a generic event, with
 * PERF_PMU_TYPE_SHIFT, would need a newer kernel than most Arm boards have.
 */
#include "trace/pmu.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Reads a file that holds `prefix`, a number and nothing more. */
static bool read_number(int pmu, const char *path, const char *prefix, uint64_t *number)
{
    char text[64] = "";
    const int fd = openat(pmu, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const ssize_t size = read(fd, text, sizeof text - 1);
    (void)close(fd);
    if (size <= 0 || strncmp(text, prefix, strlen(prefix)) != 0)
        return false;
    const char *digits = text + strlen(prefix);
    char *end;
    *number = strtoull(digits, &end, 0);
    return end > digits && *end == '\n';
}

/* Only the PMU of a core lists its "cpus"; that of a cache or a bus has a "cpumask". */
static bool find_on(int pmu, const char *const names[TLD_EVENT_NAMES], tld_pmu_event *event)
{
    uint64_t type;
    if (faccessat(pmu, "cpus", F_OK, 0) != 0 || !read_number(pmu, "type", "", &type))
        return false;
    event->type = (uint32_t)type;
    for (size_t i = 0; i < TLD_EVENT_NAMES && names[i]; i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "events/%s", names[i]);
        if (read_number(pmu, path, "event=", &event->config))
            return true;
    }
    return false;
}

size_t tld_pmu_find(const char *folder, const char *const names[TLD_EVENT_NAMES],
                    tld_pmu_event found[TLD_MOST_PMUS])
{
    size_t count = 0;
    DIR *devices = opendir(folder);
    if (!devices)
        return 0;
    for (const struct dirent *entry; count < TLD_MOST_PMUS && (entry = readdir(devices));) {
        const int pmu = openat(dirfd(devices), entry->d_name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (pmu < 0)
            continue;
        count += find_on(pmu, names, &found[count]);
        (void)close(pmu);
    }
    (void)closedir(devices);
    return count;
}
