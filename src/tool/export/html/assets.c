/* The HTML report's style sheet and script, a line to a string as C limits a string's length. */
#include "export/html/html.h"

/* clang-format off */
static const char *const style[] = {
    ":root { color-scheme: light dark; --page: #fff; --panel: #f4f6f9; --ink: #1b2330;",
    "  --soft: #596577; --line: #dfe4eb; --accent: #2f6fd0; --warn: #b7791f; --bad: #cf3b3b }",
    "@media (prefers-color-scheme: dark) { :root { --page: #12161c; --panel: #1c222b;",
    "  --ink: #e4e9f0; --soft: #9aa6b6; --line: #2d3541; --accent: #74a9f7; --bad: #f07272 } }",
    ".c0 { --colour: #a9b4c4 } .c1 { --colour: #6ba3f2 } .c2 { --colour: #f2a65a }",
    ".c3 { --colour: #5cc4a7 } .c4 { --colour: #e88aa8 } .c5 { --colour: #b29bea }",
    ".c6 { --colour: #d9c84f }",
    "body { max-width: 1032px; margin: 0 auto; padding: 28px 24px; background: var(--page);",
    "  color: var(--ink); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere;",
    "  print-color-adjust: exact }",
    "h1 { margin: 0; font-size: 26px }",
    "h2 { margin: 24px 0 12px; padding-top: 16px; border-top: 1px solid var(--line);",
    "  font-size: 19px }",
    "h3, figcaption { margin: 18px 0 6px; font-size: 14px; font-weight: 600 }",
    "small, dt, footer, .aside { color: var(--soft); font-size: 12px; font-weight: 400 }",
    "small { margin-left: 6px }",
    "footer { margin-top: 28px }",
    ".aside { margin: 6px 0 }",
    ".facts { display: flex; flex-wrap: wrap; gap: 0 20px; margin: 4px 0 16px; color: var(--soft) }",
    ".facts b { color: var(--ink); font-weight: 500 }",
    ".note { margin: 6px 0; padding: 8px 12px; border-left: 4px solid var(--warn);",
    "  background: var(--panel) }",
    ".note b { margin-right: 6px }",
    ".problem { border-color: var(--bad) }",
    ".banner { border: 2px solid var(--bad); border-radius: 6px }",
    ".tiles { display: flex; flex-wrap: wrap; gap: 8px; margin: 0 }",
    ".tiles div { flex: 1 0 90px; max-width: 200px; padding: 10px 14px; border-radius: 6px;",
    "  background: var(--panel); white-space: nowrap }",
    "dd { margin: 0; font-size: 20px; font-weight: 600 }",
    ".tiles div:first-child dd { color: var(--accent) }",
    ".scroll { max-height: 600px; overflow: auto }",
    "@media print { .scroll { max-height: none } }",
    "table { width: 100%; border-spacing: 0; font-size: 13px; font-variant-numeric: tabular-nums }",
    "th, td { padding: 4px 8px; border-bottom: 1px solid var(--line); text-align: right;",
    "  white-space: nowrap }",
    "th { position: sticky; top: 0; background: var(--page); color: var(--soft); font-weight: 600 }",
    "th button { padding: 0; border: 0; background: none; color: inherit; font: inherit;",
    "  cursor: pointer }",
    "th[aria-sort] { color: var(--accent) }",
    "th[aria-sort=ascending] button::after { content: ' ↑' }",
    "th[aria-sort=descending] button::after { content: ' ↓' }",
    "tbody tr:hover { background: var(--panel) }",
    ".text, .name { text-align: left }",
    ".name { min-width: 110px; padding-left: calc(8px + 16px * var(--depth, 0));",
    "  white-space: pre-wrap; font-weight: 500 }",
    ".sorted .name { padding-left: 8px }",
    ".layers .name { width: 22% }",
    ".share { width: 210px; min-width: 210px }",
    ".share span { float: left; width: 156px; margin-top: 4px }",
    ".share i { display: block; height: 11px; border-radius: 2px; background: var(--colour) }",
    ".pair { display: grid; gap: 0 24px;",
    "  grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)) }",
    "figure { margin: 0; break-inside: avoid }",
    "svg { display: block; width: 100%; overflow: visible }",
    "text { fill: var(--soft); font-size: 11px; text-anchor: middle }",
    "rect { fill: var(--colour) }",
    "path, polyline { fill: none; stroke: var(--accent) }",
    ".end { text-anchor: end }",
    ".label { fill: #10151c; text-anchor: start; pointer-events: none }",
    ".grid { stroke: var(--line) }",
    ".mean { stroke-width: 1.5; stroke-linejoin: round }",
    ".dots { stroke-width: 4.5; stroke-linecap: round }",
    ".range { stroke-width: 2; stroke-linecap: square; opacity: .4 }",
    ".median { stroke: var(--ink); stroke-dasharray: 4 3 }",
    ".extent { fill: var(--line); opacity: .6 }",
    ".slice { stroke: var(--page); stroke-width: .5 }",
    ".merged { stroke: var(--soft); stroke-width: 3 }",
};

/* Sorts a layer table by the heading that is clicked. The page needs it for nothing else. */
static const char *const script[] = {
    "const collator = new Intl.Collator('en', {numeric: true});",
    "function sortBy(heading) {",
    "  const table = heading.closest('table'), body = table.tBodies[0];",
    "  const isText = heading.classList.contains('text');",
    "  const before = heading.getAttribute('aria-sort');",
    "  const ascending = before ? before === 'descending' : isText || heading.cellIndex === 0;",
    "  const compare = isText ? collator.compare : (a, b) => a - b;",
    "  const value = cell => cell.dataset.value ?? cell.textContent;",
    "  const key = row => value(row.cells[heading.cellIndex]);",
    "  const rows = [...body.rows].sort((a, b) => (ascending ? 1 : -1) * compare(key(a), key(b)));",
    "  body.replaceChildren(...rows);",
    "  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');",
    "  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');",
    "  table.classList.add('sorted');",
    "}",
    "for (const heading of document.querySelectorAll('.layers th')) {",
    "  const button = document.createElement('button');",
    "  button.append(...heading.childNodes);",
    "  heading.append(button);",
    "  heading.addEventListener('click', () => sortBy(heading));",
    "}",
};
/* clang-format on */

static void put_element(tld_writer *out, const char *tag, const char *const *lines, size_t count)
{
    tld_putf(out, "<%s>\n", tag);
    for (size_t i = 0; i < count; i++)
        tld_putf(out, "%s\n", lines[i]);
    tld_putf(out, "</%s>\n", tag);
}

void html_style(tld_writer *out)
{
    put_element(out, "style", style, TLD_COUNT(style));
}

void html_script(tld_writer *out)
{
    put_element(out, "script", script, TLD_COUNT(script));
}
