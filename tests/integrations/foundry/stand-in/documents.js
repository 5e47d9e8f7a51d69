// Foundry 13's documents. The `pre` hooks run on the client that asks; the others on every client.

import { Roll } from "./dice.js";
import { copy, diff, expand, getProperty, merge } from "./objects.js";

export const randomID = () => crypto.randomUUID().replaceAll("-", "").slice(-16);

// Foundry 14 has renamed the roll modes, their setting, and the method that applies one.
const is14 = parent.server.core >= 14;
export const MODE = is14 ? "messageMode" : "rollMode";
export const modeNamed = (mode) => (is14 ? mode.replace("roll", "") : mode);
const APPLY = is14 ? "applyMode" : "applyRollMode";

class Document {
  constructor(uuid, source) {
    Object.assign(this, { uuid, id: uuid.split(".").at(-1), source: { flags: {}, ...source } });
    this.updateSource({});
  }

  updateSource(changes) {
    const { author, rolls, ...fields } = merge(this.source, changes);
    Object.assign(this, fields);
  }

  async update(flat, options = {}) {
    const changes = expand(flat);
    Hooks.callAll(`preUpdate${this.constructor.name}`, this, changes, options, game.user.id);
    const data = diff(this.source, copy(changes));
    if (!data) return undefined;
    await game.ask({ action: "update", uuid: this.uuid, data, options });
    return this;
  }

  delete() {
    return game.ask({ action: "delete", uuid: this.uuid });
  }

  getFlag(scope, key) {
    return getProperty(this.flags[scope], key);
  }

  setFlag(scope, key, value) {
    return this.update({ flags: { [scope]: { [key]: value } } });
  }

  unsetFlag(scope, key) {
    return this.update({ [`flags.${scope}.${key}`.replace(/[^.]+$/, "-=$&")]: null });
  }
}

export class Setting extends Document {}

export class User extends Document {
  get isGM() {
    return this.role >= 3;
  }
}

export class Actor extends Document {
  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user));
  }

  testUserPermission(user) {
    return user.isGM || this.owners.includes(user.id);
  }

  /** As in dnd5e, any fall in hit points asks for a concentration save, unless the update says not to. */
  async update(changes, options = {}) {
    const before = this.system?.attributes?.hp.value;
    const updated = await super.update(changes, options);
    const isDamage = this.system?.attributes?.hp.value < before && options.dnd5e?.concentrationCheck !== false;
    if (isDamage) this.concentrationSaves = (this.concentrationSaves ?? 0) + 1;
    return updated;
  }

  /** As dnd5e does it. */
  applyDamage(amount, options) {
    const { value, max, temp } = this.system.attributes.hp;
    const fromTemp = Math.min(temp ?? 0, Math.max(amount, 0));
    const updates = { "system.attributes.hp.value": Math.min(Math.max(value - amount + fromTemp, 0), max) };
    if (fromTemp) updates["system.attributes.hp.temp"] = temp - fromTemp;
    Hooks.callAll("dnd5e.preApplyDamage", this, amount, updates, options);
    return this.update(updates);
  }
}

export class ChatMessage extends Document {
  static async create(data, { keepId, ...options } = {}) {
    const source = { author: game.user.id, whisper: [], blind: false, rolls: [], speaker: {}, ...data };
    const message = new ChatMessage(`ChatMessage.${(keepId && data._id) || randomID()}`, source);
    if (options[MODE]) message.updateSource(ChatMessage[APPLY](copy(source), options[MODE]));
    Hooks.callAll("preCreateChatMessage", message, data, options, game.user.id);
    await game.ask({ action: "create", uuid: message.uuid, data: message.source, options });
    return game.messages.get(message.id);
  }

  static [APPLY](data, given = "roll") {
    const mode = (given === "roll" ? game.settings.get("core", MODE) : given).replace("roll", "");
    const gms = game.users.filter((user) => user.isGM).map(({ id }) => id);
    return Object.assign(data, { whisper: { public: [], self: [game.user.id] }[mode] ?? gms, blind: mode === "blind" });
  }

  /** As a game system's own dialog does it: no hook is told the mode. */
  static createIn(mode, data) {
    return ChatMessage.create(ChatMessage[APPLY](data, mode));
  }

  static getSpeakerActor({ scene, token, actor }) {
    return game.documents.get(`Scene.${scene}.Token.${token}.Actor.${actor}`) ?? game.actors.get(actor) ?? null;
  }

  get author() {
    return game.users.get(this.source.author) ?? null;
  }

  get rolls() {
    return this.source.rolls.map((roll) => new Roll(roll));
  }

  toObject() {
    return { ...copy(this.source), _id: this.id, timestamp: this.source.timestamp ?? this._stats.createdTime };
  }

  get isRoll() {
    return this.rolls.length > 0;
  }

  get isAuthor() {
    return this.author === game.user;
  }

  get isContentVisible() {
    return this.whisper.length === 0 || this.whisper.includes(game.user.id) || (this.isAuthor && !this.blind);
  }

  render() {
    if (!this.isRoll && !this.isContentVisible) return [];
    const results = this.rolls.map(({ formula, total }) => `${formula} = ${total}`).join("; ");
    const html = Object.assign(document.createElement("li"), { className: "chat-message" });
    html.dataset.messageId = this.id;
    html.innerHTML = `<div class="message-content">${this.isContentVisible ? (this.content ?? results) : "???"}</div>`;
    Hooks.callAll("renderChatMessageHTML", this, html);
    return [html];
  }
}
