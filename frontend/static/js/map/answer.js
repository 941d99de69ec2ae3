// The answer in words: how bad the news is, and where. Each name and number opens its headlines.

import d3 from "../d3.js";
import { byId, el, fill } from "../dom.js";
import { filtersInUse } from "../filter-menu.js";
import { provinceName } from "../filter.js";
import * as format from "../format.js";
import { _, ngettext } from "../i18n.js";
import { state } from "../state.js";
import { isGap } from "../vocabulary.js";
import { openHeadlines } from "./detail.js";
import { hasManyShares } from "./measures.js";

const NAMED = 3;
const NOTABLE_RISE = 0.05;

export function drawAnswer({ map }, monitor) {
  const sentences = map.total.headlines ? [overall(map), ...where(map), unplaced(map, monitor)] : [nothing(map, monitor)];
  const answer = el("span", {}, sentences.filter(Boolean).map((sentence) => [sentence, " "]));
  const node = byId("answer");
  // It is a live region, so writing the same words again would have them read out again.
  if (answer.textContent === node.textContent) return;
  // If it shrank and grew by a line, the slider would jump from under the finger that drags it.
  node.style.minHeight = document.activeElement.closest("#time") ? `${node.offsetHeight}px` : "";
  fill(node, answer);
}

function link(text, changes) {
  const attributes = { type: "button", class: "plain", "data-key": JSON.stringify(changes) };
  return el("button", { ...attributes, onclick: () => openHeadlines(changes) }, text);
}

function nothing(map, monitor) {
  if (map.pending) return _("The headlines have arrived, and are being labelled.");
  if (!monitor.first_day) return _("This monitor has no news yet.");
  if (isGap(map, 0)) return _("This period was not collected, so nothing is known of its news.");
  const filtered = filtersInUse().some(({ key }) => key !== "province");
  return filtered ? _("No headlines in this period match the filter.") : _("There was no news on this subject in this period.");
}

function overall({ total }) {
  const headlines = link(format.headlines(total.headlines), {});
  if (state().sentiment) return _("The filter matches %(headlines)s.", { headlines });
  if (total.negative_share === null) {
    const negative = link(format.number(total.negative), { tone: "negative" });
    return ngettext("%(negative)s of %(headlines)s was negative.", "%(negative)s of %(headlines)s were negative.", total.negative, { negative, headlines });
  }
  const values = { share: link(format.percent(total.negative_share), { tone: "negative" }), headlines };
  const points = Math.round(Math.abs(total.change) * 100);
  if (total.change === null) return _("%(share)s of %(headlines)s were negative.", values);
  if (!points) return _("%(share)s of %(headlines)s were negative, as in the period before.", values);
  return total.change > 0
    ? ngettext("%(share)s of %(headlines)s were negative, up %(count)s point on the period before.", "%(share)s of %(headlines)s were negative, up %(count)s points on the period before.", points, values)
    : ngettext("%(share)s of %(headlines)s were negative, down %(count)s point on the period before.", "%(share)s of %(headlines)s were negative, down %(count)s points on the period before.", points, values);
}

function where(map) {
  const leading = (value, figure, { count = NAMED, tone = "negative", least = 0 } = {}) => {
    const ranked = d3.sort(map.provinces.filter((one) => value(one) > least), (one) => -value(one), (one) => -one.headlines);
    const name = (one) => [link(provinceName(one.code), { province: one.code, tone }), `\u00a0(${figure(one)})`];
    return ranked.length > 0 && { provinces: format.list(ranked.slice(0, count).map(name)) };
  };
  if (state().sentiment) {
    const most = leading((one) => one.headlines, (one) => format.number(one.headlines), { tone: null });
    return [most && _("The most were in %(provinces)s.", most)];
  }
  if (!hasManyShares(map)) {
    const outOf = (one) => _("%(part)s of %(whole)s", { part: format.number(one.negative), whole: format.number(one.headlines) });
    const most = leading((one) => one.negative, outOf);
    return [most && _("The most bad news was in %(provinces)s.", most)];
  }
  const highest = leading((one) => one.negative_share, (one) => format.percent(one.negative_share));
  const rising = leading((one) => one.change, (one) => format.change(one.change), { count: 2, least: NOTABLE_RISE });
  return [highest && _("The share was highest in %(provinces)s.", highest), rising && _("It rose most in %(provinces)s.", rising)];
}

function unplaced(map, monitor) {
  if (!map.unplaced || monitor.language !== "id") return null;
  const headlines = link(format.headlines(map.unplaced), { placed: "false" });
  return el("span", { class: "aside" }, _("Not on the map: %(headlines)s with no province.", { headlines }));
}
