// The axes that charts over time share.

import d3 from "../d3.js";
import * as format from "../format.js";

const TICK_SPACING = 85;

/** A scale from the first period's first day to the end of the last one's last. */
export function timeScale(periods, range) {
  return d3.scaleUtc([new Date(periods[0].start), new Date(format.addDays(periods.at(-1).end, 1))], range);
}

/** The left and right edge of a period. */
export function edges(x, { start, end }) {
  return [x(new Date(start)), x(new Date(format.addDays(end, 1)))];
}

/** The period under a pointer event. */
export function periodAt(event, node, x, periods) {
  return periodOf(d3.pointers(event, node)[0][0], x, periods);
}

export function periodOf(position, x, periods) {
  return periods.findLast(({ start }) => x(new Date(start)) <= position) ?? periods[0];
}

export function drawTimeAxis(group, x) {
  const [left, right] = x.range();
  const count = Math.max(2, (right - left) / TICK_SPACING);
  const days = d3.utcDay.count(...x.domain());
  // D3 would tick hours in a short span, and Sundays where weeks here start on Monday.
  const every = days <= count * 4 ? d3.unixDay.every(Math.ceil(days / count)) : d3.utcMonday.every(Math.ceil(days / 7 / count));
  const ticks = days <= count * 18 ? x.ticks(every) : x.ticks(count);
  const shown = ticks.filter((date) => x(date) < right - 14);
  const axis = d3.axisBottom(x).tickValues(shown).tickSize(4).tickSizeOuter(0);
  group.attr("class", "axis").call(axis.tickFormat((date, index) => format.tick(date, index, shown)));
}

/** Labelled grid lines, `width` long. */
export function drawGrid(group, y, { width, ticks, label }) {
  group.attr("class", "axis grid").call(d3.axisLeft(y).tickValues(ticks).tickSize(-width).tickFormat(label));
}
