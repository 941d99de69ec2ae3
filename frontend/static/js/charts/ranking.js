// A ranked list, with a bar for each row that is split by sentiment.

import { el } from "../dom.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { SENTIMENTS } from "../vocabulary.js";

/** `rows`, largest first, have the API's counts, a `key`, a `name` and perhaps a `note`. */
export function ranking({ rows, chosen, onChoose }) {
  const most = rows[0].headlines;
  const item = (row) => {
    const attributes = {
      type: "button",
      "data-key": row.key,
      "aria-pressed": String(row.key === chosen),
      onclick: () => onChoose(row.key),
      onpointermove: (event) => showTooltip(event, el("strong", {}, row.name), row.note && el("small", {}, row.note), sentimentCounts(row)),
      onpointerleave: hideTooltip,
    };
    const count = el("span", { class: "count" }, format.number(row.headlines));
    const spoken = el("span", { class: "unseen" }, _("%(count)s negative", { count: format.number(row.negative) }));
    return el("li", {}, el("button", attributes, el("span", { class: "name" }, row.name), sentimentBar(row, most), count, spoken));
  };
  const list = el("ol", { class: "ranking" }, rows.map(item));
  list.style.setProperty("--digits", `${format.number(most).length}ch`);
  return list;
}

/** A bar that is full at `most` headlines. */
export function sentimentBar(counts, most = counts.headlines) {
  const part = (sentiment) => {
    const span = el("span", { class: sentiment });
    span.style.width = `${(100 * counts[sentiment]) / most}%`;
    return span;
  };
  return el("span", { class: "bar" }, Object.keys(SENTIMENTS).map(part));
}
