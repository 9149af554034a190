/* A method and a valid value for each of its parameters, the common ones included. */
#pragma once

#include "engine/methods/method.h"
#include "engine/run/cores.h"

enum { ADIT_JOB_VERSION = 1, ADIT_MOST_RANKS = 512 };

/* The parameters of every method: where it runs. */
extern const AditParameter adit_run_parameters[];

/* Those of every method that learns: on which cluster. */
extern const AditParameter adit_cluster_parameters[];

/* Those of a method that runs on the Parallella. */
extern const AditParameter adit_board_parameters[];

/* The parameters of every method that has inputs: which columns. */
extern const AditParameter adit_role_parameters[];

/* The parameters of every method that learns from them: which rows, and how scaled. */
extern const AditParameter adit_data_parameters[];

/* The parameters of every classifier: how it is evaluated, and what its errors cost. */
extern const AditParameter adit_classifier_parameters[];

/* With every parameter at its default. */
AditJob *adit_job_new(const AditMethod *method);
AditJob *adit_job_dup(const AditJob *job);
void adit_job_free(AditJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditJob, adit_job_free)

const AditMethod *adit_job_get_method(const AditJob *job);

/* The method's own parameters, then the common ones; NULL past the last. */
const AditParameter *adit_job_get_parameter(const AditJob *job, size_t index);
const AditParameter *adit_job_find_parameter(const AditJob *job, const char *key);

/* Sets a value as it would be typed, or with NULL its default. A failure changes nothing. */
gboolean adit_job_set(AditJob *job, const char *key, const char *text, GError **error);
void adit_job_set_number(AditJob *job, const char *key, double number);
void adit_job_set_names(AditJob *job, const char *key, const GPtrArray *columns);
void adit_job_copy_value(AditJob *job, const AditJob *from, const char *key);
void adit_job_apply_preset(AditJob *job, const AditPreset *preset);

/* FALSE for a number left automatic, or a file or columns left unnamed. */
gboolean adit_job_is_set(const AditJob *job, const char *key);
gboolean adit_job_is_default(const AditJob *job, const char *key);
gboolean adit_job_is_on(const AditJob *job, const char *key);
gboolean adit_job_is(const AditJob *job, const char *key, const char *choice);
double adit_job_get_number(const AditJob *job, const char *key);
size_t adit_job_get_size(const AditJob *job, const char *key);
const char *adit_job_get_text(const AditJob *job, const char *key);
JsonArray *adit_job_get_names(const AditJob *job, const char *key);
gboolean adit_job_lists(const AditJob *job, const char *key, const char *name);

/* The text that would set this value, or NULL. */
char *adit_job_print(const AditJob *job, const char *key);

/* A value that is set, as people read it: a choice by its label, and a long list cut short. */
char *adit_job_describe(const AditJob *job, const char *key);

/* Why a parameter has no effect with the job's other values, or NULL if it has one. */
const char *adit_job_explain_unused(const AditJob *job, const char *key);

/* Why the job cannot run on an OpenCL device, or NULL if it can. */
const char *adit_job_explain_no_device(const AditJob *job);

/* The same for a cluster. */
const char *adit_job_explain_no_cluster(const AditJob *job);

/* The same for a Parallella. */
const char *adit_job_explain_no_board(const AditJob *job);

gboolean adit_job_is_on_cluster(const AditJob *job);

/* A real or an emulated one. */
gboolean adit_job_is_on_board(const AditJob *job);

/* Sets all that says where it runs to the defaults. */
void adit_job_forget_place(AditJob *job);

/* The keys of the parameters that name a file which the job reads. */
GPtrArray *adit_job_list_files(const AditJob *job);

gboolean adit_job_has_test_file(const AditJob *job);

/* How many threads the job runs on, if it runs on this computer. */
size_t adit_job_count_threads(const AditJob *job);

/* Checks the values against each other. */
gboolean adit_job_check(const AditJob *job, GError **error);

gboolean adit_job_equals(const AditJob *job, const AditJob *other);

/* An empty list that owns the jobs added to it, and a copy of one. */
GPtrArray *adit_jobs_new(void);
GPtrArray *adit_jobs_dup(const GPtrArray *jobs);

/* Adds every value, under its key with _ for -. */
void adit_job_write(const AditJob *job, JsonObject *object);

/* Sets the values that the object has. */
gboolean adit_job_read(AditJob *job, JsonObject *object, GError **error);
