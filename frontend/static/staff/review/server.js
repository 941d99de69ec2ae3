// The review screen's calls. Saves go one after another, so that they arrive in the order of the keys.

export class Refusal extends Error {
  constructor(status, { error, cards = [] }) {
    super(error);
    Object.assign(this, { status, cards });
  }
}

export function connect(urls, token) {
  // Not randomUUID, which browsers offer only on HTTPS and localhost.
  const holder = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
  let last = Promise.resolve();

  async function call(name, body) {
    const response = await fetch(urls[name], {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": token() },
      body: JSON.stringify(body),
      redirect: "error", // To the sign-in page.
      keepalive: true,
    });
    const answer = await response.json();
    if (!response.ok) throw new Refusal(response.status, answer);
    return answer;
  }

  return {
    call,
    take: (count, first) => call("take", { holder, count, first }),
    leave: () => call("leave", { holder }),
    inTurn: (job) => (last = last.then(job)),
  };
}
