// The tree as an outline in spectrum order, worked by the keys of the ARIA tree pattern.

import { element, refill } from "./dom.js";
import { number, percent } from "./format.js";

export class Outline {
  #open = new Set(); // ids of the topics that the reader unfolded
  #rows = new Map();
  #shares = null;
  #focus = null;
  #cursor = null;

  /** `choose(topic)` goes to a topic, and `point(topic or null)` shows where it lies. */
  constructor(root, choose, point) {
    Object.assign(this, { root, choose, point });
    root.addEventListener("keydown", (event) => this.#press(event));
    root.addEventListener("pointerleave", () => point(null));
    root.addEventListener("focusout", () => point(null));
  }

  focusOn(tree, topic) {
    if (topic === this.#focus) return;
    // What was unfolded only to show the last focus folds again.
    for (const step of this.#focus?.lineage ?? []) this.#open.delete(step.id);
    for (const step of topic.lineage) this.#open.add(step.id);
    [this.tree, this.#focus, this.#cursor] = [tree, topic, topic];
    this.#render();
    const row = this.#rows.get(topic)?.getBoundingClientRect();
    const frame = this.root.getBoundingClientRect();
    if (row && (row.top < frame.top || row.bottom > frame.bottom)) this.root.scrollTop += row.top - frame.top - 60;
  }

  light(shares) {
    if (shares === this.#shares) return;
    this.#shares = shares;
    this.#render();
  }

  #visible(parent = this.tree.root) {
    return parent.children.flatMap((topic) => [topic, ...(this.#open.has(topic.id) ? this.#visible(topic) : [])]);
  }

  #render() {
    const [topics, held] = [this.#visible(), this.root.contains(document.activeElement)];
    if (!topics.includes(this.#cursor)) this.#cursor = topics[0];
    this.#rows = new Map(topics.map((topic) => [topic, this.#row(topic)]));
    refill(this.root, [...this.#rows.values()]);
    if (held) this.#rows.get(this.#cursor).focus({ preventScroll: true });
  }

  #row(topic) {
    const share = this.#shares?.get(topic);
    const fold = (event) => {
      event.stopPropagation();
      this.#toggle(topic);
    };
    return element(
      "div",
      {
        role: "treeitem",
        class: this.#shares && (share ? "lit" : "unlit"),
        tabindex: topic === this.#cursor ? 0 : -1,
        "aria-level": topic.level,
        "aria-setsize": topic.parent.children.length,
        "aria-posinset": topic.parent.children.indexOf(topic) + 1,
        "aria-selected": String(topic === this.#focus),
        "aria-expanded": topic.children.length > 0 && String(this.#open.has(topic.id)),
        "--hue": topic.hue,
        "--level": topic.level,
        onclick: () => this.choose(topic),
        onpointerenter: () => this.point(topic),
      },
      element("span", { class: "fold", onclick: topic.children.length > 0 && fold }),
      element("span", { class: "name" }, topic.name),
      element("span", { class: "figure" }, this.#shares ? share && percent(share) : number(topic.documents)),
    );
  }

  #toggle(topic) {
    if (!this.#open.delete(topic.id)) this.#open.add(topic.id);
    this.#cursor = topic;
    this.#render();
  }

  #moveTo(topic) {
    if (!this.#rows.has(topic)) return;
    this.#rows.get(this.#cursor).tabIndex = -1;
    this.#cursor = topic;
    this.#rows.get(topic).tabIndex = 0;
    this.#rows.get(topic).focus();
    this.point(topic);
  }

  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [topics, topic] = [[...this.#rows.keys()], this.#cursor];
    const [place, open] = [topics.indexOf(topic), topic.children.length > 0 && this.#open.has(topic.id)];
    const begins = (other) => other.name.toLowerCase().startsWith(event.key.toLowerCase());
    const byLetter = () => this.#moveTo([...topics.slice(place + 1), ...topics].find(begins));
    const action =
      {
        ArrowDown: () => this.#moveTo(topics[place + 1]),
        ArrowUp: () => this.#moveTo(topics[place - 1]),
        ArrowRight: () => (open ? this.#moveTo(topic.children[0]) : this.#toggle(topic)),
        ArrowLeft: () => (open ? this.#toggle(topic) : this.#moveTo(topic.parent)),
        Home: () => this.#moveTo(topics[0]),
        End: () => this.#moveTo(topics.at(-1)),
        Enter: () => this.choose(topic),
        " ": () => this.choose(topic),
      }[event.key] ??
      (/^[\p{L}\p{N}]$/u.test(event.key) && byLetter);
    if (!action) return;
    event.preventDefault();
    action();
  }
}
