// The Compare page.

import { keyItem } from "../charts/key.js";
import { trend } from "../charts/trend.js";
import d3 from "../d3.js";
import { byId, fill, fit } from "../dom.js";
import { drawDrawer } from "../drawer.js";
import { filter } from "../filter.js";
import { _ } from "../i18n.js";
import { context } from "../period.js";
import { state, update } from "../state.js";
import { reveal, start } from "../view.js";
import { KINDS } from "./kinds.js";
import { drawSides, summary } from "./sides.js";
import { drawTopics } from "./topics.js";

const MOST_SIDES = 4;
const TOPICS = 12;
// None is a sentiment's colour, and colour-blind readers can tell them apart.
const COLOURS = ["#17324d", "#d08700", "#00937a", "#a85fb3"];

const hasProvinces = (monitor) => monitor.language === "id";

function chosenKind({ monitor }) {
  const { by } = state();
  const allowed = Object.hasOwn(KINDS, by) && (by !== "province" || hasProvinces(monitor));
  return allowed ? by : hasProvinces(monitor) ? "province" : "monitor";
}

async function draw(view) {
  const by = chosenKind(view);
  const kind = KINDS[by];
  for (const radio of byId("by").elements) radio.checked = radio.value === by;
  byId("by").elements[0].disabled = !hasProvinces(view.monitor);
  byId("stepper").hidden = byId("period").hidden = by === "period";

  const given = [...new Set(state().sides?.split(","))];
  const options = await kind.offer(view, given);
  const keys = given.length ? given : options.slice(0, kind.opening).map(({ key }) => key);
  const choose = (sides) => update({ by, sides: sides.join(",") });
  const spare = options.find(({ key }) => !keys.includes(key));
  byId("add").hidden = keys.length >= MOST_SIDES || !spare;
  byId("add").onclick = () => choose([...keys, spare.key]);
  byId("findings").hidden = keys.length < 2;
  if (keys.length < 2) return say(kind.tooFew ?? "");

  const reply = await view.get("compare/", filter({ ...kind.parameters(keys[0]), by, sides: keys.join(","), limit: TOPICS }));
  const sides = reply.sides.map((side, index) => ({ ...side, name: kind.name(side), colour: COLOURS[index], parameters: filter(kind.parameters(side.key)) }));
  say(summary(sides, by));
  drawSides(sides, { by, choose, picker: (side, ...rest) => kind.picker(side, options, ...rest) });
  drawTopics(reply, sides);
  byId("matched").hidden = by !== "monitor" || !reply.topics.length;
  const mixed = new Set(sides.map((side) => side.language)).size > 1;
  fill(byId("caveat"), mixed && _("These monitors differ in language, and sentiment is not measured equally well in each."));
  reveal();
  await Promise.all([drawDrawer(view, shown(sides, reply.topics)), drawLines(view, sides, by)]);
}

/** It is a live region, so writing the same words again would have them read out again. */
function say(text) {
  if (byId("summary").textContent !== text) fill(byId("summary"), text);
}

/** `show` is a side's position, and perhaps a topic's id after a colon. */
function shown(sides, topics) {
  const [position, id] = state().show?.split(":") ?? [];
  const side = sides[Number.parseInt(position)];
  const topic = side && topics.map((row) => row.sides[sides.indexOf(side)].topic).find((one) => one?.id === Number(id));
  const parameters = side && { ...side.parameters, ...(topic && { topic: topic.id }) };
  return side && { title: topic ? `${side.name}: ${topic.name}` : side.name, parameters, language: side.language };
}

async function drawLines(view, sides, by) {
  const monitors = view.monitors.filter(({ slug }) => sides.some((side) => side.monitor === slug));
  const course = context(d3.min(monitors, (one) => one.first_day), d3.max(monitors, (one) => one.last_day));
  const wanted = by !== "period" && course.from && !state().sentiment;
  const fetchLine = async ({ name, colour, parameters }) => ({ name, colour, periods: (await view.get("timeline/", { ...parameters, ...course })).periods });
  const series = wanted ? await Promise.all(sides.map(fetchLine)) : [];
  const aligned = new Set(series.map(({ periods }) => periods.length)).size === 1;
  byId("over-time").hidden = !aligned || !series.some(({ periods }) => periods.filter((period) => period.negative_share !== null).length > 1);
  if (byId("over-time").hidden) return;
  fill(byId("lines-key"), series.map(keyItem));
  const { from, to } = state();
  const chart = { series, height: 190, bands: series.length, label: byId("over-time-title").textContent, marked: from > course.from && { start: from, end: to } };
  fit(byId("lines"), (width) => fill(byId("lines"), trend({ ...chart, width })));
}

byId("by").addEventListener("change", ({ target }) => update({ by: target.value, sides: null }));

// The sides take the place of the filter of their own kind.
start(draw, { unlisted: (view) => [chosenKind(view)] });
