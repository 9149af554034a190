/* Files as people save them give the right table, or a message that names the cause. */
#include "engine/report/views.h"
#include "tests/support.h"

#define CLEAN "a\tb\tkind\n1.5\t-2\tx y\nNA\t3000\tz\n"

typedef struct {
    const char *name;
    const char *text;
    const char *table;   /* as it is exported; NULL if the import fails */
    const char *message; /* words of the error or a warning; NULL if there is neither */
    const char *options; /* or NULL */
} Case;

static const Case cases[] = {
    {"clean", CLEAN, CLEAN},
    {"crlf", "a\tb\tkind\r\n1.5\t-2\tx y\r\nNA\t3000\tz\r\n", CLEAN},
    {"cr", "a\tb\tkind\r1.5\t-2\tx y\rNA\t3000\tz\r", CLEAN},
    {"byte-order-mark", "\xef\xbb\xbf" CLEAN, CLEAN},
    {"no-final-newline", "a\tb\tkind\n1.5\t-2\tx y\nNA\t3000\tz", CLEAN},
    {"blank-lines", "\n\na\tb\tkind\n \n1.5\t-2\tx y\n\nNA\t3000\tz\n\t\t\n\n", CLEAN},
    {"empty-rows", "a\tb\tkind\n1.5\t-2\tx y\n\t\t\n\t\t\nNA\t3000\tz\n", CLEAN,
     "2 rows with nothing in them, the first above line 5"},
    {"gap-in-one-column", "a\n1\n\n2\n", "a\n1\n2\n", "1 row with nothing in it, above line 4"},
    {"trailing-tabs", "a\tb\tkind\t\n1.5\t-2\tx y\t\nNA\t3000\tz\t\t\n", CLEAN},
    {"padding", " a \tb\tkind\n 1.5\t-2\u00a0\t x y \n NA\t3000\tz\n", CLEAN},
    {"quotes", "\"a\"\t\"b\"\t\"kind\"\n\"1.5\"\t-2\t\"x y\"\n\"\"\t3000\t \"z\" \n", CLEAN},
    {"spellings", "a\tb\tkind\n+15e-1\t\u22122\tx y\nn/a\t3.0E+3\tz\n", CLEAN},
    {"decimal-commas", "a\tb\tkind\n1,5\t-2,000\tx y\n?\t3000\tz\n", CLEAN},
    {"title", "My table\n# made today\t\t\n" CLEAN, CLEAN, "taken to start on line 3"},
    {"missing-words", "a\tb\n\t1\nNaN\t1\n.\t1\n#N/A\t1\n4\t1\n",
     "a\tb\nNA\t1\nNA\t1\nNA\t1\nNA\t1\n4\t1\n"},
    {"quoted-separators", "a\tb\n1\t\"x\ty\"\n2\t\"p\r\n\"\"q\"\"\"\n",
     "a\tb\n1\t\"x\ty\"\n2\t\"p\n\"\"q\"\"\"\n"},
    {"quotes-within-text", "a\tb\n1\t5\" disk\n2\t\"big\" one\n",
     "a\tb\n1\t\"5\"\" disk\"\n2\t\"\"\"big\"\" one\"\n"},
    {"row-names", "a\tb\n1\t5\t6\n2\t7\t8\n", "row_name\ta\tb\n1\t5\t6\n2\t7\t8\n",
     "one cell short"},
    {"repeated-names", "a\ta\ta_2\ta\n1\t2\t3\t4\n", "a\ta_3\ta_2\ta_4\n1\t2\t3\t4\n",
     "share a name"},
    {"empty-name", "a\t\tb\n1\t2\t3\n", "a\tcolumn_2\tb\n1\t2\t3\n", "without a name"},
    {"no-header", "1\t2\n3\t4\n", "column_1\tcolumn_2\n1\t2\n3\t4\n", "to have no header"},
    {"years-for-names", "2001\t2002\t2003\n3\t9\t4\n", "\"2001\"\t\"2002\"\t\"2003\"\n3\t9\t4\n",
     "Line 1 holds numbers"},
    {"wavelengths-for-names", "4.5,5,7,8,8.5,9\n1,3,2,5,4,6\n",
     "\"4.5\"\t\"5\"\t\"7\"\t\"8\"\t\"8.5\"\t\"9\"\n1\t3\t2\t5\t4\t6\n", "Line 1 holds numbers"},
    {"transposed-without-a-last-name", "g,s,,\na,1,,\nb,4,6,\n",
     "row_name\ta\tb\ns\t1\t4\nNA\tNA\t6\n", NULL, "transpose=yes"},
    {"transposed-without-row-names", "1,2,3\n4,5,6\n", "column_1\tcolumn_2\n1\t4\n2\t5\n3\t6\n",
     NULL, "transpose=yes header=no row-names=no"},
    {"missing-word-with-a-decimal-comma", "a;b\n9,999;1,5\n9999;2,5\n",
     "a\tb\nNA\t1.5\n9999\t2.5\n", NULL, "missing-words=9\\,999"},
    {"missing-word-with-a-point", "a;b\n9,999;1,5\n9999;2,5\n", "a\tb\nNA\t1.5\n9999\t2.5\n", NULL,
     "missing-words=9.999"},
    {"commas", "a,b,kind\n1.5,-2,x y\nNA,3000,z\n", CLEAN},
    {"semicolons", "a;b;kind\n1,5;-2;x y\n;3000;z\n", CLEAN},
    {"bars", "a|b|kind|\n1.5|-2|x y|\n.|3000|z|\n", CLEAN},
    {"spaces", "a b kind\n1.5 -2 \"x y\"\nnan 3000 z\n", CLEAN},
    {"aligned", "   a     b  kind\n 1.5    -2  x y\n  NA  3000  z\n", CLEAN},
    {"single-quotes", "a,b,kind\n1.5,-2,'x y'\nNA,3000,'z'\n", CLEAN},
    {"single-quotes-and-row-names", "'a b' 'c'\n'r' 1 2\n's' 3 4\n",
     "row_name\ta b\tc\nr\t1\t2\ns\t3\t4\n", "one cell short"},
    {"comma-in-a-comment", "# May, 2020\na b c\n1 2,5 3\n4 5,5 6\n",
     "a\tb\tc\n1\t2.5\t3\n4\t5.5\t6\n", "start on line 2"},
    {"quoted-decimal-commas", "a,b,kind\n\"1,5\",-2,x y\nNA,3000,z\n", CLEAN},
    {"inner-comment", "a\tb\tkind\n1.5\t-2\tx y\n# lunch\nNA\t3000\tz\n", CLEAN,
     "the first on line 3"},
    {"bad-byte-in-a-comment", "a\tb\n1\t2\n# caf\xe9\n3\t4\n5\t6\n", "a\tb\n1\t2\n3\t4\n5\t6\n",
     "the first on line 3"},
    {"comment-as-wide-as-the-table", "# by x, v2\nname,town\nAl,Oslo\n", "name\ttown\nAl\tOslo\n",
     "start on line 2"},
    {"comment-wider-than-the-table", "# t (s) x (m)\na b\n1 2\n3 4\n", "a\tb\n1\t2\n3\t4\n",
     "start on line 2"},
    {"comment-for-a-header", "# a b\n1.5 2\n3 4\n", "a\tb\n1.5\t2\n3\t4\n", "Line 1 starts with #"},
    {"title-with-a-comma", "Results, March\nx,y\n1,2\n3,4\n", "x\ty\n1\t2\n3\t4\n",
     "start on line 2"},
    {"title-above-spaces", "Results\na b\n27 90\n98 59\n", "a\tb\n27\t90\n98\t59\n",
     "start on line 2"},
    {"title-above-one-column", "My results\n\nx\n1\n3\n", "x\n1\n3\n", "start on line 3"},
    {"settings", "Model,UV\nDate,today\nPoints,2\n\nnm,Abs\n400,0.1\n401,0.2\n",
     "nm\tAbs\n400\t0.1\n401\t0.2\n", "start on line 5"},
    {"words-after-a-blank-line", "a,b\nx,1\n\ny,n.d.\nz,2\n", "a\tb\nx\t1\ny\tn.d.\nz\t2\n",
     "“n.d.” on line 4"},
    {"series-matrix", "!Sample_title\t\"a\"\n!begin\n\"ID\"\t\"G1\"\n\"p\"\t1.5\n!end\n",
     "ID\tG1\np\t1.5\n"},
    {"row-names-of-one-column", "x\nr\t1\ns\t2\n", "row_name\tx\nr\t1\ns\t2\n", "one cell short"},
    {"backslash-before-a-closing-quote", "a,b\n\"c:\\\",1\n\"d:\\\",2\n",
     "a\tb\nc:\\\t1\nd:\\\t2\n"},
    {"row-names-and-trailing-separators", "a;b;\nr;5;6;\ns;7;8;\n",
     "row_name\ta\tb\nr\t5\t6\ns\t7\t8\n", "one cell short"},
    {"row-names-and-decimal-commas", "a b\nr 2,5 7\ns 3,5 4\n",
     "row_name\ta\tb\nr\t2.5\t7\ns\t3.5\t4\n", "one cell short"},
    {"one-column-and-trailing-separators", "a,\n1,\n3,\n", "a\n1\n3\n"},
    {"number-among-names", "P1,f,a,2.5\nP2,m,b,3.5\n", "P1\tf\ta\t2.5\nP2\tm\tb\t3.5\n",
     "Line 1 holds numbers"},
    {"two-words", "Sample name\nSample 1\nSample 2\n", "Sample\tname\nSample\t1\nSample\t2\n",
     "two cells"},
    {"escaped-quotes", "\"a\" \"b\"\n\"5\\\" disk\" 1\n\"c:\\x\" 2\n",
     "a\tb\n\"5\"\" disk\"\t1\nc:\\x\t2\n"},
    {"backslash-before-doubled-quote", "\"a b\"\n\"x\\\"\"y\"\";2\"\n",
     "\"a b\"\n\"x\\\"\"y\"\";2\"\n"},
    {"rule-of-dashes", "a  b\n-  --\n1  2\n3  4\n", "a\tb\n1\t2\n3\t4\n",
     "Line 2 is taken to hold units"},
    {"units", "a\tb\nmm\tkg\n1\t2\n3\t4\n", "a\tb\n1\t2\n3\t4\n", "Line 2 is taken to hold units"},
    {"quoted-category-is-no-unit", "a\tb\nNA\t\"y\"\n1\tNA\n2\t\"7\"\n3\t\"8\"\n",
     "a\tb\nNA\ty\n1\tNA\n2\t7\n3\t8\n"},
    {"totals", "a\tb\n1\t2\n3\t4\n5\t1\n9\t7\n", "a\tb\n1\t2\n3\t4\n5\t1\n9\t7\n",
     "on line 5, seems to total"},
    {"arff",
     "% x\n@RELATION r\n@attribute a real\n@attribute 'b' integer\n@attribute kind {'x y',z}\n"
     "@data\n1.5, -2, 'x y' % note\n?,3000,z\n",
     CLEAN},
    {"orange", "a\tb\tkind\nc\tc\td\n\t\tclass\n1.5\t-2\tx y\n?\t3000\tz\n", CLEAN},
    {"gct", "#1.2\n1\t2\nName\tDescription\ts\tt\ng\t\t1\t2\n",
     "Name\tDescription\ts\tt\ng\tNA\t1\t2\n"},
    {"lrn", "% 1\n% 2\n% 9\t1\n% Key\tx\n1\t0.5\n", "Key\tx\n1\t0.5\n"},
    {"one-column", "a\n1\n2\n", "a\n1\n2\n"},
    {"odd-cell", "a\n1.50\n2\n1O\n", "a\n1.50\n2\n1O\n", "“1O” on line 4"},
    {"mostly-a-word", "a\nnull\nnull\n2\n", "a\nnull\nnull\n2\n", "“null” on line 2"},
    {"mostly-words", "a\nx\ny\nz\n2\n", "a\nx\ny\nz\n2\n"},
    {"sodium", "a\nK\nNa\n", "a\nK\nNA\n", "“Na” on line 3, which is read as a missing value"},
    {"overflow", "a\n1\n1e999\n", "a\n1\nInf\n", "“1e999” on line 3, which is infinite"},
    {"codes", "a\n120\n007\n", "a\n120\n007\n", "“007” on line 3"},
    {"thousands", "a\tb\n1,234\t1\n56\t2\n", "a\tb\n1234\t1\n56\t2\n", "“1,234” on line 2 is 1234"},
    {"thousands-beside-commas", "a\tb\n1.230\t0,5\n", "a\tb\n1230\t0.5\n",
     "“1.230” on line 2 is 1230"},
    {"mixed-marks", "a\tb\n1.5\t1\n2,5\t1\n", "a\tb\n1.5\t1\n2,5\t1\n", "“2,5” on line 3"},
    {"long-decimals-with-flaws", "a\n0.123456789\n0.12345678x\n1.23456e+0x\n1.2345.6789\n",
     "a\n0.123456789\n0.12345678x\n1.23456e+0x\n1.2345.6789\n"},
    {"long-decimal-above-a-short-row", "a;\nr;1,566666666666666\ns\nt;2\n",
     "a\tcolumn_2\nr\t1.566666666666666\ns\tNA\nt\t2\n", "without a name"},
    {"percentages", "a\tb\n12%\t1\n", "a\tb\n12%\t1\n", "“12%” on line 2"},
    {"decomposed-accents", "e\u0301\n\u00e9\ne\u0301\n", "\u00e9\n\u00e9\n\u00e9\n"},
    {"look-alike-case", "a\nred\nRed\n", "a\nred\nRed\n", "both “red” and “Red”"},
    {"look-alike-stop", "a\nred\nred.\n", "a\nred\nred.\n", "both “red” and “red.”"},
    {"look-alike-width", "a\nr\n\uff52\n", "a\nr\n\uff52\n", "different categories"},
    {"hexadecimal-is-text", "a\n0x10\n", "a\n0x10\n"},
    {"formulas-stay-text", "=a\tb\n@SUM(1)\t-1\n-x\t2\n+y\t3\n",
     "'=a\tb\n'@SUM(1)\t-1\n'-x\t2\n'+y\t3\n"},
    {"guards-come-off", "'=a\tb\n'@x\t'tis\n", "'=a\tb\n'@x\t'tis\n"},
    {"ditto-marks", "a\tb\n1\tx\n2\t\"\n3\t\"\n", "a\tb\n1\tx\n2\t\"\n3\t\"\n",
     "Line 3 opens a quote"},

    {"separator", "a:b:kind\n1.5:-2:x y\n:3000:z\n", CLEAN, NULL, "separator=:"},
    {"decimal", "a\n1,250\n", "a\n1.25\n", NULL, "decimal=comma"},
    {"no-quotes", "a\tb\n1\t\"\n2\t\"\n", "a\tb\n1\t\"\"\"\"\n2\t\"\"\"\"\n", NULL, "quotes=none"},
    {"header", "1\t2\n3\t4\n", "\"1\"\t\"2\"\n3\t4\n", NULL, "header=yes"},
    {"without-header", "a\tb\n", "column_1\tcolumn_2\na\tb\n", NULL, "header=no"},
    {"header-line", "p\tq\tr\n1\t2\t3\n" CLEAN, CLEAN, NULL, "header-line=3"},
    {"skip", "p\tq\tr\n\"\n" CLEAN "sum\n", CLEAN, NULL, "skip=2 skip-last=1"},
    {"comment", CLEAN "//1\t2\t3\n", CLEAN, NULL, "comment=//"},
    {"own-missing-words", "a\tb\n-999.0\tNA\nN.D.\tx\n1\t\n", "a\tb\nNA\t'NA\nNA\tx\n1\tNA\n", NULL,
     "missing-words=n.d.,-999 usual-missing=no"},
    {"further-missing-words", "a\n0\nNA\n1\n", "a\nNA\nNA\n1\n", NULL, "missing-words=0"},
    {"transpose", "gene\ts\tt\ng\t1\t2\nh\t3\tNA\n", "row_name\tg\th\ns\t1\t3\nt\t2\tNA\n", NULL,
     "transpose=yes"},
    {"columns", "x\tb\tid\tkind\n1.5\t-2\t7\tx y\nNA\t3000\t8\tz\n", CLEAN, NULL,
     "rename=x=a skip-columns=id"},
    {"numeric", "a\n1\nlow\n007\n", "a\n1\nNA\n7\n", "read as missing: “low” on line 3",
     "numeric=a"},
    {"categorical", "a\n1.50\n2\n", "a\n1.50\n2\n", NULL, "categorical=a"},

    {"empty", "", NULL, "The file is empty"},
    {"only-blanks", "\n \t\n", NULL, "The file is empty"},
    {"only-a-header", "a\tb\n", NULL, "no rows"},
    {"short-row", "a\tb\tc\n1\t2\t3\n\n4\t5\n", NULL, "Line 4 has 2 cells, but line 1 has 3"},
    {"long-row", "a\tb\n1\t2\n3\t4\t5\n", NULL, "Line 3 has 3 cells, but line 1 has 2"},
    {"row-after-quoted-break", "a\tb\n1\t\"x\ny\"\n3\n", NULL, "Line 4 has 1 cell,"},
    {"workbook", "PK\x03\x04\x14\x01", NULL, "workbook"},
    {"binary", "a\x01", NULL, "holds binary data"},
    {"latin-1", "a\tb\n1\tcaf\xe9\n", NULL, "Line 2, column 2: “caf\\xE9” is not UTF-8"},
    {"utf-16",
     "\xff\xfe"
     "a",
     NULL, "UTF-16"},
    {"unclosed-quote", "a\tb\n1\t\"x\n2\ty\n", NULL, "Line 2, column 2: “\"x” opens a quote"},
    {"sparse-arff", "@relation r\n@attribute a real\n@data\n{0 1}\n", NULL,
     "Line 4: “{0 1}” is a sparse row"},
    {"unknown-column", CLEAN, NULL, "No column answers to “c”", "numeric=c"},
    {"renamed-alike", CLEAN, NULL, "Two columns would be called “b”", "rename=a=b"},
    {"wrong-encoding", "a\n1\n\x81\n", NULL, "Line 3 has bytes that are not WINDOWS-1252",
     "encoding=WINDOWS-1252"},
};

static void test_case(const void *data)
{
    const Case *one = data;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = write_file("table.tsv", one->text, -1);
    g_autoptr(AditDataset) dataset = import_with(path, one->options ? one->options : "", &error);

    if (!one->table) {
        g_assert_null(dataset);
        g_assert_error(error, ADIT_ERROR, ADIT_ERROR_DATA);
        assert_contains(error->message, "table.tsv: ");
        assert_contains(error->message, one->message);
        return;
    }
    g_assert_no_error(error);

    g_autofree char *table = adit_table_to_tsv(dataset->table);
    g_assert_cmpstr(table, ==, one->table);
    g_assert_cmpuint(dataset->warnings->len, ==, one->message ? 1 : 0);
    if (one->message)
        assert_contains(dataset->warnings->pdata[0], one->message);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/import/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    return g_test_run();
}
