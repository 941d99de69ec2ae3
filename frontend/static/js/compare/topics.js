// For each shared topic, the sides' negative shares with their intervals, all on one scale.

import { describeRow } from "../charts/ranking.js";
import { byId, el, fill } from "../dom.js";
import { openDrawer } from "../drawer.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { hideTooltip, showTooltip } from "../tooltip.js";
import { hasShare } from "./sides.js";

export function drawTopics({ topics, min_headlines: least }, sides) {
  const panel = (topic) => {
    const rows = topic.sides.map((cell, position) => el("li", {}, row(cell, sides[position], position)));
    return el("section", {}, el("h3", {}, topic.name), el("ul", {}, rows));
  };
  const none = _("No topic has %(least)s headlines on two sides. A monitor with few headlines has no topics.", { least: format.number(least) });
  fill(byId("topics"), topics.length ? topics.map(panel) : el("p", { class: "note" }, none));
}

function row(cell, side, position) {
  const name = el("span", { class: "name" }, side.name);
  if (!cell.headlines) return el("div", {}, name, el("small", {}, cell.topic ? _("No news") : _("No such topic")));
  const show = `${position}:${cell.topic.id}`;
  const range = hasShare(cell) && format.interval(cell.share_low, cell.share_high);
  const attributes = {
    type: "button",
    "data-key": show,
    onclick: () => openDrawer(show),
    onpointermove: (event) => showTooltip(event, describeRow({ ...cell, name: side.name, note: cell.topic.name }), range && el("p", {}, said(cell, range))),
    onpointerleave: hideTooltip,
  };
  const amount = el("small", { "aria-hidden": "true" }, _("of %(count)s", { count: format.number(cell.headlines) }));
  const spoken = el("span", { class: "unseen" }, format.headlines(cell.headlines), range && `, ${said(cell, range)}`);
  const figure = el("b", { "aria-hidden": "true" }, range ? format.percent(cell.negative_share) : format.number(cell.negative));
  return el("button", attributes, name, track(range && cell, side.colour), figure, amount, spoken);
}

const said = (cell, interval) => _("%(share)s negative (%(interval)s)", { share: format.percent(cell.negative_share), interval });

function track(cell, colour) {
  const node = el("span", { class: cell ? "track" : "" });
  const values = cell ? { side: colour, share: cell.negative_share, low: cell.share_low, high: cell.share_high } : {};
  for (const [name, value] of Object.entries(values)) node.style.setProperty(`--${name}`, value);
  return node;
}
