// Periods of the calendar, and the stepper that walks through them on views without a timeline.

import d3 from "./d3.js";
import { byId } from "./dom.js";
import { days } from "./filter.js";
import { addDays } from "./format.js";
import { state, update } from "./state.js";

const UNITS = { day: d3.utcDay, week: d3.utcMonday, month: d3.utcMonth, year: d3.utcYear };
const CONTEXT_DAYS = 26 * 7;
const LONGEST = { day: 45, week: 730 };

const iso = (date) => date.toISOString().slice(0, 10);
const length = ({ from, to }) => d3.utcDay.count(new Date(from), new Date(to)) + 1;

function around(day, unit) {
  const start = UNITS[unit].floor(new Date(day));
  return { from: iso(start), to: addDays(iso(UNITS[unit].offset(start)), -1) };
}

function unitOf({ from, to }) {
  return length({ from, to }) > 0 && Object.keys(UNITS).find((unit) => around(from, unit).from === from && around(from, unit).to === to);
}

/** The period just before (-1) or after (1): a month for a month, and otherwise as many days. */
export function neighbour({ from, to }, step) {
  const unit = unitOf({ from, to });
  if (unit) return around(step < 0 ? addDays(from, -1) : addDays(to, 1), unit);
  const shift = step * length({ from, to });
  return { from: addDays(from, shift), to: addDays(to, shift) };
}

/** The days and interval of a chart that shows the chosen period with what led up to it, between `first` and `last`. */
export function context(first, last) {
  const { from = first, to = last } = state();
  if (!first || !(length({ from, to }) > 0)) return {};
  const lead = d3.max([first, around(addDays(to, 1 - CONTEXT_DAYS), "week").from]);
  const shown = { from: d3.min([from, lead]), to };
  return { ...shown, interval: Object.keys(LONGEST).find((unit) => length(shown) <= LONGEST[unit]) ?? "month" };
}

/** Bring dashboard/period.html up to date, if the page has it. */
export function drawStepper({ first_day: first, last_day: last }) {
  if (!byId("stepper")) return;
  const [earlier, menu, later] = byId("stepper").children;
  const { from, to } = state();
  const closed = length({ from, to }) > 0;
  menu.value = from || to ? unitOf({ from, to }) || "" : "all";
  menu.disabled = !last;
  menu.onchange = () => {
    const period = menu.value !== "all" && around(closed ? d3.min([to, last]) : last, menu.value);
    update(days(period.from, period.to));
  };
  for (const [button, open] of [[earlier, from > first], [later, to < last]]) {
    // Not `disabled`, which would drop the keyboard's focus at the last step.
    button.ariaDisabled = !(closed && open);
    button.onclick = () => closed && open && update(neighbour({ from, to }, Number(button.value)));
  }
}
