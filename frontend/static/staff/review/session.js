// One reviewer's run through the queue. The screen moves on at once, and the server catches up.
import { Refusal } from "./server.js";

const AHEAD = 12;
const PROVINCES = "provinces";

export class Session {
  cards = []; // The first is on screen.
  steps = []; // What can be undone, oldest first.
  unsaved = 0;
  exhausted = false;
  #fetching = false;

  constructor(setup, server, { changed, failed }) {
    Object.assign(this, { setup, server, changed, failed });
  }

  get card() {
    return this.cards[0];
  }

  get done() {
    return this.steps.filter((step) => step.answer).length;
  }

  // The labels that Confirm would save, or null where there is nothing to confirm.
  get chosen() {
    const { draft, words, model } = this.card;
    return draft ?? words[this.setup.set] ?? model ?? (this.setup.multi ? [] : null);
  }

  async fill(first = null) {
    if (this.#fetching || this.exhausted || this.cards.length > AHEAD / 2) return;
    this.#fetching = true;
    try {
      const { cards } = await this.server.take(AHEAD, first);
      const unseen = cards.filter(({ id }) => !this.cards.some((card) => card.id === id));
      this.cards.push(...unseen.map((card) => ({ ...card, confirmed: card, waiting: 0 })));
      this.exhausted = cards.length === 0;
    } catch (error) {
      this.failed(error, "unloaded");
      return;
    } finally {
      this.#fetching = false;
    }
    this.changed();
    if (!this.card) this.fill();
  }

  async again() {
    await this.server.leave().catch((error) => this.failed(error, "unloaded"));
    this.exhausted = false;
    this.fill();
  }

  choose(label) {
    if (!this.setup.multi) return this.#answer({ [this.setup.set]: [label] });
    const others = this.chosen.filter((chosen) => chosen !== label);
    this.card.draft = others.length < this.chosen.length ? others : [...others, label];
    this.changed();
  }

  confirm() {
    if (this.chosen) this.#answer({ [this.setup.set]: this.chosen });
  }

  offTopic() {
    const { field, word } = this.setup.offTopic;
    if (this.card.words[field]) this.#save({ card: this.card }, { [field]: null });
    else this.#answer({ [field]: word });
  }

  skip() {
    this.steps.push({ card: this.cards.shift() });
    this.#moved();
  }

  copies() {
    this.card.withCopies = this.card.copies > 0 && !this.card.withCopies;
    this.changed();
  }

  addProvince(code) {
    if (!this.#placed().includes(code)) this.#place([...this.#placed(), code]);
  }

  removeProvince(code) {
    this.#place(this.#placed().filter((placed) => placed !== code));
  }

  undo() {
    const step = this.steps.pop();
    if (!step) return;
    const back = [step.card, ...(step.copies ?? [])];
    this.cards = [...back, ...this.cards.filter((card) => !back.includes(card))];
    this.#send(step.card, () => step.batch && this.server.call("undo", { id: step.card.id, batch: step.batch }));
  }

  // An outlet's region is only a guess, so it does not become staff's word by standing there.
  #placed() {
    return this.card.tags.filter((tag) => tag.basis !== "outlet").map((tag) => tag.code);
  }

  #place(codes) {
    const { card } = this;
    const basis = (code) => (card.tags.some((tag) => tag.code === code && tag.basis === "named") ? "named" : "staff");
    card.tags = codes.map((code) => ({ code, basis: basis(code) }));
    this.#save({ card }, { [PROVINCES]: codes });
  }

  #answer(changes) {
    const card = this.cards.shift();
    const copies = card.withCopies ? this.cards.filter(({ story }) => story === card.story) : [];
    this.cards = this.cards.filter((other) => !copies.includes(other));
    this.#save({ card, copies, answer: changes }, changes);
  }

  #save(step, changes) {
    const { card } = step;
    const copies = Boolean(card.withCopies && step.answer);
    this.steps.push(step);
    this.#send(card, async () => {
      const provinces = copies && card.words[PROVINCES] ? { [PROVINCES]: card.words[PROVINCES] } : {};
      const body = { id: card.id, changes: { ...provinces, ...changes }, seen: card.words, copies };
      try {
        const answer = await this.server.call("save", body);
        step.batch = answer.batch;
        return answer;
      } catch (error) {
        this.steps = this.steps.filter((other) => other !== step);
        throw error;
      }
    });
  }

  #send(card, request) {
    this.unsaved += 1;
    card.waiting += 1;
    this.server.inTurn(async () => {
      try {
        this.#update(card, (await request())?.cards?.[0]);
      } catch (error) {
        const gone = error instanceof Refusal && error.status === 404;
        this.#update(card, error.cards?.[0] ?? card.confirmed);
        // Second in line: the key that is on its way down is meant for the headline on screen.
        if (!gone && !this.cards.includes(card)) this.cards.splice(1, 0, card);
        this.failed(error, "unsaved", !gone && card !== this.card);
      }
      card.waiting -= 1;
      this.unsaved -= 1;
      this.changed();
    });
    this.#moved();
  }

  #update(card, fresh) {
    if (!fresh) return;
    // Later edits of the provinces, still on their way, stay on screen.
    Object.assign(card, card.waiting > 1 ? { words: fresh.words } : fresh);
    card.confirmed = fresh;
  }

  #moved() {
    this.changed();
    this.fill();
  }
}
