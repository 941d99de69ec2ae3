// What a monitor's labels are called, and their entry in the Filter menu.

import { byId, el, fill } from "./dom.js";
import { state } from "./state.js";

/** "Concerns: side effects", for "concerns:side-effect". */
export function labelName(monitor, key) {
  const [slug, value] = key.split(":");
  const set = monitor.label_sets.find((one) => one.slug === slug);
  return set?.labels.includes(value) ? `${set.name}: ${set.names[value]}` : key;
}

/** Several labels, which only an address can choose, are offered as one more choice. */
export function offerLabels(monitor) {
  const select = byId("filters").elements.label;
  const own = monitor.label_sets.flatMap(({ slug, labels }) => labels.map((value) => `${slug}:${value}`));
  const values = new Set([...own, state().label].filter(Boolean));
  const option = (value) => el("option", { value }, value.split(",").map((key) => labelName(monitor, key)).join(", "));
  fill(select, select.options[0], [...values].map(option));
  select.closest("label").hidden = !values.size;
}
