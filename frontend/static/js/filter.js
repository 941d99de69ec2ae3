// The API's one filter, as the page's state holds it.

import { byId } from "./dom.js";
import { state } from "./state.js";

const PARAMETERS = [
  ...["monitor", "from", "to", "province", "sentiment", "credibility"],
  ...["media", "basis", "foreign", "q", "label", "topic"],
];

/** The parameters for a request. `changes` add to them, or remove one with null. */
export function filter(changes = {}) {
  const now = state();
  return { ...Object.fromEntries(PARAMETERS.map((name) => [name, now[name]])), ...changes };
}

/** The change of state that chooses these days. With neither, it is all time, undated headlines included. */
export function days(from, to) {
  return { from, to, period: from || to ? null : "all" };
}

export function provinceName(code) {
  return [...byId("filters").elements.province.options].find(({ value }) => value === code)?.text ?? code;
}
