// The three reasons for having no colour, which must never look alike.

import { _ } from "../i18n.js";

export const BLANKS = {
  quiet: { name: _("No news"), fill: "#fff" },
  few: { name: _("Too few headlines"), fill: "url(#hatched)" },
  gap: { name: _("Not collected"), fill: "url(#dotted)" },
};

/** Add the patterns to an SVG. One definition serves every SVG in the document. */
export function definePatterns(svg) {
  const defs = svg.append("defs");
  const tile = (id, size, background) => {
    const pattern = defs.append("pattern").attr("id", id).attr("patternUnits", "userSpaceOnUse");
    pattern.attr("width", size).attr("height", size).attr("patternTransform", "rotate(45)");
    pattern.append("rect").attr("width", size).attr("height", size).attr("fill", background);
    return pattern;
  };
  tile("hatched", 5, "#fff").append("rect").attr("width", 1.3).attr("height", 5).attr("fill", "#b3bbc5");
  tile("dotted", 4, "#e3e6ea").append("circle").attr("cx", 2).attr("cy", 2).attr("r", 0.8).attr("fill", "#87919d");
}
