// A word cloud. The same words at the same width always land in the same places.

import d3 from "../d3.js";
import { textWidth } from "../dom.js";
import { hideTooltip, showTooltip } from "../tooltip.js";

const SMALLEST = 12.5;
const WEIGHT = 600;
const LINE = 1.12;
const GAP = 9;
const TURNS = 3000;

/**
 * `words`, largest first, have a `text`, a `weight` and a `class`. Those that find no room are left out.
 * It is a picture for the pointer: offer the same words in a list too.
 */
export function cloud({ words, width, height, label, describe, onChoose }) {
  const largest = Math.min(54, width / 9, 14 + 5 * words[0].weight);
  const size = d3.scaleSqrt([words.at(-1).weight, words[0].weight], [SMALLEST, largest]);
  const placed = [];
  for (const word of words) {
    const em = textWidth(word.text, 100, { weight: WEIGHT }) / 100;
    const fontSize = Math.min(size(word.weight), (width - 2 * GAP) / em);
    const box = findRoom({ width: em * fontSize + GAP, height: fontSize * LINE }, placed, width, height);
    if (box) placed.push({ ...box, word, fontSize });
  }

  const svg = d3.create("svg").attr("class", "cloud").attr("role", "img").attr("aria-label", label);
  svg.attr("width", width).attr("height", height).attr("viewBox", [-width / 2, -height / 2, width, height]);
  const texts = svg.selectAll("text").data(placed).join("text").text(({ word }) => word.text);
  texts.attr("x", ({ x }) => x).attr("y", ({ y }) => y).attr("dy", "0.33em").attr("text-anchor", "middle");
  texts.attr("font-size", ({ fontSize }) => fontSize).attr("font-weight", WEIGHT).attr("class", ({ word }) => word.class);
  texts.on("pointermove", (event, { word }) => showTooltip(event, describe(word))).on("pointerleave", hideTooltip);
  texts.on("click", (event, { word }) => onChoose(word));
  return svg.node();
}

/** The first free place on a sunflower's spiral, which is stretched to the frame. */
function findRoom(box, placed, width, height) {
  for (let turn = 0; turn < TURNS; turn++) {
    const [reach, angle] = [0.6 * Math.sqrt(turn / TURNS), turn * 2.399963];
    const [x, y] = [reach * width * Math.cos(angle), reach * height * Math.sin(angle)];
    const inside = 2 * Math.abs(x) + box.width <= width && 2 * Math.abs(y) + box.height <= height;
    const touches = (other) => 2 * Math.abs(x - other.x) < box.width + other.width && 2 * Math.abs(y - other.y) < box.height + other.height;
    if (inside && !placed.some(touches)) return { ...box, x, y };
  }
  return null;
}
