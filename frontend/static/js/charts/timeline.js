// The stacked timeline, on which a click chooses a period and a drag a range.

import d3 from "../d3.js";
import { el } from "../dom.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { isGap, shortfall } from "../vocabulary.js";
import { drawGrid, drawTimeAxis, edges, periodAt, periodOf, timeScale } from "./axes.js";
import { drawBars } from "./bars.js";
import { flag } from "./choropleth.js";

const HEIGHT = 92;
const MARGIN = { top: 12, right: 8, bottom: 19 };
const DIGIT = 6.5;

/**
 * Draw `periods` in `svg`. `onChoose(from, to)` gets whole periods. `flagged` are days that had a signal.
 * Returns `select(from, to)`, which marks those days, and `centres`, the middles of the first and last bar.
 */
export function timeline(svg, { periods, width, flagged = [], onChoose }) {
  svg.selectChildren().remove();
  svg.attr("viewBox", [0, 0, width, HEIGHT]).attr("width", width).attr("height", HEIGHT);
  const [top, bottom] = [MARGIN.top, HEIGHT - MARGIN.bottom];
  const y = d3.scaleLinear([0, d3.max(periods, (period) => period.headlines) || 1], [bottom, top]);
  const ticks = y.ticks(2).filter(Number.isInteger);
  const left = 8 + DIGIT * format.number(ticks.at(-1)).length;
  const x = timeScale(periods, [left, width - MARGIN.right]);

  const grid = svg.append("g").attr("transform", `translate(${left},0)`);
  drawGrid(grid, y, { width: width - left - MARGIN.right, ticks, label: format.number });
  drawBars(svg.append("g"), periods, x, y);
  drawTimeAxis(svg.append("g").attr("transform", `translate(0,${bottom})`), x);

  const middle = (period) => d3.mean(edges(x, period));
  const withSignal = periods.filter(({ start, end }) => flagged.some((day) => start <= day && day <= end));
  const flags = svg.append("g").selectAll("g").data(withSignal).join(flag);
  flags.attr("transform", (period) => `translate(${middle(period)},${Math.max(5, y(period.headlines) - 6)}) scale(0.65)`);

  const layer = svg.append("g");
  const brush = d3.brushX().extent([[left, 1], [width - MARGIN.right, bottom]]).handleSize(1);
  let selected = null;
  brush.on("end", ({ selection, sourceEvent }) => {
    if (!sourceEvent) return;
    const pointer = d3.pointer(sourceEvent.changedTouches?.[0] ?? sourceEvent, svg.node())[0];
    const [from, to] = selection ?? [pointer, pointer];
    layer.call(brush.move, selected);
    onChoose(periodOf(from, x, periods).start, periodOf(to, x, periods).end);
  });
  // Only the background takes the pointer, so that every drag is a new range and every click a period.
  layer.call(brush).selectAll(".selection, .handle").attr("pointer-events", "none");
  layer.on("pointermove", (event) => showTooltip(event, describePeriod(periodAt(event, svg.node(), x, periods))));
  layer.on("pointerleave", hideTooltip);

  return {
    centres: [middle(periods[0]), middle(periods.at(-1))],
    select(from, to) {
      const [start, end] = from && to ? edges(x.copy().clamp(true), { start: from, end: to }) : [];
      selected = end > start ? [start, end] : null;
      layer.call(brush.move, selected);
    },
  };
}

export function describePeriod(period) {
  const lack = shortfall(period);
  return [
    el("strong", {}, format.period(period.start, period.end)),
    period.headlines ? sentimentCounts(period) : !isGap(period) && el("p", {}, _("No news")),
    lack && el("p", {}, el("small", {}, lack)),
  ];
}
