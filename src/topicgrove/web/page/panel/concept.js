// The taxonomy: a term's panel, and the sections that lead to it from topics, documents and searches.

import { element } from "../dom.js";
import { documentName, percent } from "../format.js";
import { NO_DOCUMENT, NO_SEARCH } from "../route.js";
import { disk } from "./disk.js";
import { bars, chips, heading, section } from "./parts.js";

const TOPICS = 4;

const toTerm = (term) => ({ ...NO_DOCUMENT, ...NO_SEARCH, term });
const diskOf = (app, nodes) => [
  disk(nodes, (term) => app.route.go(toTerm(term))),
  element("p", { class: "guide" }, "Drag to move about, and choose a term to go to it. Dashes lead to broader terms."),
];

export function conceptPanel({ app, view, later }) {
  return [
    app.route.link({ term: "" }, { class: "close", "aria-label": "Close the term", title: "Close the term" }),
    later(
      () => app.grove.concept(view.term),
      (concept) => [
        heading("Term", concept.term, app.route.link({ term: "", topic: "", q: concept.term }, {}, "Search for it")),
        diskOf(app, concept.disk),
        pairs(app, "Is a", concept.broader, "broader"),
        pairs(app, "Kinds", concept.narrower, "narrower"),
        topics(app, concept.topics),
      ],
    ),
  ];
}

function pairs(app, title, rows, side) {
  const item = ({ [side]: term, evidence: [quote] }) =>
    element(
      "li",
      {},
      app.route.link(toTerm(term), { class: "title", dir: "auto" }, term),
      element("p", { dir: "auto" }, quote.sentence),
      element("div", { class: "about" }, app.route.link(app.toDocument(quote), {}, documentName(quote))),
    );
  return rows.length > 0 && section(title, element("ol", { class: "hits" }, rows.map(item)));
}

function topics(app, given) {
  const leaves = [...app.tree.shares(given)].filter(([topic]) => !topic.children.length).sort((a, b) => b[1] - a[1]);
  const rows = leaves.slice(0, TOPICS).map(([topic, share]) => ({ topic, part: share, figure: percent(share) }));
  return rows.length > 0 && section("Where it is explained", bars(app, rows));
}

/** A gap for an answer about the taxonomy, or nothing where there is none. */
const optional = ({ app, later }, load, render) => app.hasTaxonomy && later(load, render);

export const broadestSection = (page) =>
  optional(
    page,
    () => page.app.grove.concept(""),
    (concept) => section("Taxonomy", diskOf(page.app, concept.disk)),
  );

/** `of` is `{topic}` or a document's `{id, source}`. */
export function termsSection(page, of) {
  const chip = (term) => element("li", {}, page.app.route.link(toTerm(term), {}, term));
  return optional(
    page,
    () => page.app.grove.terms(of),
    ({ terms }) => terms.length > 0 && section("Terms it explains", element("ul", { class: "chips" }, terms.map(chip))),
  );
}

export function neighboursSection(page) {
  const { app, view } = page;
  return optional(
    page,
    () => app.grove.neighbours(view.q),
    ({ term, broader, narrower }) =>
      term && [
        broader.length > 0 && section("Broader terms", chips(app, broader)),
        narrower.length > 0 && section("Narrower terms", chips(app, narrower)),
        element("p", { class: "about" }, app.route.link(toTerm(term), {}, `See “${term}” in the taxonomy`)),
      ],
  );
}
