// Follows a worker's progress, but never takes away a form that is being filled in.
let touched = false;
document.addEventListener("click", ({ target }) => (touched ||= target.matches("input")));
setInterval(() => touched || document.hidden || location.reload(), 3000);
