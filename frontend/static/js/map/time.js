// Choosing a period: the timeline, the slider, the interval and the play button.

import { apiUrl, fetchJson } from "../api.js";
import { PARTIAL_OPACITY } from "../charts/bars.js";
import { BLANKS } from "../charts/blanks.js";
import { keyItem } from "../charts/key.js";
import { timeline } from "../charts/timeline.js";
import d3 from "../d3.js";
import { byId, fill, fit } from "../dom.js";
import { days, filter } from "../filter.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { state, update } from "../state.js";
import { openingWeek, report } from "../view.js";
import { isGap, SENTIMENTS } from "../vocabulary.js";

export const WHOLE_TIMELINE = { from: null, to: null, province: null };
const FRAME_MS = 800;

const [slider, play, toggle] = ["slider", "play", "interval"].map(byId);
let periods = [];
let drawn, player, switching;

export const interval = () => state().interval ?? "week";

export async function fetchPeriods(view, changes = {}) {
  return (await view.get("timeline/", filter({ ...WHOLE_TIMELINE, interval: interval(), ...changes }))).periods;
}

/** The opening week or, if the address asks for days or months, the last of those with news. */
export async function opening(view) {
  const period = interval() !== "week" && lastWithNews(await fetchPeriods(view));
  return { ...openingWeek(view), ...(period && days(period.start, period.end)) };
}

/** `flagged` are the days with a signal. If only some days were `searched`, the key names them. */
export function drawTime(latest, flagged, searched) {
  periods = latest;
  byId("time").hidden = !periods.length;
  if (!periods.length) return;
  const { from, to } = state();
  if (!switching) for (const radio of toggle.elements) radio.checked = radio.value === interval();
  slider.max = periods.length - 1;
  slider.value = to ? Math.max(0, periods.findLastIndex(({ start }) => start <= to)) : slider.max;
  slider.ariaValueText = byId("period").textContent;
  play.disabled = slider.disabled = periods.length < 2;
  fill(byId("timeline-key"), keys(flagged, searched).map(keyItem));

  fit(byId("timeline"), (width) => {
    if (drawn?.periods !== periods || drawn.width !== width || drawn.marks !== flagged.join()) {
      const label = _("Headlines by sentiment, %(period)s", { period: format.period(periods[0].start, periods.at(-1).end) });
      const svg = d3.select("#timeline svg").attr("aria-label", label);
      const onChoose = (start, end) => choose({ start, end });
      drawn = { periods, width, marks: flagged.join(), ...timeline(svg, { periods, width, flagged, onChoose }) };
      slider.style.setProperty("--left", `${drawn.centres[0]}px`);
      slider.style.setProperty("--right", `${width - drawn.centres[1]}px`);
    }
    drawn.select(from ?? (to && periods[0].start), to ?? (from && periods.at(-1).end));
  });
}

function keys(flagged, searched) {
  const partial = { name: _("Incomplete"), fill: SENTIMENTS.negative.colour, opacity: PARTIAL_OPACITY };
  return [
    ...Object.values(SENTIMENTS).map(({ name, colour }) => ({ name, fill: colour })),
    periods.some((period) => period.headlines && !period.whole) && partial,
    periods.some((period) => isGap(period)) && BLANKS.gap,
    flagged.length > 0 && { name: searched ? `${_("Signal")} (${format.period(searched.from, searched.to)})` : _("Signal") },
  ].filter(Boolean);
}

function lastWithNews(some) {
  return some.findLast((period) => period.headlines && period.whole) ?? some.findLast((period) => period.headlines) ?? some.at(-1);
}

function choose({ start, end } = {}, entry = "push") {
  setPlaying(false);
  update(days(start, end), entry);
}

function setPlaying(playing) {
  clearInterval(player);
  play.classList.toggle("playing", playing);
  play.textContent = playing ? _("Pause") : _("Play");
  if (!playing) return;
  const step = (index, entry) => update(days(periods[index].start, periods[index].end), entry);
  // From the last whole period there is next to nothing to play, so it starts again from the first.
  const next = slider.valueAsNumber + 1;
  step(periods.slice(next).some((period) => period.whole) ? next : 0, "push");
  player = setInterval(() => {
    if (byId("view").ariaBusy === "true") return;
    if (slider.value === slider.max || byId("view").hidden) setPlaying(false);
    else step(slider.valueAsNumber + 1, "replace");
  }, FRAME_MS);
}

/** Stay at the same time: the new period is the last that begins within the old one, with news if possible. */
async function switchInterval(wanted) {
  setPlaying(false);
  switching?.abort();
  const { signal } = (switching = new AbortController());
  try {
    const reply = await fetchJson(apiUrl("timeline/", filter({ ...WHOLE_TIMELINE, interval: wanted })), signal);
    const { from = "", to = "9999" } = state();
    const overlapping = reply.periods.filter(({ start, end }) => start <= to && end >= from);
    const period = lastWithNews(overlapping) ?? reply.periods.at(-1);
    switching = null;
    update({ interval: wanted, ...days(period?.start, period?.end) });
  } catch (error) {
    if (signal.aborted) return;
    switching = null;
    report(error);
  }
}

slider.addEventListener("input", () => choose(periods[slider.value], "settle"));
toggle.addEventListener("change", ({ target }) => switchInterval(target.value));
play.addEventListener("click", () => setPlaying(!play.classList.contains("playing")));
byId("all-time").addEventListener("click", () => choose());
byId("monitor")?.addEventListener("change", () => setPlaying(false));
addEventListener("popstate", () => setPlaying(false));
