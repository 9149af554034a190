/* How to read a run's timing, and scaling studies. */
#include "engine/base/error.h"
#include "engine/report/guides.h"

const AditGuide adit_timing_guides[] = {
    {ADIT_OF_BOTH, "phases",
     N_("The run's time is split into its phases, and the longest is the one worth shortening. "
        "More threads or ranks mainly shorten the computing, so they gain little where another "
        "phase takes most of the time.")},
    {ADIT_OF_BOTH, "workers",
     N_("The time of each thread or rank during the fit is split into computing and waiting. "
        "Similar computing times mean that the work was shared evenly. Much waiting means that one "
        "held the others up, or that the job is too small for so many.")},
    {0},
};

const AditGuide adit_study_guides[] = {
    {ADIT_OF_METHOD, "scaling",
     /* xgettext:no-c-format */
     N_("The same job is timed under several settings, to show whether more cores, machines or a "
        "device make it faster. The recommended setting has the fewest workers that come within 5% "
        "of the best time. Times hold for this table on these machines, and other programs that "
        "run meanwhile disturb them.")},
    {ADIT_OF_TABLE, "settings",
     N_("Each line is a setting, with its median time and its speed-up over the serial run. Where "
        "results are compared, “different” means that the setting changed the answer and not just "
        "the time. A setting with more workers than cores is never recommended.")},
    {ADIT_OF_BOTH, "speedup",
     N_("The speed-up is the serial time divided by a setting's time, so 2 is twice as fast and "
        "below 1 is slower; in weak scaling it is multiplied by the growth in rows. Where it stops "
        "rising, more workers no longer help.")},
    {ADIT_OF_BOTH, "time",
     N_("Each setting has the median time of its repeats, and their range; less is faster. Where "
        "the ranges of two settings overlap, the difference may be chance.")},
    {ADIT_OF_BOTH, "efficiency",
     N_("Efficiency is the speed-up divided by the number of workers. At 1 each worker is fully "
        "used, and at 0.5 half of their capacity is lost to waiting or to work that cannot be "
        "shared.")},
    {ADIT_OF_BOTH, "throughput",
     N_("This is the work done in a second under each setting, so more is faster. If it stays "
        "level as the table grows, the time is in proportion to the rows.")},
    {ADIT_OF_BOTH, "phases",
     N_("The mean time of each setting is split into its phases. Computing should shrink as "
        "workers are added. If starting, transfer or waiting grows as much, they bring no gain.")},
    {ADIT_OF_TABLE, "amdahl",
     N_("The parallel fraction is the share of the work that more workers can speed up, as fitted "
        "to the measured times. The limit is the speed-up that no number of workers would pass. It "
        "is a projection, and a rough one if there are few points.")},
    {0},
};

const AditGuide adit_variant_guides[] = {
    {ADIT_OF_FIGURE, "throughput",
     N_("Each variant has a bar for the genes that Adit learns from in a second, and one for the "
        "paper's figure; longer is faster. On the emulator Adit's bars are estimates, not "
        "measurements. The two compare only with the paper's numbers of atoms, subjects and "
        "iterations.")},
    {ADIT_OF_TABLE, "variants",
     N_("Each line is a way to lay the work out on the Parallella and to pass its messages; more "
        "genes a second is faster. On the emulator the times are estimates that leave out the "
        "chip's stalls, so a board may be slower.")},
    {ADIT_OF_TABLE, "messages",
     N_("These are the messages and bytes that the cores have sent each other, and exchanged with "
        "the memory off the chip. They are counted and not estimated, also on the emulator. A byte "
        "off the chip costs more time than one between cores.")},
    {0},
};
