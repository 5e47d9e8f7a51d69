// The work of the one client that keeps the log. Every step may be cut short, and done again by another GM.

import { followChanges, Problem } from "../../client/index.js";
import { pending } from "./journal.js";
import { showAction, showNotice } from "./notices.js";
import { report } from "./reports.js";
import { loggedOf } from "./rolls.js";
import { ID, movePlace, place } from "./settings.js";
import { carryBack, catchUp, movedBesideHealth, movedHealth } from "./tracks.js";

/** @import * as Api from "../../client/api.js" */
/** @import { Log } from "./log.js" */
/** @import { Moved } from "./tracks.js" */

export const AWAY = "Rollbook does not answer. Play on: it catches up when it is back.";

export class Keeper {
  #signal;
  /** How far the log has been read. */
  #head = place()?.head;
  /** @type {(() => Promise<void>)[]} What has yet to reach the chat. */
  #unshown = [];
  /** @type {Moved[]} What has yet to reach the hit points. */
  #uncarried = [];
  #isDue = false;
  #isWorking = false;
  #trouble = "";

  /** @param {Log} log @param {AbortSignal} signal */
  constructor(log, signal) {
    this.log = log;
    this.#signal = signal;
  }

  /** Follows the log until the signal ends it. Rejects when the server refuses for good. */
  async run() {
    const { log } = this;
    /** @type {Moved[]} Those beyond `#head`. A round that ends meanwhile must not take them for carried. */
    const arriving = [];
    // The world's own position moves later, once a round has done all that the callbacks queued.
    const position = {
      load: () => this.#head,
      save: (/** @type {Api.Head} */ head) => {
        this.#head = head;
        this.#uncarried.push(...arriving.splice(0));
        this.wake();
      },
    };
    this.wake();
    await followChanges(log.seat, position, {
      signal: this.#signal,
      onAction: (now) => this.#unshown.push(() => showAction(log, now)),
      onHealth: (now) => arriving.push(...movedHealth(now)),
      onEvent: (event) => {
        this.#unshown.push(() => showNotice(log, event));
        arriving.push(...movedBesideHealth(event));
      },
      onLost: () => ui.notifications.warn(AWAY),
      onRestored: () => this.#startOver(),
    });
  }

  /** Something may have changed, on either side. */
  async wake() {
    this.#isDue = true;
    if (this.#isWorking) return;
    this.#isWorking = true;
    while (this.#isDue && !this.#signal.aborted) {
      this.#isDue = false;
      await this.#round().catch((error) => this.#warn(error));
    }
    this.#isWorking = false;
  }

  /** Foundry's deeds go first, each by its difference, so that the log's hit points include them when they come back. */
  async #round() {
    const { log } = this;
    for (; this.#unshown.length > 0; this.#unshown.shift()) {
      this.#signal.throwIfAborted();
      await this.#unshown[0]();
    }
    for (const each of pending()) await report(log, each);

    // Hit points can be compared only while nothing is under way. Whatever is, brings another round.
    await log.read();
    const { head, closed } = log.session;
    const isAtRest = () => !this.#isDue && !this.#signal.aborted && head.hash === this.#head?.hash;
    for (const moved of [...this.#uncarried]) {
      if (isAtRest()) await carryBack(log, moved);
    }
    if (!isAtRest()) return;
    this.#uncarried = [];
    this.#trouble = "";
    if (place()?.head.hash !== head.hash) await movePlace({ head });
    if (isAtRest() && !closed) await catchUp(log);
  }

  /** A backup may lack rolls that were logged, and may give their numbers to others. So each is looked for again. */
  async #startOver() {
    ui.notifications.warn("Rollbook's log was restored from a backup. The rolls in the chat are being logged again.");
    for (const message of game.messages.filter((each) => Object.keys(loggedOf(each)).length > 0)) {
      await message.unsetFlag(ID, "logged");
    }
    const { seq, hash } = await this.log.seat.get("/checkpoint");
    this.#head = { seq, hash };
  }

  /** @param {Error} error */
  #warn(error) {
    const isOvertaken = error instanceof Problem && error.code === "log_moved_on";
    if (this.#signal.aborted || isOvertaken || error.message === this.#trouble) return;
    this.#trouble = error.message;
    if (!(error instanceof Problem)) console.error(error);
    ui.notifications.warn(`Rollbook is waiting, and loses nothing. ${error.message}`);
  }
}
