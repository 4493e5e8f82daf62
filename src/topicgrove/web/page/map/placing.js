// Where each name goes. Names are taken in order of importance, and one that finds no free room is left out, so that
// none ever overlaps another or is set too small to read.

import { percent } from "../format.js";
import { LEADING, settings, shortened } from "./lettering.js";
import { PIN_RADIUS } from "./paint.js";

const SMALLEST = 11;
const GAP = 3;
const SPOTS = 24;
const NOTE_SIZE = 11; // of the line under a name that gives its share; as in map.css
const TOWN_SIZE = 12;
const PROBE_PIXELS = 28;

/** Labels, each with its `subject`, `kind`, `lines`, `size`, `note` and box; `reserved` boxes stay clear. */
export function placeLabels(scene, reserved) {
  const { camera, focus, towns, pin, shares, resting } = scene;
  const sheet = new Sheet(camera, reserved);
  const seen = (topics) => topics.filter((topic) => camera.sees(topic.shape.box));
  const weight = (topic) => (shares?.get(topic) ?? 0) + topic.shape.area * 1e-9;
  const ranked = (topics) => seen(topics).sort((a, b) => weight(b) - weight(a));

  if (pin) sheet.reserve(camera.toScreen(pin), PIN_RADIUS);
  const mains = ranked(focus.children.length ? focus.children : towns.length ? [] : [focus]);
  // Names that fit inside their regions go first, so that none loses its place to one that spills over.
  const spilling = mains.filter((topic) => !placeInside(sheet, topic, "main", topic.name, shares?.get(topic)));
  for (const topic of spilling) placeAcross(sheet, topic, shares?.get(topic));
  placeTowns(sheet, towns);
  for (const topic of ranked(mains.flatMap((main) => (main.children.length > 1 ? main.children : [])))) {
    if (!placeInside(sheet, topic, "minor", topic.name)) placeInside(sheet, topic, "minor", firstPart(topic.name));
  }
  if (resting) placeNeighbours(sheet, scene);
  return sheet.labels;
}

class Sheet {
  labels = [];

  constructor(camera, reserved) {
    this.camera = camera;
    this.taken = [...reserved];
  }

  reserve([x, y], radius) {
    this.taken.push({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius });
  }

  /** Put a label with its middle at a point of the screen, if the room is free. */
  put(label, [x, y]) {
    const [dx, dy] = [label.width / 2, label.height / 2];
    const [left, right, top, bottom] = [x - dx, x + dx, y - dy, y + dy];
    if (left < GAP || top < GAP || right > this.camera.width - GAP || bottom > this.camera.height - GAP) return false;
    const meets = (box) =>
      left < box.right + 2 * GAP && right > box.left - 2 * GAP && top < box.bottom + GAP && bottom > box.top - GAP;
    if (this.taken.some(meets)) return false;
    const placed = { ...label, left, right, top, bottom };
    this.taken.push(placed);
    this.labels.push(placed);
    return true;
  }
}

function labelsFor(subject, kind, name, size, share) {
  const note = share >= 0.005 ? percent(share) : "";
  return settings(kind, name).map(({ lines, width }) => ({
    ...{ subject, kind, lines, size, note },
    width: Math.max(width * size, note ? 3 * NOTE_SIZE : 0),
    height: (lines.length * size + (note ? NOTE_SIZE : 0)) * LEADING,
  }));
}

/** The point of the screen near `[x, y]` at which a label lies wholly within a shape, if there is one. */
function within(shape, [x, y], label, camera) {
  const half = (label.width / 2 + GAP) / camera.view.scale;
  const reach = label.height / 2 / camera.view.scale;
  let left = -Infinity;
  let right = Infinity;
  for (let side = -1; side <= 1 && left <= right; side++) {
    const chord = shape.chord(x, y + side * reach);
    left = Math.max(left, chord[0] + half);
    right = Math.min(right, chord[1] - half);
  }
  return left <= right && camera.toScreen([Math.max(left, Math.min(right, x)), y]);
}

const firstPart = (name) => name.split(/, | & /)[0];
const spotsOf = (shape) => (shape.spots ??= shape.scatter(SPOTS));

function placeInside(sheet, topic, kind, name, share) {
  const { shape } = topic;
  const pixels = shape.size * sheet.camera.view.scale;
  const largest = Math.round(kind === "main" ? Math.min(24, 8.5 + pixels / 25) : Math.min(14, 9.5 + pixels / 60));
  const spots = spotsOf(shape).slice(0, kind === "main" ? 5 : SPOTS);
  for (let size = Math.max(largest, SMALLEST); size >= SMALLEST; size -= size > 14 ? 2 : 1) {
    const labels = labelsFor(topic, kind, name, size, share).filter(
      ({ width, height }) => width * height < 0.7 * pixels ** 2,
    );
    // A name that would stretch right across its region reads better on more lines.
    labels.sort((a, b) => (a.width > 0.8 * pixels) - (b.width > 0.8 * pixels));
    for (const spot of spots) {
      for (const label of labels) {
        const point = within(shape, spot, label, sheet.camera);
        if (point && sheet.put(label, point)) return true;
      }
    }
  }
  return false;
}

/** A main region too small for its name: let the name spill over a little, or give only its first part. */
function placeAcross(sheet, topic, share) {
  const pixels = topic.shape.size * sheet.camera.view.scale;
  const first = firstPart(topic.name);
  const points = spotsOf(topic.shape)
    .slice(0, 8)
    .map((spot) => sheet.camera.toScreen(spot));
  const crowded = topic.parent?.children.length > 30;
  for (const name of [topic.name, first === topic.name ? shortened(first, 14) : `${first}…`]) {
    const label = labelsFor(topic, "main", name, SMALLEST, share).at(-1);
    if (label.width > (crowded ? 1.15 * pixels : 1.4 * pixels + 40) && (crowded || name === topic.name)) continue;
    if (points.some((point) => sheet.put(label, point))) return;
  }
}

/** A name goes beside its town where it covers no other. Those of the leading towns may cover lesser ones. */
function placeTowns(sheet, towns) {
  const ranked = towns.toSorted((a, b) => b.found - a.found || b.radius - a.radius);
  const points = ranked.map((town) => sheet.camera.toScreen(town.point));
  const covers =
    (label, [x, y]) =>
    ([townX, townY]) =>
      Math.abs(townX - x) < label.width / 2 + GAP && Math.abs(townY - y) < label.height / 2 + 1;
  ranked.forEach((town, rank) => {
    if (sheet.labels.some((label) => hides(label, points[rank]))) return;
    sheet.reserve(points[rank], town.radius);
    const [[x, y], [label]] = [points[rank], labelsFor(town, "town", shortened(town.name, 34), TOWN_SIZE)];
    const [dx, dy] = [label.width / 2 + town.radius + 2 * GAP + 0.5, label.height / 2 + town.radius + GAP + 0.5];
    const sides = [
      [x + dx, y],
      [x - dx, y],
      [x, y - dy],
      [x, y + dy],
    ];
    const clear = sides.filter((side) => !points.some(covers(label, side)));
    [...clear, ...(rank < towns.length / 5 ? sides : [])].some((side) => sheet.put(label, side));
  });
}

/** Whether a label lies over a point of the screen. */
export const hides = ({ left, right, top, bottom }, [x, y]) =>
  x > left - GAP && x < right + GAP && y > top - 1 && y < bottom + 1;

/** The regions round the focus are mostly off the screen, so each is named in the middle of the part that shows. */
function placeNeighbours(sheet, { camera, focus, regionAt }) {
  if (!focus.parent) return;
  const showing = new Map();
  for (let x = PROBE_PIXELS / 2; x < camera.width; x += PROBE_PIXELS) {
    for (let y = PROBE_PIXELS / 2; y < camera.height; y += PROBE_PIXELS) {
      const topic = regionAt([x, y]);
      if (topic && topic.parent !== focus) showing.set(topic, [...(showing.get(topic) ?? []), [x, y]]);
    }
  }
  for (const [topic, points] of showing) {
    const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
    points.sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
    const labels = labelsFor(topic, "neighbour", topic.name, points.length > 40 ? 15 : 12);
    points.slice(0, 12).some((point) =>
      labels.some((label) => {
        const at = within(topic.shape, camera.toMap(point), label, camera);
        // At this zoom a large neighbour's chords are coarse, so the name's two ends are checked exactly.
        const inside = at && [-0.5, 0.5].every((end) => regionAt([at[0] + end * label.width, at[1]]) === topic);
        return inside && sheet.put(label, at);
      }),
    );
  }
}
