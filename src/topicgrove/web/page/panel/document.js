// A document's page: its text, where it lies in the tree, and what to read next.

import { element } from "../dom.js";
import { documentName, percent } from "../format.js";
import { NO_DOCUMENT } from "../route.js";
import { termsSection } from "./concept.js";
import { documentEditor } from "./editing.js";
import { bars, chips, heading, hits, menu, section, topicLink } from "./parts.js";
import { reader } from "./reader.js";

const LEAST_SHARE = 0.05;
const LEGEND = 8;

export function documentPanel(page) {
  const { app, view, later } = page;
  return [
    app.route.link(NO_DOCUMENT, { class: "close", "aria-label": "Close the document", title: "Close the document" }),
    later(
      () => app.grove.document(view.doc, view.from),
      (document) => [
        title(app, document),
        element(
          "div",
          { class: "document" },
          element("div", { class: "reading-column" }, facts(document), text(page, document)),
          element(
            "div",
            { class: "margin" },
            shares(app, document),
            documentEditor(app, document),
            tags(app, document),
            termsSection(page, { id: view.doc, source: view.from }),
            related(page),
          ),
        ),
      ],
    ),
  ];
}

function title(app, document) {
  const steps = app.tree.home(document.path)?.lineage.slice(1);
  const home = steps?.map((step) => topicLink(app, step)) ?? "It has no usable words, or its topic is hidden, so it is not on the map.";
  return heading("Document", documentName(document), element("span", { class: "about" }, home));
}

function facts({ id, source, date, metadata = {} }) {
  const own = source
    ? [
        ["id", id],
        ["source", source],
      ]
    : [];
  const all = [...own, ...(date && !("date" in metadata) ? [["date", date]] : []), ...Object.entries(metadata)];
  const fact = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, String(value)));
  return all.length > 0 && element("dl", { class: "facts" }, all.map(fact));
}

function text({ app, view, later }, document) {
  if (document.text === undefined) return element("p", { class: "guide" }, "This map was shared without its texts.");
  if (!document.text.trim()) return element("p", { class: "guide" }, "This document has no text.");
  const plain = () => reader(document.text, Number(view.page), [], null);
  if (!app.grove.colouring) return plain();
  const levels = Array.from({ length: app.tree.depth }, (_, n) => [
    String(n + 1),
    n ? `by level ${n + 1} topic` : "by main topic",
  ]);
  const coloured = ({ spans }) => {
    const hues = huesOf(app.tree, spans);
    const wrap = (word, id) => element("mark", { "--hue": hues.get(id), title: app.tree.get(id)?.name }, word);
    const key = [...hues].slice(0, LEGEND).map(([id, hue]) => topicLink(app, app.tree.get(id), { "--hue": hue }));
    return [element("div", { class: "about legend" }, key), reader(document.text, Number(view.page), spans, wrap)];
  };
  return [
    menu("colouring", "Colour words", [["", "not at all"], ...levels], view.colour, (colour) =>
      app.route.go({ colour }),
    ),
    view.colour ? later(() => app.grove.colouring(view.doc, view.from, view.colour), coloured) : plain(),
  ];
}

/** A hue for each topic of the spans, the commonest first. Topics of one branch are turned apart to be told apart. */
function huesOf(tree, spans) {
  const words = new Map();
  for (const [, , id] of spans) if (tree.get(id)) words.set(id, (words.get(id) ?? 0) + 1);
  const hues = new Map();
  for (const [id] of [...words].sort((a, b) => b[1] - a[1])) {
    const { hue, level } = tree.get(id);
    const free = (turned) => [...hues.values()].every((taken) => Math.abs(((turned - taken + 1260) % 360) - 180) > 34);
    const turns = level > 1 ? [0, 72, 288, 144, 216, 36, 324, 108, 252, 180] : [];
    hues.set(id, turns.map((turn) => (hue + turn) % 360).find(free) ?? hue);
  }
  return hues;
}

function shares(app, document) {
  const held = app.tree.shares(document.shares ?? []);
  const rows = (parent) =>
    parent.children
      .filter((topic) => held.get(topic) >= LEAST_SHARE || document.path.split("/").includes(topic.id))
      .sort((a, b) => held.get(b) - held.get(a))
      .flatMap((topic) => [
        { topic, part: held.get(topic), figure: percent(held.get(topic)), depth: topic.level - 1 },
        ...rows(topic),
      ]);
  return held.size > 0 && section("Shares", bars(app, rows(app.tree.root)));
}

function tags(app, { tags: own = [], suggested_tags: suggested = [] }) {
  return [
    own.length > 0 && section("Tags", chips(app, own)),
    suggested.length > 0 && section("Suggested tags", chips(app, suggested)),
  ];
}

function related({ app, view, later }) {
  const list = (found) =>
    found.total ? hits(app, found) : element("p", { class: "guide" }, "No other document is like it.");
  return (
    app.grove.related &&
    section(
      "Related documents",
      later(() => app.grove.related(view.doc, view.from), list),
    )
  );
}
