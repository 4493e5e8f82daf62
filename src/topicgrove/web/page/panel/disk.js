// The Poincaré disk. Dragging moves its points by a Möbius transformation, so what nears the centre opens out.

import { drawing, refill } from "../dom.js";

const RADIUS = 168;
const ARC_STEPS = 10;
const FARTHEST = 0.95;
const DRAG = 4; // pixels, below which a press is a click
const LONGEST_NAME = 22;

const times = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
const size = (z) => Math.hypot(...z);
const negated = ([a, b]) => [-a, -b];

/** Where z goes when the centre is moved to `to`: (z + to) / (1 + conj(to) z). */
function moved(z, to) {
  const [re, im] = times([to[0], -to[1]], z);
  return times([z[0] + to[0], z[1] + to[1]], [1 + re, -im]).map((part) => part / ((1 + re) ** 2 + im ** 2));
}

function geodesic(from, to) {
  const ray = moved(to, negated(from));
  return Array.from({ length: ARC_STEPS + 1 }, (_, n) => moved(times(ray, [n / ARC_STEPS, 0]), from));
}

const onScreen = ([x, y]) => [RADIUS * x, -RADIUS * y];

/** `nodes` are the API's `disk`; `visit` is called with a term that is clicked. */
export function disk(nodes, visit) {
  let points = nodes.map(({ point }) => point);
  let press = null;
  const side = 2 * RADIUS + 4;
  const label = "The terms around this one, in a disk. The lists below name the nearest.";
  const root = drawing("svg", {
    class: "disk",
    viewBox: `${-side / 2} ${-side / 2} ${side} ${side}`,
    role: "img",
    "aria-label": label,
  });
  const draw = () => refill(root, drawing("circle", { class: "rim", r: RADIUS }), lines(nodes, points), marks(nodes, points));
  const pointed = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(root.getScreenCTM().inverse());
    const z = [x / RADIUS, -y / RADIUS];
    return times(z, [Math.min(1, FARTHEST / size(z)), 0]);
  };
  root.onpointerdown = (event) => {
    const term = event.target.closest("[data-term]")?.dataset.term;
    press = { term, points, from: pointed(event), x: event.clientX, y: event.clientY };
    root.setPointerCapture(event.pointerId);
  };
  root.onpointermove = (event) => {
    if (!press || (!press.dragged && Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG)) return;
    const to = pointed(event);
    points = press.points.map((z) => moved(moved(z, negated(press.from)), to));
    press.dragged = true;
    draw();
  };
  root.onpointerup = () => {
    if (press?.term && !press.dragged) visit(press.term);
    press = null;
  };
  root.onpointercancel = () => (press = null);
  draw();
  return root;
}

function lines(nodes, points) {
  return nodes.map(
    ({ parent, above }, n) =>
      nodes[parent]?.term &&
      drawing("polyline", { class: above && "above", points: geodesic(points[parent], points[n]).map(onScreen).join(" ") }),
  );
}

/** The nearer a term is to the centre, the larger it is, and the sooner it gets room for its name. */
function marks(nodes, points) {
  const taken = [];
  const mark = (n) => {
    const { term, above, parent } = nodes[n];
    const [[x, y], scale] = [onScreen(points[n]), 1 - size(points[n]) ** 2];
    const name = term.length > LONGEST_NAME ? `${term.slice(0, LONGEST_NAME - 1)}…` : term;
    const type = 9.5 + 3.5 * scale;
    const half = 0.29 * type * name.length;
    const middle = Math.max(half - RADIUS, Math.min(RADIUS - half, x));
    const free = (at) => taken.every(([a, b, width]) => Math.abs(a - middle) > width + half + 2 || Math.abs(b - at) > type + 1);
    const line = (y > 0 ? [y + 3 + type, y - 6] : [y - 6, y + 3 + type]).find((at) => Math.abs(at) < RADIUS - 8 && free(at));
    if (line !== undefined) taken.push([middle, line, half]);
    return drawing(
      "g",
      { "data-term": term, class: parent === null ? "own" : above && "above" },
      drawing("title", {}, term),
      drawing("circle", { cx: x, cy: y, r: 1.2 + 3 * scale }),
      line !== undefined && drawing("text", { x: middle, y: line, "font-size": type }, name),
    );
  };
  const named = [...nodes.keys()].filter((n) => nodes[n].term);
  return named
    .sort((a, b) => size(points[a]) - size(points[b]))
    .map(mark)
    .reverse();
}
