// The Filter menu, and the chips that show what it has set.

import { apiUrl, fetchJson } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { days, filter } from "./filter.js";
import { _, ngettext } from "./i18n.js";
import { state, update } from "./state.js";

const TYPING_DELAY = 350;
const SUGGESTED_OUTLETS = 200;

const form = byId("filters");
const menu = form.closest("details");
const topicNames = new Map();
let offeredTopics = [];
let typing;

/** A button that removes `key` from the state. */
export function chip(key, text) {
  const label = _("Remove: %(filter)s", { filter: text });
  return el("li", {}, el("button", { type: "button", "aria-label": label, onclick: () => update({ [key]: null }) }, text));
}

/** The filters in use, but for the period, which the heading gives. */
export function filtersInUse() {
  const fields = [...form.elements].filter(({ name, type }) => state()[name] && type !== "date");
  return fields.map((field) => {
    const value = field.selectedOptions?.[0]?.text ?? state()[field.name];
    return { key: field.name, text: `${field.closest("label").firstChild.data.trim()}: ${value}` };
  });
}

/** `unlisted` are the keys that the view shows in a way of its own. */
export function drawFilters(unlisted) {
  const { topic } = state();
  if (topic && !topicNames.has(topic) && !topic.includes(",") && !unlisted.includes("topic")) {
    fetchTopics(filter()).then(([found]) => found && topicNames.set(topic, found.name) && drawFilters(unlisted));
  }
  drawTopics();
  for (const field of form.elements) {
    const beingTyped = field === document.activeElement && field.tagName === "INPUT" && typing;
    if (!beingTyped) field.value = state()[field.name] ?? "";
  }
  const listed = filtersInUse().filter(({ key }) => !unlisted.includes(key));
  fill(byId("chips"), listed.map(({ key, text }) => chip(key, text)));
}

async function fetchTopics(parameters) {
  const { results } = await fetchJson(apiUrl("topics/", parameters)).catch(() => ({ results: [] }));
  for (const { id, name } of results) topicNames.set(String(id), name);
  return results;
}

/** The chosen topic, or branch of topics, is always on offer. */
function drawTopics() {
  const { topic } = state();
  const select = form.elements.topic;
  const values = new Set([topic, ...offeredTopics].filter(Boolean));
  const name = (value) => topicNames.get(value) ?? ngettext("%(count)s topic", "%(count)s topics", value.split(",").length);
  fill(select, select.options[0], [...values].map((value) => el("option", { value }, name(value))));
  select.value = topic ?? "";
  select.closest("label").hidden = !values.size;
}

function apply({ name, type, value }) {
  if (type === "date") update(days(form.elements.from.value, form.elements.to.value));
  else if (name === "province") update({ province: value, regency: null, placed: null });
  else if (value.trim() !== (state()[name] ?? "")) update({ [name]: value.trim() });
}

form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  // Half of a host matches nothing, so the outlet waits until it is chosen or left.
  if (target.tagName === "INPUT" && target.name !== "media") typing = setTimeout(() => apply(target), TYPING_DELAY);
  else typing = target.name === "media";
});
form.addEventListener("change", ({ target }) => target.type === "date" || apply(target));
form.addEventListener("focusout", () => (typing = false));
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => (typing = false));

menu.addEventListener("toggle", async () => {
  if (!menu.open) return;
  fetchTopics(filter({ topic: null })).then((topics) => {
    offeredTopics = topics.map(({ id }) => String(id));
    drawTopics();
  });
  const url = apiUrl("media/", filter({ media: null, limit: SUGGESTED_OUTLETS }));
  const { results } = await fetchJson(url).catch(() => ({ results: [] }));
  fill(byId("outlets"), results.map(({ host, name }) => el("option", { value: host || name }, name)));
});
