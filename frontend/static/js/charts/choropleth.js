// The provinces of Indonesia. Looks are attributes rather than CSS, so that a copy can be saved as a picture.

import d3 from "../d3.js";
import { BORDER, INK, MUTED } from "../vocabulary.js";

export const ASPECT = 0.385;

const FADED = 0.3;
const NARROW = 560;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

// Too small to see or hit, so each also gets a disc out at sea, at this longitude and latitude.
const DISCS = {
  "ID-JK": { name: "Jakarta", at: [108.2, -4.7], side: "right" },
  "ID-YO": { name: "Yogyakarta", at: [109.4, -9.9], side: "left" },
  "ID-BA": { name: "Bali", at: [114.4, -10.3], side: "left" },
};

/**
 * Build the map in `svg` and return the function that draws it.
 * `on.point(event, code)`, `on.leave()` and `on.choose(code)` report the pointer and the keyboard alike.
 */
export function choropleth(svg, outlines, on = {}) {
  const shapes = geoJson(outlines);
  // So near the equator, longitude and latitude are as good as any projection.
  const projection = d3.geoIdentity().reflectY(true);
  const path = d3.geoPath(projection).digits(1);
  const centres = new Map(shapes.features.map((shape) => [shape.id, mainland(shape)]));
  const westToEast = d3.sort(shapes.features, (shape) => centres.get(shape.id)[0]);

  const provinces = svg.append("g").selectAll("g").data(westToEast).join("g");
  provinces.attr("class", "province").attr("stroke-width", 0.5).attr("stroke-linejoin", "round");
  const lands = provinces.append("path").attr("data-code", (shape) => shape.id);
  const small = provinces.filter((shape) => shape.id in DISCS);
  const leaders = small.append("line").attr("stroke-width", 0.8).attr("pointer-events", "none");
  const discs = small.append("circle").attr("stroke-width", 0.8);
  const names = svg.append("g").attr("aria-hidden", true).selectAll("text").data(Object.values(DISCS)).join("text");
  names.text((disc) => disc.name).attr("fill", MUTED).attr("dy", "0.35em");

  const overlay = () => svg.append("g").attr("pointer-events", "none").attr("aria-hidden", true);
  const outline = (width) => overlay().append("path").attr("fill", "none").attr("stroke", INK).attr("stroke-width", width);
  const [chosenOutline, pointedOutline] = [outline(1.8), outline(1.2)];
  const flags = overlay();
  let drawnWidth, radius;

  const place = (code) => projection(DISCS[code]?.at ?? centres.get(code));

  function trace(code) {
    const shape = westToEast.find(({ id }) => id === code);
    if (!(code in DISCS)) return shape ? path(shape) : null;
    const [x, y] = place(code);
    return `${path(shape)}M${x - radius},${y}a${radius},${radius} 0 1 0 0,-0.01`;
  }

  function layOut(width) {
    const height = Math.round(width * ASPECT);
    radius = width < NARROW ? 8 : 10;
    projection.fitExtent([[2, 2], [width - 2, height - 6]], shapes);
    svg.attr("viewBox", [0, 0, width, height]).attr("width", width).attr("height", height);
    lands.attr("d", path);
    discs.attr("r", radius).attr("cx", ({ id }) => place(id)[0]).attr("cy", ({ id }) => place(id)[1]);
    leaders.attr("x1", ({ id }) => place(id)[0]).attr("y1", ({ id }) => place(id)[1]);
    leaders.attr("x2", ({ id }) => projection(centres.get(id))[0]).attr("y2", ({ id }) => projection(centres.get(id))[1]);
    names.attr("font-size", 11).attr("display", width < NARROW ? "none" : null);
    names.attr("x", (disc) => projection(disc.at)[0] + (radius + 4) * (disc.side === "left" ? -1 : 1));
    names.attr("y", (disc) => projection(disc.at)[1]).attr("text-anchor", (disc) => (disc.side === "left" ? "end" : null));
  }

  if (on.choose) {
    // The whole map is one tab stop, and the arrow keys walk through it.
    provinces.attr("role", "button").attr("tabindex", (shape, index) => (index ? -1 : 0));
    provinces.on("click", (event, { id }) => on.choose(id));
    provinces.on("pointermove focus", (event, { id }) => {
      pointedOutline.attr("d", trace(id));
      if (event.type !== "focus" || event.target.matches(":focus-visible")) on.point(event, id);
    });
    provinces.on("pointerleave blur", () => {
      pointedOutline.attr("d", null);
      on.leave();
    });
    provinces.on("keydown", (event, shape) => {
      if (event.key === "Enter" || event.key === " ") on.choose(shape.id);
      else if (event.key in STEPS) {
        const next = provinces.nodes().at((westToEast.indexOf(shape) + STEPS[event.key]) % westToEast.length);
        provinces.attr("tabindex", -1);
        d3.select(next).attr("tabindex", 0).node().focus();
      } else return;
      event.preventDefault();
    });
  }

  /** `fill` and `label` are functions of a province's code; `ticked` and `flagged` are lists of codes. */
  return function draw({ width, fill, label, chosen, ticked = [], flagged = [] }) {
    if (width !== drawnWidth) layOut((drawnWidth = width));
    provinces.attr("aria-label", ({ id }) => label?.(id)).attr("aria-pressed", ({ id }) => id === chosen);
    provinces.selectAll("path, circle").attr("fill", ({ id }) => fill(id));
    provinces.selectAll("path, circle, line").attr("opacity", ({ id }) => (ticked.length && !ticked.includes(id) ? FADED : 1));
    provinces.attr("stroke", ({ id }) => (ticked.includes(id) ? INK : BORDER));
    chosenOutline.attr("d", trace(chosen));
    flags.selectAll("g").data(flagged).join(flag).attr("transform", (code) => `translate(${place(code)})`);
  };
}

/** The mark of a signal, centred on the origin. */
export function flag(parent) {
  const mark = parent.append("g").attr("class", "flag");
  mark.append("path").attr("d", "M0,-7.5L7.5,5.5H-7.5Z").attr("fill", "#ffd23f").attr("stroke", INK).attr("stroke-linejoin", "round");
  mark.append("path").attr("d", "M0,-2.8V1M0,2.2V3.8").attr("stroke", INK).attr("stroke-width", 1.6);
  return mark;
}

/** data/provinces.json has each ring as steps from point to point, in hundredths of a degree. */
function geoJson(outlines) {
  const ring = (steps, x = 0, y = 0) => steps.map(([east, north]) => [(x += east) / 100, (y += north) / 100]);
  const features = Object.entries(outlines).map(([id, polygons]) => {
    const coordinates = polygons.map((rings) => rings.map((steps) => ring(steps)));
    return { type: "Feature", id, geometry: { type: "MultiPolygon", coordinates } };
  });
  return { type: "FeatureCollection", features };
}

/** The middle of a province's largest island. */
function mainland(shape) {
  const rings = shape.geometry.coordinates.map(([outer]) => outer);
  return d3.polygonCentroid(d3.greatest(rings, (ring) => Math.abs(d3.polygonArea(ring))));
}
