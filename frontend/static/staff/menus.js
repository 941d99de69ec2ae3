// Menus that act as soon as something is picked.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-go]")) location.search = target.value;
  else target.closest("form[data-submit]")?.requestSubmit();
});
