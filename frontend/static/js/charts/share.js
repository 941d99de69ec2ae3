// A share with its interval, small enough for a table's cell.

import d3 from "../d3.js";
import { el } from "../dom.js";
import * as format from "../format.js";
import { SENTIMENTS } from "../vocabulary.js";

export function shareMark({ share, low, high, width = 46, colour = SENTIMENTS.negative.colour }) {
  const svg = d3.create("svg").attr("width", width).attr("height", 10).attr("aria-hidden", true);
  const stretch = (from, to, thickness) =>
    svg.append("line").attr("x1", from * width).attr("x2", to * width).attr("y1", 5).attr("y2", 5).attr("stroke-width", thickness);
  stretch(0, 1, 1).attr("stroke", SENTIMENTS.neutral.colour);
  stretch(low, high, 5).attr("stroke", colour).attr("opacity", 0.3);
  svg.append("circle").attr("cx", share * width).attr("cy", 5).attr("r", 2.8).attr("fill", colour);
  const bounds = format.interval(low, high);
  return el("span", { class: "share", title: bounds }, format.percent(share), svg.node(), el("small", { class: "bounds" }, " ", bounds));
}
