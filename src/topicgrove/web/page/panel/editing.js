// Editing the tree. The server changes the grove on disk, and the page then loads it anew.

import { element, refill } from "../dom.js";
import { toTopic } from "../route.js";

const MOST_PARTS = 20;

/** Forms of `[control, label, request]`, where `request(value)` gives the edit and the topic to go to after it. */
function forms(app, rows) {
  const [fields, fault] = [element("fieldset"), element("p", { role: "alert" })];
  const form = ([control, label, request]) => {
    const submit = async (event) => {
      event.preventDefault();
      const [edit, next] = request(control.value);
      fields.disabled = true;
      try {
        await app.grove.edit(edit);
        if (next) app.route.go(toTopic(next));
      } catch (error) {
        refill(fault, error.message);
        fields.disabled = false;
      }
    };
    return element("form", { onsubmit: submit }, control, element("button", {}, label));
  };
  return [refill(fields, rows.filter(Boolean).map(form)), fault];
}

/** A menu of the topics under `root`, as an outline, without the branch `except`. */
function topicMenu(label, root, except, ...first) {
  const options = (topic) =>
    topic.children
      .filter((child) => child !== except)
      .map((child) => [element("option", { value: child.id }, "\u2003".repeat(topic.level) + child.name), options(child)]);
  const prompt = element("option", { value: "" }, label);
  return element("select", { "aria-label": label, required: true }, prompt, first, options(root));
}

const undoRow = (app) =>
  app.lastEdit && [element("span", {}, `Last edit: ${app.lastEdit}`), "Undo", () => [{ action: "undo" }]];

const editor = (app, title, rows) =>
  app.grove.edit && element("details", { class: "editor" }, element("summary", {}, title), forms(app, rows));

export const undoButton = (app) => app.lastEdit && element("div", { class: "editor" }, forms(app, [undoRow(app)]));

export function topicEditor({ app, focus }) {
  const [topic, { root }] = [focus.id, app.tree];
  const name = element("input", { "aria-label": "Name", value: focus.name, required: true, dir: "auto" });
  const parts = element("input", { "aria-label": "Parts", type: "number", value: 2, min: 2, max: MOST_PARTS });
  const top = focus.level > 1 && element("option", { value: "top" }, "The top level");
  return editor(app, "Edit this topic", [
    [name, "Rename", (name) => [{ action: "rename", topic, name }]],
    [
      topicMenu("Merge into…", root, focus),
      "Merge",
      (into) => [{ action: "merge", topic: into, other: topic }, app.tree.get(into)],
    ],
    [
      topicMenu("Move under…", root, focus, top),
      "Move",
      (parent) => [{ action: "move", topic, parent: parent === "top" ? "" : parent }],
    ],
    [parts, "Split", (parts) => [{ action: "split", topic, parts }]],
    [element("span", {}, "Its documents stay searchable."), "Hide", () => [{ action: "hide", topic }, focus.parent]],
    undoRow(app),
  ]);
}

export const documentEditor = (app, { id, source }) =>
  editor(app, "Give it another home", [
    [topicMenu("New home…", app.tree.root), "Refile", (topic) => [{ action: "refile", id, source, topic }]],
    undoRow(app),
  ]);
