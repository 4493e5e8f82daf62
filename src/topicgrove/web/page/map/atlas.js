// The map. It shows what it is told to, and reports what the reader chooses; it knows nothing of URLs or the server.

import { element } from "../dom.js";
import { count, documentKey, documentName } from "../format.js";
import { isDark, onThemeChange } from "../theme.js";
import { Camera, FLIGHT, GLIDE } from "./camera.js";
import { Fading } from "./fading.js";
import { listenForGestures } from "./gestures.js";
import { INKS } from "./inks.js";
import { Labels } from "./labels.js";
import { straighten } from "./meander.js";
import { PIN_RADIUS, paint } from "./paint.js";
import { placeLabels } from "./placing.js";

// Zooming by hand enters a region once the scale is this part of the one at which it fills the screen.
const ENTERING = 0.68;
const DEEPEST = 5; // times the scale that suits the smallest region
const CAPITALS = 5;

export class Atlas {
  #camera = new Camera();
  #fades = { dusk: new Fading(), glow: new Fading(), veils: new Fading() };
  #shown = { tree: null, focus: null, shares: null, towns: [], pin: null, hovered: null };
  #frame = null;
  #lastFrame = 0;

  /** `choose` has `topic(topic)`, `document(document)`, and `wander(topic)` for a focus reached by zooming. */
  constructor(root, choose) {
    Object.assign(this, { root, choose, canvas: root.querySelector("canvas"), tip: root.querySelector(".tip") });
    this.labels = new Labels(root.querySelector(".labels"));
    new ResizeObserver(() => this.#resize()).observe(root);
    onThemeChange(() => this.#redraw());
    const whenReady =
      (action) =>
      (...given) =>
        this.#shown.focus && action(...given);
    listenForGestures(this.canvas, {
      tap: whenReady((point) => this.#tap(point)),
      hover: whenReady((point) => this.#hover(point)),
      pan: whenReady((dx, dy) => this.#pan(dx, dy)),
      zoom: whenReady((...given) => this.#zoom(...given)),
    });
    for (const button of root.querySelectorAll("[data-zoom]")) {
      button.onclick = whenReady(() => this.#zoom(Number(button.dataset.zoom), this.#middle, true));
    }
    root.querySelector("[data-whole]").onclick = whenReady(() => this.#visit(this.#shown.tree.root));
  }

  /** Fly to a topic, unless the map is there already. */
  focusOn(tree, topic) {
    if (topic === this.#shown.focus) return;
    const known = tree === this.#shown.tree;
    this.#shown.tree = tree;
    this.#setFocus(topic);
    if (known) this.#camera.go(this.#fit(topic), FLIGHT);
    else this.#resize();
  }

  /** Light regions by their shares, a Map from topics; or none with null. */
  light(shares) {
    const most = [];
    for (const [{ level }, share] of shares ?? []) most[level] = Math.max(most[level] ?? 1e-9, share);
    const glows = new Map();
    for (const topic of shares ? this.#shown.tree.topics : []) {
      const own = shares.has(topic) ? (shares.get(topic) / most[topic.level]) ** 0.6 : 0;
      glows.set(topic, topic.level === 1 ? own : 0.7 * own + 0.3 * glows.get(topic.parent));
    }
    this.#fades.glow.aim(glows);
    // Among a leaf's towns there is nothing left to tell apart by colour.
    this.#fades.dusk.aim(shares && this.#shown.focus.children.length ? [["map", 1]] : []);
    this.#change({ shares });
  }

  /** Show the focus's documents as towns, marking those `found`, and pin the open document, which lives in `home`. */
  settle(documents, found, open, home) {
    const points = this.#shown.focus.shape.scatter(documents.length);
    const foundKeys = new Set(found.map(documentKey));
    const towns = documents.map((document, rank) => ({
      document,
      name: documentName(document),
      point: points[rank],
      found: foundKeys.has(documentKey(document)),
      radius: rank < CAPITALS ? 3.6 : 2.2,
    }));
    const own = open && towns.find((town) => documentKey(town.document) === documentKey(open));
    if (own) Object.assign(own, { found: true, radius: PIN_RADIUS });
    this.#change({ towns, pin: own?.point ?? home?.shape.centre });
  }

  highlight(topic) {
    if (topic !== this.#shown.hovered) this.#change({ hovered: topic });
  }

  get #middle() {
    return [this.#camera.width / 2, this.#camera.height / 2];
  }

  #fit(topic) {
    return this.#camera.fit(topic.shape.box, topic.parent ? 0.85 : 0.92);
  }

  #setFocus(focus) {
    this.#fades.veils.aim(focus.parent ? [[focus, 1]] : []);
    this.tip.hidden = true;
    this.#change({ focus, towns: [], hovered: null });
  }

  #visit(topic) {
    this.#camera.go(this.#fit(topic), FLIGHT);
    this.#redraw();
    this.choose.topic(topic);
  }

  /** The topics that hold a point of the screen, from the top down. */
  #lineageAt(point, view) {
    const plain = straighten(this.#camera.toMap(point, view));
    const lineage = [];
    let topic = this.#shown.tree.root;
    while ((topic = topic.children.find((child) => child.shape.holds(plain)))) lineage.push(topic);
    return lineage;
  }

  /** Where a click leads: one level into the focus, or to a neighbour of the focus or of a topic above it. */
  #regionAt(point) {
    return this.#lineageAt(point).find((topic) => !this.#shown.focus.lineage.includes(topic));
  }

  #subjectAt(point) {
    const away = (town) => Math.hypot(...this.#camera.toScreen(town.point).map((value, axis) => value - point[axis]));
    const [near] = this.#shown.towns.filter((town) => away(town) < 14).sort((a, b) => away(a) - away(b));
    const label = this.labels.at(point);
    return (label?.kind === "minor" ? null : label?.subject) ?? near ?? this.#regionAt(point);
  }

  #tap(point) {
    const [subject, { focus }] = [this.#subjectAt(point), this.#shown];
    if (subject?.document) this.choose.document(subject.document);
    else if (subject) this.#visit(subject);
    else if (!this.#lineageAt(point).length) this.#visit(focus.parent ?? focus);
  }

  #hover(point) {
    const subject = point && this.#subjectAt(point);
    this.highlight(subject);
    this.canvas.classList.toggle("pointing", Boolean(subject));
    this.tip.hidden = !subject;
    if (!subject) return;
    const about = subject.document ? [] : [count(subject.documents, "document"), subject.words.slice(0, 6).join(" · ")];
    this.tip.replaceChildren(element("b", {}, subject.name), ...about.map((line) => element("span", {}, line)));
    const x = Math.min(point[0] + 14, this.#camera.width - this.tip.offsetWidth - 6);
    const y = point[1] + (point[1] > this.#camera.height - 130 ? -this.tip.offsetHeight - 12 : 20);
    this.tip.style.translate = `${x}px ${y}px`;
  }

  #pan(dx, dy) {
    const { x, y, scale } = this.#camera.view;
    this.#look({ x: x - dx / scale, y: y - dy / scale, scale });
    const lineage = this.#lineageAt(this.#middle).slice(0, this.#shown.focus.level);
    if (lineage.length) this.#wander(lineage.at(-1));
  }

  #zoom(factor, point, smoothly) {
    const { tree } = this.#shown;
    const [from, whole] = [this.#camera.goal, this.#fit(tree.root).scale];
    const closest = DEEPEST * Math.max(...tree.topics.map((topic) => this.#fit(topic).scale));
    const scale = Math.max(0.8 * whole, Math.min(closest, from.scale * factor));
    const [x, y] = this.#camera.toMap(point, from);
    const kept = from.scale / scale;
    this.#look({ x: x + (from.x - x) * kept, y: y + (from.y - y) * kept, scale }, smoothly && GLIDE);
    const entered = (topic) => scale >= Math.max(ENTERING * this.#fit(topic).scale, 1.2 * whole);
    const under = this.#lineageAt(point, this.#camera.goal);
    const lineage = factor > 1 && under.length ? under : this.#shown.focus.lineage.slice(1);
    this.#wander(lineage.findLast(entered) ?? tree.root);
  }

  /** Move the camera, but never so far that the land is lost. */
  #look({ x, y, scale }, manner) {
    const { left, right, top, bottom } = this.#shown.tree.root.shape.box;
    const view = { x: Math.max(left, Math.min(right, x)), y: Math.max(top, Math.min(bottom, y)), scale };
    this.#camera.go(view, manner);
    this.#redraw();
  }

  #wander(topic) {
    if (topic === this.#shown.focus) return;
    this.#setFocus(topic);
    this.choose.wander(topic);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.root;
    if (!width || !height || !this.#shown.focus) return;
    Object.assign(this.#camera, { width, height });
    const density = Math.min(devicePixelRatio, 2);
    Object.assign(this.canvas, { width: width * density, height: height * density });
    this.#camera.go(this.#fit(this.#shown.focus));
    // Resizing clears the canvas, and waiting for the next frame would make it blink.
    cancelAnimationFrame(this.#frame);
    this.#draw();
  }

  #change(changes) {
    Object.assign(this.#shown, changes);
    this.#redraw();
  }

  #redraw() {
    if (this.#frame || !this.#camera.width) return;
    this.#lastFrame = performance.now();
    this.root.dataset.moving = "";
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const now = performance.now();
    const flying = this.#camera.advance(now);
    const fading = Object.values(this.#fades).filter((fade) => fade.advance(now - this.#lastFrame)).length;
    const scene = {
      ...this.#shown,
      ...this.#fades,
      camera: this.#camera,
      inks: isDark() ? INKS.dark : INKS.light,
      resting: !flying,
      regionAt: (point) => this.#regionAt(point),
    };
    this.labels.show(placeLabels(scene, this.#furniture()), (topic) =>
      Boolean(scene.shares && !scene.shares.get(topic)),
    );
    const towns = scene.towns.filter((town) => !this.labels.at(this.#camera.toScreen(town.point)));
    paint(this.canvas.getContext("2d"), { ...scene, towns });
    this.#frame = null;
    delete this.root.dataset.moving;
    if (flying || fading) this.#redraw();
    this.#lastFrame = now;
  }

  /** The boxes of the controls that lie over the map. */
  #furniture() {
    return [...this.root.querySelectorAll(".furniture")].map(
      ({ offsetLeft, offsetTop, offsetWidth, offsetHeight }) => ({
        left: offsetLeft,
        right: offsetLeft + offsetWidth,
        top: offsetTop,
        bottom: offsetTop + offsetHeight,
      }),
    );
  }
}
