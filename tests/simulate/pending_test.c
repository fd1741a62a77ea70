/* What a wait for any request takes, against a walk over a plain list. */
#include "simulate/pending.h"
#include "support/sample.h"

SUITE(pending);

enum { REQUESTS = 12 };

/* One rank's requests, the oldest first. A request's tag is its number. */
struct plain_list {
    uint32_t requests[REQUESTS];
    bool listed[REQUESTS], done[REQUESTS];
    size_t count;
};

static void add(struct pending *pending, struct plain_list *list, uint32_t request)
{
    bool as_oldest = random_below(2);
    size_t index = as_oldest ? 0 : list->count;
    memmove(list->requests + index + 1, list->requests + index,
            (list->count++ - index) * sizeof *list->requests);
    list->requests[index] = request;
    list->listed[request] = true;
    list->done[request] = false;
    pending_add(pending, (struct pending_request){.request = request, .name.tag = (int32_t)request},
                as_oldest);
}

static void expect_taken(struct plain_list *list, size_t index, bool found,
                         const struct pending_request *taken)
{
    cr_assert_eq(found, index < list->count);
    if (!found)
        return;
    cr_assert_eq(taken->request, list->requests[index]);
    list->listed[taken->request] = false;
    memmove(list->requests + index, list->requests + index + 1,
            (--list->count - index) * sizeof *list->requests);
}

static size_t oldest_done(const struct plain_list *list)
{
    size_t index = 0;
    while (index < list->count && !list->done[list->requests[index]])
        index++;
    return index;
}

Test(pending, a_wait_for_any_takes_the_oldest_that_is_done)
{
    struct pending pending = pending_new(1);
    struct plain_list list = {0};
    struct pending_request taken;
    random_seed(1);
    for (int turn = 0; turn < 20000; turn++) {
        uint32_t request = (uint32_t)random_below(REQUESTS);
        int choice = random_below(7);
        if (choice < 2 && !list.listed[request]) {
            add(&pending, &list, request);
        } else if (choice < 5) {
            list.done[request] = true;
            pending_mark_done(&pending, request);
        } else if (choice == 5) {
            expect_taken(&list, 0, pending_take_oldest(&pending, 0, &taken), &taken);
        } else {
            expect_taken(&list, oldest_done(&list), pending_take_oldest_done(&pending, 0, &taken),
                         &taken);
        }
        cr_assert_eq(pending_has_request(&pending, 0), list.count > 0);
    }
    pending_free(&pending);
}
