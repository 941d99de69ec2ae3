// The Labels page. `of` in the state is a set, or "set:label".

import { byId, el, fill } from "../dom.js";
import { drawDrawer } from "../drawer.js";
import { filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { _, language } from "../i18n.js";
import { labelName } from "../label-filter.js";
import { context } from "../period.js";
import { query, state } from "../state.js";
import { start } from "../view.js";
import { shortfall } from "../vocabulary.js";
import { drawSet, labelsBesides } from "./set.js";
import { drawCourse, drawPlaces } from "./spread.js";

async function draw(view) {
  const { monitor } = view;
  byId("findings").hidden = !monitor.label_sets.length;
  if (!monitor.label_sets.length) return fill(byId("summary"), elsewhere(view.monitors));

  const course = context(monitor.first_day, monitor.last_day);
  const of = state().of ?? state().label?.split(",")[0];
  const found = await view.get("labels/", filter({ of, interval: course.interval, course_from: course.from }));
  const chosen = found.labels.find(({ value }) => value === found.chosen);
  const name = labelName(monitor, `${found.set}:${found.chosen}`);
  fill(byId("summary"), summary(found, chosen, name));
  drawSet(found, monitor.label_sets);
  drawCourse(found, name);
  await Promise.all([drawPlaces(view, found, name), drawDrawer(view, shown(monitor, course))]);
  if (!found.settled) view.poll();
}

function summary(found, chosen, name) {
  if (!found.headlines) return shortfall(found) ?? _("No headlines.");
  const words = { label: el("strong", {}, name), count: format.number(chosen.headlines), all: format.headlines(found.headlines) };
  const share = chosen.share !== null && ` (${format.percent(chosen.share)})`;
  const asides = [shortfall(found), !found.settled && _("Headlines are still being labelled, so these figures will change.")];
  return [_("%(label)s, in %(count)s of %(all)s", words), share, ". ", el("span", { class: "aside" }, asides.filter(Boolean).join(" "))];
}

/** `show` is one label or two, and perhaps a province: "concerns:rushed,stance:anti", "stance:pro,ID-JB". */
function shown(monitor, course) {
  const parts = state().show?.split(",") ?? [];
  const labels = parts.filter((part) => part.includes(":"));
  if (!labels.length) return null;
  const province = parts.find((part) => !part.includes(":"));
  return {
    title: [...labels.map((label) => labelName(monitor, label)), province && provinceName(province)].filter(Boolean).join(" · "),
    parameters: filter({ label: [...labelsBesides(labels), ...labels].join(), ...(province && { province }) }),
    context: course,
  };
}

function elsewhere(monitors) {
  const link = ({ slug, name }) => el("a", { href: `?${query({ lang: language, monitor: slug })}` }, name);
  const links = monitors.filter((one) => one.label_sets.length).map(link);
  return [
    _("This monitor’s headlines are labelled by sentiment only. Staff can ask other questions of them."),
    links.length > 0 && [" ", _("See the labels of %(monitors)s.", { monitors: format.list(links) })],
  ];
}

start(draw);
