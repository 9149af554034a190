/* The parameters that methods have in common. */
#include "engine/base/error.h"
#include "engine/run/job.h"

const AditParameter adit_run_parameters[] = {
    {.key = "device",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "cpu",
     .choices = (const AditChoice[]){{"cpu", N_("This computer")},
                                     {"opencl", N_("OpenCL")},
                                     {"epiphany", N_("Parallella")},
                                     {"epiphany-emulator", N_("Parallella (emulated)")},
                                     {0}},
     .label = N_("Run on"),
     .help =
         N_("Where the work is done: on this computer's processor, or on an OpenCL device, such "
            "as a graphics card. Biclustering also runs on a Parallella's Epiphany chip, or on "
            "Adit's emulator of it.")},
    {.key = "opencl",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = 1000,
     .label = N_("OpenCL device"),
     .help =
         N_("Its number in the list of “adit-cli devices”; automatically the first GPU, or else "
            "the first device."),
     .under = "device"},
    {.key = "threads",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = ADIT_MOST_THREADS,
     .label = N_("Threads"),
     .help = N_("How many threads share the work; automatically one for each physical core. The "
                "result is the same on any number.")},
    {0},
};

const AditParameter adit_cluster_parameters[] = {
    {.key = "ranks",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = ADIT_MOST_RANKS,
     .label = N_("Ranks"),
     .help = N_(
         "Share the rows among this many MPI processes: on this computer, unless there are hosts. "
         "Automatically there is one for each host. Threads are then those of each rank.")},
    {.key = "hosts",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Hosts"),
     .help = N_("Run the ranks on these hosts, named between commas.")},
    {.key = "profile",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Compute cluster"),
     .help =
         N_("Run on the cluster that has been saved under this name: see “adit-cli profiles”.")},
    {.key = "checkpoint",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "60",
     .maximum = 1e6,
     .label = N_("Checkpoint"),
     .help = N_("The seconds between two checkpoints of a run on ranks. After a failure, the same "
                "job resumes from the last. With 0 it keeps none, and starts afresh.")},
    {0},
};

const AditParameter adit_board_parameters[] = {
    {.key = "board",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Board"),
     .help = N_("Run on the Parallella that has been saved under this name: see “adit-cli boards”. "
                "Without it, this computer is the board."),
     .under = "device",
     .choice = "epiphany"},
    {.key = "messages",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "direct",
     .choices = (const AditChoice[]){{"direct", N_("Direct writes")}, {"dma", N_("DMA")}, {0}},
     .label = N_("Messages"),
     .help = N_("How the Parallella's cores send to each other: by their own writes, or by their "
                "DMA engines. The result is the same.")},
    {0},
};

const AditParameter adit_role_parameters[] = {
    {.key = "target",
     .type = ADIT_PARAMETER_COLUMN,
     .label = N_("Class"),
     .help = N_("The column that holds each row's class. It is never an input.")},
    {.key = "inputs",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Inputs"),
     .help = N_("The columns to learn from; unless chosen, every numeric column but the class. A "
                "classifier also takes text columns, as an indicator for each category but the "
                "last; the network does so unasked.")},
    {.key = "ignore",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Ignore"),
     .help = N_("Columns to leave out of the inputs.")},
    {0},
};

const AditParameter adit_data_parameters[] = {
    {.key = "missing",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "drop",
     .choices = (const AditChoice[]){{"drop", N_("Leave out the row")},
                                     {"mean", N_("Fill with the mean")},
                                     {0}},
     .label = N_("Gaps"),
     .help = N_("Leave out the rows that lack an input, or fill each gap with the mean of its "
                "column.")},
    {.key = "scale",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "zscore",
     .choices =
         (const AditChoice[]){
             {"none", N_("None")}, {"zscore", N_("Z-scores")}, {"range", N_("Range, 0 to 1")}, {0}},
     .label = N_("Scaling"),
     .help = N_("Divide each input by its standard deviation or its range, so that none "
                "outweighs the others because of its units.")},
    {.key = "seed",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "1",
     .maximum = G_MAXUINT32,
     .label = N_("Seed"),
     .help = N_("Decides every random choice: the same seed gives the same result."),
     .is_rare = TRUE},
    {0},
};
