// Django's JavaScript catalogue, with %(name)s placeholders filled in.
// xgettext does not look inside template literals, so keep calls to these outside them.

const { django } = globalThis;

export const language = document.documentElement.lang;

/** A string; or, if any of `values` is a node or an array, an array of children for `el` or `fill`. */
export function _(message, values = {}) {
  return interpolate(django.gettext(message), values);
}

/** The form that suits `count`, which is offered to it as %(count)s. */
export function ngettext(singular, plural, count, values = {}) {
  return interpolate(django.ngettext(singular, plural, count), { count: count.toLocaleString(language), ...values });
}

function interpolate(message, values) {
  const parts = message.split(/%\((\w+)\)s/).map((part, index) => (index % 2 ? values[part] : part));
  return parts.some((part) => typeof part === "object") ? parts : parts.join("");
}
