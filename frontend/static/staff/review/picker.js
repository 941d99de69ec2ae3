// A box that turns a few typed letters into a province.
import { element } from "./view.js";

const SHOWN = 6;
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[^a-z0-9]/g, "");

// `names` pairs a name with its province's code, the best known first. Whole names beat beginnings.
export function suggest(names, text) {
  const typed = fold(text);
  if (!typed) return [];
  const found = new Map();
  for (const matches of [(key) => key === typed, (key) => key.startsWith(typed), (key) => key.includes(typed)]) {
    for (const [name, code] of names) if (!found.has(code) && matches(fold(name))) found.set(code, name);
  }
  return [...found].slice(0, SHOWN);
}

export function provincePicker(input, list, { names, provinces }, picked) {
  let options = [];
  let active = 0;

  function draw() {
    const rows = options.map(([code, name], index) => {
      const row = element("li", provinces[code], { id: `option-${index}`, role: "option" });
      row.ariaSelected = String(index === active);
      if (name !== provinces[code]) row.append(element("small", name));
      row.addEventListener("mousedown", () => close(code));
      return row;
    });
    list.replaceChildren(...(rows.length || !input.value ? rows : [element("li", list.dataset.none)]));
    input.ariaExpanded = String(rows.length > 0);
    input.setAttribute("aria-activedescendant", rows[active]?.id ?? "");
  }

  function close(code) {
    input.blur();
    if (code) picked(code);
  }

  function search() {
    [options, active] = [suggest(names, input.value), 0];
    draw();
  }

  input.addEventListener("input", search);
  input.addEventListener("blur", () => {
    input.value = "";
    search();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && options.length) {
      active = (active + step + options.length) % options.length;
      draw();
    } else if (event.key === "Escape" || (event.key === "Enter" && !input.value)) close();
    else if (event.key === "Enter" && options.length) close(options[active][0]);
    else return;
    event.preventDefault();
  });
}
