// One signal: how unusual it is, what it is about, and what staff have made of it.

import { forgetReplies } from "../api.js";
import { byId, el, fill } from "../dom.js";
import { filter, provinceName } from "../filter.js";
import * as format from "../format.js";
import { headlineItem } from "../headlines.js";
import { _, language } from "../i18n.js";
import { query } from "../state.js";
import { rise } from "./rise.js";
import { send, token } from "./send.js";

const SHOWN = 3;
const STATUSES = { acknowledged: _("Acknowledged by staff"), dismissed: _("Dismissed by staff") };

export function card(signal) {
  const { province, start, end, words } = signal;
  const own = filter({ province, from: start, to: end });
  const link = (text, changes) => {
    const href = `${byId("signals").dataset.map}?${query({ lang: language, ...own, interval: "day", tone: "negative", ...changes })}`;
    return el("a", { href }, text);
  };
  const place = province ? provinceName(province) : _("Nationwide");
  const node = el("li", { class: "signal", "data-id": signal.id });
  const facts = el(
    "div",
    {},
    el("h2", { tabindex: -1 }, place, " ", el("span", {}, format.period(start, end))),
    el("p", {}, signal.summary),
    rise(signal),
    verdict(signal, own, node),
  );
  const evidence = el(
    "div",
    {},
    words.length > 0 && el("p", { class: "rising" }, el("span", {}, _("Rising words")), words.map((word) => link(word, { phrase: word }))),
    el("ul", { class: "headlines" }, signal.headlines.slice(0, SHOWN).map((one) => headlineItem(one))),
    el("p", { class: "onward" }, link(_("All its headlines, on the map"))),
  );
  node.append(facts, evidence);
  return node;
}

/** A dismissed signal stays in its place until the list is drawn again, so that a slip can be undone. */
function verdict(signal, parameters, item) {
  const node = el("div", { class: "verdict" });
  function draw(status, failure) {
    item.dataset.status = status;
    const button = (text, wanted, key) => {
      const onclick = () =>
        send("PATCH", `signals/${signal.id}/`, parameters, { status: wanted })
          .then((reply) => draw(reply.status), (error) => draw(status, error.message))
          .finally(forgetReplies);
      return el("button", { type: "button", "data-key": key, value: wanted, onclick }, text);
    };
    const key = node.contains(document.activeElement) ? document.activeElement.dataset.key : "first";
    const buttons =
      status === "new"
        ? [button(_("Acknowledge"), "acknowledged", "first"), button(_("Dismiss"), "dismissed", "second")]
        : [button(_("Undo"), "new", key)];
    fill(node, status in STATUSES && el("span", { class: "status" }, STATUSES[status]), token && buttons, failure && el("p", { role: "alert" }, failure));
  }
  draw(signal.status);
  return node;
}
