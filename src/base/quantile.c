#include "base/quantile.h"

/* Hoare's selection. */
double quantile(double *values, size_t count, double share)
{
    if (count == 0)
        return 0;
    ptrdiff_t wanted = (ptrdiff_t)(share * (double)(count - 1));
    for (ptrdiff_t first = 0, last = (ptrdiff_t)count - 1; first < last;) {
        double pivot = values[wanted];
        ptrdiff_t low = first;
        ptrdiff_t high = last;
        while (low <= high) {
            while (values[low] < pivot)
                low++;
            while (pivot < values[high])
                high--;
            if (low <= high) {
                double kept = values[low];
                values[low++] = values[high];
                values[high--] = kept;
            }
        }
        first = high < wanted ? low : first;
        last = wanted < low ? high : last;
    }
    return values[wanted];
}
