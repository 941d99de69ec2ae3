// The provinces as a sortable table. A ticked province rises to the top, and the others fade on the map.

import { shareMark } from "../charts/share.js";
import d3 from "../d3.js";
import { byId, el, fill } from "../dom.js";
import { provinceName } from "../filter.js";
import * as format from "../format.js";
import { _, language } from "../i18n.js";
import { state, update } from "../state.js";
import { isGap } from "../vocabulary.js";
import { openHeadlines } from "./detail.js";
import { ticked } from "./figure.js";

const nothing = (text = "–") => el("span", { class: "nothing" }, text);

const COLUMNS = {
  headlines: { value: (one) => one.headlines, cell: (one) => count(one, one.headlines, null) },
  per_million: { value: (one) => one.per_million, cell: (one) => (one.headlines ? format.rate(one.per_million) : nothing()) },
  negative: { value: (one) => one.negative, cell: (one) => count(one, one.negative, "negative") },
  share: {
    value: (one) => one.negative_share,
    cell({ headlines, negative_share: share, share_low: low, share_high: high }) {
      if (state().sentiment || !headlines) return nothing();
      return share === null ? nothing(_("Too few")) : shareMark({ share, low, high });
    },
  },
  change: {
    value: (one) => one.change,
    cell({ change }) {
      if (change === null || state().sentiment) return nothing();
      return el("span", { class: Math.abs(change) >= 0.05 && (change > 0 ? "worse" : "better") }, format.points(change));
    },
  },
};

const section = byId("provinces");
const headers = [...section.querySelectorAll("thead th")];
const rows = new Map();
let order;

/** `sort` in the state is a column, with a minus for descending. Without it, the order follows the map. */
export function drawTable({ map, key }) {
  const sort = state().sort ?? (key === "headlines" ? "-negative" : `-${key}`);
  order = { column: sort.replace(/^-/, ""), descending: sort.startsWith("-") };
  for (const header of headers) {
    header.ariaSort = header.dataset.column === order.column ? (order.descending ? "descending" : "ascending") : null;
  }

  const chosen = ticked();
  const sorted = d3.sort(map.provinces.toSorted(compare), (province) => !chosen.includes(province.code));
  const body = section.querySelector("tbody");
  const gap = isGap(map, map.total.headlines);
  const ordered = sorted.map((province) => drawRow(province, chosen, gap));
  if (ordered.some((row, index) => body.children[index] !== row)) {
    const focused = document.activeElement;
    body.append(...ordered);
    // Moving a row takes its focus away. Giving it back also follows a ticked row to the top.
    if (body.contains(focused)) focused.focus({ preventScroll: !focused.checked });
  }
  byId("untick").hidden = !chosen.length;
}

/** Provinces with no figure come last in either direction. */
function compare(a, b) {
  const byName = provinceName(a.code).localeCompare(provinceName(b.code), language);
  const direction = order.descending ? -1 : 1;
  if (!Object.hasOwn(COLUMNS, order.column)) return direction * byName;
  const [first, second] = [a, b].map(COLUMNS[order.column].value);
  return (first === null) - (second === null) || direction * (first - second) || b.negative - a.negative || b.headlines - a.headlines || byName;
}

function drawRow(province, chosen, gap) {
  const { code } = province;
  if (!rows.has(code)) rows.set(code, newRow(code));
  const row = rows.get(code);
  row.classList.toggle("current", code === state().province);
  row.querySelector("input").checked = chosen.includes(code);
  for (const cell of row.querySelectorAll("td")) fill(cell, gap ? nothing() : COLUMNS[cell.dataset.column].cell(province));
  return row;
}

function newRow(code) {
  const name = provinceName(code);
  const onchange = ({ target }) => update({ ticked: [...ticked().filter((one) => one !== code), ...(target.checked ? [code] : [])].join(",") });
  const box = el("input", { type: "checkbox", name: "ticked", value: code, "aria-label": name, onchange });
  const open = el("button", { type: "button", onclick: () => openHeadlines({ province: code }) }, name);
  const cells = Object.keys(COLUMNS).map((column) => el("td", { "data-column": column }));
  return el("tr", { "data-province": code }, el("th", { scope: "row" }, el("div", {}, box, open)), cells);
}

function count({ code }, amount, tone) {
  if (!amount) return nothing("0");
  const onclick = () => openHeadlines({ province: code, tone });
  return el("button", { type: "button", "data-key": "count", onclick }, format.number(amount));
}

for (const header of headers) {
  const { column } = header.dataset;
  header.querySelector("button").addEventListener("click", () => {
    const descending = column === order.column ? !order.descending : column !== "name";
    update({ sort: descending ? `-${column}` : column });
  });
}
byId("untick").addEventListener("click", () => update({ ticked: null }));
