// Joins the parts: whenever the route changes, the map, outline, breadcrumbs and panel are told what to show.
//
// A grove is an object with the methods of ServedGrove. One that lacks some, as map.html's does, loses those features.

import { listenForQuestions } from "./asking.js";
import { byId, element, refill } from "./dom.js";
import { documentName, languageName } from "./format.js";
import { Atlas } from "./map/atlas.js";
import { Outline } from "./outline.js";
import { conceptPanel } from "./panel/concept.js";
import { documentPanel } from "./panel/document.js";
import { Panel } from "./panel/panel.js";
import { failure, notice } from "./panel/parts.js";
import { resultsPanel } from "./panel/results.js";
import { topicPanel } from "./panel/topic.js";
import { NO_DOCUMENT, NO_SEARCH, Route, toTopic } from "./route.js";
import { switchTheme } from "./theme.js";
import { Tree } from "./tree.js";

const PAGE = 20;
const TOWNS = 120;

class App {
  tree = null;
  hasTaxonomy = false;
  lastEdit = null;
  #map = null;
  #examples = new Map(); // pasted texts and dropped files, by the keys that stand for them in addresses
  #shownView = null;

  constructor(grove) {
    this.grove = grove;
    this.route = new Route((how) => this.tree && this.#show(how));
    this.panel = new Panel(byId("panel"));
    const visit = (topic) => this.route.go(toTopic(topic));
    this.atlas = new Atlas(byId("map"), {
      topic: visit,
      wander: (topic) => this.route.go({ topic: topic.id }, { passing: true }),
      document: (document) => this.route.go(this.toDocument(document)),
    });
    const visitFromOutline = (topic) => {
      this.#showOutline(false);
      visit(topic);
    };
    this.outline = new Outline(byId("outline"), visitFromOutline, (topic) => this.atlas.highlight(topic));
    listenForQuestions((q) => this.#ask({ q }), grove.like && ((example) => this.#askBy(example)));
    byId("language").onchange = (event) => this.route.go({ lang: event.target.value });
    byId("theme").onclick = switchTheme;
    byId("outline-switch").onclick = () => this.#showOutline(!document.body.classList.contains("outlined"));
    addEventListener("keydown", (event) => this.#press(event));
    grove.onChange = () => this.load();
  }

  async load() {
    try {
      const map = await this.grove.map();
      [this.#map, this.hasTaxonomy, this.lastEdit] = [map, Boolean(map.taxonomy), map.last_edit];
    } catch (error) {
      return refill(
        byId("waiting"),
        failure(error, () => this.load()),
      );
    }
    byId("waiting").hidden = true;
    this.#plant();
    this.#show({ returning: true });
  }

  /** The view's language, if the grove has it; else none, which leaves each topic its main name. */
  get #language() {
    return this.#map.languages.find((code) => code === this.route.view.lang) ?? "";
  }

  /** Make the tree in the view's language, and offer the others. */
  #plant() {
    const { languages, topics } = this.#map;
    this.tree = new Tree(this.#map, this.#language);
    const home = { ...NO_SEARCH, ...toTopic(this.tree.root), by: "", colour: "" };
    refill(byId("name"), this.route.link(home, {}, this.tree.root.name));
    const option = (code) => element("option", { value: code, selected: code === this.#language }, languageName(code));
    const isTranslated = topics.some((topic) => Object.keys(topic.translations).length);
    refill(byId("language"), isTranslated && languages.map(option));
    byId("language").hidden = !isTranslated;
  }

  /** The pasted text or dropped file of the view, unless the page has been loaded anew since. */
  get example() {
    return this.#examples.get(this.route.view.like);
  }

  /** A page of the answers to the view's question within a topic. */
  find(topic, offset = 0) {
    const { q, where } = this.route.view;
    const options = { topic: topic.id, where, limit: PAGE, offset };
    return this.example ? this.grove.like(this.example, options) : this.grove.search(q, options);
  }

  /** Reading sideways may lead out of the focus; the map then draws back until it shows the document's home. */
  toDocument({ id, source, page, path }) {
    const inside = (step) => !step.parent || path.split("/").includes(step.id);
    return { doc: id, from: source, page: page > 1 ? page : "", topic: this.#focus.lineage.findLast(inside).id };
  }

  get #focus() {
    return this.tree.get(this.route.view.topic) ?? this.tree.root;
  }

  #ask(question) {
    const [asking, { view }] = [question.q || question.like, this.route];
    if (asking) this.route.go({ ...NO_SEARCH, ...NO_DOCUMENT, topic: "", where: view.where, ...question });
    else if (view.q) this.route.go(NO_SEARCH, { passing: true });
  }

  #askBy(example) {
    const key = Date.now().toString(36);
    this.#examples.set(key, { key, ...example });
    this.#ask({ like: key });
  }

  #show({ returning }) {
    if (this.#language !== this.tree.language) this.#plant();
    const { view } = this.route;
    const focus = this.#focus;
    if (view.q !== this.#shownView?.q || view.like) byId("query").value = view.q;
    this.#shownView = view;
    document.body.classList.toggle("reading", Boolean(view.doc));
    this.#showPlace(focus);
    // An open document stays as it is while the map moves beside it.
    const subject = this.route.address(view.doc ? { topic: "" } : {});
    this.panel.show(subject, returning, (later) => this.#panelFor(view, focus, later));
    this.#illuminate(view, focus);
  }

  #showPlace(focus) {
    this.atlas.focusOn(this.tree, focus);
    this.outline.focusOn(this.tree, focus);
    const crumb = (step) =>
      this.route.link(
        toTopic(step),
        { "aria-current": step === focus && "location" },
        step.level ? step.name : "All topics",
      );
    refill(
      byId("crumbs"),
      focus.lineage.map((step) => element("li", {}, crumb(step))),
    );
  }

  #panelFor(view, focus, later) {
    const page = { app: this, view, focus, later };
    if (view.doc) return documentPanel(page);
    if (view.q || view.like) return resultsPanel(page);
    if (view.term && this.hasTaxonomy) return conceptPanel(page);
    const lost = view.topic !== focus.id && notice("That topic is not in this grove.", "Here is the whole of it.");
    return [lost, topicPanel(page)];
  }

  /** Light the regions of the answers or of the open document, and put a leaf's documents on the map. */
  async #illuminate(view, focus) {
    const { grove, tree } = this;
    // A failure is for the panel to report, which has made the same requests.
    const ask = (wanted, request) => (wanted ? request().catch(() => null) : null);
    const searching = view.q || this.example;
    const [open, answers, concept] = await Promise.all([
      ask(view.doc, () => grove.document(view.doc, view.from)),
      ask(searching && !view.doc, () => this.find(tree.root)),
      ask(view.term && this.hasTaxonomy, () => grove.concept(view.term)),
    ]);
    if (view !== this.route.view || tree !== this.tree) return;
    const lit = open?.shares ?? answers?.topics ?? concept?.topics;
    const shares = lit?.length ? tree.shares(lit) : null;
    this.atlas.light(shares);
    this.outline.light(shares);
    const subject = open ? documentName(open) : view.q || view.term || (focus.level ? focus.name : "");
    document.title = [subject, tree.root.name].filter(Boolean).join(" · ");

    const isLeaf = !focus.children.length;
    const [towns, found] = await Promise.all([
      ask(isLeaf, () => grove.browse({ topic: focus.id, where: view.where, limit: TOWNS })),
      ask(isLeaf && searching, () => this.find(focus)),
    ]);
    if (view !== this.route.view || tree !== this.tree) return;
    this.atlas.settle(towns?.documents ?? [], found?.documents ?? [], open, tree.home(open?.path));
  }

  #showOutline(shown) {
    document.body.classList.toggle("outlined", shown);
    byId("outline-switch").setAttribute("aria-expanded", shown);
    if (shown) byId("outline").querySelector("[tabindex='0']")?.focus();
  }

  #press(event) {
    if (!this.tree || event.target.closest("input, textarea, select, dialog")) return;
    if (event.key === "/") {
      event.preventDefault();
      byId("query").select();
    } else if (event.key === "Escape") {
      const { view } = this.route;
      const above = this.#focus.parent;
      if (document.body.classList.contains("outlined")) this.#showOutline(false);
      else if (view.term && !view.doc) this.route.go({ term: "" });
      else this.route.go(view.doc ? NO_DOCUMENT : above ? toTopic(above) : NO_SEARCH);
    }
  }
}

export const start = (grove) => new App(grove).load();
