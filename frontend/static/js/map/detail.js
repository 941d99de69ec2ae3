// What lies behind the figures of a province, or of the country: its trend, regencies, outlets and headlines.

import { keyItem } from "../charts/key.js";
import { drawRanking } from "../charts/ranking.js";
import { trend } from "../charts/trend.js";
import { byId, el, fill, fit } from "../dom.js";
import { chip } from "../filter-menu.js";
import { filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { drawHeadlines } from "../headlines.js";
import { _ } from "../i18n.js";
import { state, update } from "../state.js";
import { BORDER, CREDIBILITIES, SENTIMENTS } from "../vocabulary.js";
import { fetchPeriods } from "./time.js";

// These narrow the list of headlines, and leave the map alone.
const WHOLE_LIST = { tone: null, regency: null, outlet: null, placed: null };
const FEW = { province: 4, country: 12 };
const MOST_RANKED = 100;

let arriving = false;

/** Show the headlines behind a number: the country's, unless `changes` name a province. */
export function openHeadlines(changes) {
  arriving = true;
  update({ province: null, ...WHOLE_LIST, ...changes });
}

/** The parameters that select the listed headlines. */
export function listed() {
  const { tone, regency, outlet, placed, sentiment, media } = state();
  return filter({ sentiment: sentiment ?? tone, regency, media: outlet ?? media, placed });
}

export async function drawDetail(view, figure) {
  const { province } = state();
  const title = byId("detail-title");
  title.textContent = province ? provinceName(province) : _("What the headlines say");
  byId("whole-country").hidden = !province;

  const none = { results: [] };
  const [own, regencies, outlets, counts] = await Promise.all([
    province && fetchPeriods(view, { province }),
    province ? view.get("regencies/", filter({ limit: MOST_RANKED })) : none,
    view.get("media/", filter({ limit: MOST_RANKED })),
    fetchCounts(view, figure.map),
    drawHeadlines(byId("headlines"), view, listed()),
  ]);
  drawTrend(own, figure.periods);
  const regencyRows = regencies.results.map((one) => ({ ...one, key: one.code, name: one.name.replace(/^Kabupaten /, "Kab. ") }));
  const outletRows = outlets.results.map((one) => ({ ...one, key: one.host || String(one.id), name: one.name || one.host, note: CREDIBILITIES[one.credibility] }));
  drawBreakdown(byId("regencies"), _("Regencies and cities"), "regency", regencyRows);
  drawBreakdown(byId("publishers"), _("Outlets"), "outlet", outletRows);
  drawNarrowing(counts, [...regencyRows, ...outletRows]);

  if (arriving) {
    const { top } = title.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 2) byId("detail").scrollIntoView();
    // The map keeps the keyboard, so that its arrow keys go on working.
    if (!byId("map").contains(document.activeElement)) title.focus({ preventScroll: true });
  }
  arriving = false;
}

async function fetchCounts(view, map) {
  const { province, regency, outlet, placed, sentiment } = state();
  const known = province ? map.provinces.find(({ code }) => code === province) : map.total;
  return known && !(regency || outlet || placed) ? known : (await view.get("map/", { ...listed(), sentiment })).total;
}

function drawTrend(own, national) {
  const node = byId("trend");
  const { province, from, to, sentiment } = state();
  if (!own || own.length < 2 || sentiment) return fit(node, () => fill(node));
  const series = [
    { name: provinceName(province), colour: SENTIMENTS.negative.colour, periods: own },
    { name: _("Indonesia"), colour: BORDER, periods: national },
  ];
  const heading = _("Share negative, and headlines");
  const head = el("div", { class: "trend-head" }, el("h3", {}, heading), el("ul", { class: "key" }, series.map(keyItem)));
  const sparse = own.every((period) => period.negative_share === null);
  const remark = sparse && el("p", { class: "note" }, _("This province has too few headlines for a line. Try longer periods."));
  const label = _("The negative share over time, in %(province)s and in Indonesia", { province: series[0].name });
  const chart = { series, label, height: 144, volume: true, marked: { start: from, end: to } };
  fill(node, head);
  fit(node, (width) => fill(node, head, trend({ ...chart, width }), remark));
}

function drawBreakdown(node, heading, key, rows) {
  if (!rows.length) return fill(node);
  const few = state().province ? FEW.province : FEW.country;
  const onChoose = (value) => update({ [key]: value === state()[key] ? null : value });
  drawRanking(node, { rows, few, heading: el("h3", {}, heading), chosen: state()[key], onChoose });
}

function drawNarrowing(counts, rows) {
  const { tone = "", sentiment, regency, outlet, placed } = state();
  byId("tone").hidden = Boolean(sentiment);
  for (const radio of byId("tone").elements) {
    radio.checked = radio.value === tone;
    radio.nextElementSibling.querySelector("b").textContent = format.number(counts[radio.value || "headlines"]);
  }
  const name = (value) => rows.find(({ key }) => key === value)?.name ?? value;
  fill(
    byId("narrowed"),
    regency && chip("regency", name(regency)),
    outlet && chip("outlet", name(outlet)),
    placed && chip("placed", placed === "false" ? _("With no province") : _("With a province")),
  );
}

byId("tone").addEventListener("change", ({ target }) => update({ tone: target.value }));
byId("whole-country").addEventListener("click", () => update({ province: null, ...WHOLE_LIST }));
