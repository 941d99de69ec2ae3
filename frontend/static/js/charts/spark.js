// A course over time, small enough for a table's cell.

import d3 from "../d3.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, showTooltip } from "../tooltip.js";
import { drawGrid, drawTimeAxis, edges, periodAt, timeScale } from "./axes.js";
import { drawBars } from "./bars.js";
import { describePeriod } from "./timeline.js";

const LEAST_TOP = 4; // So that one headline does not look like a peak.
const MARGIN = { top: 6, bottom: 19, left: 34 };

/** `periods` are as `timeline/` gives them, and `marked` is a period to shade. Its scale is its own. */
export function spark({ periods, width, height = 28, marked, axes }) {
  const peak = d3.greatest(periods, (period) => period.headlines);
  const label = _("At most %(headlines)s, in %(period)s", { headlines: format.headlines(peak.headlines), period: format.period(peak.start, peak.end) });
  const svg = d3.create("svg").attr("width", width).attr("height", height).attr("role", "img").attr("aria-label", label);
  const { top, bottom, left } = axes ? MARGIN : { top: 0, bottom: 1, left: 0 };
  const x = timeScale(periods, [left, width]);
  const y = d3.scaleLinear([0, Math.max(peak.headlines, LEAST_TOP)], [height - bottom, top]);

  if (marked?.start > periods[0].start && marked.end) {
    const [from, to] = edges(x.copy().clamp(true), marked);
    svg.append("rect").attr("class", "marked").attr("x", from).attr("width", Math.max(1, to - from)).attr("height", y(0));
  }
  const grid = svg.append("g").attr("transform", `translate(${left},0)`);
  drawGrid(grid, y, { width: width - left, ticks: axes ? y.domain().slice(1) : [0], label: axes ? format.compact : () => "" });
  drawBars(svg.append("g"), periods, x, y);
  if (axes) drawTimeAxis(svg.append("g").attr("transform", `translate(0,${y(0)})`), x);
  svg.on("pointermove", (event) => showTooltip(event, describePeriod(periodAt(event, svg.node(), x, periods))));
  return svg.on("pointerleave", hideTooltip).node();
}
