#include "palette/color.h"

#include "base/numeric.h"

enum { CUBE = 16, GRAYS = 232 };

static int channel(uint32_t rgb, int index)
{
    return (int)(rgb >> (16 - 8 * index) & 255);
}

uint32_t color_to_rgb(color index)
{
    static const uint32_t steps[] = {0, 95, 135, 175, 215, 255};
    if (index >= GRAYS)
        return (uint32_t)(8 + 10 * (index - GRAYS)) * 0x010101;
    if (index >= CUBE)
        return steps[(index - CUBE) / 36] << 16 | steps[(index - CUBE) / 6 % 6] << 8 |
               steps[(index - CUBE) % 6];
    return (index & RED ? 0xcd0000U : 0) | (index & GREEN ? 0xcd00U : 0) |
           (index & BLUE ? 0xcdU : 0);
}

/* Only the hue survives. Black would vanish on most terminals, so greys become white. */
static color nearest_basic(uint32_t rgb)
{
    int highest = MAX(channel(rgb, 0), MAX(channel(rgb, 1), channel(rgb, 2)));
    int index = 0;
    for (int i = 0; i < 3; i++)
        index |= (channel(rgb, i) * 3 >= highest * 2) << i;
    return (color)index;
}

color color_nearest(uint32_t rgb, int available)
{
    if (available < 256)
        return nearest_basic(rgb);
    color best = CUBE;
    int best_distance = INT32_MAX;
    for (color index = CUBE; index < 256; index++) {
        int distance = 0;
        for (int i = 0; i < 3; i++) {
            int difference = channel(rgb, i) - channel(color_to_rgb(index), i);
            distance += difference * difference;
        }
        if (distance < best_distance) {
            best = index;
            best_distance = distance;
        }
    }
    return best;
}

color color_ink_on(color paper)
{
    if (paper < 0)
        return DEFAULT_COLOR;
    uint32_t rgb = color_to_rgb(paper);
    int luma = (213 * channel(rgb, 0) + 715 * channel(rgb, 1) + 72 * channel(rgb, 2)) / 1000;
    if (paper < CUBE)
        return paper & GREEN ? BLACK : WHITE;
    return luma > 140 ? CUBE_BLACK : CUBE_WHITE;
}

const color heat_colors[HEAT_COLORS] = {238, 60, 96, 132, 168, 204, 209, 215, 223};
const color account_colors[ACCOUNT_COLORS] = {239, 166, 136, 26, 97, 35, 223, 250};
