// The Topics page: the list or tree on one side, and a topic, a branch or a search on the other.

import { byId } from "../dom.js";
import { days, filter } from "../filter.js";
import { _ } from "../i18n.js";
import { state, update } from "../state.js";
import { reveal, start } from "../view.js";
import { drawOverview } from "./overview.js";
import { drawSearch, drawTopic } from "./reading.js";

const [layout, reading, search, absence] = ["topics", "reading", "search", "no-topics"].map(byId);
let arriving = false;

function choose(ids) {
  arriving = true;
  update({ topic: ids.join(), about: null });
}

async function draw(view) {
  const { topic, about } = state();
  const all = await view.get("topics/", filter({ topic: null }));
  const some = all.results.length > 0;
  if (document.activeElement !== search.elements.about) search.elements.about.value = about ?? "";
  if (["waiting", "running"].includes(all.state)) view.poll();
  absence.hidden = some;
  absence.textContent = some ? "" : (all.message ?? _("None of these headlines is in a topic."));
  byId("overview").hidden = !some;
  reading.hidden = !(some || about || topic);
  layout.classList.toggle("chosen", Boolean(topic || about));

  // Until one is chosen, a wide screen shows the largest.
  const shown = topic ?? all.results[0]?.id;
  const own = !about && shown ? (topic ? (await view.get("topics/", filter())).results : all.results.slice(0, 1)) : [];
  if (some) drawOverview(all, own.map(({ id }) => id), choose);
  if (about) await drawSearch(view, choose);
  else if (own.length) await drawTopic(view, own, all.tree, choose);
  reveal();

  if (arriving) {
    if (reading.getBoundingClientRect().top < 0) layout.scrollIntoView();
    // On a narrow screen the list has given way, and has taken the keyboard's place with it.
    if (!document.activeElement.closest("#overview")?.offsetParent) byId("reading-title").focus({ preventScroll: true });
  }
  arriving = false;
}

search.addEventListener("submit", (event) => {
  event.preventDefault();
  update({ about: search.elements.about.value.trim(), topic: null });
});
addEventListener("popstate", () => search.elements.about.blur());
byId("all-topics").addEventListener("click", () => update({ topic: null, about: null }));

start(draw, { opening: () => days(), unlisted: ["topic"] });
