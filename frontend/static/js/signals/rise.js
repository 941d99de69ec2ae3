// A signal's days beside the four weeks before them, with what was expected.

import { drawGrid } from "../charts/axes.js";
import { BLANKS } from "../charts/blanks.js";
import d3 from "../d3.js";
import { el } from "../dom.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, showTooltip } from "../tooltip.js";
import { INK, MUTED, SENTIMENTS } from "../vocabulary.js";

const [WIDTH, HEIGHT, TOP, BOTTOM, LEFT] = [300, 104, 8, 86, 30];

export const RISE_KEYS = [
  { name: _("Negative stories a day"), fill: SENTIMENTS.neutral.colour },
  { name: _("Signal"), fill: SENTIMENTS.negative.colour },
  { name: _("Expected"), colour: INK },
];

export function rise({ start, end, before, days }) {
  const first = format.addDays(start, -before.length);
  const own = d3.index(days, ({ day }) => day);
  const all = d3.range(d3.utcDay.count(new Date(first), new Date(end)) + 1).map((offset) => {
    const day = format.addDays(first, offset);
    return own.get(day) ?? { day, observed: before[offset] ?? null };
  });
  const x = d3.scaleBand(all.map(({ day }) => day), [LEFT, WIDTH]).paddingInner(0.2);
  const most = d3.max(all, ({ observed }) => observed);
  const y = d3.scaleLinear([0, most], [BOTTOM, TOP]);
  const label = _("Negative stories a day, %(period)s", { period: format.period(first, end) });
  const svg = d3.create("svg").attr("viewBox", [0, 0, WIDTH, HEIGHT]).attr("role", "img").attr("aria-label", label);
  drawGrid(svg.append("g").attr("transform", `translate(${LEFT},0)`), y, { width: WIDTH - LEFT, ticks: [0, most], label: format.compact });

  const columns = svg.append("g").selectAll("g").data(all).join("g").attr("transform", ({ day }) => `translate(${x(day)},0)`);
  const bar = (height, colour) =>
    columns.append("rect").attr("width", x.bandwidth()).attr("y", (one) => y(height(one))).attr("height", (one) => BOTTOM - y(height(one))).attr("fill", colour);
  bar(() => most, ({ observed }) => (observed === null ? BLANKS.gap.fill : "transparent"));
  bar(({ observed }) => observed ?? 0, ({ day }) => SENTIMENTS[own.has(day) ? "negative" : "neutral"].colour);
  const marks = columns.filter(({ day }) => own.has(day)).append("rect").attr("fill", INK).attr("height", 2);
  marks.attr("x", -1).attr("width", x.bandwidth() + 2).attr("y", ({ expected }) => y(expected) - 1);
  columns.on("pointermove", (event, one) => showTooltip(event, describe(one))).on("pointerleave", hideTooltip);

  const date = (day, at) => svg.append("text").text(format.day(day)).attr("x", at).attr("y", HEIGHT - 3).attr("font-size", 11).attr("fill", MUTED);
  date(first, LEFT);
  date(end, WIDTH).attr("text-anchor", "end");
  return svg.node();
}

function describe({ day, observed, expected }) {
  const row = (name, value) => el("div", {}, el("dt", {}, name), el("dd", {}, value));
  const rows = [row(_("Negative stories"), format.number(observed)), expected !== undefined && row(_("Expected"), format.rate(expected))];
  return [el("strong", {}, format.day(day)), observed === null ? el("p", {}, BLANKS.gap.name) : el("dl", {}, rows)];
}
