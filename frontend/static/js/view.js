// What every view shares: its monitor and period, and the loop that draws it again when the state changes.

import { apiUrl, fetchJson, forgetReplies, Problem } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { drawFilters } from "./filter-menu.js";
import { days, filter } from "./filter.js";
import * as format from "./format.js";
import { _, language } from "./i18n.js";
import { offerLabels } from "./label-filter.js";
import "./menus.js";
import { drawStepper } from "./period.js";
import { address, assume, forgetAssumptions, onChange, query, reset, state } from "./state.js";
import { hideTooltip } from "./tooltip.js";

const POLL_MS = 5000;

const [content, problem, picker] = ["view", "problem", "monitor"].map(byId);

/**
 * Call `draw(view)` now and after every change of state.
 *
 * `view.get(path, parameters)` asks the API, and throws once a newer drawing has begun, so a slow reply never
 * overwrites a newer one. `view.poll()` draws again shortly. `view.monitor` is as `monitors/` gives it.
 *
 * `opening(view)` gives the state to assume when the address names no period.
 * `unlisted` filters get no chip: their keys, or a function of the view that gives them.
 */
export function start(draw, { opening = openingWeek, unlisted = [] } = {}) {
  let current, timer;

  async function run() {
    current?.abort();
    clearTimeout(timer);
    const { signal } = (current = new AbortController());
    const view = {
      signal,
      get: (path, parameters) => fetchJson(apiUrl(path, parameters), signal),
      poll() {
        clearTimeout(timer);
        timer = setTimeout(() => document.hidden || refresh(), POLL_MS);
      },
    };
    content.ariaBusy = true;
    try {
      view.monitors = (await view.get("monitors/")).results;
      forgetAssumptions();
      view.monitor = chooseMonitor(view.monitors);
      assume({ lang: language, monitor: view.monitor.slug });
      if (!["from", "to", "period"].some((key) => key in state())) assume(await opening(view));
      drawHeading(view);
      drawStepper(view.monitor);
      offerLabels(view.monitor);
      drawFilters(unlisted instanceof Function ? unlisted(view) : unlisted);
      [content.hidden, problem.hidden] = [false, true];
      await draw(view);
      reveal();
    } catch (error) {
      if (signal.aborted) return;
      report(error);
    }
    carryState();
    content.ariaBusy = false;
  }

  function refresh() {
    forgetReplies();
    run();
  }

  onChange(run);
  problem.querySelector("button").addEventListener("click", refresh);
  // Staff come back from another tab, and expect to see their correction.
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  picker?.addEventListener("change", () => reset({ monitor: picker.value }));
  run();
}

/** Show a first drawing before all of it is done. */
export function reveal() {
  delete content.dataset.loading;
}

/** Put a failure in the view's place: old figures under a new heading would mislead. */
export function report(error) {
  if (!(error instanceof Problem)) console.error(error);
  problem.querySelector("p").textContent = error instanceof Problem ? error.message : _("Something went wrong.");
  [content.hidden, problem.hidden] = [true, false];
  content.querySelector("dialog[open]")?.close();
  hideTooltip();
}

export function openingWeek({ monitor: { opening_week: monday, home_province: province } }) {
  return { ...(monday ? days(monday, format.addDays(monday, 6)) : days()), province };
}

export function periodName({ monitor }) {
  const { from, to } = state();
  if (from && to) return format.period(from, to);
  if (!from && !to) return monitor.first_day ? _("All time") : "";
  return format.period(from ?? monitor.first_day ?? to, to ?? monitor.last_day ?? from);
}

function chooseMonitor(monitors) {
  const { monitor: slug } = state();
  const monitor = monitors.find((one) => (slug ? one.slug === slug : one.default));
  if (picker && !(monitor && picker.value === monitor.slug && picker.length === monitors.length)) {
    const name = (one) => (one.public ? one.name : _("%(monitor)s (private)", { monitor: one.name }));
    fill(picker, monitors.map((one) => el("option", { value: one.slug }, name(one))));
    picker.value = monitor?.slug;
  }
  if (!monitor) throw new Problem(slug ? _("There is no such monitor.") : _("There is no monitor to show."));
  return monitor;
}

function drawHeading(view) {
  const { monitor, monitors } = view;
  byId("subject").textContent = monitor.name;
  byId("period").textContent = periodName(view);
  byId("invented").hidden = !monitor.invented;
  const page = document.querySelector(".views [aria-current]")?.textContent;
  document.title = [monitor.name, page, "newsmonitor"].filter(Boolean).join(" · ");

  const standingIn = monitor.invented && monitor.default && monitors.some((one) => one.collecting);
  const notice = standingIn
    ? _("Last week’s real news is being collected, and will take this sample’s place.")
    : monitor.collecting && _("Last week’s news is being collected. This page fills in as it arrives.");
  if (byId("notice").textContent !== (notice || "")) fill(byId("notice"), notice);
  if (notice) view.poll();
}

/** Links to the other language keep the whole state, and those to other views keep the filter. */
function carryState() {
  for (const link of document.querySelectorAll("[data-carries]")) {
    const lang = link.hreflang || language;
    const shared = query({ lang, ...filter(), period: state().period });
    link.href = link.dataset.carries === "state" ? address({ lang }, link.pathname) : `${link.pathname}?${shared}`;
  }
}
