// Draws a session into the page's own elements. Headlines only ever go in as text.

const COMING = 3;
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

export const $ = (id) => document.getElementById(id);

export function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

export function draw(session) {
  const { card } = session;
  $("desk").hidden = !card;
  $("finished").hidden = Boolean(card) || !session.exhausted;
  $("done").textContent = session.done;
  $("saving").hidden = session.unsaved === 0;
  for (const button of document.querySelectorAll("[data-command=undo]")) button.disabled = !session.steps.length;
  if (!card) return;

  if ($("desk").dataset.headline !== String(card.id)) drawRecord(card);
  $("off-topic").hidden = !card.words[session.setup.offTopic.field];
  $("copies").ariaPressed = String(Boolean(card.withCopies));
  drawLabels(session);
  drawTags(session);
  const coming = session.cards.slice(1, 1 + COMING);
  $("coming").hidden = !coming.length;
  $("coming").lastElementChild.replaceChildren(...coming.map(line));
  drawLast(session);
}

const line = ({ title }) => element("li", title.map(({ text }) => text).join(""));

// What the last key did, so that a slip of the finger is noticed.
function drawLast({ steps, card, setup }) {
  const step = steps.findLast((each) => each.card !== card);
  $("last").hidden = !step;
  if (!step) return;
  const { skipped, offTopic, none } = $("last").dataset;
  const labels = step.answer?.[setup.set];
  const buttons = [...$("labels").children].filter(({ value }) => labels?.includes(value));
  const names = buttons.map((button) => button.querySelector(".name").textContent).join(", ") || none;
  const row = line(step.card);
  row.prepend(element("span", labels ? names : step.answer ? offTopic : skipped, { className: "badge" }));
  $("last").lastElementChild.replaceChildren(row);
}

function drawRecord(card) {
  $("desk").dataset.headline = card.id;
  $("title").replaceChildren(
    ...card.title.map(({ text, kind, note }) => {
      if (!kind) return text;
      const mark = element("mark", text, { className: kind });
      mark.dataset.note = note;
      return mark;
    }),
  );
  $("outlet").textContent = card.outlet;
  $("day").textContent = card.day;
  Object.assign($("article"), { href: card.url, hidden: !card.url });
  $("form").href = card.form;
  $("copies").hidden = !card.copies;
  $("copies").lastElementChild.textContent = `+${card.copies}`;
}

function drawLabels({ card, chosen, setup }) {
  for (const button of $("labels").children) {
    button.ariaPressed = String(Boolean(chosen?.includes(button.value)));
    button.querySelector(".model").hidden = !card.model?.includes(button.value);
    button.querySelector(".staff").hidden = !card.words[setup.set]?.includes(button.value);
  }
  document.querySelector("[data-command=confirm]").disabled = !chosen;
  $("sureness").hidden = card.confidence === null;
  $("meter").value = card.confidence ?? 0;
  $("sureness").lastElementChild.textContent = percent.format(card.confidence);
}

function drawTags({ card, setup }) {
  const { remove, outlet } = $("tags").dataset;
  $("tags").replaceChildren(
    ...card.tags.map(({ code, basis }) => {
      const name = setup.provinces[code];
      const chip = element("button", name, { type: "button", className: basis, value: code });
      chip.dataset.command = "removeProvince";
      chip.title = chip.ariaLabel = `${remove} ${name}`;
      if (basis === "outlet") chip.append(element("small", outlet));
      return chip;
    }),
  );
}
