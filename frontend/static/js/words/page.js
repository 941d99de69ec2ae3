// The Words page.

import { byId } from "../dom.js";
import { drawDrawer } from "../drawer.js";
import { filter } from "../filter.js";
import { context } from "../period.js";
import { state } from "../state.js";
import { reveal, start } from "../view.js";
import { drawNamed, drawPhrases } from "./lists.js";
import { drawWatched } from "./watched.js";

/** `show` is a parameter of the filter and its value, such as "phrase:kapal selam". */
function shown(course) {
  const [, parameter, value] = state().show?.match(/^(phrase|entity):(.+)/) ?? [];
  return value && { title: value.split(",")[0], parameters: filter({ [parameter]: value }), context: course };
}

start(async (view) => {
  const course = context(view.monitor.first_day, view.monitor.last_day);
  // The rest waits for the phrases, so that they do not compete with it for the server.
  async function drawPage() {
    const found = await drawPhrases(view);
    byId("findings").hidden = !found;
    reveal();
    if (found) await Promise.all([drawWatched(view, course), drawNamed(view)]);
  }
  await Promise.all([drawPage(), drawDrawer(view, shown(course))]);
});
