/* Tells what one cell of text holds. */
#pragma once

typedef enum {
    ADIT_CELL_MISSING,
    ADIT_CELL_MISSING_OR_NAME, /* Na, Nan: taken as missing, but written as a name would be */
    ADIT_CELL_TEXT,
    ADIT_CELL_CODE,            /* 007: digits whose leading zero would be lost in a number */
    ADIT_CELL_WHOLE,           /* 12, 1e5: no decimal mark */
    ADIT_CELL_INFINITE,        /* Inf, 1e999 */
    ADIT_CELL_POINT,           /* 1.5 */
    ADIT_CELL_COMMA,           /* 1,5 */
    ADIT_CELL_POINT_OR_GROUPS, /* 1.234, where the point could also separate thousands */
    ADIT_CELL_COMMA_OR_GROUPS, /* 1,234 */
    ADIT_CELL_KINDS,
} AditCellKind;

/* Sets `value` to the correctly rounded number, taking either mark as the decimal one; to NaN if
 * there is none. */
AditCellKind adit_cell_read(const char *text, double *value);
