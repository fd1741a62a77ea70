#include "base/quantile.h"

#include <math.h>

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

void octaves_add(struct octaves *octaves, double value)
{
    int octave = ilogb(fmin(fmax(value, 1), 0x1p63));
    octaves->sums[octave] += value;
    octaves->counts[octave]++;
}

double octaves_quantile(const struct octaves *octaves, double share)
{
    size_t count = sizeof octaves->sums / sizeof *octaves->sums;
    size_t octave = 0;
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left += share * octaves->sums[i];
    while (octave + 1 < count && octaves->sums[octave] < left)
        left -= octaves->sums[octave++];
    return octaves->sums[octave] / fmax(octaves->counts[octave], 1);
}
