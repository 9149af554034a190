/* Streams the genes to a Parallella, whose agents learn the atoms, and follows their findings. */
#include "engine/base/error.h"
#include "engine/methods/bicluster/bicluster.h"
#include "engine/parallella/link.h"

#include <cblas.h>
#include <float.h>

enum { QUEUED_BYTES = 1 << 16 };

/* The genes of a batch that the teams take side by side. */
typedef struct {
    size_t batch_start;
    size_t first;
    size_t count;
    gboolean ends_batch;
} Turn;

typedef struct {
    AditBiclusters *model;
    const AditSchedule *schedule;
    BoardJob job;
    AditLink *link;
    AditMonitor *monitor;
    AditCodingFaults *faults;
    Turn sent; /* the latest of each */
    Turn found;
    AditLearningSpan batch;
} Stream;

/* A turn of no genes follows the last. */
static void advance(const Stream *stream, Turn *turn)
{
    turn->first += turn->count;
    turn->batch_start = turn->ends_batch ? turn->first : turn->batch_start;

    const size_t left = turn->batch_start +
                        adit_schedule_count_batch(stream->schedule, turn->batch_start) -
                        turn->first;
    turn->count = MIN(left, stream->job.teams);
    turn->ends_batch = turn->count == left;
}

static size_t count_turns_within_pass(const AditSchedule *schedule, size_t samples, size_t teams)
{
    return samples / schedule->batch * adit_divide_up(schedule->batch, teams) +
           adit_divide_up(samples % schedule->batch, teams);
}

static gboolean refuse_subjects(const AditDictionary *dictionary, uint32_t room, const AditJob *job,
                                GError **error)
{
    uint32_t atoms = (uint32_t)dictionary->atoms;

    while (atoms > 0 && dictionary->subjects > board_count_most_subjects(atoms, 1))
        atoms--;

    g_autofree char *advice =
        atoms > 0
            ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE,
                                          "They fit with %u atom and a batch of 1.",
                                          "They fit with %u atoms and a batch of 1.", atoms),
                              atoms)
            : g_strdup_printf(_("No settings leave room for more than %u, so run it elsewhere."),
                              board_count_most_subjects(1, 1));
    return adit_fail(
        error, ADIT_ERROR_DATA,
        _("The table has %zu subjects, and a Parallella's core has room in its 32 KB for %u "
          "with these atoms and this batch. %s %s"),
        dictionary->subjects, room, advice,
        adit_job_is_on(job, "genes-in-rows")
            ? _("If the table's rows are the subjects, turn Gene rows (--genes-in-rows) off.")
            : _("If the table's rows are the genes, turn Gene rows (--genes-in-rows) on."));
}

static gboolean plan_job(Stream *stream, const AditJob *job, GError **error)
{
    const AditSchedule *schedule = stream->schedule;
    const AditDictionary *dictionary = &stream->model->dictionary;
    const uint32_t atoms = (uint32_t)dictionary->atoms;
    const uint32_t teams = (uint32_t)MIN(schedule->batch, CHIP_CORES / (atoms + 1));
    const size_t turns =
        schedule->total / schedule->genes *
            count_turns_within_pass(schedule, schedule->genes, teams) +
        count_turns_within_pass(schedule, schedule->total % schedule->genes, teams);

    if (dictionary->subjects > board_count_most_subjects(atoms, teams))
        return refuse_subjects(dictionary, board_count_most_subjects(atoms, teams), job, error);
    if (turns >= G_MAXINT32)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("A Parallella takes at most 2 billion genes in all passes together."));
    /* A step adds about a gene's square to an atom, whose own square is then taken. */
    if (stream->model->table.squares > sqrtf(FLT_MAX))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The values are too large for a Parallella's single precision. Let Adit "
                           "set their spread (--spread 0.6)."));
    stream->job = (BoardJob){atoms,
                             teams,
                             (uint32_t)dictionary->subjects,
                             (uint32_t)dictionary->iterations,
                             adit_job_is(job, "messages", "dma") ? 1 : 0,
                             (uint32_t)turns,
                             .gamma = (float)dictionary->gamma,
                             .delta = (float)dictionary->delta,
                             .coding_step = (float)dictionary->step,
                             .rate = (float)schedule->rate};
    return TRUE;
}

static const double *get_sample(const Stream *stream, size_t sample)
{
    return adit_expression_get(&stream->model->table,
                               adit_schedule_find_gene(stream->schedule, sample));
}

static void send_turn(Stream *stream)
{
    const Turn *turn = &stream->sent;

    advance(stream, &stream->sent);
    for (size_t team = 0; team < stream->job.teams; team++) {
        const Order order = {
            (team < turn->count ? ORDER_CODE : 0) | (turn->ends_batch ? ORDER_STEP : 0) |
                (turn->count == 0 ? ORDER_END : 0),
            (float)adit_schedule_find_threshold(stream->schedule, turn->batch_start)};

        adit_link_queue_record(stream->link, order,
                               team < turn->count ? get_sample(stream, turn->first + team) : NULL);
    }
}

/* A step of the diffusion moves the estimate v by μv ÷ N times x − Wy − v. So the last one gives
 * the atom's product with x − Wy, which in the limit gives the same code again. That y is the
 * last code but one: to judge the last, as the processor does, would take another exchange. */
static void judge(const Stream *stream, const Finding *findings)
{
    const AditDictionary *dictionary = &stream->model->dictionary;
    double distance = 0;
    double size = 0;

    for (const Finding *own = findings; own < findings + dictionary->atoms; own++) {
        const double left = own->of_former + ((double)own->of_final - own->of_former) *
                                                 (double)dictionary->atoms / dictionary->step;

        distance += isfinite(left) ? fabs(adit_soft_threshold(left, dictionary->gamma) -
                                          adit_soft_threshold(own->of_former, dictionary->gamma))
                                   : INFINITY;
        size += fabs((double)own->of_sample);
    }
    adit_coding_judge(stream->faults, distance, size);
}

static gboolean follow_turn(Stream *stream, const Finding *findings, GError **error)
{
    const Turn *turn = &stream->found;
    const int subjects = (int)stream->job.subjects;

    advance(stream, &stream->found);
    for (size_t team = 0; team < turn->count; team++, findings += stream->job.atoms) {
        const double *sample = get_sample(stream, turn->first + team);

        judge(stream, findings);
        stream->batch.errors += findings->squares;
        stream->batch.squares += cblas_ddot(subjects, sample, 1, sample, 1);
    }
    stream->batch.samples = (double)(turn->first + turn->count);
    adit_monitor_advance(stream->monitor, stream->batch.samples / (double)stream->schedule->genes);
    if (!adit_coding_check(stream->faults, &stream->model->dictionary, error))
        return FALSE;
    if (turn->ends_batch) {
        adit_biclusters_note(stream->model, stream->schedule, stream->batch, stream->monitor);
        stream->batch = (AditLearningSpan){0};
        stream->model->board.steps++;
    }
    return TRUE;
}

static gboolean run_turns(Stream *stream, GError **error)
{
    for (size_t sent = 0, found = 0; found < stream->job.turns;) {
        const Finding *findings = NULL;

        for (; sent <= stream->job.turns && adit_link_count_queued(stream->link) < QUEUED_BYTES;
             sent++)
            send_turn(stream);
        if (!adit_link_poll(stream->link, &findings, error) ||
            (findings && !follow_turn(stream, findings, error)))
            return FALSE;
        found += findings ? 1 : 0;
    }
    return TRUE;
}

gboolean adit_biclusters_learn_on_board(AditBiclusters *model, const AditSchedule *schedule,
                                        const AditRun *run, AditCodingFaults *faults,
                                        GError **error)
{
    AditDevice *device = run->loop->device;
    Stream stream = {model, schedule, .monitor = adit_team_get_monitor(run->loop->team),
                     .faults = faults};
    const double started = adit_now();

    if (!plan_job(&stream, run->job, error))
        return FALSE;
    adit_monitor_begin(stream.monitor, N_("Starting the Parallella"), 1);

    g_autoptr(AditLink) link =
        adit_link_open_for_job(run->job, adit_monitor_get_cancellable(stream.monitor), error);
    const double opened = adit_now();
    if (!link)
        return FALSE;
    stream.link = link;
    model->board = (AditBoardWork){stream.job, .samples = schedule->total,
                                   .is_emulated = adit_link_get_greeting(link)->is_emulated != 0};
    adit_monitor_begin(stream.monitor, N_("Pass"),
                       adit_divide_up(schedule->total, schedule->genes));
    adit_link_queue_job(link, &stream.job, model->dictionary.weights);
    if (!run_turns(&stream, error) ||
        !adit_link_finish(link, &model->board.result, model->dictionary.weights, error))
        return FALSE;
    adit_dictionary_refresh(&model->dictionary);
    device->name = model->board.is_emulated ? _("Parallella (emulated)") : _("Parallella");
    device->seconds[ADIT_DEVICE_COMPILING] = opened - started;
    device->seconds[ADIT_DEVICE_KERNELS] = model->board.result.seconds;
    device->seconds[ADIT_DEVICE_TRANSFER] =
        fmax(adit_now() - opened - model->board.result.seconds, 0);
    return TRUE;
}
