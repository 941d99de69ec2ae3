// The Ward tree, with its leaves on the right, one to a row.

import d3 from "../d3.js";
import { el } from "../dom.js";
import { _, ngettext } from "../i18n.js";
import { hideTooltip, showTooltip } from "../tooltip.js";

const MARGIN = 7;

/** The keyboard reaches the same branches by widening from a topic, so the points are no tab stops. */
export function dendrogram({ tree, width, step, chosen, onChoose }) {
  const root = d3.hierarchy(tree);
  const leaves = root.leaves();
  // By rank of height. Most joins lie close together, and to scale their points would cover one another.
  const forks = root.descendants().filter(({ children }) => children);
  const heights = d3.sort(forks.map(({ data }) => data.height));
  const across = d3.scaleLinear([0, Math.max(1, heights.length - 1)], [width - 2 * MARGIN, MARGIN]);
  root.eachAfter((node) => {
    node.x = node.children ? across(d3.bisectLeft(heights, node.data.height)) : width;
    node.y = node.children ? d3.mean(node.children, ({ y }) => y) : (leaves.indexOf(node) + 0.5) * step;
  });
  const isChosen = ({ data }) => data.topics.every((id) => chosen.includes(id));

  const svg = d3.create("svg").attr("class", "dendrogram").attr("width", width).attr("height", leaves.length * step);
  svg.attr("role", "img").attr("aria-label", _("The tree of topics"));
  const lines = svg.append("g").selectAll("path").data(root.links()).join("path");
  lines.attr("d", ({ source, target }) => `M${source.x},${source.y}V${target.y}H${target.x}`);
  lines.classed("chosen", ({ source }) => isChosen(source));
  const points = svg.append("g").selectAll("circle").data(forks).join("circle").classed("chosen", isChosen);
  points.attr("cx", ({ x }) => x).attr("cy", ({ y }) => y).attr("r", 3.5);
  points.on("click", (event, { data }) => (hideTooltip(), onChoose(data.topics))).on("pointerleave", hideTooltip);
  points.on("pointermove", (event, { data }) => showTooltip(event, el("strong", {}, branchName(data.topics))));
  return svg.node();
}

export const branchName = ({ length }) => ngettext("A branch of %(count)s topic", "A branch of %(count)s topics", length);

/** The smallest branch that holds these topics and some more. */
export function widerBranch(branch, ids) {
  if (!branch || branch.topics.length <= ids.length || !ids.every((id) => branch.topics.includes(id))) return null;
  return branch.children.map((child) => widerBranch(child, ids)).find(Boolean) ?? branch;
}
