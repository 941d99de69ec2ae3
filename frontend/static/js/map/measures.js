// What the map can be coloured by.

import { BLANKS } from "../charts/blanks.js";
import d3 from "../d3.js";
import * as format from "../format.js";
import { _ } from "../i18n.js";
import { isGap } from "../vocabulary.js";

// ColorBrewer's schemes, which are safe for colour-blind readers. The palest step is too like "no news".
const AMOUNTS = d3.schemeBuPu[9].slice(1);
const REDS = ["#fef0d9", "#fdcc8a", "#fc8d59", "#d7452c", "#8f1410"];
const CHANGES = d3.schemeRdBu[7].toReversed().with(3, "#e9e6e1");

const MOST_STEPS = 6;
// The share is the better answer, but not on a map that would be mostly hatched.
const FEWEST_SHARES = 10;

export const MEASURES = {
  headlines: {
    title: _("Number of headlines"),
    value: (province) => province.headlines,
    scale: (peak) => amounts(peak.headlines, 1, format.number),
    needsPeak: true,
  },
  per_million: {
    title: _("Headlines per million people"),
    value: (province) => province.per_million,
    scale: (peak) => amounts(peak.per_million, 0, format.rate),
    needsPeak: true,
  },
  share: {
    title: _("Share of headlines that are negative"),
    value: (province) => province.negative_share,
    scale: () => steps([0.2, 0.4, 0.6, 0.8], REDS, [0, 0.2, 0.4, 0.6, 0.8, 1].map(format.percent)),
  },
  change: {
    title: _("Change in the negative share, in points"),
    value: (province) => province.change,
    scale() {
      const edges = [-0.3, -0.15, -0.05, 0.05, 0.15, 0.3];
      return steps(edges, CHANGES, ["", ...edges.map(format.points)]);
    },
  },
};

export function hasManyShares(map) {
  return map.provinces.filter((province) => province.negative_share !== null).length >= FEWEST_SHARES;
}

/** The fill of each province, and the keys of the legend beside its scale. */
export function colouring(map, measure, scale) {
  const incomparable = measure === MEASURES.change && !map.previous?.comparable;
  const few = { ...BLANKS.few, ...(incomparable && { name: _("Cannot be compared") }) };
  const quiet = isGap(map, map.total.headlines) ? BLANKS.gap : BLANKS.quiet;
  const provinces = d3.index(map.provinces, (province) => province.code);
  return {
    keys: [!measure.needsPeak && few, BLANKS.quiet, BLANKS.gap].filter(Boolean),
    fill(code) {
      const province = provinces.get(code);
      if (!province.headlines) return quiet.fill;
      return measure.value(province) === null ? few.fill : scale.colour(measure.value(province));
    },
  };
}

function steps(edges, colours, ticks) {
  return { colour: d3.scaleThreshold(edges, colours), colours, ticks };
}

/** Steps that grow geometrically up to `peak`, since Jakarta has a hundred times the news of most provinces. */
function amounts(peak, least, label) {
  const ladder = (rungs) => d3.cross(d3.range(-3, 8), rungs, (power, rung) => Number(`${rung}e${power}`));
  const below = (rungs) => ladder(rungs).filter((edge) => edge > least && edge <= peak);
  const fine = below([1, 2, 5]);
  const edges = (least && fine.length >= MOST_STEPS ? below([1, 3]) : fine).slice(1 - MOST_STEPS);
  const colours = edges.length ? d3.quantize(d3.interpolateRgbBasis(AMOUNTS), Math.max(4, edges.length + 1)) : AMOUNTS;
  return steps(edges, colours.slice(0, edges.length + 1), [least, ...edges].map(label));
}
