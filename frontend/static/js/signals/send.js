// What staff change through the API.

import { apiUrl } from "../api.js";
import { byId } from "../dom.js";
import { _, language } from "../i18n.js";

/** Only pages for staff who may act have this. */
export const token = byId("staff")?.dataset.token;

/** The reply. What it throws has a message that is fit to show. */
export async function send(method, path, parameters, body = {}) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token, "Accept-Language": language };
  const response = await fetch(apiUrl(path, parameters), { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error(_("The server cannot be reached. Check your connection."));
  });
  const reply = await response.json().catch(() => ({}));
  if (response.ok) return reply;
  throw new Error(Object.values(reply).flat().join(" ") || _("The server could not answer."));
}
