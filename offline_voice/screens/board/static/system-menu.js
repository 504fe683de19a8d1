// This part of the menu is about the computer: its sound, the taught words, and sharing the board.
// The server's side of it is system_menu.py.

import { LABELS, fillIn, find, findAll, setAria } from "./page.js";
import { getJson, postJson } from "./requests.js";

const POLL_MS = 250;
// This is drawn while the menu is closed, so that no name lingers in it.
const BLANK_STATUS = {
  level: 0,
  heard: "",
  notes: "",
  words: [],
  code: "",
  on_this_computer: false,
};

// Parts are redrawn only when they change, so that nothing is replaced under a finger.
const shownItems = new Map(); // It holds each list's items, as JSON.
let shownCode = null;

export function sendAction(action, value) {
  postJson("system", { action, value });
}

export function watchSystemMenu(isMenuOpen) {
  setInterval(async () => {
    const status = isMenuOpen() ? await getJson("system") : BLANK_STATUS;
    if (status) drawSystemStatus(status);
  }, POLL_MS);

  const soundSection = find("#sound");
  soundSection.addEventListener("toggle", () => {
    if (soundSection.open) listDevices();
  });
  // Each list's id is its action: "microphone" or "speaker".
  for (const list of findAll("#sound select")) {
    list.addEventListener("change", () => sendAction(list.id, list.value));
  }
}

function drawSystemStatus(status) {
  find("#level").value = status.level;
  find("#last-heard").textContent = status.heard;
  find("#sound-notes").textContent = status.notes;
  fillList(find("#words"), status.words, makeTaughtWordRow);
  drawSharing(status);
}

function makeTaughtWordRow([fileName, description]) {
  const row = find("#taught-word").content.cloneNode(true);
  row.querySelector("[data-asks]").textContent = fillIn(LABELS.menu.drop, "word", description);
  row.querySelector("[data-action]").dataset.value = fileName;
  return row;
}

// Draws the tablet's buttons and its QR code. There is a code only while the board is shared.
function drawSharing(status) {
  const isShared = Boolean(status.code);
  if (status.code !== shownCode) {
    shownCode = status.code;
    find("#code").innerHTML = status.code;
  }
  find("#code").parentElement.hidden = !isShared;
  for (const button of findAll("[data-action=tablet]")) {
    const shares = button.dataset.value === "on";
    setAria(button, "pressed", shares === isShared);
    setAria(button, "disabled", !status.on_this_computer);
  }
}

async function listDevices() {
  const devices = await getJson("devices");
  if (!devices) return;
  for (const [kind, { names, chosen }] of Object.entries(devices)) {
    const list = find(`#${kind}`);
    // The empty name stands for the system's default.
    fillList(list, ["", ...names], (name) => new Option(name || LABELS.menu.usual_device, name));
    list.value = names.includes(chosen) ? chosen : "";
  }
}

function fillList(list, items, makeElement) {
  const asJson = JSON.stringify(items);
  if (shownItems.get(list) === asJson) return;
  shownItems.set(list, asJson);
  list.textContent = "";
  list.append(...items.map(makeElement));
}
