// The Signals page.

import { apiUrl } from "../api.js";
import { definePatterns } from "../charts/blanks.js";
import { keyItem } from "../charts/key.js";
import d3 from "../d3.js";
import { byId, fill } from "../dom.js";
import { days, filter } from "../filter.js";
import { _, language, ngettext } from "../i18n.js";
import { state, update } from "../state.js";
import { report, start } from "../view.js";
import { card } from "./card.js";
import { RISE_KEYS } from "./rise.js";

const PAGE = 10;

const [list, more, statuses] = ["signals", "more", "status"].map(byId);

async function draw(view) {
  const { status = "open", from, to } = state();
  const page = (offset) => view.get("signals/", filter({ status, limit: PAGE, offset }));
  const first = await page(0);
  for (const radio of statuses?.elements ?? []) radio.checked = radio.value === status;
  byId("atom").href = apiUrl("signals.atom", filter({ from: null, to: null, lang: language }));
  // A feed reader is a stranger.
  byId("atom").hidden = !view.monitor.public;
  byId("all-time").hidden = !from && !to;
  byId("count").textContent = first.count ? ngettext("%(count)s signal.", "%(count)s signals.", first.count) : first.days.tested ? _("No signals.") : "";
  byId("untested").textContent = first.message ?? "";
  byId("rise-key").hidden = !first.count;

  // Coming back from an article draws the page again, which must not fold up what the reader has opened.
  const content = JSON.stringify([filter(), first]);
  if (list.dataset.content !== content) {
    list.dataset.content = content;
    fill(list, first.results.map(card));
  }
  more.hidden = list.children.length >= first.count;
  more.onclick = async () => {
    more.ariaBusy = more.disabled = true;
    try {
      // Those dismissed since have left the server's list.
      const gone = status === "all" ? [] : [...list.children].filter(({ dataset }) => !belongs(dataset.status, status));
      const next = await page(list.children.length - gone.length);
      const added = next.results.map(card);
      list.append(...added);
      added[0]?.querySelector("h2").focus();
      more.hidden = !next.next;
    } catch (error) {
      if (!view.signal.aborted) report(error);
    }
    more.ariaBusy = more.disabled = false;
  };
}

const belongs = (status, listed) => (listed === "open" ? status !== "dismissed" : status === listed);

definePatterns(d3.select("#view").append("svg").attr("width", 0).attr("height", 0).attr("aria-hidden", true));
fill(byId("rise-key"), RISE_KEYS.map(keyItem));
byId("all-time").addEventListener("click", () => update(days()));
statuses?.addEventListener("change", ({ target }) => update({ status: target.value }));
start(draw, { opening: ({ monitor }) => ({ ...days(), province: monitor.home_province }) });
