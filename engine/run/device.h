/* A device that takes over the stages for which it has kernels. Only adit-worker makes one of
 * OpenCL. That of a Parallella has no steps: the method drives the board, and notes its name and
 * times. */
#pragma once

typedef struct AditLearner AditLearner;
typedef struct AditStage AditStage;

typedef enum {
    ADIT_DEVICE_COMPILING,
    ADIT_DEVICE_TRANSFER,
    ADIT_DEVICE_KERNELS,
    ADIT_DEVICE_PHASES,
} AditDevicePhase;

typedef struct {
    const char *name;
    double seconds[ADIT_DEVICE_PHASES];

    /* Fills in the steps of a stage whose model begins with an AditAssigner. */
    void (*assign)(AditStage *stage);

    /* The same for one whose model begins with an AditLearner, and for the learner's own steps. */
    void (*learn)(AditLearner *learner, AditStage *stage);

    /* The same for one whose model begins with an AditGeneBatch. */
    void (*code)(AditStage *stage);
} AditDevice;
