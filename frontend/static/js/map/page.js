// The main page.

import { byId } from "../dom.js";
import { state } from "../state.js";
import { reveal, start } from "../view.js";
import { drawAnswer } from "./answer.js";
import { drawDetail, openHeadlines } from "./detail.js";
import { drawDownloads } from "./downloads.js";
import { drawFigure } from "./figure.js";
import { drawTable } from "./table.js";
import { opening } from "./time.js";

const dashboard = byId("dashboard");

async function draw(view) {
  const figure = await drawFigure(view, (province) => openHeadlines({ province }));
  const abroad = view.monitor.language !== "id";
  dashboard.classList.toggle("abroad", abroad);
  dashboard.classList.toggle("chosen", "province" in state() && !abroad);
  dashboard.dataset.measure = figure.key;
  byId("provinces").hidden = abroad;
  drawAnswer(figure, view.monitor);
  drawTable(figure);
  drawDownloads(figure, view.monitor);
  reveal();
  await drawDetail(view, figure);
}

start(draw, { opening, unlisted: ["province"] });
