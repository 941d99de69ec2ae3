// The entries of a chart's key, for a list with the class "key".

import d3 from "../d3.js";
import { el } from "../dom.js";
import { flag } from "./choropleth.js";

/** A swatch of `fill`; a line of `colour`; or, with neither, a signal's flag. */
export function keyItem({ name, fill, opacity, colour }) {
  if (!fill && !colour) return el("li", {}, flagIcon(), name);
  const height = fill ? 10 : 2;
  const svg = d3.create("svg").attr("width", fill ? 10 : 14).attr("height", height);
  svg.append("rect").attr("width", "100%").attr("height", height).attr("fill", fill ?? colour).attr("opacity", opacity);
  return el("li", {}, svg.node(), name);
}

export function flagIcon() {
  const svg = d3.create("svg").attr("width", 12).attr("height", 11).attr("viewBox", "-8 -8 16 14").attr("aria-hidden", true);
  flag(svg);
  return svg.node();
}
