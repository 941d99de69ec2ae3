// All the topics, a row each: by size, by negative share, or as the leaves of their tree.

import { sentimentBar } from "../charts/ranking.js";
import d3 from "../d3.js";
import { byId, el, fill, fit } from "../dom.js";
import * as format from "../format.js";
import { _, ngettext } from "../i18n.js";
import { state, update } from "../state.js";
import { hideTooltip, sentimentCounts, showTooltip } from "../tooltip.js";
import { isGap } from "../vocabulary.js";
import { dendrogram } from "./dendrogram.js";

const ROW = 36; // topics.css has the same.
const [rows, orders] = ["rows", "order"].map(byId);

/** `chosen` are ids, and `onChoose` gets such a list. */
export function drawOverview({ results, periods, tree, headlines, in_topics: held }, chosen, onChoose) {
  const { order = "" } = state();
  for (const radio of orders.elements) radio.checked = radio.value === order;
  byId("overview-title").textContent = ngettext("%(count)s topic", "%(count)s topics", results.length);
  const share = _("They hold %(held)s of %(headlines)s.", { held: format.number(held), headlines: format.headlines(headlines) });
  const help = order === "tree" && _("Alike topics branch from one point. Choose a point to read its branch.");
  fill(byId("coverage"), share, " ", help);

  const ranks = {
    // By the low end of the interval, so that a handful of headlines does not come first by chance.
    negative: (topic) => -(topic.share_low ?? -1),
    tree: (topic) => tree.topics.indexOf(topic.id),
  };
  const topics = Object.hasOwn(ranks, order) ? d3.sort(results, ranks[order]) : results;
  const list = el("ol", {}, topics.map((topic) => row(topic, periods, chosen.includes(topic.id), onChoose)));
  const branches = el("div", { class: "branches" });
  const { scrollTop } = rows;
  byId("overview").classList.toggle("as-tree", order === "tree");
  fill(rows, order === "tree" && branches, list);
  if (order === "tree") fit(branches, (width) => fill(branches, dendrogram({ tree, width, step: ROW, chosen, onChoose })));
  rows.scrollTop = scrollTop;
  const top = list.querySelector("[aria-pressed=true]")?.offsetTop;
  if (top < scrollTop || top > scrollTop + rows.clientHeight - ROW) rows.scrollTop = top - 2 * ROW;
}

function row(topic, periods, pressed, onChoose) {
  const attributes = {
    type: "button",
    "data-key": topic.id,
    "aria-pressed": String(pressed),
    onclick: () => (hideTooltip(), onChoose([topic.id])),
    onpointermove: (event) => showTooltip(event, el("strong", {}, topic.name), el("small", {}, topic.words.join(", ")), sentimentCounts(topic)),
    onpointerleave: hideTooltip,
  };
  const share = topic.negative_share === null ? "–" : format.percent(topic.negative_share);
  const cells = [
    el("span", { class: "name" }, topic.name),
    sparkline(topic.course, periods),
    el("span", { class: "tone" }, sentimentBar(topic), share, el("span", { class: "unseen" }, " ", _("Negative"), ", ")),
    el("span", { class: "count" }, format.number(topic.headlines)),
  ];
  return el("li", {}, el("button", attributes, cells));
}

/** Each topic on its own scale. The baseline breaks where nothing was collected. */
function sparkline(course, periods) {
  const most = d3.max(course) || 1;
  const bar = (count, index) => (isGap(periods[index], count) ? "" : `M${index},1v${-Math.max(0.05, count / most)}h0.85V1Z`);
  const svg = d3.create("svg").attr("class", "spark").attr("viewBox", [0, 0, course.length || 1, 1]);
  svg.attr("preserveAspectRatio", "none").attr("aria-hidden", true).append("path").attr("d", course.map(bar).join(""));
  return svg.node();
}

orders.addEventListener("change", ({ target }) => {
  rows.scrollTop = 0;
  update({ order: target.value });
});
