// The panel of a search, by words or by example.

import { element } from "../dom.js";
import { count, percent } from "../format.js";
import { NO_SEARCH } from "../route.js";
import { neighboursSection } from "./concept.js";
import { filters } from "./filters.js";
import { bars, heading, hits, notice, section } from "./parts.js";

const REGIONS = 4;
const LEAST_SHARE = 0.03;

export function resultsPanel(page) {
  const { app, view, focus, later } = page;
  const close = app.route.link(NO_SEARCH, { class: "close", "aria-label": "End the search", title: "End the search" });
  if (view.like && !app.example) {
    const advice =
      "Pasted texts and dropped files are kept only while the page is open. Give it again to search by it.";
    return [close, heading("Search", "By document"), notice("That document is no longer here.", advice)];
  }
  const scope =
    focus.parent && app.route.link({ topic: "" }, { class: "filter", title: "Search everywhere" }, `in ${focus.name}`);
  return [
    close,
    app.example ? heading("Documents like", app.example.name) : heading("Search", view.q),
    element("div", { class: "filters" }, scope, filters(page)),
    view.q && neighboursSection(page),
    later(
      () => Promise.all([app.find(focus), app.find(app.tree.root)]),
      ([found, everywhere]) => [
        regions(page, everywhere),
        found.total ? answers(page, found) : nothing(page, everywhere),
      ],
    ),
  ];
}

/** The narrowest topics under the focus that hold a fair part of the answers. */
function regions({ app, focus }, { topics }) {
  const shares = app.tree.shares(topics);
  const fair = (topic) => shares.get(topic) >= LEAST_SHARE;
  const rows = [...shares]
    .filter(([topic]) => topic !== focus && topic.lineage.includes(focus) && fair(topic) && !topic.children.some(fair))
    .sort((a, b) => b[1] - a[1])
    .slice(0, REGIONS);
  const bar = ([topic, share]) => ({ topic, part: share / rows[0][1], figure: percent(share) });
  return rows.length > 0 && section("Where the answers lie", bars(app, rows.map(bar)));
}

function answers({ app, focus }, found) {
  return section(
    app.example ? "Most alike first" : count(found.total, "document"),
    found.missing?.length > 0 && element("p", { class: "guide" }, `No document holds: ${found.missing.join(", ")}`),
    hits(app, found, { more: (offset) => app.find(focus, offset), beside: focus }),
  );
}

function nothing({ app, view, focus }, everywhere) {
  if (everywhere.total) {
    const elsewhere = app.route.link(
      { topic: "" },
      {},
      `Show ${count(everywhere.total, "document")} from other topics`,
    );
    return notice(`Nothing found in ${focus.name}.`, "", elsewhere);
  }
  if (view.where.length) return notice("Nothing found.", "Try taking a filter off.");
  const advice = app.example
    ? "It shares no words with this collection."
    : "Check the spelling, or try fewer or other words.";
  return notice("No documents found.", advice);
}
