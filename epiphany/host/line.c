/* The board's end of the line to Adit. */
#include "line.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* After this much silence the chip is given back, though the line has not been closed. */
enum { SILENCE_MILLISECONDS = 120000 };

#define PULSE_SECONDS 0.25

static double sent_at;

double line_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void line_send(BoardFrameKind kind, const void *payload, size_t bytes)
{
    const BoardFrame frame = {BOARD_MAGIC, BOARD_PROTOCOL, kind, (uint32_t)bytes};

    if (fwrite(&frame, sizeof frame, 1, stdout) != 1 ||
        fwrite(payload, 1, bytes, stdout) != bytes || fflush(stdout) != 0)
        exit(EXIT_FAILURE);
    sent_at = line_now();
}

void line_keep_alive(void)
{
    if (line_now() - sent_at >= PULSE_SECONDS)
        line_send(BOARD_PULSE, "", 0);
}

static int await_input(int milliseconds)
{
    struct pollfd input = {STDIN_FILENO, POLLIN, 0};

    return poll(&input, 1, milliseconds) > 0;
}

int line_has_input(void)
{
    return await_input(0);
}

void line_read(void *buffer, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        const ssize_t count = await_input(SILENCE_MILLISECONDS)
                                  ? read(STDIN_FILENO, (char *)buffer + done, bytes - done)
                                  : 0;
        if (count <= 0)
            exit(EXIT_FAILURE);
        done += (size_t)count;
    }
}

void line_fail(BoardFault fault, uint32_t core)
{
    const BoardFailure failure = {fault, core};

    line_send(BOARD_FAILURE, &failure, sizeof failure);
    exit(EXIT_FAILURE);
}
