// The weekly briefing. The server writes its sentences, so that the page, its text and its e-mail agree.

import { byId, el, fill, outsideLink } from "../dom.js";
import { days, filter } from "../filter.js";
import * as format from "../format.js";
import { _, language, ngettext } from "../i18n.js";
import { state, update } from "../state.js";
import { start } from "../view.js";
import { send } from "./send.js";

const [sheet, place, outcome, mail] = ["sheet", "place", "outcome", "mail"].map(byId);
let shown;

async function draw(view) {
  // Of a longer period from another view, the last week is the one that is wanted.
  const { from, to } = state();
  shown = await view.get("briefing/", filter({ from: to ?? from, to: null, lang: language }));
  if (from !== shown.from || to !== shown.to || state().sentiment) {
    return update({ ...days(shown.from, shown.to), sentiment: null }, "replace");
  }
  place.value = shown.province ?? "";
  place.hidden = view.monitor.language !== "id";
  byId("earlier").disabled = !(view.monitor.first_day < shown.from);
  byId("later").disabled = !(view.monitor.last_day > shown.to);
  byId("plain").hidden = true;
  fill(outcome);
  if (mail) {
    mail.hidden = !shown.recipients;
    mail.textContent = ngettext("E-mail to %(count)s recipient", "E-mail to %(count)s recipients", shown.recipients ?? 0);
  }
  fill(
    sheet,
    el("header", {}, el("h2", {}, shown.title), el("p", {}, shown.subtitle)),
    shown.total.headlines > 0 && totals(shown.total),
    shown.sections.map(section),
    el("footer", { class: "note" }, el("p", {}, shown.footer), el("p", { class: "address" }, shown.url)),
  );
}

function totals(total) {
  const figure = (name, key) => el("div", {}, el("dt", { class: key !== "headlines" && `dot ${key}` }, name), el("dd", {}, format.number(total[key])));
  const names = { headlines: _("Headlines"), negative: _("Negative"), neutral: _("Neutral"), positive: _("Positive") };
  return el("dl", { class: "totals" }, Object.entries(names).map(([key, name]) => figure(name, key)));
}

function section({ heading, sentences, items }) {
  const item = ({ text, note, url }) => el("li", {}, outsideLink(url, text), note && [" ", el("small", {}, note)]);
  const body = [sentences.length > 0 && el("p", {}, sentences.join(" ")), items.length > 0 && el("ul", {}, items.map(item))];
  return el("section", {}, el("h3", {}, heading), el("div", {}, body));
}

const move = (count) => update(days(format.addDays(shown.from, count), format.addDays(shown.to, count)));

byId("earlier").addEventListener("click", () => move(-7));
byId("later").addEventListener("click", () => move(7));
place.addEventListener("change", () => update({ province: place.value }));
byId("print").addEventListener("click", () => print());

byId("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(shown.text);
    fill(outcome, _("Copied. Paste it into WhatsApp."));
  } catch {
    // A site without https, as on an office network, has no clipboard.
    Object.assign(byId("plain"), { value: shown.text, hidden: false }).select();
    fill(outcome, document.execCommand("copy") ? _("Copied. Paste it into WhatsApp.") : _("Copy the text below."));
  }
});

mail?.addEventListener("click", async () => {
  mail.disabled = true;
  const sent = ({ recipients }) => ngettext("%(count)s e-mail is on its way.", "%(count)s e-mails are on their way.", recipients);
  fill(outcome, await send("POST", "briefing/", filter()).then(sent, (error) => error.message));
  mail.disabled = false;
});

start(draw, { unlisted: ["province"] });
