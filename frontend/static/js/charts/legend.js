// A map's key: the steps of its scale, then the fills and marks that are not on it.

import d3 from "../d3.js";
import { textWidth } from "../dom.js";
import { BORDER, MUTED } from "../vocabulary.js";
import { flag } from "./choropleth.js";

const STEP = 44;
const SWATCH = 11;
const ROW = 34;
const FONT_SIZE = 11.5;

/**
 * `scale.ticks` label the edges of `scale.colours`, from the left edge of the first.
 * Each of `keys` has a `name`, and a `fill` unless it stands for a signal's flag.
 */
export function legend({ scale, keys, width }) {
  const svg = d3.create("svg").attr("font-size", FONT_SIZE).attr("fill", MUTED).attr("aria-hidden", true);
  const step = Math.min(STEP, (width - 28) / scale.colours.length);
  const ramp = svg.append("g").attr("transform", "translate(8,1)");
  scale.colours.forEach((colour, index) => swatch(ramp, colour, step).attr("x", index * step));
  const ticks = ramp.selectAll("text").data(scale.ticks).join("text").attr("text-anchor", "middle");
  ticks.attr("x", (tick, index) => index * step).attr("y", SWATCH + 14).text((tick) => tick);

  let [x, y] = [scale.colours.length * step + 44, 1];
  for (const key of keys) {
    const needed = 36 + textWidth(key.name, FONT_SIZE);
    if (x + needed - 15 > width) [x, y] = [8, y + (y === 1 ? ROW : 20)];
    const group = svg.append("g").attr("transform", `translate(${x},${y})`);
    if (key.fill) swatch(group, key.fill, 16);
    else flag(group).attr("transform", "translate(8,7)");
    group.append("text").attr("x", 21).attr("y", SWATCH - 1).text(key.name);
    x += needed;
  }
  return svg.attr("width", width).attr("height", Math.max(ROW - 4, y + 16)).node();
}

function swatch(parent, fill, width) {
  const rect = parent.append("rect").attr("width", width).attr("height", SWATCH);
  return rect.attr("fill", fill).attr("stroke", BORDER).attr("stroke-width", 0.5);
}
