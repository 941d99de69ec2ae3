// A list of headlines, with wire copy folded.

import { apiUrl, fetchJson } from "./api.js";
import { el, fill, outsideLink } from "./dom.js";
import { provinceName } from "./filter.js";
import * as format from "./format.js";
import { _, ngettext } from "./i18n.js";
import { query, state } from "./state.js";
import { CREDIBILITIES, SENTIMENTS } from "./vocabulary.js";

const PAGE = 15;
const MOST_COPIES = 200;
const MOST_SIMILAR = 5;

const drawn = new WeakMap();

/** Fill `node` with the headlines that `parameters` select, a page at a time. */
export async function drawHeadlines(node, view, parameters) {
  const first = await view.get("headlines/", { ...parameters, fold: "story", limit: PAGE });
  // A redrawing that changes nothing here must not close what the reader has opened.
  const content = JSON.stringify([parameters, first]);
  if (drawn.get(node) === content) return;
  drawn.set(node, content);
  if (!first.results.length) return fill(node, el("p", { class: "empty" }, _("No headlines.")));

  const items = (page) => page.results.map((one) => headlineItem(one, copiesButton(one, parameters), similarButton(one, parameters)));
  const list = el("ul", { class: "headlines" }, items(first));
  let { next } = first;
  const more = loader({ class: "more" }, _("More headlines"), async () => {
    // Behind a proxy, the host that the server names may not be the one that the page came from.
    const { pathname, search } = new URL(next);
    const page = await fetchJson(pathname + search);
    const added = items(page);
    list.append(...added);
    added[0]?.querySelector("a")?.focus({ preventScroll: true });
    ({ next } = page);
    more.hidden = !next;
  });
  fill(node, list, next && more);
}

/** One headline as `headlines/` gives it, for a list with the class "headlines". */
export function headlineItem(headline, ...extras) {
  const { media, sentiment, published_on: day } = headline;
  const review = document.body.dataset.review;
  const reviewLink = review && `${review}?${query({ monitor: state().monitor, headline: headline.id })}`;
  const places = headline.places.filter(({ province }) => headline.provinces.includes(province));
  const about = [
    sentiment && el("span", { class: `dot ${sentiment}` }, SENTIMENTS[sentiment].name),
    headline.checked && el("span", { class: "checked" }, _("Checked by staff")),
    media && el("span", {}, media.name || media.host, " · ", CREDIBILITIES[media.credibility]),
    day && el("time", { datetime: day }, format.day(day)),
    places.length > 0 && el("span", {}, [...new Set(places.map(placement))].join("; ")),
    headline.invented && el("span", { class: "badge" }, _("Invented")),
    extras,
    !!reviewLink && el("a", { href: reviewLink }, _("Review")),
  ];
  // An invented headline has no article to open.
  const title = outsideLink(headline.invented ? null : headline.url, marked(headline.title, places));
  return el("li", {}, el("p", { class: "title", lang: headline.language }, title), el("p", { class: "about" }, about));
}

function placement({ province: code, basis, words }) {
  const province = provinceName(code);
  if (basis === "staff") return _("%(province)s, by staff", { province });
  if (basis === "outlet") return _("%(province)s, by the outlet’s region", { province });
  return !words || words === province ? province : `${words} → ${province}`;
}

/** The title, with the words that placed it marked. The API counts in code points, as the spread does. */
function marked(title, places) {
  const letters = [...title];
  const parts = [];
  let done = 0;
  for (const { start, end } of places.filter((place) => place.end).sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    parts.push(letters.slice(done, start).join(""), el("mark", {}, letters.slice(start, end).join("")));
    done = end;
  }
  return [parts, letters.slice(done).join("")];
}

function copiesButton({ id, story, copies }, parameters) {
  if (!(copies > 1)) return null;
  const text = ngettext("%(count)s more copy", "%(count)s more copies", copies - 1);
  return unfolder(text, async () => {
    const { results } = await fetchJson(apiUrl("headlines/", { ...parameters, story, limit: MOST_COPIES }));
    return results.filter((one) => one.id !== id);
  });
}

/** Unfolds the headlines closest in meaning, from the whole monitor: the list's own filter would hide the news. */
export function similarButton({ id }, { monitor, basis }) {
  const url = apiUrl(`headlines/${id}/similar/`, { monitor, basis, limit: MOST_SIMILAR });
  return unfolder(_("More like this"), async () => (await fetchJson(url)).results);
}

/** A button that shows and hides, under its own headline, those that `load` gives. */
function unfolder(text, load) {
  let list;
  const button = loader({ class: "plain", "aria-expanded": "false" }, text, async () => {
    if (list) list.hidden = !list.hidden;
    else {
      const items = (await load()).map((one) => headlineItem(one));
      list = el("ul", { class: "headlines" }, items.length ? items : el("li", { class: "note" }, _("No headlines.")));
      button.closest("li").append(list);
    }
    button.ariaExpanded = !list.hidden;
  });
  return button;
}

/** A button that runs `load` once at a time, and offers to try again if that fails. */
function loader(attributes, text, load) {
  async function onclick() {
    if (button.ariaDisabled) return;
    button.ariaDisabled = true;
    button.textContent = await load().then(() => text, () => _("That failed. Try again"));
    button.ariaDisabled = null;
  }
  const button = el("button", { type: "button", onclick, ...attributes }, text);
  return button;
}
