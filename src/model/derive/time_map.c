#include "model/derive/time_map.h"

#include "base/search.h"

#include <math.h>

time_ns time_maps_move_past(const struct time_maps *maps, uint32_t container, size_t passed,
                            time_ns at)
{
    struct index_range own = maps->knots_of[container];
    const struct knot *left = &maps->knots.at[own.first + (passed > 0 ? passed - 1 : 0)];
    if (passed == 0 || own.first + passed == own.last || at == left->at)
        return CLAMP(left->moved_to + CLAMP(at - left->at, TIME_MIN, TIME_MAX), TIME_MIN, TIME_MAX);
    const struct knot *right = left + 1;
    time_ns before = right->at - left->at;
    time_ns after = right->moved_to - left->moved_to;
    return left->moved_to +
           (before == after
                ? at - left->at
                : MIN(after, llround((double)(at - left->at) / (double)before * (double)after)));
}

time_ns time_maps_move(const struct time_maps *maps, uint32_t container, time_ns at)
{
    struct index_range own = maps->knots_of[container];
    size_t passed = LOWER_BOUND(i, own.last - own.first, maps->knots.at[own.first + i].at <= at);
    return time_maps_move_past(maps, container, passed, at);
}

void time_maps_free(struct time_maps *maps)
{
    ARRAY_FREE(maps->knots);
    memory_free(maps->knots_of);
    memory_free(maps->end_of[SEND]);
    memory_free(maps->end_of[RECEIVE]);
    memory_free(maps->is_eager);
    memory_free(maps->is_dropped);
}
