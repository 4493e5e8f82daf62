// The pieces that the panels share.

import { element, refill } from "../dom.js";
import { codePoints, documentName, number } from "../format.js";
import { NO_DOCUMENT, toTopic } from "../route.js";

export const heading = (kicker, title, line) =>
  element(
    "header",
    {},
    element("div", { class: "kicker" }, kicker),
    element("h2", { dir: "auto" }, title),
    line && element("p", {}, line),
  );

export const section = (title, ...content) => element("section", {}, element("h3", {}, title), content);

export const notice = (what, advice, ...more) =>
  element("div", { class: "notice" }, element("b", {}, what), advice && element("p", {}, advice), more);

export function failure(error, retry) {
  const box = notice("That did not work.", error.message, element("button", { onclick: retry }, "Try again"));
  box.classList.add("failure");
  box.role = "alert";
  return box;
}

/** A link that also shows its topic on the map while it is pointed at. */
export function topicLink(app, topic, attributes = {}, ...content) {
  const pointing = {
    onpointerenter: () => app.atlas.highlight(topic),
    onpointerleave: () => app.atlas.highlight(null),
  };
  const all = { class: "topic", "--hue": topic.hue, ...pointing, ...attributes };
  return app.route.link(toTopic(topic), all, content.length ? content : topic.name);
}

/** Rows of `{topic or name, part, figure, depth, note}`, each with a bar that is the `part` of the full width. */
export function bars(app, rows) {
  const row = ({ topic, name = topic.name, part, figure, depth = 0, note }) => {
    const content = [element("span", { class: "name" }, name), element("span", { class: "figure" }, figure)];
    const look = { class: topic ? "bar" : "bar plain", "--part": part, "--depth": depth };
    const bar = topic ? topicLink(app, topic, look, content) : element("div", look, content);
    return element("li", {}, bar, note && element("p", { class: "note" }, note));
  };
  return element("ul", { class: "bars" }, rows.map(row));
}

/** Words that are searched for when clicked. */
export function chips(app, words) {
  const chip = (word) => element("li", {}, app.route.link({ ...NO_DOCUMENT, topic: "", like: "", q: word }, {}, word));
  return element("ul", { class: "chips" }, words.map(chip));
}

/** A labelled menu of `[value, text]`. */
export function menu(id, label, options, chosen, onChoice) {
  const choices = options.map(([value, text]) => element("option", { value, selected: value === chosen }, text));
  const select = element("select", { id, onchange: () => onChoice(select.value) }, choices);
  return element("label", { class: "menu" }, element("span", {}, label), select);
}

/** The part from `start` to `stop` of a text, with each span `[start, stop, ...]` in it passed through `wrap`. */
export function spanned(text, start, stop, spans, wrap) {
  const parts = [];
  for (const [left, right, about] of spans) {
    if (left < start || right > stop) continue;
    parts.push(text.slice(start, left), wrap(text.slice(left, right), about));
    start = right;
  }
  return [...parts, text.slice(start, stop)];
}

function hitItem(app, hit, beside) {
  const [home, text] = [app.tree.home(hit.path), codePoints(hit.snippet ?? "")];
  const snippet = spanned(text, 0, text.length, hit.marks ?? [], (word) => element("mark", {}, word));
  const about = [home && home !== beside && topicLink(app, home), hit.page && element("span", {}, `page ${hit.page}`)];
  return element(
    "li",
    {},
    app.route.link(app.toDocument(hit), { class: "title", dir: "auto" }, documentName(hit)),
    hit.snippet && element("p", { dir: "auto" }, snippet),
    about.some(Boolean) && element("div", { class: "about" }, about),
  );
}

/** Found documents. `more(offset)` fetches the next page, and the topic `beside` goes without saying. */
export function hits(app, { total, documents }, { more, beside } = {}) {
  const [list, foot] = [element("ol", { class: "hits" }), element("div")];
  const extend = (added) => {
    list.append(...added.map((hit) => hitItem(app, hit, beside)));
    const left = total - list.children.length;
    refill(
      foot,
      more &&
        added.length > 0 &&
        left > 0 &&
        element("button", { class: "more", onclick: next }, `More (${number(left)} left)`),
    );
  };
  const next = async () => {
    const shown = list.children.length;
    refill(foot, element("div", { class: "skeleton" }));
    try {
      extend((await more(shown)).documents);
      list.children[shown]?.querySelector("a").focus({ preventScroll: true });
    } catch (error) {
      refill(foot, failure(error, next));
    }
  };
  extend(documents);
  return [list, foot];
}
