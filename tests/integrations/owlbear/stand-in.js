// One player's tab of a stand-in for Owlbear Rodeo. It answers the SDK's messages, and draws a plain map.
// As in the real one, a scene's calls fail while none is open, and local items outlive the token that they are attached
// to. The real sandbox is not documented, so this one allows little. The real popover is loaded with the room and only
// hidden, which `popover=kept` does; otherwise a closed one is thrown away, so that nothing can depend on it.

const query = Object.fromEntries(new URLSearchParams(location.search));
const connectionId = crypto.randomUUID();
const player = { id: query.id, connectionId, name: query.name, role: query.role, selection: undefined, metadata: {} };
const byId = (id) => document.getElementById(id);
const manifest = await (await fetch(query.manifest)).json();
if (manifest.name.length > 45 || manifest.description.length > 128) throw new Error("Owlbear would not install this.");
const frames = new Map(); // each frame's `ref`, and what it has subscribed to, by its window
const menus = new Map();
const heard = [];
let room = await (await fetch("room")).json();
let local = [];
let theme = query.theme;

const CALLS = {
  PLAYER_GET_NAME: () => player,
  PLAYER_GET_ROLE: () => player,
  PLAYER_GET_SELECTION: () => player,
  PLAYER_SET_METADATA: ({ update }) => Object.assign(player.metadata, update) && showPlayer(player),
  PARTY_GET_PLAYERS: () => ({ players: Object.values(room.party).filter((it) => it.connectionId !== connectionId) }),
  BROADCAST_SEND_MESSAGE: ({ channel, data }) => change({ broadcast: { channel, data, connectionId } }),
  NOTIFICATION_SHOW: () => ({ id: crypto.randomUUID() }),
  THEME_GET_THEME: () => ({ theme: { mode: theme } }),
  ROOM_GET_METADATA: () => room,
  ROOM_SET_METADATA: ({ update }) => change({ metadata: update }),
  ACTION_SET_BADGE_TEXT: ({ badgeText }) => byId("action").lastChild.replaceChildren(badgeText ?? ""),
  CONTEXT_MENU_CREATE: (menu, source) => menus.set(menu.id, { ...menu, source }) && draw(),
  POPOVER_OPEN: (popover) => byId("popover").replaceChildren(frame("picker", popover.url, popover)),
  POPOVER_CLOSE: () => byId("popover").replaceChildren(),
  SCENE_IS_READY: () => ({ ready: room.ready }),
};
const SCENE_CALLS = {
  SCENE_GRID_GET_DPI: () => room,
  SCENE_ITEMS_GET_ALL_ITEMS: () => room,
  SCENE_ITEMS_GET_ITEMS: ({ ids }) => ({ items: room.items.filter(({ id }) => ids.includes(id)) }),
  SCENE_ITEMS_UPDATE_ITEMS: ({ updates }) => change({ updates }),
  SCENE_LOCAL_GET_ALL_ITEMS: () => ({ items: local }),
  SCENE_LOCAL_ADD_ITEMS: ({ items }) => setLocal([...local, ...items]),
  SCENE_LOCAL_DELETE_ITEMS: ({ ids }) => setLocal(local.filter(({ id }) => !ids.includes(id))),
};
const SUBSCRIPTIONS = {
  PLAYER_SUBSCRIBE: ["PLAYER_EVENT_CHANGE", () => ({ player })],
  PARTY_SUBSCRIBE: ["PARTY_EVENT_CHANGE", CALLS.PARTY_GET_PLAYERS],
  THEME_SUBSCRIBE: ["THEME_EVENT_CHANGE", CALLS.THEME_GET_THEME],
  ROOM_METADATA_SUBSCRIBE: ["ROOM_METADATA_EVENT_CHANGE", () => ({ metadata: room.metadata })],
  SCENE_READY_SUBSCRIBE: ["SCENE_EVENT_READY_CHANGE", CALLS.SCENE_IS_READY],
  SCENE_ITEMS_SUBSCRIBE: ["SCENE_ITEMS_EVENT_CHANGE", () => ({ items: room.items })],
  SCENE_GRID_SUBSCRIBE: ["SCENE_GRID_EVENT_CHANGE", () => ({ grid: { dpi: room.dpi } })],
};

addEventListener("message", async ({ source, data: { id, data, ref, nonce } }) => {
  const caller = frames.get(source);
  if (!caller) return; // it has been closed since
  if (ref !== caller.ref) throw new Error(`${id} came with another frame's ref.`);
  heard.push({ id, data });
  const name = id.replace("OBR_", "");
  if (name === "BROADCAST_SUBSCRIBE") return caller.channels.add(data.channel);
  if (name in SUBSCRIPTIONS) return caller.told.set(name, JSON.stringify(SUBSCRIPTIONS[name][1]()));
  if (name.endsWith("_UNSUBSCRIBE")) return caller.told.delete(name.replace("_UN", "_"));
  if (refuses(name, data)) return tell(source, `${name}_ERROR${nonce}`, { error: { message: "Refused." } });
  tell(source, `${name}_RESPONSE${nonce}`, (await (CALLS[name] ?? SCENE_CALLS[name])(data, source)) ?? {});
});

function refuses(name, { update }) {
  if (name === "ROOM_SET_METADATA") return JSON.stringify({ ...room.metadata, ...update }).length > 16_384;
  return name in SCENE_CALLS ? !room.ready : Boolean(room.busy) && name.includes("_GET_");
}

const tell = (target, id, data) => target.postMessage({ id: `OBR_${id}`, data }, "*");

function frame(name, url, { width, height } = {}) {
  const src = `${url}?obrref=${btoa(`${location.origin} ${location.pathname.split("/")[1]}`)}`;
  const element = Object.assign(document.createElement("iframe"), { name, src, width, height });
  element.sandbox = "allow-scripts allow-same-origin";
  element.allow = manifest.permissions.map(({ name }) => name).join("; ");
  element.onload = () => {
    const ref = crypto.randomUUID();
    frames.set(element.contentWindow, { ref, told: new Map(), channels: new Set() });
    tell(element.contentWindow, "READY", { ref, userId: player.id });
  };
  return element;
}

async function change(body) {
  take(await (await fetch("room", { method: "POST", body: JSON.stringify(body) })).json());
}

const showPlayer = (shown) => change({ party: { [connectionId]: shown } });

function take(latest) {
  if (latest.version <= room.version) return;
  for (const { channel, ...message } of latest.sent.slice(room.sent.length)) {
    for (const [target, { channels }] of frames) {
      const isForIt = channels.has(channel) && message.connectionId !== connectionId;
      if (isForIt) tell(target, `BROADCAST_MESSAGE_${channel}`, message);
    }
  }
  room = latest;
  if (!room.ready) [local, player.selection] = [[], undefined];
  publish();
}

function setLocal(items) {
  local = items;
  draw();
}

function publish() {
  draw();
  for (const [target, { told }] of frames) {
    for (const [subscription, before] of told) {
      const [event, read] = SUBSCRIPTIONS[subscription];
      told.set(subscription, JSON.stringify(read()));
      if (told.get(subscription) !== before) tell(target, event, read());
    }
  }
}

function element(tag, properties, { x, y } = {}, style = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  Object.assign(made.style, { left: `${x}px`, top: `${y}px` }, style);
  return made;
}

function draw() {
  document.documentElement.style.colorScheme = theme.toLowerCase();
  const tokens = room.ready ? room.items.filter(({ visible }) => visible || player.role === "GM") : [];
  byId("map").replaceChildren(...tokens.map(drawToken), ...local.map(drawLocal));
  const items = tokens.filter(({ id }) => player.selection?.includes(id));
  byId("menu").replaceChildren(...[...menus.values()].flatMap((menu) => drawMenu(menu, items)));
}

function drawToken({ id, name, position, scale }) {
  const [width, height] = [room.dpi * Math.abs(scale.x), room.dpi * Math.abs(scale.y)];
  function onclick() {
    player.selection = [id];
    publish();
  }
  const properties = { textContent: name, onclick, ariaPressed: player.selection?.includes(id) };
  const corner = { x: position.x - width / 2, y: position.y - height / 2 };
  return element("button", properties, corner, { width: `${width}px`, height: `${height}px` });
}

function drawLocal({ position, text, ...shape }) {
  const { width, height, style, plainText } = text ?? shape;
  const looks = text
    ? { color: style.fillColor, font: `${style.fontWeight} ${style.fontSize}px/${height}px sans-serif` }
    : { background: style.fillColor, outline: `${style.strokeWidth / 2}px solid ${style.strokeColor}` };
  return element("div", { textContent: plainText }, position, { width: `${width}px`, height: `${height}px`, ...looks });
}

function drawMenu({ id, icons, source }, items) {
  const passes = (item, { key, value, operator = "==" }) =>
    ([key].flat().reduce((inside, part) => inside?.[part], item) === value) === (operator === "==");
  const icon = icons.find(({ filter }) => items.every((item) => filter.every.every((each) => passes(item, each))));
  if (items.length === 0 || !icon) return [];
  const onclick = () => tell(source, "CONTEXT_MENU_EVENT_CLICK", { id, context: { items }, elementId: "menu" });
  return element("button", { role: "menuitem", textContent: icon.label, onclick });
}

function setTheme(mode) {
  theme = mode;
  publish();
}

Object.assign(window, { standIn: { heard, setTheme, local: () => local, leave: () => showPlayer(null) } });
byId("action").firstChild.src = manifest.action.icon;
function showPopover(isOpen) {
  const panel = Object.assign(byId("panel"), { hidden: !isOpen });
  if (!isOpen && query.popover !== "kept") panel.replaceChildren();
  else if (!panel.hasChildNodes()) panel.append(frame("popover", manifest.action.popover, manifest.action));
}
byId("action").onclick = () => showPopover(byId("panel").hidden);
byId("action").disabled = false; // the page loads before the fetches above end, and a click until now would be lost
showPopover(false);
byId("background").append(frame("background", manifest.background_url));
draw();
new EventSource("changes").onmessage = ({ data }) => take(JSON.parse(data));
