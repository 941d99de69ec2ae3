// One label's share, by province and over time.

import { fetchJson } from "../api.js";
import { BLANKS, definePatterns } from "../charts/blanks.js";
import { choropleth } from "../charts/choropleth.js";
import { legend } from "../charts/legend.js";
import { shareMark } from "../charts/share.js";
import { trend } from "../charts/trend.js";
import d3 from "../d3.js";
import { byId, el, fill, fit } from "../dom.js";
import { openDrawer } from "../drawer.js";
import { provinceName } from "../filter.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { state } from "../state.js";
import { hideTooltip, showTooltip } from "../tooltip.js";
import { isGap } from "../vocabulary.js";
import { count } from "./set.js";

const COLOUR = "#54278f";
const COLOURS = ["#ece7f5", "#c6bfe0", "#9e93c8", "#7560ad", "#4a1f86"];
// A scale ends at the first of these that holds every share: most concerns are in few headlines.
const TOPS = [0.1, 0.2, 0.5, 1];

let drawMap, shown;

definePatterns(d3.select("#view").append("svg").attr("width", 0).attr("height", 0).attr("aria-hidden", true));

const topOf = (shares) => TOPS.find((top) => shares.every((share) => share <= top));
const outOf = (part) => _("%(count)s of %(all)s", { count: format.number(part.labelled), all: format.number(part.headlines) });

export function drawCourse({ periods, from, to }, label) {
  byId("when").hidden = periods.length < 2;
  if (periods.length < 2) return;
  const title = (byId("when-title").textContent = _("%(label)s. Share over time", { label }));
  const marked = from > periods[0].end && { start: from, end: to };
  const chart = { series: [{ name: label, colour: COLOUR, periods }], share: (period) => period.share, height: 150, label: title, marked, top: topOf(periods.map((period) => period.share_high)) };
  fit(byId("course"), (width) => fill(byId("course"), trend({ ...chart, width })));
}

export async function drawPlaces(view, found, label) {
  const key = `${found.set}:${found.chosen}`;
  const ranked = d3.sort(found.provinces.filter((one) => one.labelled), (one) => -(one.share ?? -1), (one) => -one.labelled);
  const abroad = view.monitor.language !== "id";
  byId("where").hidden = abroad;
  byId("ranked").hidden = abroad || !ranked.length;
  if (abroad) return;
  fill(byId("ranked").querySelector("tbody"), ranked.map((one) => row(one, key)));

  const shapes = await fetchJson(byId("where").dataset.shapes, view.signal);
  const quiet = isGap(found) ? BLANKS.gap : BLANKS.quiet;
  shown = { key, quiet, provinces: d3.index(found.provinces, ({ code }) => code) };
  drawMap ??= choropleth(d3.select("#map"), shapes, {
    choose: (code) => openDrawer(`${shown.key},${code}`),
    point: (event, code) => showTooltip(event, el("strong", {}, provinceName(code)), describe(code).map((line) => el("p", {}, line))),
    leave: hideTooltip,
  });
  const top = topOf(found.provinces.map(({ share }) => share));
  const colour = d3.scaleQuantize([0, top], COLOURS);
  const scale = { colours: COLOURS, ticks: [0, ...colour.thresholds(), top].map(format.percent) };
  const paint = (code) => {
    const { headlines, share } = shown.provinces.get(code);
    return headlines ? (share === null ? BLANKS.few.fill : colour(share)) : quiet.fill;
  };
  byId("where-title").textContent = _("%(label)s. Share by province", { label });
  byId("legend").ariaLabel = _("Legend, in steps of %(ticks)s", { ticks: scale.ticks.join("; ") });
  fit(byId("atlas"), (width) => {
    drawMap({ width, fill: paint, label: (code) => `${provinceName(code)}: ${describe(code).join(", ")}`, chosen: state().province });
    fill(byId("legend"), legend({ scale, keys: [BLANKS.few, quiet], width }));
  });
}

function describe(code) {
  const province = shown.provinces.get(code);
  if (!province.headlines) return [shown.quiet.name];
  const { share, share_low: low, share_high: high } = province;
  return [outOf(province), share === null ? _("Too few for a share") : `${format.percent(share)} (${format.interval(low, high)})`];
}

function row(province, key) {
  const { code, share, share_low: low, share_high: high } = province;
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, provinceName(code)),
    el("td", {}, count(province.labelled, `${key},${code}`, outOf(province))),
    el("td", {}, share === null ? el("small", {}, _("Too few")) : shareMark({ share, low, high, width: 80, colour: COLOUR })),
  );
}
