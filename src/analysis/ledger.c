#include "analysis/ledger.h"

/* Waits come one victim after the other. */
static void book(struct account *account, uint32_t victim, const struct wait *wait, double time)
{
    if (account->victims == 0 || account->victim != victim) {
        account->victims++;
        account->victim = victim;
        account->of_victim = 0;
    }
    account->time += time;
    account->of_victim += time;
    account->most_of_one = MAX(account->most_of_one, account->of_victim);
    if (time > account->worst_time) {
        account->worst = wait;
        account->worst_time = time;
    }
}

static void book_wait(struct ledger *ledger, uint32_t victim, const struct wait *wait, double time)
{
    book(&ledger->all[wait->kind], victim, wait, time);
    if (wait->culprit != NO_ID)
        book(&ledger->charges[wait->culprit].computing[wait->kind], victim, wait,
             time * wait->owed);
    ledger->charges[wait->peer].busy[wait->kind] += time * wait->busy;
    ledger->serial[wait->kind] += time * wait->serial;
    if (wait->chain > (ledger->longest_chain ? ledger->longest_chain->chain : 0))
        ledger->longest_chain = wait;
}

struct ledger ledger_make(const struct waits *waits, const struct selection *selection)
{
    struct ledger ledger = {.charges = NEW(struct charges, waits->trace->containers.count)};
    for (uint32_t id = 0; id < waits->trace->containers.count; id++) {
        if (!selection_has_container(selection, id))
            continue;
        ARRAY_EACH (wait, waits->timelines[id].waits) {
            time_ns time = selection_wait_time(selection, wait);
            if (time > 0)
                book_wait(&ledger, id, wait, (double)time);
        }
    }
    return ledger;
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->charges);
}
