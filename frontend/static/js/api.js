// Requests to /api/v1/.

import { _, language } from "./i18n.js";
import { query } from "./state.js";

// Long enough that moving the slider does not fetch the timeline again.
const REMEMBER_MS = 20_000;

const replies = new Map();

/** A failure whose message is fit to show. */
export class Problem extends Error {}

export function apiUrl(path, parameters = {}) {
  return `${document.body.dataset.api}${path}?${query(parameters)}`;
}

export function forgetReplies() {
  replies.clear();
}

/** The reply at `url`. Once `signal` is aborted this throws, so a slow reply never reaches the page. */
export async function fetchJson(url, signal) {
  const reply = replies.get(url) ?? (await request(url, signal));
  signal?.throwIfAborted();
  if (!replies.has(url)) {
    replies.set(url, reply);
    setTimeout(() => replies.delete(url), REMEMBER_MS);
  }
  return reply;
}

async function request(url, signal) {
  const response = await fetch(url, { signal, headers: { "Accept-Language": language } }).catch(() => {
    throw new Problem(_("The server cannot be reached. Check your connection."));
  });
  if (response.ok) return response.json();
  if (response.status === 429) throw new Problem(_("Too many requests. Wait a moment."));
  if (response.status >= 500) throw new Problem(_("The server could not answer."));
  const reasons = Object.entries(await response.json().catch(() => ({})));
  const reason = reasons.map(([name, why]) => (name === "detail" ? why : `${name}: ${why}`)).join(" ");
  throw new Problem(_("This view cannot be shown. %(reason)s", { reason }));
}
