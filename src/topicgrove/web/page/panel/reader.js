// A text of any length, a stretch at a time, with its pages numbered.

import { element } from "../dom.js";
import { codePoints } from "../format.js";
import { spanned } from "./parts.js";

const PAGE_BREAK = "\f";
// The end of a line that was only wrapped: it is long, ends no sentence, and a word follows. A space takes its place.
const WRAPPING = /\n(?<=[^\n]{54}[^\n.:!?]\n)(?=[ \t]*[\p{L}(])/gu;
const FIRST_STRETCH = 3000; // code points; each further one is four times as long

/** The text from `firstPage` on. `wrap(word, about)` makes the element for each of the `spans`. */
export function reader(given, firstPage, spans, wrap) {
  const text = codePoints(given.replace(WRAPPING, " "));
  const starts = [0];
  for (let at; (at = text.indexOf(PAGE_BREAK, starts.at(-1))) >= 0;) starts.push(at + 1);
  const body = element("article", { dir: "auto" });
  let [position, length] = [0, 0];

  function read() {
    const space = text.indexOf(" ", position + length);
    const wanted = Math.min(text.length, space >= 0 && space < position + 2 * length ? space : position + 2 * length);
    const stop = Math.max(wanted, spans.findLast(([left]) => left < wanted)?.[1] ?? 0);
    starts.forEach((start, page) => {
      const [from, to] = [Math.max(start, position), Math.min((starts[page + 1] ?? Infinity) - 1, stop)];
      if (from > to || (from === to && to === stop)) return;
      if (from === start && starts.length > 1) body.append(element("div", { class: "page" }, `Page ${page + 1}`));
      body.append(element("span", {}, spanned(text, from, to, spans, wrap)));
    });
    [position, length] = [stop, 4 * length];
    further.hidden = position >= text.length;
  }

  function open(page) {
    [position, length] = [starts[page - 1] ?? 0, FIRST_STRETCH];
    earlier.hidden = !position;
    body.replaceChildren();
    read();
  }

  const earlier = element("button", { class: "more", onclick: () => open(1) }, "Read from the beginning");
  const further = element("button", { class: "more", onclick: read }, "Read on");
  open(firstPage);
  return [earlier, body, further];
}
