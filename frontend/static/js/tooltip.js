// The one tooltip that all charts share.

import { byId, el, fill } from "./dom.js";
import * as format from "./format.js";
import { SENTIMENTS } from "./vocabulary.js";

const GAP = 14;
const tooltip = byId("tooltip");

/** Show `children` by the pointer, or under the event's target if it was reached by keyboard. */
export function showTooltip(event, ...children) {
  fill(tooltip, children);
  tooltip.hidden = false;
  const target = event.target.getBoundingClientRect();
  const [x, y] = [event.clientX ?? target.left + target.width / 2, event.clientY ?? target.bottom];
  const { width, height } = tooltip.getBoundingClientRect();
  const beside = (at, size, room) => Math.max(4, at + GAP + size < room ? at + GAP : at - GAP - size);
  tooltip.style.left = `${beside(x, width, document.documentElement.clientWidth)}px`;
  tooltip.style.top = `${beside(y, height, innerHeight)}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

/** The three counts, as a tooltip lists them. */
export function sentimentCounts(counts) {
  const row = ([key, { name }]) =>
    el("div", {}, el("dt", { class: `dot ${key}` }, name), el("dd", {}, format.number(counts[key])));
  return el("dl", {}, Object.entries(SENTIMENTS).map(row));
}

addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
addEventListener("scroll", hideTooltip, { passive: true });
