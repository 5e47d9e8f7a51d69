// One member's view of one session, kept up to date. The panels read it, and listen to it.

import { Mirror } from "../../client/index.js";
import { nameOf } from "../characters/roster.js";
import { last } from "../lists.js";
import { BlindRolls } from "./blind.js";

/** @import { Announcements, Catalogue, SessionApi } from "#page" */

/**
 * The client's mirror, with what the page asks of it. It passes on `events`, `connection` and `reset`, and `change` as
 * `state`. The panels ask each other for things through it too: `show-past` and `follow-from`, with a `seq`.
 */
export class Table extends EventTarget {
  /**
   * A revealed event keeps the `visibility` that it was hashed with, so only the reveals tell.
   * @type {Set<number>}
   */
  revealed = new Set();
  /** The latest event heard that changes how earlier ones read: one of a ruling, or a reveal. */
  revisedAt = 0;
  #mirror;
  #everyAction;
  /** @type {Set<keyof Announcements>} */
  #heard = new Set();

  /** @param {SessionApi} api @param {Catalogue} catalogue */
  static async join(api, catalogue) {
    // The log's panel holds its own events, since it filters and pages them.
    const table = new Table(api, catalogue, await Mirror.open(api, { events: 0 }));
    await table.#readReveals();
    return table;
  }

  /** @param {SessionApi} api @param {Catalogue} catalogue @param {Mirror} mirror */
  constructor(api, catalogue, mirror) {
    super();
    this.api = api;
    this.catalogue = catalogue;
    this.#mirror = mirror;
    const { session } = mirror;
    const uninstalled = { name: session.system, credit: "This rulebook is not installed on the server.", lists: {} };
    /** @type {Pick<Api.SystemView, "name" | "credit" | "lists">} */
    this.system = catalogue.systems.find((system) => system.id === session.system) ?? uninstalled;
    this.actions = catalogue.gameActions(session.system);
    this.#everyAction = [...this.actions, ...catalogue.otherActions()];
    this.blindRolls = new BlindRolls(this);
  }

  /** @param {AbortSignal} signal */
  follow(signal) {
    this.#mirror.on("events", (events) => {
      const revisions = events.filter(({ data }) => /^(rewind\.|action\.revealed)/.test(data.type));
      this.#noteReveals(revisions);
      this.revisedAt = revisions.at(-1)?.seq ?? this.revisedAt;
      this.announce("events", events);
      // The state may have been read before the stream told of them, and then no `change` follows.
      if (revisions.length > 0 && last(events).seq <= this.session.head.seq) this.announce("state");
    });
    this.#mirror.on("change", () => this.announce("state"));
    this.#mirror.on("reset", () => this.announce("reset"));
    this.#mirror.on("connection", (isLive) => {
      this.announce("connection", isLive);
      if (isLive) this.announce("state"); // a panel whose own read failed tries again
    });
    return this.#mirror.follow({ signal });
  }

  /** @type {<Name extends keyof Announcements>(name: Name, listener: (detail: Announcements[Name]) => void) => void} */
  on(name, listener) {
    this.#heard.add(name);
    this.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @type {<Name extends keyof Announcements>(name: Name, detail?: Announcements[Name]) => void} */
  announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /**
   * Whether any panel would answer this request. A frame may leave panels out.
   * @param {keyof Announcements} name
   */
  hears(name) {
    return this.#heard.has(name);
  }

  /**
   * Runs `draw` now, and whenever the state has been read again.
   * @param {() => void} draw
   */
  watch(draw) {
    draw();
    this.on("state", draw);
  }

  /**
   * This table with another session, such as an earlier one, for forms to take their choices from.
   * @param {Api.SessionView} session
   */
  with(session) {
    const { me, disputes } = this.#mirror;
    return new Table(this.api, this.catalogue, /** @type {Mirror} */ ({ me, disputes, session }));
  }

  get me() {
    return this.#mirror.me;
  }

  get session() {
    return this.#mirror.session;
  }

  get isGm() {
    return this.me.role === "gm";
  }

  get mayPlay() {
    return this.me.role !== "spectator";
  }

  get mayEnterFaces() {
    return this.session.table_dice === "everyone" || (this.session.table_dice === "gm" && this.isGm);
  }

  get openDisputes() {
    return this.#mirror.disputes;
  }

  /** @param {Api.CharacterView} character */
  controls(character) {
    return this.isGm || character.owner === this.me.id;
  }

  /** @param {Api.Event} event */
  isHidden(event) {
    return event.visibility !== "public" && !this.revealed.has(event.seq);
  }

  /** @param {{ type: string } | undefined} command */
  gameAction(command) {
    return this.#everyAction.find((action) => action.command === command?.type);
  }

  /** @param {unknown} id */
  character(id) {
    return this.session.characters.find((character) => character.id === id);
  }

  /** @param {string} id */
  characterName(id) {
    const character = this.character(id);
    return character ? nameOf(this, character) : id;
  }

  /** @param {string} id */
  memberName(id) {
    if (id === "operator") return "The operator";
    return [...this.session.members, ...this.session.former_members].find((member) => member.id === id)?.name ?? id;
  }

  /**
   * Who did something, and the GM who asked on their behalf.
   * @param {{ actor: string, via?: string }} deed
   */
  byline({ actor, via }) {
    return via ? `${this.memberName(actor)} via ${this.memberName(via)}` : this.memberName(actor);
  }

  /** @param {Api.Event[]} events */
  #noteReveals(events) {
    for (const { data } of events) {
      if (data.type === "action.revealed") for (const seq of data.seqs) this.revealed.add(seq);
    }
  }

  async #readReveals(after = 0) {
    const page = await this.api.get("/events", { type: "action.revealed", limit: 1000, after });
    this.#noteReveals(page.items);
    if (page.has_more) await this.#readReveals(page.next);
  }
}
