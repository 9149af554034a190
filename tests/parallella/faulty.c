/* check-image must refuse this: an integer product switches the float unit's mode. */
int run_faulty(int rows, int columns);

int run_faulty(int rows, int columns)
{
    return rows * columns;
}
