// The cloud, and the lists of phrases, people and organisations.

import { cloud } from "../charts/cloud.js";
import { describeRow, drawRanking } from "../charts/ranking.js";
import { byId, el, fill, fit } from "../dom.js";
import { openDrawer } from "../drawer.js";
import { filter } from "../filter.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { state, update } from "../state.js";
import { shortfall } from "../vocabulary.js";

const PHRASES = 80;
const NAMES = 50;
const FEW = 14;
const SAID = 3;

byId("size").addEventListener("change", ({ target }) => update({ size: target.value }));

/** Resolves to whether the selection has any headlines. */
export async function drawPhrases(view) {
  const { size = "" } = state();
  for (const radio of byId("size").elements) radio.checked = radio.value === size;
  const words = await view.get("words/", filter({ size, limit: PHRASES }));
  const [frequent, rising] = [words.frequent, words.rising].map((list) => rows(list, "phrase", "phrase", words));
  drawSummary(words, rising, view.monitor);

  drawList("frequent", frequent, words, _("No phrase is in two headlines."));
  const tag = ({ ratio }) => (ratio === null ? _("new") : `×${format.rate(ratio)}`);
  drawList("rising", rising.map((row) => ({ ...row, tag: tag(row) })), words, whyNoneRise(words));
  const earlier = words.baseline?.headlines > 0 && words.baseline;
  const against = earlier && _("By share of headlines, against %(period)s.", { period: format.period(earlier.from, earlier.to) });
  fill(byId("baseline"), earlier && [against, shortfall(earlier), estimated(earlier)].filter(Boolean).join(" "));

  const leaning = (row) => ["negative", "positive"].find((tone) => row[tone] > row.headlines / 2);
  const picture = {
    words: frequent.map((row) => ({ ...row, text: row.name, weight: row.headlines, class: leaning(row) })),
    label: _("A cloud of the most frequent phrases, which the list also gives"),
    describe: describeRow,
    onChoose: ({ key }) => openDrawer(key),
  };
  fit(byId("cloud"), (width) => fill(byId("cloud"), frequent.length > 0 && cloud({ ...picture, width, height: width < 500 ? 300 : 380 })));
  return words.headlines > 0;
}

export async function drawNamed(view) {
  const named = await view.get("entities/", filter({ limit: NAMES }));
  for (const kind of ["people", "organisations"]) drawList(kind, rows(named[kind], "name", "entity", named), named, _("None is named."), 10);
}

function rows(list, field, parameter, { sample }) {
  // In the filter a comma would part two values, and it means nothing in a name.
  const key = (row) => `${parameter}:${row[field].replaceAll(",", "")}`;
  return list.map((row) => ({ ...row, name: row[field], key: key(row), note: sample && _("Estimated from a sample") }));
}

function drawList(id, list, { sample }, otherwise, few = FEW) {
  if (!list.length) return fill(byId(id), el("p", { class: "note none" }, otherwise));
  const keyed = list.map((row) => ({ ...row, key: `${id} ${row.key}` }));
  const onChoose = (key) => openDrawer(key.slice(id.length + 1));
  drawRanking(byId(id), { rows: keyed, few, chosen: false, onChoose, count: sample ? format.estimate : format.number });
}

function estimated({ sample, headlines }) {
  const sizes = { sample: format.number(sample), total: format.number(headlines) };
  return sample && _("Estimated from a random sample of %(sample)s of the %(total)s headlines.", sizes);
}

function whyNoneRise({ baseline }) {
  if (!baseline) return _("Choose a period, to see what has risen since the weeks before it.");
  return baseline.headlines ? _("Nothing has risen by more than chance.") : _("There are no earlier headlines to compare with.");
}

function drawSummary(words, rising, monitor) {
  const link = ({ key, name }) => el("button", { type: "button", class: "plain", "data-key": key, onclick: () => openDrawer(key) }, name);
  const values = { headlines: format.headlines(words.headlines), phrases: format.list(rising.slice(0, SAID).map(link)) };
  const said = rising.length ? _("In %(headlines)s, %(phrases)s rose most.", values) : _("The words and names of %(headlines)s.", values);
  const nothing = monitor.first_day ? _("No headlines.") : _("This monitor has no news yet.");
  const caveats = [words.days > 0 && shortfall(words), words.sample && `≈\u00a0${estimated(words)}`].filter(Boolean).join(" ");
  const summary = el("span", {}, words.headlines ? said : nothing, " ", el("span", { class: "aside" }, caveats));
  // It is a live region, so writing the same words again would have them read out again.
  if (summary.textContent !== byId("summary").textContent) fill(byId("summary"), summary);
}
