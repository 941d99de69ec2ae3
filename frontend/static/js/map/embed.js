// The map in another site's frame. A click on a province opens its headlines here.

import { byId } from "../dom.js";
import { address } from "../state.js";
import { start } from "../view.js";
import { drawFigure } from "./figure.js";
import { opening } from "./time.js";

const visit = (province) => open(address({ province }, byId("source").pathname), "_blank", "noopener");

start((view) => drawFigure(view, visit), { opening, unlisted: ["province"] });
