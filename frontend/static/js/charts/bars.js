// Headlines by period, stacked by sentiment, with gaps shown as gaps.

import d3 from "../d3.js";
import { isGap, SENTIMENTS } from "../vocabulary.js";
import { edges } from "./axes.js";
import { BLANKS, definePatterns } from "./blanks.js";

export const PARTIAL_OPACITY = 0.45;

/** One path for each sentiment, not a rectangle for each bar: four years have 1,461 days. */
export function drawBars(group, periods, x, y) {
  const spans = new Map(periods.map((period) => [period, edges(x, period)]));
  const [first, last] = x.range();
  const space = Math.min(3, Math.max(0, (last - first) / periods.length / 8 - 0.3));
  const box = (period, low, high, inset) => {
    const [left, right] = spans.get(period);
    return `M${left + inset},${y(low)}V${y(high)}H${right - inset}V${y(low)}Z`;
  };

  if (!document.getElementById("dotted")) definePatterns(d3.select("body").append("svg").attr("width", 0).attr("height", 0).attr("aria-hidden", true));
  const gaps = periods.filter((period) => isGap(period)).map((period) => box(period, ...y.domain(), 0));
  group.append("path").attr("class", "gaps").attr("d", gaps.join("")).attr("fill", BLANKS.gap.fill);
  for (const layer of d3.stack().keys(Object.keys(SENTIMENTS))(periods)) {
    for (const [whole, bars] of d3.group(layer, (bar) => bar.data.whole)) {
      const boxes = bars.filter(([low, high]) => high > low).map((bar) => box(bar.data, ...bar, space / 2));
      const path = group.append("path").attr("d", boxes.join("")).attr("fill", SENTIMENTS[layer.key].colour);
      if (!whole) path.attr("opacity", PARTIAL_OPACITY);
    }
  }
}
