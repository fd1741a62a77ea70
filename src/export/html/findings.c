/* One finding of a report, with its pictures and its source. */
#include "export/html/page.h"

#include "analysis/source/listing.h"
#include "analysis/stuck/standstill.h"

#include <math.h>

enum { LINES_AROUND = 6, MOST_PLACES = 20 };

static void add_time(struct page *page, double time)
{
    if (time > 0)
        page_figure(page, QUANTITY_TIME, time);
    else
        page_markup(page, "<td></td>");
}

static void add_lines(struct page *page, const struct listing *listing, size_t here)
{
    page_markup(page, "<div class=\"wide\"><table class=\"source\"><tr><th "
                      "class=\"figure\">time</th><th class=\"figure\">waiting</th><th></th><th>");
    page_name(page, basename(listing->file));
    page_markup(page, "</th></tr>\n");
    for (size_t i = here - MIN(here, (size_t)LINES_AROUND);
         i < MIN(here + LINES_AROUND + 1, listing->lines.count); i++) {
        page_markup(page, "<tr%s>", i == here ? " class=\"here\"" : "");
        add_time(page, listing->lines.at[i].time);
        add_time(page, listing->lines.at[i].waiting);
        page_markup(page, "<td class=\"figure quiet\">%zu</td><td>", i + 1);
        page_name(page, listing->lines.at[i].text);
        page_markup(page, "</td></tr>\n");
    }
    page_markup(page, "</table></div>\n");
}

static void add_source(struct page *page, const struct reported_run *run, struct site site)
{
    if (page->options.source_folders.count == 0 || !site_has_source(site))
        return;
    const struct waits *waits = run->diagnosis->waits;
    struct listing listing =
        listing_open(waits->trace, site.file, page->options.source_folders, SOURCES_IN_FOLDERS);
    struct watch watch = watch_start((struct progress){0}, "Adding up", 1);
    listing_measure(&listing, waits, run->selection, &watch);
    if (listing.lines.count > 0)
        add_lines(page, &listing, listing_index_of(&listing, waits->trace, site));
    if (listing.problem.length > 0) {
        page_markup(page, "<p class=\"quiet\">");
        page_text(page, buffer_text(&listing.problem));
        page_markup(page, "</p>\n");
    }
    listing_free(&listing);
}

static void add_places(struct page *page, const struct mpi_facts *facts)
{
    enum { RED_RGB = 0xcc0000, BLUE_RGB = 0x5f87af };
    struct standstill standstill = standstill_find(facts);
    page_markup(page,
                "<table><tr><th>Who</th><th class=\"bar\"></th><th>Where</th><th>Why</th></tr>\n");
    for (size_t place = 0; place < MIN(standstill.places.count, (size_t)MOST_PLACES); place++) {
        struct place_words words = standstill_describe_place(&standstill, place);
        page_markup(page, "<tr><td>");
        page_name(page, buffer_text(&words.who));
        page_markup(page, "</td>");
        page_bar(page, (double)standstill.places.at[place].count / (double)standstill.ranks.count,
                 words.is_cause ? RED_RGB : BLUE_RGB);
        page_markup(page, "<td>");
        page_name(page, buffer_text(&words.where));
        page_markup(page, "</td><td>");
        page_name(page, buffer_text(&words.why));
        page_markup(page, "</td></tr>\n");
        place_words_free(&words);
    }
    page_markup(page, "</table>\n");
    standstill_free(&standstill);
}

void page_finding(struct page *page, const struct reported_run *run, const struct finding *finding,
                  const char *label)
{
    const struct diagnosis *d = run->diagnosis;
    bool has_range = !isnan(finding->gain_range[1]);
    double gain = has_range ? finding->gain_range[1] : finding->gain;
    page_markup(page, "<section class=\"finding\"><h3>");
    if (!isnan(gain))
        page_markup(page, "<span class=\"gain\">%s%.0f%% to gain</span> ",
                    has_range ? "up to " : "", 100 * diagnosis_gain_share(d, finding, gain));
    page_markup(page, "%s %s%s", label, finding_names[finding->kind].noun,
                finding->culprits.count == 1 ? " of " : "");
    if (finding->culprits.count == 1)
        page_name(page, trace_lane_label(d->waits->trace, finding->culprits.at[0]));
    page_markup(page, "</h3>\n<p>");
    page_text(page, buffer_text(&finding->text));
    page_markup(page, "</p>\n");
    if (finding->kind == FINDING_STUCK)
        add_places(page, d->waits->facts);
    if (finding->evidence.ranks.count > 0)
        page_evidence(page, d->waits->trace, finding);
    add_source(page, run, finding->site);
    page_markup(page, "</section>\n");
}
