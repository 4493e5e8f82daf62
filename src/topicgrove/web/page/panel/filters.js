// Narrowing a list of documents by their source, language and other columns.

import { element, refill } from "../dom.js";
import { number } from "../format.js";
import { menu } from "./parts.js";

/** The filters in force, each of which can be taken off, and the controls for adding one. */
export function filters({ app, view, later }) {
  if (!app.grove.columns) return null;
  const without = (name) => view.where.filter(([column]) => column !== name);
  const set = (name, value) => app.route.go({ where: [...without(name), [name, value]] });
  const active = view.where.map(([name, value]) =>
    app.route.link({ where: without(name) }, { class: "filter", title: "Take this filter off" }, `${name}: ${value}`),
  );
  const adding = ({ filters: columns }) => {
    const choice = element("span", { class: "choice" });
    const choose = (name) => {
      const column = columns.find((own) => own.name === name);
      refill(choice, column && valueControl(column, (value) => set(name, value)));
      choice.querySelector("select, input")?.focus();
    };
    const options = [["", "choose a column"], ...columns.map(({ name }) => [name, name])];
    return columns.length > 0 && [menu("filter-column", "Filter by", options, "", choose), choice];
  };
  return element(
    "div",
    { class: "filters" },
    active,
    later(() => app.grove.columns(), adding),
  );
}

/** A menu where the values are few; otherwise a field, which also takes a range. */
function valueControl({ name, values, complete, range }, onChoice) {
  if (complete && !range) {
    const options = values.map(({ value, documents }) => [value, `${value} (${number(documents)})`]);
    return menu("filter-value", "is", [["", "choose a value"], ...options], "", onChoice);
  }
  const field = element("input", { list: "filter-values", "aria-label": name, placeholder: range ?? values[0].value });
  const submit = (event) => {
    event.preventDefault();
    onChoice(field.value.trim());
  };
  const suggestions = element(
    "datalist",
    { id: "filter-values" },
    values.map(({ value }) => element("option", { value })),
  );
  return element("form", { onsubmit: submit }, field, suggestions, element("button", {}, "Apply"));
}
