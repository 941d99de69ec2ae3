// The page's state is the URL's query string: every view can be shared, and Back works.

const HISTORY_DELAY = 250;

const listeners = [];
let chosen = parse(location.search);
let assumed = {};
let timer;

function parse(search) {
  return Object.fromEntries([...new URLSearchParams(search)].filter(([, value]) => value));
}

function changed() {
  for (const listener of listeners) listener();
}

/** What the visitor chose, over what the page assumed. Values are strings. */
export function state() {
  return { ...assumed, ...chosen };
}

/** Set defaults that depend on the data. They enter the URL with the visitor's first change. */
export function assume(defaults) {
  assumed = { ...assumed, ...parse(query(defaults)) };
}

/** Drop the defaults, so that the next drawing assumes them afresh. */
export function forgetAssumptions() {
  assumed = {};
}

/** A query string without the empty values. An array repeats its key. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) => [value].flat().map((one) => [key, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value || value === 0)).toString();
}

/** The address of this view, or of the one at `path`, with some of the state changed. */
export function address(changes = {}, path = location.pathname) {
  return `${path}?${query({ ...state(), ...changes })}`;
}

/**
 * Change the state; null removes a key. `entry` says what Back will see: "push" adds an entry, "replace" none,
 * and "settle" one for a whole burst of changes, such as a drag.
 */
export function update(changes, entry = "push") {
  chosen = parse(query({ ...state(), ...changes }));
  forgetAssumptions();
  const url = address();
  const write = () => history[entry === "replace" ? "replaceState" : "pushState"](null, "", url);
  clearTimeout(timer);
  if (entry === "settle") timer = setTimeout(write, HISTORY_DELAY);
  else write();
  changed();
}

/** Start again from `values`, keeping only the language. */
export function reset(values) {
  const cleared = Object.fromEntries(Object.keys(state()).map((key) => [key, null]));
  update({ ...cleared, lang: state().lang, ...values });
}

export function onChange(listener) {
  listeners.push(listener);
}

addEventListener("popstate", () => {
  clearTimeout(timer);
  chosen = parse(location.search);
  forgetAssumptions();
  changed();
});
