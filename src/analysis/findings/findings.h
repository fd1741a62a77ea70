/* Says where the lines of the account lie, and tries what each fix would gain. */
#pragma once

#include "analysis/account.h"
#include "analysis/findings/finding.h"

/* By gain. */
finding_list findings_make(const struct waits *waits, const struct account *account,
                           struct retiming *retiming);
