/* A line on standard error that follows a monitor. While the work can finish early, a first
 * Ctrl+C asks it to. */
#include "app/progress-bar.h"

#include "engine/base/error.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 20, REFRESH_MICROSECONDS = 100000 };

#define ERASE_LINE "\r\033[K"

struct AditProgressBar {
    AditMonitor *monitor;
    GThread *thread;
    GAsyncQueue *stop;
    gboolean is_shown;
};

static atomic_bool is_interrupted;

static void note_interrupt(int number)
{
    is_interrupted = TRUE;
}

static void *follow(void *data)
{
    const struct sigaction once = {.sa_handler = note_interrupt,
                                   .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    AditProgressBar *bar = data;
    struct sigaction usual;
    gboolean has_asked = FALSE;

    sigaction(SIGINT, NULL, &usual);
    do {
        double fraction = 0;
        g_autofree char *text = adit_monitor_dup_progress(bar->monitor, &fraction);
        g_autofree char *done = g_strnfill((gsize)(fraction * BAR_CELLS), '#');

        if (is_interrupted && !has_asked) {
            adit_monitor_finish(bar->monitor);
            has_asked = TRUE;
        }

        const gboolean listens = !is_interrupted && usual.sa_handler == SIG_DFL &&
                                 adit_monitor_get_progress(bar->monitor).can_finish;
        sigaction(SIGINT, listens ? &once : &usual, NULL);
        if (bar->is_shown)
            fprintf(stderr, ERASE_LINE "[%-*s] %3.0f%%  %s%s", BAR_CELLS, done, 100 * fraction,
                    text, listens ? _(" (Ctrl+C: stop and keep)") : "");
    } while (!g_async_queue_timeout_pop(bar->stop, REFRESH_MICROSECONDS));
    sigaction(SIGINT, &usual, NULL);
    if (bar->is_shown)
        fputs(ERASE_LINE, stderr);
    return NULL;
}

AditProgressBar *adit_progress_bar_start(AditMonitor *monitor, gboolean always_listens)
{
    AditProgressBar *bar = g_new0(AditProgressBar, 1);

    bar->monitor = monitor;
    bar->stop = g_async_queue_new();
    bar->is_shown = isatty(STDERR_FILENO);
    if (bar->is_shown || always_listens)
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
