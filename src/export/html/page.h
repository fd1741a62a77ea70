/* What the files that write a report share. Markup is always a literal, and whatever comes from a
 * trace goes through page_text or page_name. */
#pragma once

#include "analysis/diagnosis.h"
#include "base/quantity.h"
#include "export/format.h"

struct reported_run {
    const struct selection *selection;
    const struct selection *focus; /* the same within its focus, if that holds any time */
    struct selection *own_focus;
    struct diagnosis *diagnosis;
    const struct run_source *source;
    struct buffer name;
};

struct page {
    struct buffer *out;
    struct export_options options;
    struct buffer scratch;
};

/* page.c. The first ends with the title as a heading. */
void page_begin(struct page *page, const char *title);
void page_end(struct page *page);

#define page_markup(page, ...) buffer_printf((page)->out, __VA_ARGS__)

/* They cut what is longer than any real sentence, or than any real name. */
void page_text(struct page *page, const char *text);
void page_name(struct page *page, const char *name);

/* A table's cell with a figure, or with a bar of that share in that colour. */
void page_figure(struct page *page, enum quantity quantity, double amount);
void page_bar(struct page *page, double share, uint32_t rgb);

/* pictures.c. An account's bar is as wide as the page if its focus is the longest. */
void page_account(struct page *page, const struct account *account, double longest);
void page_evidence(struct page *page, const struct trace *trace, const struct finding *finding);
void page_time_line(struct page *page, const struct reported_run *runs, size_t count);
void page_activity(struct page *page, const struct reported_run *run);

/* findings.c */
void page_finding(struct page *page, const struct reported_run *run, const struct finding *finding,
                  const char *label);

/* tables.c */
void page_efficiency(struct page *page, const struct reported_run *runs, size_t count);
void page_profile(struct page *page, const struct reported_run *run);
void page_commands(struct page *page, const struct reported_run *runs, size_t count);

/* pair.c: all that a report of two runs has below its heading. */
void page_pair(struct page *page, const struct reported_run *runs);

/* study.c: the whole page. */
void page_study(struct page *page, const struct study *study);
