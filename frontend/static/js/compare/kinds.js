// What can be compared: for each kind, the sides on offer, what a side is called, and how it is picked.

import d3 from "../d3.js";
import { el } from "../dom.js";
import { filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { _, language } from "../i18n.js";
import { neighbour } from "../period.js";
import { state } from "../state.js";

const MOST_OUTLETS = 300;

const periodKey = ({ from, to }) => `${from}/${to}`;
const first = (wanted, options) => d3.sort(options, ({ key }) => key !== wanted);

/**
 * `offer(view, keys)` gives the options, likeliest first, of which the page opens on the first `opening`.
 * `parameters(key)` narrow the filter to one side, and `picker(side, options, choose, focusKey)` changes it.
 */
export const KINDS = {
  province: {
    opening: 3,
    async offer(view) {
      const { provinces } = await view.get("map/", filter({ province: null }));
      return first(state().province, d3.sort(provinces, (one) => -one.headlines).map(({ code }) => ({ key: code, name: provinceName(code) })));
    },
    name: (side) => provinceName(side.key),
    parameters: (key) => ({ province: key }),
    picker: menu,
  },
  media: {
    opening: 3,
    async offer(view) {
      const { results } = await view.get("media/", filter({ media: null, limit: MOST_OUTLETS }));
      return first(state().media, results.map(({ id, host, name }) => ({ key: host || String(id), name: name || host })));
    },
    name: (side) => side.name,
    parameters: (key) => ({ media: key }),
    picker: menu,
    tooFew: _("This needs two outlets with headlines in the period."),
  },
  monitor: {
    opening: 4,
    offer({ monitor, monitors }) {
      const real = monitors.filter((one) => !one.invented && one.first_day);
      const alike = d3.sort(real, (one) => one.language !== monitor.language);
      return first(monitor.slug, alike.map(({ slug, name }) => ({ key: slug, name })));
    },
    name: (side) => side.name,
    parameters: (key) => ({ monitor: key, topic: null }),
    picker: menu,
    tooFew: _("This needs two monitors with real news."),
  },
  period: {
    opening: 2,
    offer({ monitor: { opening_week: monday } }, keys) {
      const { from, to } = keys.length ? KINDS.period.parameters(d3.min(keys)) : state();
      const periods = from && to ? [{ from, to }] : monday ? [{ from: monday, to: format.addDays(monday, 6) }] : [];
      if (!(new Date(periods[0]?.from) <= new Date(periods[0]?.to))) return [];
      return [neighbour(periods[0], -1), periods[0]].map((period) => ({ key: periodKey(period) }));
    },
    name: (side) => format.period(side.from, side.to),
    parameters: (key) => ({ from: key.split("/")[0], to: key.split("/")[1] }),
    picker: dates,
    tooFew: _("This monitor has no news yet."),
  },
};

function menu(side, options, choose, key) {
  const all = options.some((one) => one.key === side.key) ? options : [side, ...options];
  const sorted = all.toSorted((one, other) => one.name.localeCompare(other.name, language));
  const items = sorted.map((one) => el("option", { value: one.key, selected: one.key === side.key }, one.name));
  return el("select", { "data-key": key, "aria-label": _("Change %(side)s", { side: side.name }), onchange: ({ target }) => choose(target.value) }, items);
}

function dates(side, options, choose, key) {
  const field = (end, label) => {
    function apply({ target }) {
      if (!target.value || !target.validity.valid || target.value === side[end]) return;
      // Moving one end past the other takes that along.
      const [from, to] = [d3.min([side.from, target.value]), d3.max([side.to, target.value])];
      choose(periodKey({ from, to, [end]: target.value }));
    }
    // A typed date changes with each digit, so it waits for Enter or for the field to be left.
    let typing = false;
    const onkeydown = (event) => (event.key === "Enter" ? apply(event) : (typing = true));
    const events = { onkeydown, onpointerdown: () => (typing = false), onchange: (event) => typing || apply(event), onblur: apply };
    return el("input", { type: "date", value: side[end], min: "1900-01-01", max: "2999-12-31", "aria-label": label, "data-key": `${key} ${end}`, ...events });
  };
  return el("div", { class: "dates" }, field("from", _("From")), field("to", _("To")));
}
