// Nodes are built, never parsed, so whatever the API sends stays text.

export const byId = (id) => document.getElementById(id);

const present = (child) => child !== null && child !== undefined && child !== false;

/** An element. Attributes named on… are listeners; attributes and children that are null or false are left out. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (present(value)) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter(present));
  return node;
}

/** Replace a node's children. Keyboard focus moves to the new child with the same `data-key`. */
export function fill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  node.replaceChildren(...children.flat(Infinity).filter(present));
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** A link to another site, or only its text if the address is not http(s). */
export function outsideLink(url, ...children) {
  if (!/^https?:\/\//i.test(url ?? "")) return el("span", {}, children);
  return el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, children);
}

const ruler = document.createElement("canvas").getContext("2d");

/** For laying out SVG, whose text does not wrap or flow. */
export function textWidth(text, size, { weight = 400, family = getComputedStyle(document.body).fontFamily } = {}) {
  ruler.font = `${weight} ${size}px ${family}`;
  return ruler.measureText(text).width;
}

const drawings = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const { draw, width } = drawings.get(target);
    // A frame later, since drawing changes the size that is being observed.
    if (target.clientWidth !== width) requestAnimationFrame(() => drawings.get(target).draw === draw && fit(target, draw));
  }
});

/** Call `draw(width)` now, and again whenever `node` changes width. */
export function fit(node, draw) {
  const width = node.clientWidth;
  drawings.set(node, { draw, width });
  resizes.observe(node);
  if (width) draw(width);
}
