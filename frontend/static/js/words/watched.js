// The table of a monitor's names to watch.

import { shareMark } from "../charts/share.js";
import { spark } from "../charts/spark.js";
import { byId, el, fill, fit } from "../dom.js";
import { openDrawer } from "../drawer.js";
import { filter } from "../filter.js";
import * as format from "../format.js";
import { _, language } from "../i18n.js";
import { query, state } from "../state.js";

const section = byId("watched");
const body = section.querySelector("tbody");

export async function drawWatched(view, course) {
  const { results } = await view.get("names/", filter({ interval: course.interval, course_from: course.from }));
  const seen = results.filter((name) => name.headlines || name.periods.some((period) => period.headlines));
  const unseen = results.filter((name) => !seen.includes(name)).map(({ name }) => name);
  section.hidden = !results.length;
  body.parentNode.hidden = !seen.length;
  byId("course").textContent = format.period(course.from, course.to);
  fill(byId("unmentioned"), unseen.length > 0 && _("In no headline: %(names)s.", { names: format.list(unseen) }));
  fill(body, seen.map(row));
  const marked = { start: state().from, end: state().to };
  body.querySelectorAll(".course").forEach((node, index) => {
    const { periods } = seen[index];
    fit(node, (width) => fill(node, periods.length > 0 && spark({ periods, width, marked })));
  });
}

function row({ name, spellings, headlines, negative, negative_share: share, share_low: low, share_high: high, topics }) {
  const show = `phrase:${spellings.join(",")}`;
  const open = (text, tone, role) =>
    el("button", { type: "button", class: "plain", "data-key": `${role} ${show}`, onclick: () => openDrawer(show, tone) }, text);
  const few = _("%(part)s of %(whole)s", { part: format.number(negative), whole: format.number(headlines) });
  const link = (topic) => {
    const href = `${body.dataset.topics}?${query({ lang: language, ...filter({ topic: topic.id }), period: state().period })}`;
    return el("li", {}, el("a", { href }, topic.name));
  };
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, open(name, null, "name")),
    el("td", {}, format.number(headlines)),
    el("td", { class: "text" }, headlines && !state().sentiment ? open(share === null ? few : shareMark({ share, low, high }), "negative", "share") : "–"),
    el("td", {}, el("div", { class: "course" })),
    el("td", { class: "text" }, topics.length > 0 && el("ul", {}, topics.map(link))),
  );
}
