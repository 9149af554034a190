/* Everything that decides how a file is read. */
#include "engine/import/options.h"

#include "engine/base/error.h"
#include "engine/import/split.h"

#include <string.h>

#define AUTOMATIC_CHOICE                                                                           \
    {                                                                                              \
        ADIT_AUTOMATIC, N_("Automatic")                                                            \
    }

const char *const adit_import_type_keys[ADIT_READ_TYPES] = {NULL, "numeric", "categorical",
                                                            "identifier", "skip-columns"};

const char *const adit_import_meaning_keys[] = {"missing-words", "usual-missing", "numeric",
                                                "categorical",   "rename",        NULL};

static const AditChoice yes_or_no[] = {
    AUTOMATIC_CHOICE, {ADIT_YES, N_("Yes")}, {ADIT_NO, N_("No")}, {0}};

static const AditChoice separators[] = {
    AUTOMATIC_CHOICE,           {"tab", N_("Tab")},
    {"comma", N_("Comma")},     {"semicolon", N_("Semicolon")},
    {"bar", N_("Bar")},         {"spaces", N_("Spaces")},
    {"aligned", N_("Aligned")}, {0},
};
static const char separator_letters[] = "\0\t,;|  ";

static const AditChoice encodings[] = {
    {"UTF-8", N_("UTF-8")},
    {"WINDOWS-1252", N_("Windows-1252")},
    {"ISO-8859-1", N_("Latin-1")},
    {"ISO-8859-15", N_("Latin-9")},
    {"MACINTOSH", N_("Mac Western")},
    {"UTF-16", N_("UTF-16")},
    {"WINDOWS-1250", N_("Central European")},
    {"WINDOWS-1251", N_("Cyrillic")},
    {"WINDOWS-1253", N_("Greek")},
    {"WINDOWS-1254", N_("Turkish")},
    {"WINDOWS-1255", N_("Hebrew")},
    {"WINDOWS-1256", N_("Arabic")},
    {"CP932", N_("Japanese")},
    {"GB18030", N_("Chinese, simplified")},
    {"BIG5", N_("Chinese, traditional")},
    {"CP949", N_("Korean")},
    {0},
};

static const AditParameter parameters[] = {
    {.key = "encoding",
     .type = ADIT_PARAMETER_TEXT,
     .fallback = "UTF-8",
     .choices = encodings,
     .label = N_("Encoding"),
     .help = N_("How the file's bytes stand for letters: any name that iconv knows. Excel on "
                "Windows saves WINDOWS-1252, or UTF-16 for “Unicode Text”.")},
    {.key = "format",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices = (const AditChoice[]){AUTOMATIC_CHOICE,
                                     {"text", N_("Plain text")},
                                     {"arff", N_("ARFF")},
                                     {"orange", N_("Orange")},
                                     {"gct", N_("GCT")},
                                     {"lrn", N_("ESOM")},
                                     {0}},
     .label = N_("Format"),
     .help = N_("Plain delimited text, or a format that declares its columns.")},
    {.key = "separator",
     .type = ADIT_PARAMETER_TEXT,
     .fallback = ADIT_AUTOMATIC,
     .choices = separators,
     .label = N_("Separator"),
     .help = N_("What stands between the cells: a named one, or any punctuation mark. With "
                "“aligned” it takes two spaces or more, so that a cell may hold single ones.")},
    {.key = "decimal",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices =
         (const AditChoice[]){
             AUTOMATIC_CHOICE, {"point", N_("Point")}, {"comma", N_("Comma")}, {0}},
     .label = N_("Decimal mark"),
     .help = N_("The file's decimal mark. The other mark may stand between thousands.")},
    {.key = "quotes",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices = (const AditChoice[]){AUTOMATIC_CHOICE,
                                     {"double", N_("Double")},
                                     {"single", N_("Single")},
                                     {"escaped", N_("Double, with \\\"")},
                                     {"none", N_("None")},
                                     {0}},
     .label = N_("Quotes"),
     .help = N_("The marks around a cell that holds a separator or a line break. A quote within "
                "them is doubled, or escaped by a backslash as R does.")},
    {.key = "header",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices = yes_or_no,
     .label = N_("Header"),
     .help = N_("Whether a line names the columns. Without one they are called column_1, column_2 "
                "and so on.")},
    {.key = "header-line",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = G_MAXINT32,
     .label = N_("Header line"),
     .help = N_("The line of the file that names the columns. All above it is left out.")},
    {.key = "skip",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .maximum = G_MAXINT32,
     .label = N_("Lines to skip"),
     .help = N_("How many lines at the top of the file are not part of the table.")},
    {.key = "units",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices = yes_or_no,
     .label = N_("Row of units"),
     .help = N_("Whether the row under the header holds units or notes, and is left out.")},
    {.key = "skip-last",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "0",
     .maximum = G_MAXINT32,
     .label = N_("Last rows to skip"),
     .help = N_("How many rows at the end hold totals or notes, and are left out.")},
    {.key = "comment",
     .type = ADIT_PARAMETER_TEXT,
     .fallback = ADIT_AUTOMATIC,
     .label = N_("Comment prefix"),
     .help = N_("Lines that start with this are left out, or with “none” no line is. "
                "Automatically, those that start with # and do not have a cell for each column.")},
    {.key = "row-names",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices = yes_or_no,
     .label = N_("Row names"),
     .help = N_("Whether the first column names the rows, and so is an identifier.")},
    {.key = "missing-words",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Missing words"),
     .help = N_("Further words or numbers that mean missing, with commas between them, such as "
                "n.d.,-999.")},
    {.key = "usual-missing",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = ADIT_AUTOMATIC,
     .choices = yes_or_no,
     .label = N_("NA is missing"),
     .help = N_("Whether NA, N/A, #N/A, <NA>, NaN, ?, a full stop, and dashes among numbers mean "
                "missing. An empty cell always does.")},
    {.key = "transpose",
     .type = ADIT_PARAMETER_SWITCH,
     .fallback = ADIT_NO,
     .label = N_("Transpose"),
     .help = N_("Make a column of each of the file's rows, as for a table with genes in rows.")},
    {.key = "numeric",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Numeric"),
     .help = N_("Read these columns as numbers. A cell that is none is missing.")},
    {.key = "categorical",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Categorical"),
     .help = N_("Read these columns as categories, even if they hold numbers.")},
    {.key = "identifier",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Identifier"),
     .help = N_("Read these columns as text that names the rows.")},
    {.key = "skip-columns",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Skip"),
     .help = N_("Do not read these columns.")},
    {.key = "rename",
     .type = ADIT_PARAMETER_COLUMNS,
     .label = N_("Rename"),
     .help = N_("Give columns other names, each as OLD=NEW.")},
    {0},
};

char adit_separator_parse(const char *text)
{
    for (size_t i = 0; separators[i].key; i++) {
        if (g_str_equal(text, separators[i].key))
            return separator_letters[i];
    }
    if (g_str_equal(text, "\\t"))
        return '\t';
    if (strlen(text) != 1 || strchr("\"'", *text))
        return '\0';
    return (char)(g_ascii_ispunct(*text) || *text == ' ' || *text == '\t' ? *text : '\0');
}

const char *adit_separator_print(char separator, AditText *buffer)
{
    for (size_t i = 0; separators[i].key; i++) {
        if (separator_letters[i] == separator)
            return separators[i].key;
    }
    g_snprintf(buffer->text, sizeof buffer->text, "%c", separator);
    return buffer->text;
}

static gboolean check(const AditJob *options, GError **error)
{
    const char *separator = adit_job_get_text(options, "separator");
    const char *encoding = adit_job_get_text(options, "encoding");
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", encoding, NULL);

    /* To iconv, no name means the locale's, and a slash starts an order to drop bad bytes. */
    if (!converter || !*encoding || strchr(encoding, '/'))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("There is no encoding named “%s”. Usual ones are UTF-8, WINDOWS-1252 "
                           "and UTF-16."),
                         encoding);
    if (!g_str_equal(separator, ADIT_AUTOMATIC) && !adit_separator_parse(separator))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("“%s” cannot be the separator. It is tab, comma, semicolon, bar, "
                           "spaces, aligned, or one punctuation mark other than a quote."),
                         separator);
    if (strlen(adit_job_get_text(options, "comment")) > ADIT_LONGEST_COMMENT_PREFIX)
        return adit_fail(error, ADIT_ERROR_USAGE, _("A comment prefix has at most %d bytes."),
                         ADIT_LONGEST_COMMENT_PREFIX);
    return !adit_job_is_set(options, "header-line") || !adit_job_is_set(options, "skip") ||
           adit_job_get_size(options, "skip") < adit_job_get_size(options, "header-line") ||
           adit_fail(error, ADIT_ERROR_USAGE, _("The header line is among the lines to skip."));
}

static const char *explain_unused(const AditJob *options, const char *key)
{
    if (g_str_equal(key, "header-line") && adit_job_is(options, "header", ADIT_NO))
        return _("The table has no header.");
    return NULL;
}

const AditMethod adit_import_method = {
    .id = "import",
    .label = N_("Reading the file"),
    .is_form = TRUE,
    .parameters = parameters,
    .check = check,
    .explain_unused = explain_unused,
};
