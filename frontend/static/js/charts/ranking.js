// A ranked list, with a bar for each row that is split by sentiment.

import d3 from "../d3.js";
import { el, fill } from "../dom.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { SENTIMENTS } from "../vocabulary.js";

const unfolded = new WeakSet();

/** `rows` have the API's counts, a `key`, a `name`, and perhaps a `note` and a short `tag`. `count` writes a count. */
export function ranking({ rows, chosen, onChoose, count = format.number }) {
  const most = d3.max(rows, (row) => row.headlines);
  const item = (row) => {
    const attributes = {
      type: "button",
      "data-key": row.key,
      "aria-pressed": chosen !== false && String(row.key === chosen),
      onclick: () => onChoose(row.key),
      onpointermove: (event) => showTooltip(event, describeRow(row)),
      onpointerleave: hideTooltip,
    };
    const name = el("span", { class: "name" }, row.name);
    const amount = el("span", { class: "count" }, count(row.headlines));
    const spoken = el("span", { class: "unseen" }, _("%(count)s negative", { count: count(row.negative) }));
    const label = row.tag ? el("span", { class: "tagged" }, name, el("small", {}, row.tag)) : name;
    return el("li", {}, el("button", attributes, label, sentimentBar(row, most), amount, spoken));
  };
  const list = el("ol", { class: "ranking" }, rows.map(item));
  list.style.setProperty("--digits", `${count(most).length}ch`);
  return list;
}

/** Fill `node` with a ranking's first `few` rows, and a button that unfolds the rest. */
export function drawRanking(node, { rows, few, heading, ...options }) {
  const open = unfolded.has(node);
  function onclick() {
    if (!unfolded.delete(node)) unfolded.add(node);
    drawRanking(node, { rows, few, heading, ...options });
  }
  const toggle = el("button", { type: "button", class: "plain", "data-key": "toggle", onclick }, open ? _("Fewer") : _("More"));
  fill(node, heading, ranking({ rows: open ? rows : rows.slice(0, few), ...options }), rows.length > few && toggle);
}

/** For a tooltip. */
export function describeRow(row) {
  return [el("strong", {}, row.name), row.note && el("small", {}, row.note), sentimentCounts(row)];
}

/** A bar that is full at `most` headlines. */
export function sentimentBar(counts, most = counts.headlines) {
  const part = (sentiment) => {
    const span = el("span", { class: sentiment });
    span.style.width = `${(100 * counts[sentiment]) / (most || 1)}%`;
    return span;
  };
  return el("span", { class: "bar" }, Object.keys(SENTIMENTS).map(part));
}
