// The grown-ups' menu shows how things stand, and can put them right.
// The top of menu.html says what each data- attribute of a control means.

import { isConnected, sendTap, state } from "./connection.js";
import { find, findAll, isDisabled, setAria } from "./page.js";
import { sendAction, watchSystemMenu } from "./system-menu.js";
import { noteClick } from "./touch.js";

const FOCUSABLE = "#menu button, #menu input, #menu select, #menu summary, #menu a";
const FOLDED_AWAY = "details:not([open]) > :not(summary)";

const menu = find("#menu");
let shownNames = []; // The boxes were last filled with these names.
let lastClicked = null;

export function drawMenu({ isNewStep }) {
  drawSeats();
  markTheChoices();
  disableWhatCannotBeUsed();
  find("#volume").value = state.volume;
  find("#pace").value = state.pace;
  drawTopBar();

  // The faces to choose from are on the board, behind the menu.
  const asksForAChild = state.offers.some((offer) => offer.startsWith("child"));
  if (isNewStep && state.game && asksForAChild) setOpen(false);
}

export function watchMenu() {
  find("#grown-ups").addEventListener("click", (click) => {
    if (!noteClick(click).isRepeat) setOpen(true);
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") setOpen(false);
    if (event.key === "Tab" && isOpen()) keepTheFocusInside(event);
  });
  menu.addEventListener("click", onClick);
  find("#names").addEventListener("submit", onSaveNames);
  watchSystemMenu(isOpen);
}

function isOpen() {
  return !menu.hidden;
}

// Opens or closes the menu. Either way its sections are folded, and unsaved names are dropped.
function setOpen(open) {
  if (open === isOpen()) return;
  menu.hidden = !open;
  for (const section of findAll("#menu details")) section.open = false;
  findAll("#menu .seat input").forEach((input, child) => {
    input.value = shownNames[child] || "";
  });
  find(open ? "#close" : "#grown-ups").focus();
}

function drawSeats() {
  findAll("#menu .seat").forEach(drawSeat);
  shownNames = state.names;
  find("#save-names").parentElement.hidden = state.children.length === 0;
}

// Draws one child's row: their name, "Their turn" and "Sitting out".
function drawSeat(seat, child) {
  const { children, names, away, game } = state;
  seat.hidden = child >= children.length;

  // The box is otherwise left alone, so that what is being typed stays.
  const nameHasChanged = names[child] !== shownNames[child];
  if (seat.hidden || nameHasChanged) seat.querySelector("input").value = names[child] || "";

  setAria(seat.querySelector(".turn"), "pressed", Boolean(game) && game.turn === child);

  const isAway = away.includes(child);
  const sittingOut = seat.querySelector(".out");
  setAria(sittingOut, "pressed", isAway);
  sittingOut.dataset.tap = `${isAway ? "come_back" : "sit_out"} driver=${child + 1}`;
}

function markTheChoices() {
  for (const button of findAll("#menu [data-choice]")) {
    const [name, value] = button.dataset.choice.split("=");
    setAria(button, "pressed", String(currentValueOf(name)) === value);
  }
}

// Gives the number playing, a figure's piece, a key of the state, or whether a request stands.
function currentValueOf(name) {
  if (name === "playing") return state.children.length - state.away.length;
  if (state.game && name in state.game.positions) return state.game.positions[name];
  if (name in state) return state[name];
  return state.standing_requests.includes(name);
}

function disableWhatCannotBeUsed() {
  const isResting = state.backdrop === "night";
  const isInPlay = Boolean(state.game) && !state.game.over;
  for (const button of findAll("#menu-body [data-tap], #save-names")) {
    const isAsleep = isResting && button.dataset.tap !== "forget";
    const lacksAGame = button.matches(".in-play") && !isInPlay;
    setAria(button, "disabled", !isConnected || isAsleep || lacksAGame);
  }
}

// Shows what the game has said, or its question with Yes and No if it is checking.
function drawTopBar() {
  const { checking, asked, remarks } = state;
  const yesAndNo = find("#check");
  find("#menu-says").textContent = checking ? asked : remarks;
  if (!checking && yesAndNo.contains(document.activeElement)) find("#close").focus();
  yesAndNo.hidden = !checking;
}

// Makes Tab go round from the last control to the first, and Shift-Tab the other way.
function keepTheFocusInside(event) {
  const isShown = (control) => control.offsetParent && !control.closest(FOLDED_AWAY);
  const stops = findAll(FOCUSABLE).filter(isShown);
  if (event.shiftKey) stops.reverse();
  if (document.activeElement === stops[stops.length - 1]) {
    event.preventDefault();
    stops[0].focus();
  }
}

function onClick(click) {
  const control = click.target.closest("button, summary");
  if (isStray(click, control) || (control && isDisabled(control))) {
    click.preventDefault();
    return;
  }
  const { tap, action, value, closes } = control ? control.dataset : {};
  if (tap) sendTap({ command: tap });
  if (action) sendAction(action, value);
  showOnlyTheConfirmationOf(control);

  const isBesideTheSheet = click.target === menu;
  if (isBesideTheSheet || closes !== undefined) setOpen(false);
}

// Notes the click, and says whether it is the unwanted half of a double tap. A second tap counts
// only on the same stepping button, since another control may have come under the finger.
function isStray(click, control) {
  const { isRepeat } = noteClick(click);
  const stepsAgain = Boolean(control) && control === lastClicked && "steps" in control.dataset;
  lastClicked = control;
  return isRepeat && !stepsAgain;
}

function showOnlyTheConfirmationOf(control) {
  for (const confirmation of findAll("#menu [data-asks] + button")) {
    confirmation.hidden = confirmation.previousElementSibling !== control;
  }
}

function onSaveNames(event) {
  event.preventDefault();
  if (isDisabled(find("#save-names"))) return;
  const boxes = findAll("#menu .seat:not([hidden]) input");
  // An empty box stands for its placeholder, which is the child's colour.
  sendTap({ names: boxes.map((box) => box.value.trim() || box.placeholder) });
}
