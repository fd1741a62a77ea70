/* The frame of a report, its style, and the escaping of text. */
#include "export/html/page.h"

#include "base/text.h"

#include <libxml/entities.h>
#include <math.h>

enum { LONGEST_TEXT = 4000, LONGEST_NAME = 200 };

// clang-format off
static const char *const style[] = {
    "*{box-sizing:border-box;print-color-adjust:exact;-webkit-print-color-adjust:exact}",
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c1c1c;background:#fff;max-width:62rem;margin:0 auto;padding:1.5rem 1rem;overflow-wrap:anywhere}",
    "h1{font-size:1.6rem;margin:0}",
    "h2{font-size:1.2rem;margin:2rem 0 .6rem;padding-bottom:.2rem;border-bottom:1px solid #ddd}",
    "h3{font-size:1rem;margin:.8rem 0 .3rem}",
    "h2,h3{break-after:avoid}p{margin:.4rem 0}",
    ".quiet,figcaption,.axis,footer{color:#666;font-size:.87rem}",
    ".answer{background:#f4f6f9;border-left:4px solid #005f87;padding:.6rem 1rem;margin:1rem 0;font-size:1.05rem}",
    ".finding{border:1px solid #ddd;border-radius:6px;padding:.2rem 1rem .8rem;margin:1rem 0}",
    ".gain{background:#c00;color:#fff;border-radius:4px;padding:.1rem .5rem;margin-right:.5rem;white-space:nowrap}",
    ".stack{display:flex;height:2rem;margin:.5rem 0;border-radius:4px;overflow:hidden}",
    ".key{display:inline-block;width:.8em;height:.8em;margin-right:.4em;border-radius:2px}",
    ".keys span{margin-right:1em;font-size:.87rem}",
    ".pictures{display:flex;flex-wrap:wrap;gap:0 2rem}",
    "figure{flex:1 1 17rem;margin:.5rem 0;min-width:0}",
    ".columns{display:flex;align-items:flex-end;height:7rem;position:relative;border-bottom:1px solid #999}",
    ".columns i{flex:1;background:#5f87af}.apart i{margin:0 min(.4%,2px)}.columns .worst{background:#c00}",
    ".mean{position:absolute;left:0;right:0;border-top:1.5px dashed #000}",
    ".axis{display:flex;justify-content:space-between;gap:1em}.axis.each span{flex:1;text-align:center;overflow-wrap:normal}",
    ".wide{overflow-x:auto}.wide svg{display:block;width:100%;min-width:38rem;height:auto}",
    ".activity{display:block;width:100%;height:9rem}",
    "table{border-collapse:collapse;width:100%;font-size:.9rem}",
    "th,td{padding:.15rem .5rem;text-align:left;border-bottom:1px solid #eee}th{white-space:nowrap}",
    "td:first-child{min-width:9rem}",
    ".figure{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}",
    ".bar{width:22%;min-width:3rem}.bar i{display:block;height:.7rem}",
    "pre,.source{font:.82rem/1.4 ui-monospace,monospace;background:#f6f6f6}",
    "pre{padding:.5rem;white-space:pre-wrap;margin:.2rem 0 .7rem}",
    ".source td{border:0;padding:0 .5rem;min-width:0;width:1%}.source td:last-child{white-space:pre;width:auto}",
    ".source .here{background:#ffe9a8}",
    "figure,tr,svg,.answer,.source,.together{break-inside:avoid}footer{margin-top:2rem}",
    "@media print{body{max-width:none;padding:0;font-size:10pt}.wide{overflow:visible}.wide svg{min-width:0}",
    ".source td:last-child{white-space:pre-wrap}}",
    "@media (max-width:34rem){td.meaning,.bar{display:none}td:first-child{min-width:6rem}th,td{padding-right:.2rem}}",
};
// clang-format on

void page_begin(struct page *page, const char *title)
{
    page_markup(page, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                      "style-src 'unsafe-inline'\">\n<title>");
    page_name(page, title);
    page_markup(page, "</title>\n<style>\n");
    for (size_t i = 0; i < COUNT_OF(style); i++)
        page_markup(page, "%s\n", style[i]);
    page_markup(page, "</style></head><body>\n<h1>");
    page_name(page, title);
    page_markup(page, "</h1>\n");
}

void page_end(struct page *page)
{
    page_markup(page,
                "<footer>Written by ranklane, from a trace of the run.</footer>\n</body></html>\n");
    buffer_free(&page->scratch);
}

static void add_escaped(struct page *page, const char *text, size_t longest)
{
    size_t length = strnlen(text, longest);
    while (length > 0 && is_continuation_byte(text[length]))
        length--;
    char *part = text_printf("%.*s%s", (int)length, text, text[length] ? "…" : "");
    xmlChar *escaped = memory_checked(xmlEncodeSpecialChars(NULL, BAD_CAST part));
    buffer_add_text(page->out, (const char *)escaped);
    xmlFree(escaped);
    memory_free(part);
}

void page_text(struct page *page, const char *text)
{
    add_escaped(page, text, LONGEST_TEXT);
}

void page_name(struct page *page, const char *name)
{
    add_escaped(page, name, LONGEST_NAME);
}

void page_figure(struct page *page, enum quantity quantity, double amount)
{
    page_markup(page, "<td class=\"figure\">");
    page_text(page, isnan(amount) ? "?" : quantity_format(quantity, amount).text);
    page_markup(page, "</td>");
}

void page_bar(struct page *page, double share, uint32_t rgb)
{
    page_markup(page, "<td class=\"bar\"><i style=\"width:%.1f%%;background:#%06x\"></i></td>",
                100 * fmin(fmax(share, 0), 1), rgb);
}
