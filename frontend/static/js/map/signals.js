// The signals that the map and its timeline mark.

import { flagIcon } from "../charts/key.js";
import d3 from "../d3.js";
import { byId, el, fill } from "../dom.js";
import { filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { _, language } from "../i18n.js";
import { query, state } from "../state.js";
import { WHOLE_TIMELINE } from "./time.js";

const NAMED = 5;
// Finding signals reads every negative headline, so past so many only the chosen period's quarters are marked.
const MOST_READ = 20_000;

const quarter = d3.utcMonth.every(3);
const written = d3.utcFormat("%Y-%m-%d");
let known = { periods: [] };

/** The days of `periods` that are searched for signals, or nothing for all. */
export function searched(periods) {
  const { from, to } = state();
  if (!from || !to || d3.sum(periods, ({ negative }) => negative) <= MOST_READ) return null;
  const next = quarter.offset(quarter.floor(new Date(to)));
  return { from: written(quarter.floor(new Date(from))), to: format.addDays(written(next), -1) };
}

const parameters = (periods = known.periods) => filter({ ...WHOLE_TIMELINE, ...searched(periods), details: "false" });

export async function fetchSignals(view, periods) {
  known = { periods, asked: query(parameters(periods)), reply: await view.get("signals/", parameters(periods)) };
}

/** Nothing until they have been fetched for the filter as it is now. */
const reply = () => (known.asked === query(parameters()) ? known.reply : null);

/** Those with a day in this period, or all. */
export function signalsIn(from = "", to = "9999") {
  return reply()?.results.filter(({ days }) => days.some(({ day }) => from <= day && day <= to)) ?? [];
}

/** Name the period's signals, strongest first, with links to their page. */
export function drawSignals({ signals }) {
  const node = byId("signals");
  const link = (text, province) => {
    const href = `${node.dataset.url}?${query({ lang: language, ...filter({ province }), period: state().period })}`;
    return el("a", { href, "data-key": text }, text);
  };
  const places = [...new Set(d3.sort(signals, (signal) => signal.p_value).map((signal) => signal.province))];
  const named = places.slice(0, NAMED).map((code) => link(code ? provinceName(code) : _("the nation as a whole"), code));
  if (places.length > NAMED) named.push(link(_("%(count)s more", { count: format.number(places.length - NAMED) }), null));
  if (named.length) fill(node, flagIcon(), _("Unusually many negative stories in %(places)s.", { places: format.list(named) }));
  else fill(node, reply()?.days.tested === 0 && el("span", { class: "note" }, reply().message));
}
