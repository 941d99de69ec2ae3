// Numbers and dates in the page's language. Days are ISO strings, and are never shifted by a time zone.

import { _, language, ngettext } from "./i18n.js";

const locale = language === "en" ? "en-GB" : language;
const numbers = (options) => new Intl.NumberFormat(locale, options).format;
const dates = (options) => new Intl.DateTimeFormat(locale, { timeZone: "UTC", ...options });

const longDate = dates({ day: "numeric", month: "long", year: "numeric" });
const shortDate = dates({ day: "numeric", month: "short", year: "numeric" });
const monthAndYear = dates({ month: "long", year: "numeric" });
const jakartaTime = dates({ dateStyle: "medium", timeStyle: "short", timeZone: "Asia/Jakarta" });
const ticks = {
  day: dates({ day: "numeric", month: "short" }),
  month: dates({ month: "short" }),
  year: dates({ year: "numeric" }),
};
const signed = numbers({ maximumFractionDigits: 0, signDisplay: "exceptZero" });
const conjunction = new Intl.ListFormat(locale);

export const number = numbers({ maximumFractionDigits: 0 });
export const compact = numbers({ notation: "compact" });
export const rate = numbers({ maximumSignificantDigits: 2 });
export const estimate = (count) => `≈${rate(count)}`;
export const percent = numbers({ style: "percent" });
export const fine = numbers({ style: "percent", minimumFractionDigits: 1 });
export const sentence = (text) => text.replace(/^./u, (first) => first.toUpperCase());
export const headlines = (count) => ngettext("%(count)s headline", "%(count)s headlines", count);

/** "A, B and C", as an array of children, so that the items may be nodes. */
export function list(items) {
  const parts = conjunction.formatToParts(items.map((item, index) => String(index)));
  return parts.map(({ type, value }) => (type === "element" ? items[value] : value));
}

/** A difference between two shares, in percentage points and with its sign. */
export const points = (difference) => signed(difference * 100).replace("-", "−");
export const change = (difference) => ngettext("%(change)s point", "%(change)s points", Math.round(Math.abs(difference) * 100), { change: points(difference) });

export const interval = (low, high) => `${number(low * 100)}–${percent(high)}`;

export const day = (iso) => shortDate.format(new Date(iso));

export const moment = (iso) => _("%(time)s Jakarta time", { time: jakartaTime.format(new Date(iso)) });

/** Both days are included. A whole month goes by its name. */
export function period(from, to) {
  const [first, last] = [new Date(from), new Date(to)];
  if (!(first <= last)) return "";  // From a mistyped address: the API will say what is wrong.
  const wholeMonth = from.endsWith("-01") && from.slice(0, 7) === to.slice(0, 7) && addDays(to, 1).endsWith("-01");
  return wholeMonth ? monthAndYear.format(first) : longDate.formatRange(first, last);
}

export function addDays(iso, days) {
  return new Date(Date.parse(iso) + days * 24 * 60 * 60 * 1000).toISOString().slice(0, 10);
}

/** A label for a time axis: as coarse as the ticks around it allow. */
export function tick(date, index, all) {
  if (all.some((other) => other.getUTCDate() !== 1)) return ticks.day.format(date);
  return (date.getUTCMonth() === 0 ? ticks.year : ticks.month).format(date);
}
