// The main page.

import { byId } from "../dom.js";
import { state } from "../state.js";
import { reveal, start } from "../view.js";
import { drawAnswer } from "./answer.js";
import { drawDetail, openHeadlines } from "./detail.js";
import { drawDownloads } from "./downloads.js";
import { drawFigure, markSignals } from "./figure.js";
import { drawSignals } from "./signals.js";
import { drawTable } from "./table.js";
import { opening } from "./time.js";

const dashboard = byId("dashboard");
const choose = (province) => openHeadlines({ province });

async function draw(view) {
  const figure = await drawFigure(view, choose);
  const abroad = view.monitor.language !== "id";
  dashboard.classList.toggle("abroad", abroad);
  dashboard.classList.toggle("chosen", "province" in state() && !abroad);
  dashboard.dataset.measure = figure.key;
  byId("provinces").hidden = abroad;
  drawAnswer(figure, view.monitor);
  drawTable(figure);
  drawDownloads(figure, view.monitor);
  drawSignals(figure);
  reveal();
  const marking = markSignals(view, choose).then(() => drawSignals(figure));
  await Promise.all([marking, drawDetail(view, figure)]);
}

start(draw, { opening, unlisted: ["province"] });
