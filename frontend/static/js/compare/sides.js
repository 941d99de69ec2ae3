// A card for each side, and what they come to in words.

import { sentimentBar } from "../charts/ranking.js";
import d3 from "../d3.js";
import { byId, el, fill } from "../dom.js";
import { openDrawer } from "../drawer.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { state } from "../state.js";
import { SENTIMENTS, shortfall } from "../vocabulary.js";

const isClear = ({ low, high }) => low > 0 || high < 0;

export const hasShare = (counts) => counts.negative_share !== null && !state().sentiment;

export function summary([first, ...others], by) {
  if (state().sentiment) return _("One sentiment alone has no share, so only the counts are compared.");
  const partial = ["monitor", "period"].includes(by) && [first, ...others].some((side) => !side.whole);
  const unfair = partial && _("A side that has gaps or is still running is shown, but not compared.");
  const groups = d3.group(others.filter((side) => side.difference), ({ difference }) => (isClear(difference) ? Math.sign(difference.share) : 0));
  const names = (sign) => groups.has(sign) && { first: first.name, others: format.list(groups.get(sign).map(({ name }) => name)).join("") };
  const sentences = [
    names(1) && _("The news was more negative for %(others)s than for %(first)s.", names(1)),
    names(-1) && _("The news was less negative for %(others)s than for %(first)s.", names(-1)),
    names(0) && _("For %(others)s, the difference from %(first)s could be chance.", names(0)),
    unfair,
  ];
  return sentences.filter(Boolean).join(" ") || _("There are too few headlines to compare. Try a longer period.");
}

/** `choose(keys)` replaces the sides. */
export function drawSides(sides, { by, choose, picker }) {
  const keys = sides.map(({ key }) => key);
  function card(side, position) {
    // Picking what another side has swaps the two.
    const replace = (key) => choose(keys.map((one) => (one === side.key ? key : one === key ? side.key : one)));
    const onclick = () => choose(keys.filter((key) => key !== side.key));
    const remove = el("button", { type: "button", class: "close", "aria-label": _("Remove: %(filter)s", { filter: side.name }), onclick });
    const head = el("div", { class: "side-head" }, picker(side, replace, `side ${position}`), sides.length > 2 && remove);
    const lack = (side.days > 0 || !side.headlines) && shortfall(side);
    const ownDays = by === "monitor" && side.from && !(state().from && state().to) && format.period(side.from, side.to);
    const item = el(
      "li",
      {},
      el("h2", { class: "unseen" }, side.name),
      head,
      figure(side, position),
      sentimentBar(side),
      counts(side, position),
      side.difference && hasShare(side) && against(side.difference, sides[0]),
      ownDays && el("p", { class: "note" }, ownDays),
      lack && el("p", {}, el("span", { class: "badge" }, lack)),
    );
    item.style.setProperty("--side", side.colour);
    return item;
  }
  fill(byId("sides"), sides.map(card));
}

function link(text, position, tone) {
  return el("button", { type: "button", class: "plain", "data-key": `${position} ${tone}`, onclick: () => openDrawer(String(position), tone) }, text);
}

function figure(side, position) {
  const headlines = link(format.headlines(side.headlines), position, null);
  if (!hasShare(side)) return el("p", { class: "figure" }, el("b", {}, "–"), el("span", {}, headlines, !state().sentiment && [el("br"), _("Too few for a share")]));
  const range = el("small", {}, format.interval(side.share_low, side.share_high));
  return el("p", { class: "figure" }, el("b", {}, format.percent(side.negative_share)), el("span", {}, _("negative, of %(headlines)s", { headlines }), el("br"), range));
}

function counts(side, position) {
  const count = ([tone, { name }]) => el("div", {}, el("dt", { class: `dot ${tone}` }, name), el("dd", {}, link(format.number(side[tone]), position, tone)));
  return el("dl", {}, Object.entries(SENTIMENTS).map(count));
}

function against(difference, first) {
  const [low, high] = [difference.low, difference.high].map(format.points);
  const amount = el(isClear(difference) ? "strong" : "span", {}, format.change(difference.share));
  return el("p", { class: "note against" }, _("%(amount)s against %(first)s (%(low)s to %(high)s)", { amount, first: first.name, low, high }));
}
