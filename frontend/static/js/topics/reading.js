// What is being read: a topic, a branch of topics, or the results of a search by meaning.

import { keyItem } from "../charts/key.js";
import { ranking } from "../charts/ranking.js";
import { timeline } from "../charts/timeline.js";
import d3 from "../d3.js";
import { byId, el, fill, fit, outsideLink } from "../dom.js";
import { days, filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { drawHeadlines, headlineItem, similarButton } from "../headlines.js";
import { _, language } from "../i18n.js";
import { query, state, update } from "../state.js";
import { SENTIMENTS } from "../vocabulary.js";
import { branchName, widerBranch } from "./dendrogram.js";

const MOST_PROVINCES = 6;
const MOST_TYPICAL = 3;
const MOST_NAMED = 12;

const [title, portrait, heading, newest, closest] = ["reading-title", "portrait", "listing-title", "headlines", "closest"].map(byId);

/** `topics` are as `topics/` gives them: one, or the leaves of a branch. */
export async function drawTopic(view, topics, tree, onChoose) {
  const ids = topics.map(({ id }) => id);
  const own = filter({ topic: ids.join() });
  const { interval } = await view.get("topics/", filter({ topic: null }));
  const [map, { periods }] = await Promise.all([view.get("map/", own), view.get("timeline/", { ...own, interval })]);
  await drawHeadlines(newest, view, own);
  const [only] = topics.length === 1 ? topics : [];
  const wider = widerBranch(tree, ids);
  const course = el("div", { class: "course" });
  const typical = d3.merge(d3.transpose(topics.map((topic) => topic.typical))).slice(0, MOST_TYPICAL);
  const quote = (one) => el("li", { lang: one.language }, outsideLink(view.monitor.invented ? null : one.url, one.title));
  const provinces = view.monitor.language === "id" ? largestProvinces(map) : [];
  const chooseProvince = (code) => update({ province: code === state().province ? null : code });

  title.textContent = only?.name ?? branchName(ids);
  fill(
    portrait,
    only ? el("p", { class: "words" }, only.words.join(" · ")) : topicButtons(topics.slice(0, MOST_NAMED), onChoose),
    el("p", { class: "size" }, size(map.total)),
    el(
      "p",
      { class: "links" },
      link(byId("reading").dataset.map, { lang: language, ...own, period: state().period }, _("See it on the map")),
      wider && el("button", { type: "button", class: "plain", "data-key": "wider", onclick: () => onChoose(wider.topics) }, _("Add the nearest topics")),
      link(byId("reading").dataset.label, { monitor: own.monitor, topic: own.topic }, _("Label these headlines")),
      link(byId("reading").dataset.edit, { id__in: own.topic }, only ? _("Rename or hide") : _("Merge or hide")),
    ),
    periods.length > 1 && [course, el("ul", { class: "key" }, Object.values(SENTIMENTS).map(({ name, colour }) => keyItem({ name, fill: colour })))],
    el(
      "div",
      { class: "halves" },
      typical.length > 0 && el("div", {}, el("h3", {}, _("Typical headlines")), el("ul", { class: "typical" }, typical.map(quote))),
      provinces.length > 0 && el("div", {}, el("h3", {}, _("Provinces")), ranking({ rows: provinces, chosen: state().province, onChoose: chooseProvince })),
    ),
  );
  if (periods.length > 1) fit(course, (width) => drawCourse(course, periods, width));
  heading.textContent = _("Newest headlines");
  [newest.hidden, closest.hidden] = [false, true];
}

export async function drawSearch(view, onChoose) {
  const { about } = state();
  const { topics, results } = await view.get("search/", filter({ about }));
  title.textContent = `“${about}”`;
  fill(portrait, topics.length > 0 && [el("h3", {}, _("Closest topics")), topicButtons(topics, onChoose)]);
  heading.textContent = _("Closest headlines");
  const items = results.map((one) => headlineItem(one, similarButton(one, filter())));
  fill(closest, items.length ? el("ul", { class: "headlines" }, items) : el("p", { class: "empty" }, _("No headline comes close. Try other words.")));
  [newest.hidden, closest.hidden] = [true, false];
}

function size({ headlines, negative_share: share, share_low: low, share_high: high }) {
  const count = el("strong", {}, format.headlines(headlines));
  if (share === null) return count;
  const negative = _("%(share)s negative", { share: format.percent(share) });
  return [count, ", ", negative, " ", el("small", {}, `(${format.interval(low, high)})`)];
}

function largestProvinces({ provinces }) {
  const named = provinces.filter(({ headlines }) => headlines).map((one) => ({ ...one, key: one.code, name: provinceName(one.code) }));
  return d3.sort(named, ({ headlines }) => -headlines).slice(0, MOST_PROVINCES);
}

function drawCourse(node, periods, width) {
  const label = _("Headlines by sentiment, %(period)s", { period: format.period(periods[0].start, periods.at(-1).end) });
  const svg = d3.create("svg").attr("role", "img").attr("aria-label", label);
  fill(node, svg.node());
  timeline(svg, { periods, width, onChoose: (from, to) => update(days(from, to)) });
}

function topicButtons(topics, onChoose) {
  const button = ({ id, name }) => el("li", {}, el("button", { type: "button", onclick: () => onChoose([id]) }, name));
  return el("ul", { class: "topic-buttons" }, topics.map(button));
}

/** Nothing, without a path: the page gives staff's only to staff. */
function link(path, parameters, text) {
  return path ? el("a", { href: `${path}?${query(parameters)}` }, text) : null;
}
