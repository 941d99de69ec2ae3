// The headlines behind a number, in a panel over the page: dashboard/drawer.html. `show` in the state says which.

import { spark } from "./charts/spark.js";
import d3 from "./d3.js";
import { byId, fill, fit } from "./dom.js";
import { provinceName } from "./filter.js";
import * as format from "./format.js";
import { drawHeadlines } from "./headlines.js";
import { _ } from "./i18n.js";
import { state, update } from "./state.js";
import { hideTooltip } from "./tooltip.js";

const PROVINCES = 3;

const drawer = byId("drawer");
const [note, course, tabs, listed] = [".note", ".course", ".tabs", ".listed"].map((part) => drawer.querySelector(part));
let opener;

export function openDrawer(show, tone = null) {
  opener = document.activeElement.dataset.key;
  update({ show, tone });
}

/** `subject` has a `title`, the filter's `parameters` and perhaps the `context` of a chart. Without one, it closes. */
export async function drawDrawer(view, subject) {
  if (!subject) return close();
  const { title, parameters, context, language = view.monitor.language } = subject;
  const { sentiment, tone = "" } = state();
  byId("drawer-title").textContent = title;
  if (!drawer.open) {
    drawer.dataset.loading = "";
    hideTooltip();
    // Only what is inside a modal dialog can be seen over it.
    drawer.append(byId("tooltip"));
    drawer.showModal();
  }
  const [map, timeline] = await Promise.all([
    view.get("map/", parameters),
    context?.from && view.get("timeline/", { ...parameters, ...context }),
    drawHeadlines(listed, view, { ...parameters, sentiment: sentiment ?? tone }),
  ]);
  tabs.hidden = Boolean(sentiment);
  for (const radio of tabs.elements) {
    radio.checked = radio.value === tone;
    radio.nextElementSibling.querySelector("b").textContent = format.number(map.total[radio.value || "headlines"]);
  }
  fill(note, map.from && `${format.period(map.from, map.to)}. `, language === "id" && !parameters.province && where(map));
  const marked = { start: parameters.from, end: parameters.to };
  fit(course, (width) => fill(course, timeline?.periods.length > 1 && spark({ periods: timeline.periods, width, height: 84, marked, axes: true })));
  delete drawer.dataset.loading;
}

function where({ provinces }) {
  const most = d3.sort(provinces.filter((one) => one.headlines), (one) => -one.headlines).slice(0, PROVINCES);
  const names = most.map((one) => `${provinceName(one.code)}\u00a0(${format.number(one.headlines)})`);
  return most.length > 0 && _("The most were in %(provinces)s.", { provinces: format.list(names) });
}

function close() {
  if (!drawer.open) return;
  drawer.close();
  // The button that opened it may have been drawn anew since.
  document.querySelector(`[data-key="${CSS.escape(opener)}"]`)?.focus({ preventScroll: true });
}

function dismiss() {
  close();
  update({ show: null, tone: null });
}

tabs.addEventListener("change", ({ target }) => update({ tone: target.value }, "replace"));
drawer.addEventListener("close", () => drawer.open || byId("view").after(byId("tooltip")));
drawer.addEventListener("cancel", dismiss);
drawer.addEventListener("click", ({ target }) => (target === drawer || target.matches(".close")) && dismiss());
