// The choice of a set, and the table of its labels.

import { sentimentBar } from "../charts/ranking.js";
import d3 from "../d3.js";
import { byId, el, fill } from "../dom.js";
import { openDrawer } from "../drawer.js";
import * as format from "../format.js";
import { _, ngettext } from "../i18n.js";
import { state, update } from "../state.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { SENTIMENTS } from "../vocabulary.js";

// What a stance means for a concern.
const ROLES = { anti: _("Raises it"), neutral: _("Mentions it"), pro: _("Answers it") };

/** The filter's labels, but for those in the same set as one of `keys`. */
export function labelsBesides(keys) {
  const setOf = (key) => key.split(":")[0];
  return state().label?.split(",").filter((label) => !keys.map(setOf).includes(setOf(label))) ?? [];
}

const radio = (name, value, checked) =>
  el("input", { type: "radio", name, value, checked, "data-key": `${name} ${value}`, onchange: () => update({ of: value, label: labelsBesides([value]).join() }) });

/** A button that opens the headlines behind a count. */
export function count(amount, show, text = format.number(amount)) {
  return amount ? el("button", { type: "button", class: "plain", "data-key": show, onclick: () => openDrawer(show) }, text) : text;
}

/** `found` is as `labels/` gives it, and `sets` as `monitors/` does. */
export function drawSet(found, sets) {
  const bySlug = d3.index(sets, ({ slug }) => slug);
  const { name, multi } = bySlug.get(found.set);
  byId("set-title").textContent = name;
  fill(byId("sets"), sets.map((one) => el("label", {}, radio("set", one.slug, one.slug === found.set), el("span", {}, one.name))));

  const stances = Object.keys(found.labels[0].stance ?? {}).map((value) => ({
    value,
    name: found.set === "concerns" ? ROLES[value] : format.sentence(bySlug.get("stance").names[value]),
  }));
  const most = d3.max(found.labels, (label) => label.headlines) || 1;
  const row = (label) => {
    const key = `${found.set}:${label.value}`;
    const choice = el("label", {}, radio("label", key, label.value === found.chosen), format.sentence(label.name));
    const counts = stances.length ? stanceCounts(label, stances) : sentimentCounts(label);
    const pointer = { onpointermove: (event) => showTooltip(event, el("strong", {}, choice.textContent), counts), onpointerleave: hideTooltip };
    const spoken = el("span", { class: "unseen" }, [...counts.children].map(({ children: [term, value] }) => `${term.textContent} ${value.textContent}. `));
    const bar = stances.length ? stanceBar(label, stances, most, key) : sentimentBar(label, most);
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, choice),
      el("td", { class: "text", ...pointer }, bar, spoken),
      el("td", {}, count(label.headlines, key)),
      el("td", { title: label.share !== null && format.interval(label.share_low, label.share_high) }, label.share === null ? "–" : format.fine(label.share)),
    );
  };
  fill(byId("labels").tBodies[0], (multi ? d3.sort(found.labels, (label) => -label.headlines) : found.labels).map(row));

  byId("split").textContent = stances.length ? _("By stance") : _("By sentiment");
  const keys = stances.length ? stances.map((one) => [`stance-${one.value}`, one]) : Object.entries(SENTIMENTS);
  fill(byId("split-key"), keys.map(([colour, one]) => el("span", { class: `dot ${colour}` }, one.name)));
  const remarks = [
    multi && _("A headline can have several of these labels, or none."),
    found.withheld && ngettext("%(count)s label is left out, as too rare to score.", "%(count)s labels are left out, as too rare to score.", found.withheld),
  ];
  byId("remarks").textContent = remarks.filter(Boolean).join(" ");
}

function stanceBar(label, stances, most, key) {
  const part = ({ value, name }) => {
    const show = `${key},stance:${value}`;
    const attributes = { type: "button", class: `stance-${value}`, "data-key": show, "aria-label": `${label.name}: ${name}` };
    const button = el("button", { ...attributes, onclick: () => openDrawer(show) });
    button.style.width = `${(100 * label.stance[value]) / most}%`;
    return button;
  };
  return el("span", { class: "bar" }, stances.filter(({ value }) => label.stance[value]).map(part));
}

function stanceCounts(label, stances) {
  const row = ({ value, name }) => el("div", {}, el("dt", { class: `dot stance-${value}` }, name), el("dd", {}, format.number(label.stance[value])));
  return el("dl", {}, stances.map(row));
}
