// Taking the view away: as a picture, as CSV, or embedded in another site.

import { apiUrl } from "../api.js";
import d3 from "../d3.js";
import { byId, el } from "../dom.js";
import { days } from "../filter.js";
import { address, state } from "../state.js";
import { report } from "../view.js";
import { listed } from "./detail.js";

const COLUMNS = [
  ...["code", "name", "from", "to", "days", "days_collected", "headlines", "negative", "neutral", "positive"],
  ...["per_million", "negative_share", "share_low", "share_high", "change", "invented"],
];
// Without it, Excel reads UTF-8 as the machine's own encoding.
const BYTE_ORDER_MARK = "\ufeff";

const embed = byId("embed");
let shown;

export function drawDownloads(figure, monitor) {
  shown = { figure, monitor };
  byId("save-headlines").href = apiUrl("headlines.csv", listed());
  byId("save-picture").hidden = byId("save-provinces").hidden = monitor.language !== "id";
  embed.hidden = !monitor.public;
  drawEmbedCode();
}

function drawEmbedCode() {
  const latest = embed.querySelector("input").checked ? { ...days(), period: null, interval: null } : {};
  const src = location.origin + address({ ...latest, sort: null, tone: null }, embed.dataset.url);
  const frame = el("iframe", { src, title: shown.monitor.name, width: 760, height: 640, loading: "lazy" });
  frame.style.cssText = "max-width: 100%; border: 0";
  embed.querySelector("textarea").value = frame.outerHTML;
}

function save(blob, kind, extension) {
  const name = [kind, state().monitor, state().from, state().to].filter(Boolean).join("-");
  const href = URL.createObjectURL(blob);
  el("a", { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

byId("save-provinces").addEventListener("click", () => {
  const { map } = shown.figure;
  const rows = map.provinces.map((province) => ({ ...map, ...province }));
  save(new Blob([BYTE_ORDER_MARK, d3.csvFormat(rows, COLUMNS), "\n"], { type: "text/csv" }), "provinces", "csv");
});

byId("save-picture").addEventListener("click", () => {
  import("./picture.js")
    .then(({ picture }) => picture(shown.figure, shown.monitor))
    .then((blob) => save(blob, "map", "png"), report);
});

embed.querySelector("input").addEventListener("change", drawEmbedCode);
embed.querySelector("textarea").addEventListener("focus", ({ target }) => target.select());
