/* Every number by which a finding is decided. Those of gains are shares of the focus. */
#pragma once

/* A rank is worth naming for this gain. */
static const double least_gain = 0.02;

/* Every parallel program loses something, so a loss with no rank to name must be this large. */
static const double least_loss = 0.05;

/* Equal work differs by up to this share of its time on a real machine. */
static const double most_jitter = 0.1;

/* A difference is chance unless it is so many standard deviations. */
static const double least_deviations = 3;

/* What counts as a part of something, as most of it, and as nearly all. A rank is named for a part
 * of the worst rank's excess, and one explanation stands for another if it has nearly all its gain.
 */
static const double a_part = 1.0 / 3;
static const double most = 0.5;
static const double nearly_all = 0.8;

/* Contention alone can make a transfer twice as long as similar ones, so a slow link needs more. */
static const double least_slowdown = 3;

/* No network makes like messages take so many times as long as the quickest of them. */
static const double least_stalling = 30;

/* An exchange, or a measurement of one, is a habit only if it happens so often. */
enum { FEWEST_REPEATS = 3 };

/* More would bury the ones that matter, and each costs several passes over the run. */
enum { MOST_FINDINGS = 5 };
