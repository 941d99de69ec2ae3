// The map in another site's frame. A click on a province opens its headlines here.

import { byId } from "../dom.js";
import { address } from "../state.js";
import { reveal, start } from "../view.js";
import { drawFigure, markSignals } from "./figure.js";
import { opening } from "./time.js";

const visit = (province) => open(address({ province }, byId("source").pathname), "_blank", "noopener");

async function draw(view) {
  await drawFigure(view, visit);
  reveal();
  await markSignals(view, visit);
}

start(draw, { opening, unlisted: ["province"] });
