// The Filter menu, and the chips that show what it has set.

import { apiUrl, fetchJson } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { days, filter } from "./filter.js";
import { _ } from "./i18n.js";
import { state, update } from "./state.js";

const TYPING_DELAY = 350;
const SUGGESTED_OUTLETS = 200;

const form = byId("filters");
const menu = form.closest("details");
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
  for (const field of form.elements) {
    const beingTyped = field === document.activeElement && field.tagName === "INPUT" && typing;
    if (!beingTyped) field.value = state()[field.name] ?? "";
  }
  const listed = filtersInUse().filter(({ key }) => !unlisted.includes(key));
  fill(byId("chips"), listed.map(({ key, text }) => chip(key, text)));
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
  const url = apiUrl("media/", filter({ media: null, limit: SUGGESTED_OUTLETS }));
  const { results } = await fetchJson(url).catch(() => ({ results: [] }));
  fill(byId("outlets"), results.map(({ host, name }) => el("option", { value: host || name }, name)));
});
