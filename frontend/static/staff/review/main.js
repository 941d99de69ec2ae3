// Wires keys and buttons to a session. Every key presses the button that shows it.
import { provincePicker } from "./picker.js";
import { connect, Refusal } from "./server.js";
import { Session } from "./session.js";
import { $, draw } from "./view.js";

const setup = JSON.parse($("setup").textContent);
// The cookie first, because signing in again changes it.
const token = () =>
  document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
const server = connect(setup.urls, token);
const session = new Session(setup, server, { changed: () => draw(session), failed: warn });

function warn(error, kind, returned) {
  // That an answer was lost matters more than the fetch that failed with it.
  if (kind === "unloaded" && warn.kind === "unsaved" && !$("notice").hidden) return;
  const texts = $("notice").dataset;
  const cause = error instanceof Refusal ? error.message : texts[kind];
  Object.assign($("notice"), { textContent: returned ? `${cause} ${texts.returned}` : cause, hidden: false });
  Object.assign(warn, { kind, at: Date.now() });
}

provincePicker($("province"), $("suggestions"), setup, (code) => session.addProvince(code));

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-command]");
  if (!button) return;
  if (Date.now() - warn.at > 8000) $("notice").hidden = true;
  button.blur(); // Or Enter would press it again, on the next headline.
  session[button.dataset.command](button.value);
});

document.addEventListener("keydown", (event) => {
  const { target, repeat, ctrlKey, metaKey, altKey } = event;
  const key = event.key.toLowerCase();
  if (repeat || ctrlKey || metaKey || altKey || target.matches("input, select")) return;
  if (key === "enter" && target.matches("a, button")) return;
  const buttons = [...document.querySelectorAll("button[data-key]")];
  const button = buttons.find((each) => each.dataset.key === key && !each.closest("[hidden]"));
  if (button) button.click();
  else if (key === "p" && session.card) $("province").focus();
  else if (key === "backspace" && session.card) $("tags").lastElementChild?.click();
  else return;
  event.preventDefault();
});

addEventListener("beforeunload", (event) => session.unsaved && event.preventDefault());
addEventListener("pagehide", server.leave);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
session.fill(setup.first);
