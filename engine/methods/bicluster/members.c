/* Who belongs to each bicluster, and the tables that say so. */
#include "engine/base/error.h"
#include "engine/methods/bicluster/bicluster.h"
#include "engine/methods/common/principal.h"
#include "engine/report/draft.h"

#include <cblas.h>

enum { LEADING_GENES = 4 };

#define SAME_DIRECTION 0.95 /* the cosine from which two atoms are duplicates */
#define ROUNDING 1e-9

static double measure_layer(const AditBiclusters *model, size_t atom)
{
    const size_t atoms = model->dictionary.atoms;
    const double *codes = model->codes + atom;

    return cblas_ddot((int)model->table.genes, codes, (int)atoms, codes, (int)atoms) *
           model->dictionary.gram[atom * atoms + atom] / model->table.squares;
}

/* Each atom's largest weight becomes positive. */
static void order_atoms(AditBiclusters *model)
{
    AditDictionary *dictionary = &model->dictionary;
    const int atoms = (int)dictionary->atoms;
    const int genes = (int)model->table.genes;
    const int subjects = (int)dictionary->subjects;

    for (size_t k = 0; k < dictionary->atoms; k++)
        model->biclusters[k].explained = measure_layer(model, k);
    for (size_t k = 0; k < dictionary->atoms; k++) {
        double *atom = dictionary->weights + k * dictionary->subjects;
        const AditBicluster displaced = model->biclusters[k];
        size_t best = k;

        for (size_t other = k + 1; other < dictionary->atoms; other++)
            best = model->biclusters[other].explained > model->biclusters[best].explained ? other
                                                                                          : best;
        model->biclusters[k] = model->biclusters[best];
        model->biclusters[best] = displaced;
        cblas_dswap(subjects, atom, 1, dictionary->weights + best * dictionary->subjects, 1);
        cblas_dswap(genes, model->codes + k, atoms, model->codes + best, atoms);

        const double sign = adit_axis_get_sign(atom, subjects);
        for (int i = 0; i < subjects; i++)
            atom[i] = sign * atom[i] + 0.0;
        for (size_t gene = 0; gene < model->table.genes; gene++)
            model->codes[gene * dictionary->atoms + k] =
                sign * model->codes[gene * dictionary->atoms + k] + 0.0;
    }
    adit_dictionary_refresh(dictionary);
}

/* The sort is stable, so of equals the earlier comes first. */
static int compare_strongest_first(const void *one, const void *other)
{
    const double difference =
        fabs(((const AditMember *)other)->weight) - fabs(((const AditMember *)one)->weight);

    return (difference > 0) - (difference < 0);
}

static void enlist_gene(AditBiclusters *model, size_t gene, double least_share)
{
    const size_t atoms = model->dictionary.atoms;
    const double *values = adit_expression_get(&model->table, gene);
    const double squares = cblas_ddot((int)model->table.subjects, values, 1, values, 1);

    for (size_t k = 0; k < atoms; k++) {
        const double code = model->codes[gene * atoms + k];
        const double square = model->dictionary.gram[k * atoms + k];
        const AditMember member = {gene, code, code * code * square / squares};

        if (code != 0 && square > 0 && member.share >= least_share)
            g_array_append_val(model->biclusters[k].genes, member);
    }
}

void adit_biclusters_gather(AditBiclusters *model, double gene_share)
{
    const AditExpression *table = &model->table;
    const AditDictionary *dictionary = &model->dictionary;

    model->biclusters = g_new0(AditBicluster, dictionary->atoms);
    order_atoms(model);
    for (size_t k = 0; k < dictionary->atoms; k++)
        model->biclusters[k].genes = g_array_new(FALSE, FALSE, sizeof(AditMember));
    for (size_t gene = 0; gene < table->genes; gene++)
        enlist_gene(model, gene, gene_share);
    for (size_t k = 0; k < dictionary->atoms; k++) {
        const double square = dictionary->gram[k * dictionary->atoms + k];
        GArray *genes = model->biclusters[k].genes;
        GArray *subjects = model->biclusters[k].subjects =
            g_array_new(FALSE, FALSE, sizeof(AditMember));

        for (size_t i = 0; genes->len > 0 && i < table->subjects; i++) {
            const double weight = dictionary->weights[k * table->subjects + i];
            g_array_append_vals(
                subjects, &(AditMember){i, weight},
                weight * weight * (double)table->subjects >= (1 - ROUNDING) * square ? 1 : 0);
        }
        g_array_sort(genes, compare_strongest_first);
        g_array_sort(subjects, compare_strongest_first);
    }
}

static void warn_of_atoms(const AditBiclusters *model, AditReport *report)
{
    const size_t atoms = model->dictionary.atoms;
    const double *gram = model->dictionary.gram;
    g_autoptr(GString) dead = g_string_new(NULL);
    g_autoptr(GString) twins = g_string_new(NULL);
    size_t dead_count = 0;
    size_t twin_count = 0;

    for (size_t k = 0; k < atoms; k++) {
        size_t other = 0;

        if (model->biclusters[k].genes->len == 0) {
            g_string_append_printf(dead, "%s%zu", dead_count++ > 0 ? ", " : "", k + 1);
            continue;
        }
        while (other < k &&
               fabs(gram[k * atoms + other]) <=
                   SAME_DIRECTION * sqrt(gram[k * atoms + k] * gram[other * atoms + other]))
            other++;
        if (other < k)
            g_string_append_printf(twins, _("%s%zu and %zu"), twin_count++ > 0 ? "; " : "",
                                   other + 1, k + 1);
    }
    adit_report_add_number(report, "dead_atoms", NULL, (double)dead_count);
    adit_report_add_number(report, "duplicate_atoms", NULL, (double)twin_count);
    if (dead_count > 0)
        adit_report_warn(
            report,
            g_dngettext(
                GETTEXT_PACKAGE,
                "Atom %s is dead: no gene belongs to it. Try fewer atoms or less sparsity.",
                "Atoms %s are dead: no gene belongs to them. Try fewer atoms or less sparsity.",
                dead_count),
            dead->str);
    if (twin_count > 0)
        adit_report_warn(report,
                         _("Some atoms are nearly the same: %s. Try fewer atoms or more passes."),
                         twins->str);
}

static void put_name(AditDraft *draft, const char *key, const char *label, const AditColumn *names,
                     size_t index)
{
    if (names)
        adit_draft_text(draft, key, label,
                        adit_column_is_missing(names, index)
                            ? NULL
                            : adit_column_format(names, index, 0, ADIT_TEXT));
}

static void put_row(AditDraft *draft, const AditColumn *rows, size_t index)
{
    if (rows)
        adit_draft_number(draft, "row", _("Row"), adit_column_get_number(rows, index));
}

static void put_sign(AditDraft *draft, double weight)
{
    adit_draft_word(draft, "sign", _("Sign"), weight > 0 ? "up" : "down",
                    weight > 0 ? _("up") : _("down"));
}

static void add_overview(const AditBiclusters *model, AditReport *report)
{
    AditDraft *draft = adit_draft_new();

    for (size_t k = 0; k < model->dictionary.atoms; k++) {
        const AditBicluster *bicluster = &model->biclusters[k];
        g_autoptr(GString) leading = g_string_new(NULL);

        for (guint i = 0; i < MIN(bicluster->genes->len, LEADING_GENES); i++)
            g_string_append_printf(
                leading, "%s%s", i > 0 ? ", " : "",
                adit_column_format(model->table.gene_names,
                                   g_array_index(bicluster->genes, AditMember, i).index, 0,
                                   ADIT_TEXT));
        adit_draft_number(draft, "bicluster", _("Bicluster"), (double)k + 1);
        adit_draft_number(draft, "subjects", _("Subjects"), bicluster->subjects->len);
        adit_draft_number(draft, "genes", _("Genes"), bicluster->genes->len);
        adit_draft_number(draft, "explained", _("Explained"), bicluster->explained);
        adit_draft_text(draft, NULL, _("Leading genes"), leading->len > 0 ? leading->str : NULL);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "biclusters", N_("Biclusters"), ADIT_TABLE_MAIN);
}

static void add_lists(const AditBiclusters *model, AditReport *report)
{
    const AditExpression *table = &model->table;
    AditDraft *subjects = adit_draft_new();
    AditDraft *genes = adit_draft_new();

    for (size_t k = 0; k < model->dictionary.atoms; k++) {
        for (guint i = 0; i < model->biclusters[k].subjects->len; i++) {
            const AditMember *member = &g_array_index(model->biclusters[k].subjects, AditMember, i);

            adit_draft_number(subjects, "bicluster", _("Bicluster"), (double)k + 1);
            put_name(subjects, "subject", _("Subject"), table->subject_names, member->index);
            put_name(subjects, "class", _("Class"), table->classes, member->index);
            put_sign(subjects, member->weight);
            adit_draft_number(subjects, "weight", _("Weight"), member->weight);
            put_row(subjects, table->subject_rows, member->index);
            adit_draft_end_row(subjects);
        }
        for (guint i = 0; i < model->biclusters[k].genes->len; i++) {
            const AditMember *member = &g_array_index(model->biclusters[k].genes, AditMember, i);

            adit_draft_number(genes, "bicluster", _("Bicluster"), (double)k + 1);
            adit_draft_number(genes, "rank", _("Rank"), i + 1);
            put_name(genes, "gene", _("Gene"), table->gene_names, member->index);
            put_sign(genes, member->weight);
            adit_draft_number(genes, "code", _("Code"), member->weight * table->unit);
            adit_draft_number(genes, "share", _("Share explained"), member->share);
            put_row(genes, table->gene_rows, member->index);
            adit_draft_end_row(genes);
        }
    }
    adit_draft_add(subjects, report, "subjects", N_("Subjects of each bicluster"),
                   ADIT_TABLE_DETAIL);
    adit_draft_add(genes, report, "genes", N_("Genes of each bicluster"), ADIT_TABLE_DETAIL);
}

/* A row for each sign that a bicluster's subjects have. */
static void add_classes(const AditBiclusters *model, AditReport *report)
{
    const AditColumn *classes = model->table.classes;
    AditDraft *draft = adit_draft_new();

    for (size_t side = 0; classes && side < 2 * model->dictionary.atoms; side++) {
        const size_t atom = side / 2;
        const GArray *subjects = model->biclusters[atom].subjects;
        const double sign = side % 2 ? -1 : 1;
        g_autofree double *counts = g_new0(double, adit_column_get_level_count(classes) + 1);
        gboolean has_any = FALSE;

        for (guint i = 0; i < subjects->len; i++) {
            const AditMember *member = &g_array_index(subjects, AditMember, i);
            has_any |= member->weight * sign > 0;
            counts[adit_column_get_key(classes, member->index) + 1] += member->weight * sign > 0;
        }
        if (!has_any)
            continue;
        adit_draft_number(draft, "bicluster", _("Bicluster"), (double)atom + 1);
        put_sign(draft, sign);
        for (size_t key = 0; key < adit_column_get_level_count(classes); key++)
            adit_draft_number(draft, adit_column_get_level(classes, key), NULL, counts[key + 1]);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "classes", N_("Biclusters and classes"), ADIT_TABLE_MAIN);
}

/* Takes `columns`, and adds one for each atom: cell i of atom k is values[k · across + i · down].
 */
static AditTable *add_atom_columns(GPtrArray *columns, size_t atoms, const double *values,
                                   size_t across, size_t down, double unit)
{
    const size_t rows = adit_column_get_rows(columns->pdata[0]);

    for (size_t k = 0; k < atoms; k++) {
        g_autofree char *name = g_strdup_printf("atom_%zu", k + 1);
        double *cells = g_new(double, rows);

        for (size_t i = 0; i < rows; i++)
            cells[i] = values[k * across + i * down] * unit;
        g_ptr_array_add(columns, adit_column_new_numeric(name, cells, rows));
    }
    return adit_table_new(columns);
}

void adit_biclusters_tabulate(const AditBiclusters *model, AditReport *report)
{
    const AditExpression *table = &model->table;
    const size_t atoms = model->dictionary.atoms;
    GPtrArray *of_subjects = adit_columns_new();
    GPtrArray *of_genes = adit_columns_new();
    AditDraft *learning = adit_draft_new();

    warn_of_atoms(model, report);
    add_overview(model, report);
    add_classes(model, report);
    add_lists(model, report);
    g_ptr_array_add(of_subjects, adit_column_rename(table->subject_names, "subject"));
    if (table->classes)
        g_ptr_array_add(of_subjects, adit_column_rename(table->classes, "class"));
    g_ptr_array_add(of_genes, adit_column_rename(table->gene_names, "gene"));
    adit_report_add_table(
        report, "atoms", N_("Atoms"), ADIT_TABLE_DETAIL,
        add_atom_columns(of_subjects, atoms, model->dictionary.weights, table->subjects, 1, 1));
    adit_report_add_table(report, "codes", N_("Codes"), ADIT_TABLE_EXTRA,
                          add_atom_columns(of_genes, atoms, model->codes, 1, atoms, table->unit));
    for (guint i = 0; i < model->stretches->len; i++) {
        const AditLearningSpan *stretch = &g_array_index(model->stretches, AditLearningSpan, i);

        adit_draft_number(learning, "samples", _("Genes seen"), stretch->samples);
        adit_draft_number(learning, "error", _("Error"),
                          stretch->squares > 0 ? stretch->errors / stretch->squares : NAN);
        adit_draft_end_row(learning);
    }
    adit_draft_add(learning, report, "learning", N_("Error as it learns"), ADIT_TABLE_EXTRA);
}
