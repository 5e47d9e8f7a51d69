// Stands in for one Foundry client, and loads the module as its manifest says.

import "./clock.js";
import * as terms from "./dice.js";
import { Actor, ChatMessage, MODE, modeNamed, randomID, Setting, User } from "./documents.js";
import * as objects from "./objects.js";
import { DialogV2, drawChat, notifications, offerMenus } from "./windows.js";

const { server } = parent;
const { user, browser } = Object.fromEntries(new URLSearchParams(location.search));
const [documents, listeners, registered] = [new Map(), {}, { [`core.${MODE}`]: { default: modeNamed("publicroll") } }];
server.browsers[browser] ??= {};
const storage = server.browsers[browser];

const on = (name, listener) => Object.assign(listeners, { [name]: [...(listeners[name] ?? []), listener] });
function callAll(name, ...values) {
  for (const listener of listeners[name] ?? []) listener(...values);
}

/** Like Foundry's, it iterates over values. */
function collection(kind, more) {
  const all = () => [...documents.values()].filter(({ uuid }) => uuid.startsWith(`${kind}.`));
  return {
    get contents() {
      return all();
    },
    get size() {
      return all().length;
    },
    get: (id) => documents.get(`${kind}.${id}`),
    has: (id) => documents.has(`${kind}.${id}`),
    filter: (test) => all().filter(test),
    some: (test) => all().some(test),
    [Symbol.iterator]: () => all().values(),
    ...more,
  };
}

const settings = {
  register(scope, key, config) {
    registered[`${scope}.${key}`] = config;
  },
  get(scope, key) {
    const name = `${scope}.${key}`;
    return JSON.parse(storage[name] ?? documents.get(`Setting.${key}`)?.value ?? "null") ?? registered[name].default;
  },
  async set(scope, key, given) {
    const [config, value, uuid] = [registered[`${scope}.${key}`], JSON.stringify(given), `Setting.${key}`];
    if (config.scope === "world") {
      return documents.get(uuid)?.update({ value }) ?? game.ask({ action: "create", uuid, data: { scope, value } });
    }
    storage[`${scope}.${key}`] = value;
    config.onChange?.();
  },
};

function make(uuid, source) {
  documents.set(uuid, new { Actor, ChatMessage, Setting, User }[uuid.split(".").at(-2)](uuid, source));
}

const handlers = {
  modified({ action, uuid, data, options, user }) {
    if (action === "create") make(uuid, data);
    const document = documents.get(uuid);
    if (action === "update") document.updateSource(data);
    if (action === "delete") documents.delete(uuid);
    if (document instanceof Setting) registered[`${document.scope}.${document.id}`].onChange?.();
    if (document instanceof ChatMessage) drawChat();
    callAll(action + document.constructor.name, document, ...(action === "update" ? [data] : []), options, user);
  },
  activity({ user, active }) {
    const changed = game.users.get(user);
    if (changed.active !== active) callAll("userConnected", Object.assign(changed, { active }), active);
  },
  packet: ({ name, packet, sender }) => callAll(name, packet, sender),
};

// Whatever passes between a client and the server takes a moment, and keeps its order.
const moment = () => new Promise((resolve) => setTimeout(resolve, 1));
const early = [];
let hear = (...news) => early.push(news);
const client = { user, browser, unsent: 0, hear: (...news) => hear(...news) };

Object.assign(globalThis, {
  Actor,
  ChatMessage,
  Roll: terms.Roll,
  MODE,
  modeNamed,
  Hooks: { on, once: on, callAll },
  ui: { notifications },
  foundry: {
    applications: { api: { DialogV2 } },
    dice: { terms },
    utils: {
      ...objects,
      randomID,
      fromUuidSync(uuid) {
        const found = documents.get(uuid) ?? null;
        if (found?.token?.actorLink) throw new Error("A linked token has no actor of its own.");
        return found;
      },
      escapeHTML: (text) => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`),
      debounce(work, milliseconds) {
        let timer;
        return () => {
          clearTimeout(timer);
          timer = setTimeout(work, milliseconds);
        };
      },
    },
  },
  game: {
    documents,
    settings,
    world: { id: "barrow" },
    actors: collection("Actor"),
    messages: collection("ChatMessage"),
    users: collection("User", {
      getDesignatedUser: (test) => game.users.filter(test).sort((a, b) => b.role - a.role)[0] ?? null,
    }),
    scenes: {
      get: (id) => ({ tokens: { get: (token) => collection(`Scene.${id}.Token.${token}`).contents[0]?.token } }),
    },
    socket: { on, emit: (...packet) => server.relay(client, ...packet) },
    async ask(request) {
      client.unsent++;
      await moment();
      client.unsent--;
      server.modify(client, request);
      await moment();
    },
  },
});

const world = server.join(client);
for (const [uuid, source] of Object.entries(world.documents)) make(uuid, source);
for (const each of game.users) each.active = world.active.includes(each.id);
game.user = game.users.get(user);

const { esmodules, styles } = await (await fetch("module/module.json")).json();
for (const path of styles)
  document.head.insertAdjacentHTML("beforeend", `<link rel="stylesheet" href="module/${path}">`);
for (const path of esmodules) await import(`./module/${path}`);
callAll("init");
callAll("setup");
drawChat();
offerMenus();
for (const [kind, news] of early) handlers[kind](JSON.parse(news));
hear = (kind, news) => setTimeout(handlers[kind], 0, JSON.parse(news));
callAll("ready");
frameElement.onReady();
