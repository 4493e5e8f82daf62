// Charts of /api/trends. Each takes its colour from the --hue around it.

import { drawing, element } from "../dom.js";
import { count, percent } from "../format.js";
import { topicLink } from "./parts.js";

const ROWS = 8;
const SMALL_LINES = 12;
const ARROWS = { rising: "↗", falling: "↘" };

const exact = (share) => `${Number((100 * share).toPrecision(2))}%`;

function describe({ values, documents }, { share, low, high }, n) {
  return `${values[n]}: ${exact(share[n])} (${exact(low[n])} to ${exact(high[n])}), of ${count(documents[n], "document")}`;
}

/** A round number that is at least `most`, and whose half is round too. */
function ceiling(most) {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  return [1, 2, 3, 4, 6, 8, 10].map((digit) => digit * power).find((value) => value >= most);
}

/** The band of the intervals and the line of the shares in a box, with the scales that place them. */
function curve({ positions }, { share, low, high }, { left, right, top, bottom }, most) {
  const x = (n) => left + ((right - left) * (positions[n] - positions[0])) / (positions.at(-1) - positions[0]);
  const y = (value) => bottom - ((bottom - top) * value) / most;
  const points = (values) => values.map((value, n) => `${x(n)},${y(value)}`);
  const band = drawing("polygon", { class: "band", points: [...points(high), ...points(low).reverse()].join(" ") });
  return { x, y, marks: [band, drawing("polyline", { class: "line", points: points(share).join(" ") })] };
}

export function lineChart(trends, topic) {
  const [box, most] = [{ left: 36, right: 314, top: 8, bottom: 118 }, ceiling(Math.max(...topic.high))];
  const { x, y, marks } = curve(trends, topic, box, most);
  const rule = (value) => [
    drawing("line", { x1: box.left, x2: box.right, y1: y(value), y2: y(value) }),
    drawing("text", { x: box.left - 6, y: y(value) + 3.5, "text-anchor": "end" }, exact(value)),
  ];
  const last = trends.values.length - 1;
  const middle = trends.values.findIndex((_, n) => Math.abs(x(n) - (box.left + box.right) / 2) < 24);
  const ticks = [
    [0, "start"],
    [middle, "middle"],
    [last, "end"],
  ].filter(([n]) => n >= 0);
  const dot = (share, n) =>
    drawing(
      "circle",
      { cx: x(n), cy: y(share), r: last > 24 ? 1.5 : 2.8 },
      drawing("title", {}, describe(trends, topic, n)),
    );
  return drawing(
    "svg",
    {
      viewBox: "0 0 320 138",
      role: "img",
      "aria-label": topic.share.map((_, n) => describe(trends, topic, n)).join("; "),
    },
    [0, most / 2, most].map(rule),
    marks,
    topic.share.map(dot),
    ticks.map(([n, anchor]) => drawing("text", { x: x(n), y: 134, "text-anchor": anchor }, String(trends.values[n]))),
  );
}

/** A small line for each topic, on a scale of its own from zero; those that rise or fall come first. */
export function smallLines(app, trends) {
  const row = (topic) => {
    const { marks } = curve(trends, topic, { left: 1, right: 109, top: 1, bottom: 25 }, Math.max(...topic.high) || 1);
    const arrow = element("span", { class: "figure", title: topic.direction }, ARROWS[topic.direction]);
    const own = app.tree.get(topic.id);
    const line = drawing("svg", { viewBox: "0 0 110 26", "aria-hidden": "true" }, marks);
    return element("div", { class: "small-line", "--hue": own.hue }, topicLink(app, own), line, arrow);
  };
  const span = element("div", { class: "span figure" }, `${trends.values[0]} – ${trends.values.at(-1)}`);
  return [
    trends.topics
      .toSorted((a, b) => !a.direction - !b.direction)
      .slice(0, SMALL_LINES)
      .map(row),
    span,
  ];
}

function rows(all) {
  const summary = element("summary", {}, `${all.length - ROWS} more`);
  return all.length > ROWS + 1 ? [all.slice(0, ROWS), element("details", {}, summary, all.slice(ROWS))] : all;
}

const valueName = (value) => element("span", { class: "name", title: value }, String(value));

/** A dot with its interval for each value, the highest first, against a line at the whole collection's share. */
export function intervalRows(trends, topic) {
  const most = Math.max(...topic.high) || 1;
  const row = (n) => {
    const places = {
      "--low": topic.low[n],
      "--share": topic.share[n],
      "--high": topic.high[n],
      "--overall": topic.overall,
    };
    return element(
      "div",
      { class: "row", title: describe(trends, topic, n) },
      valueName(trends.values[n]),
      element("span", { class: "interval", "--most": most, ...places }, element("i")),
      element("span", { class: "figure" }, percent(topic.share[n])),
    );
  };
  return rows([...trends.values.keys()].sort((a, b) => topic.share[b] - topic.share[a]).map(row));
}

/** For each value, a bar cut into the main topics in the order of the outline. */
export function stackedRows(app, trends) {
  const shares = new Map(trends.topics.map(({ id, share }) => [id, share]));
  const piece = (n) => (topic) => {
    const share = shares.get(topic.id)[n];
    const title = `${topic.name}: ${percent(share)}`;
    return share > 0.004 && topicLink(app, topic, { class: "piece", title, tabindex: -1, "--share": share }, "");
  };
  const row = (value, n) =>
    element(
      "div",
      { class: "row" },
      valueName(value),
      element("span", { class: "stack" }, app.tree.root.children.map(piece(n))),
    );
  return rows(trends.values.map(row));
}
