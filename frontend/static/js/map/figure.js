// The map with its legend and its controls, on the main page and embedded.

import { fetchJson } from "../api.js";
import { definePatterns } from "../charts/blanks.js";
import { choropleth } from "../charts/choropleth.js";
import { legend } from "../charts/legend.js";
import d3 from "../d3.js";
import { byId, el, fill, fit } from "../dom.js";
import { filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { _, ngettext } from "../i18n.js";
import { assume, state, update } from "../state.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { isGap, shortfall } from "../vocabulary.js";
import { colouring, hasManyShares, MEASURES } from "./measures.js";
import { fetchSignals, searched, signalsIn } from "./signals.js";
import { drawTime, fetchPeriods, interval, WHOLE_TIMELINE } from "./time.js";

const PER_INTERVAL = { day: _("daily"), week: _("weekly"), month: _("monthly") };

const radios = [...byId("measure").elements];
let shapes, drawMap, shown, pointed;

definePatterns(d3.select("#view").append("svg").attr("width", 0).attr("height", 0).attr("aria-hidden", true));
byId("measure").addEventListener("change", ({ target }) => update({ measure: target.value }));

export const ticked = () => state().ticked?.split(",") ?? [];

/** Draw the figure, and return what it shows. `onChoose(code)` is for a click on a province. */
export async function drawFigure(view, onChoose) {
  // One sentiment alone has no share.
  const allowed = (key) => Object.hasOwn(MEASURES, key) && (MEASURES[key].needsPeak || !state().sentiment);
  const fetchPeak = () => view.get("peak/", filter({ ...WHOLE_TIMELINE, interval: interval() }));
  const [map, periods] = await Promise.all([
    view.get("map/", filter({ province: null })),
    fetchPeriods(view),
    shapes ?? fetchJson(byId("figure").dataset.shapes, view.signal).then((reply) => (shapes = reply)),
  ]);
  assume({ interval: interval(), measure: hasManyShares(map) ? "share" : "headlines" });
  const key = allowed(state().measure) ? state().measure : "headlines";
  const measure = MEASURES[key];

  // One period is coloured on a scale that fits them all, so that it holds still while the slider moves.
  const single = periods.some(({ start, end }) => start === state().from && end === state().to);
  const peakHere = { [key]: d3.max(map.provinces, measure.value) };
  const scale = measure.scale(measure.needsPeak && single ? await fetchPeak() : peakHere);
  const title = single ? `${measure.title}, ${PER_INTERVAL[interval()]}` : measure.title;
  shown = { map, periods, shapes, key, title, scale, ...colouring(map, measure, scale) };

  for (const radio of radios) [radio.checked, radio.disabled] = [radio.value === key, !allowed(radio.value)];
  const abroad = view.monitor.language !== "id";
  byId("atlas").hidden = byId("measure").hidden = abroad;
  byId("no-map").hidden = !abroad;
  byId("measure-title").textContent = abroad ? MEASURES.headlines.title : title;
  drawMarked(onChoose);
  byId("completeness").textContent = completeness(map, view.monitor);
  if (map.pending) view.poll();
  return shown;
}

/** Add the signals to the figure. They take longer than its counts, so it does not wait for them. */
export async function markSignals(view, onChoose) {
  await fetchSignals(view, shown.periods);
  drawMarked(onChoose);
}

function drawMarked(onChoose) {
  const { from, to, province } = state();
  shown.signals = signalsIn(from, to);
  shown.flagged = [...new Set(shown.signals.map((signal) => signal.province).filter(Boolean))];
  shown.keys = [...shown.keys.filter((key) => key.fill), ...(shown.flagged.length ? [{ name: _("Signal") }] : [])];
  drawAtlas(onChoose);
  const dated = signalsIn().filter((signal) => !province || signal.province === province);
  drawTime(shown.periods, dated.flatMap((signal) => signal.days.map(({ day }) => day)), searched(shown.periods));
}

function drawAtlas(onChoose) {
  drawMap ??= choropleth(d3.select("#map"), shapes, {
    choose: onChoose,
    point(event, code) {
      pointed = [event, code];
      showTooltip(event, describe(code));
    },
    leave() {
      pointed = null;
      hideTooltip();
    },
  });
  const { scale, keys } = shown;
  const ticks = scale.ticks.filter(Boolean).join("; ");
  byId("legend").ariaLabel = _("Legend, in steps of %(ticks)s", { ticks });
  fit(byId("atlas"), (width) => {
    drawMap({ width, fill: shown.fill, label: spoken, chosen: state().province, ticked: ticked(), flagged: shown.flagged });
    fill(byId("legend"), legend({ scale, keys, width }));
  });
  // The figures under a resting pointer change as the periods play.
  if (pointed && !byId("tooltip").hidden) showTooltip(pointed[0], describe(pointed[1]));
}

const figuresOf = (code) => shown.map.provinces.find((province) => province.code === code);
const noNews = () => (isGap(shown.map, shown.map.total.headlines) ? _("Not collected") : _("No news"));

function describe(code) {
  const province = figuresOf(code);
  const heading = [el("strong", {}, provinceName(code)), el("small", {}, byId("period").textContent)];
  if (!province.headlines) return [heading, el("p", {}, noNews())];
  const line = (text) => el("span", {}, text, el("br"));
  return [heading, sentimentCounts(province), el("p", {}, remarks(province).map(line))];
}

function remarks(province) {
  const { negative_share: share, share_low: low, share_high: high, change } = province;
  const amount = format.headlines(province.headlines);
  return [
    shown.key === "per_million" ? _("%(amount)s, %(rate)s per million people", { amount, rate: format.rate(province.per_million) }) : amount,
    share === null
      ? !MEASURES[shown.key].needsPeak && _("Too few for a share")
      : !state().sentiment && _("%(share)s negative (%(interval)s)", { share: format.percent(share), interval: format.interval(low, high) }),
    change !== null && !state().sentiment && _("%(change)s on the period before", { change: format.change(change) }),
    shown.flagged.includes(province.code) && _("Signal: unusually many negative stories"),
  ].filter(Boolean);
}

function spoken(code) {
  const province = figuresOf(code);
  const negative = _("%(count)s negative", { count: format.number(province.negative) });
  const [amount, ...rest] = remarks(province);
  return `${provinceName(code)}: ${province.headlines ? [amount, negative, ...rest].join(", ") : noNews()}`;
}

function completeness(map, monitor) {
  const counted = { collected: format.number(map.days_collected), days: format.number(map.days) };
  const collected = map.days > 0 && _("%(collected)s of %(days)s days collected.", counted);
  const sentences = [
    collected,
    map.days_collected > 0 && shortfall(map),
    map.pending && ngettext("%(count)s headline is waiting for its labels.", "%(count)s headlines are waiting for their labels.", map.pending),
    monitor.updated_at && _("Updated %(time)s.", { time: format.moment(monitor.updated_at) }),
  ];
  return [...new Set(sentences.filter(Boolean))].join(" ");
}
