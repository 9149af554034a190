/* A line on standard error that follows a monitor. */
#include "app/progress-bar.h"

#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 30, REFRESH_MICROSECONDS = 100000 };

#define ERASE_LINE "\r\033[K"

struct AditProgressBar {
    AditMonitor *monitor;
    GThread *thread;
    GAsyncQueue *stop;
};

static void *follow(void *data)
{
    AditProgressBar *bar = data;

    do {
        double fraction = 0;
        g_autofree char *text = adit_monitor_dup_progress(bar->monitor, &fraction);
        g_autofree char *done = g_strnfill((gsize)(fraction * BAR_CELLS), '#');
        fprintf(stderr, ERASE_LINE "[%-*s] %3.0f%%  %s", BAR_CELLS, done, 100 * fraction, text);
    } while (!g_async_queue_timeout_pop(bar->stop, REFRESH_MICROSECONDS));
    fputs(ERASE_LINE, stderr);
    return NULL;
}

AditProgressBar *adit_progress_bar_start(AditMonitor *monitor)
{
    AditProgressBar *bar = g_new0(AditProgressBar, 1);

    bar->monitor = monitor;
    bar->stop = g_async_queue_new();
    if (isatty(STDERR_FILENO))
        bar->thread = g_thread_new("progress", follow, bar);
    return bar;
}

void adit_progress_bar_stop(AditProgressBar *bar)
{
    g_async_queue_push(bar->stop, bar);
    if (bar->thread)
        g_thread_join(bar->thread);
    g_async_queue_unref(bar->stop);
    g_free(bar);
}
