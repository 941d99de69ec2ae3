// Shares over time, as lines.

import d3 from "../d3.js";
import { el } from "../dom.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { drawGrid, drawTimeAxis, edges, periodAt, timeScale } from "./axes.js";
import { drawBars } from "./bars.js";

const MARGIN = { top: 8, right: 6, bottom: 19, left: 36 };
const VOLUME = 30;
const MOST_DOTS = 60;

/**
 * Each of `series` has a `name`, a `colour`, and the same `periods` as `timeline/` gives them; the first is
 * drawn on top. The first `bands` show their intervals. `share` reads a period's share: null where headlines are too few.
 * `marked` is a period to shade. With `volume`, the first series' headlines are stacked beneath the lines.
 * `top` is the share at which the axis ends.
 */
export function trend({ series, width, height = 112, label, marked, volume, bands = 1, top = 1, share = (period) => period.negative_share }) {
  const [{ periods }] = series;
  const svg = d3.create("svg").attr("width", width).attr("height", height).attr("role", "img").attr("aria-label", label);
  const bottom = height - MARGIN.bottom;
  const x = timeScale(periods, [MARGIN.left, width - MARGIN.right]);
  const y = d3.scaleLinear([0, top], [volume ? bottom - VOLUME - 14 : bottom, MARGIN.top]).clamp(true);
  const middle = (period) => d3.mean(edges(x, period));
  const known = (period) => share(period) !== null;

  if (marked?.start && marked?.end) {
    const [left, right] = edges(x.copy().clamp(true), marked);
    const band = svg.append("rect").attr("class", "marked").attr("x", left).attr("width", Math.max(1, right - left));
    band.attr("y", MARGIN.top).attr("height", bottom - MARGIN.top);
  }
  const grid = (scale, ticks, name) => {
    const group = svg.append("g").attr("transform", `translate(${MARGIN.left},0)`);
    drawGrid(group, scale, { width: width - MARGIN.left - MARGIN.right, ticks, label: name });
  };
  grid(y, [0, top / 2, top], format.percent);
  if (volume) {
    const most = d3.max(periods, (period) => period.headlines) || 1;
    const amount = d3.scaleLinear([0, most], [bottom, bottom - VOLUME]);
    grid(amount, [most], format.compact);
    drawBars(svg.append("g"), periods, x, amount);
  }
  drawTimeAxis(svg.append("g").attr("transform", `translate(0,${bottom})`), x);

  const band = d3.area(middle, (period) => y(period.share_low), (period) => y(period.share_high)).defined(known);
  for (const one of series.slice(0, bands)) svg.append("path").attr("d", band(one.periods)).attr("fill", one.colour).attr("opacity", 0.13);
  const line = d3.line(middle, (period) => y(share(period))).defined(known);
  for (const one of series.toReversed()) {
    const group = svg.append("g").attr("fill", one.colour);
    const path = group.append("path").attr("d", line(one.periods)).attr("fill", "none").attr("stroke", one.colour);
    // Round caps make a dot of a share that has no neighbour.
    path.attr("stroke-width", periods.length > MOST_DOTS * 2 ? 1.2 : 1.8).attr("stroke-linejoin", "round").attr("stroke-linecap", "round");
    const dots = group.selectAll("circle").data(periods.length > MOST_DOTS ? [] : one.periods.filter(known)).join("circle");
    dots.attr("cx", middle).attr("cy", (period) => y(share(period))).attr("r", periods.length > MOST_DOTS / 3 ? 1.6 : 2.6);
  }

  svg.on("pointerleave", hideTooltip).on("pointermove", (event) => {
    const period = periodAt(event, svg.node(), x, periods);
    const row = ({ name, periods: own }) => {
      const there = own[periods.indexOf(period)];
      const value = known(there) ? format.percent(share(there)) : there.headlines ? _("Too few") : "–";
      return el("div", {}, el("dt", {}, name), el("dd", {}, value));
    };
    const heading = el("strong", {}, format.period(period.start, period.end));
    showTooltip(event, heading, el("dl", {}, series.map(row)), volume && sentimentCounts(period));
  });
  return svg.node();
}
