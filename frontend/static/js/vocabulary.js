// What the API's values are called, and their colours.

import { number } from "./format.js";
import { _ } from "./i18n.js";

// Vermilion against blue, which colour-blind readers can tell apart. base.css has the same three.
export const SENTIMENTS = {
  negative: { name: _("Negative"), colour: "#c8492b" },
  neutral: { name: _("Neutral"), colour: "#c5cbd3" },
  positive: { name: _("Positive"), colour: "#3a84b8" },
};

export const CREDIBILITIES = {
  factual: _("Verified and factual"),
  administrative: _("Verified administratively"),
  unverified: _("Unverified"),
  government: _("Government"),
  unknown: _("Verification unknown"),
};

/** What a period lacks, if anything. */
export function shortfall({ coverage, days, days_collected: collected }) {
  if (coverage === "running") return _("Still running.");
  if (!collected) return _("Not collected.");
  if (collected < days) return _("%(collected)s of %(days)s days collected.", { collected: number(collected), days: number(days) });
  return coverage === "incomplete" ? _("A source cut its list short, so some headlines may be missing.") : null;
}

/** Whether nothing is known of a period, as against there being no news in it. */
export const isGap = (period, headlines = period.headlines) => !period.days_collected && !headlines;

export const INK = "#1b2733";
export const MUTED = "#5a6673";
export const BORDER = "#8b95a1";
