#include "import/paje/color.h"

#include "base/numeric.h"

#include <math.h>
#include <stdio.h>

uint32_t color_parse(struct slice text)
{
    char copy[128];
    slice_skip(&text, "#");
    snprintf(copy, sizeof copy, "%.*s", (int)MIN(text.length, sizeof copy - 1), text.at);
    if (text.length == 6 && strspn(copy, "0123456789abcdefABCDEF") == 6)
        return (uint32_t)strtoul(copy, NULL, 16);

    double parts[3];
    double scale = 255;
    const char *at = copy;
    for (size_t i = 0; i < 3; i++) {
        at += strspn(at, ", \t");
        struct slice number = {at, strcspn(at, ", \t")};
        if (!decimal_parse_real(number, &parts[i]) || parts[i] < 0 || parts[i] > 255)
            return NO_RGB;
        scale = parts[i] > 1 ? 1 : scale;
        at += number.length;
    }
    uint32_t rgb = 0;
    for (size_t i = 0; i < 3; i++)
        rgb = rgb << 8 | (uint32_t)lround(parts[i] * scale);
    return rgb;
}
