// The grown-ups' menu: it shows how things stand, and can put them right.

import { watchComputer } from "./computer.js";
import { WORDS, all, isDisabled, mark, one, post } from "./page.js";
import { isRepeated } from "./touch.js";

const menu = one("#menu");
let shownNames = [];
let lastClicked = null;

function setOpen(open) {
  if (menu.hidden !== open) return;
  menu.hidden = !open;
  for (const section of all("#menu details")) section.open = false;
  all("#menu .seat input").forEach((input, child) => (input.value = shownNames[child] || ""));
  one(open ? "#close" : "#grown-ups").focus();
}

function drawSeats({ children, names, away, game }) {
  all("#menu .seat").forEach((seat, child) => {
    const [input, isOut] = [seat.querySelector("input"), away.includes(child)];
    seat.hidden = child >= children.length;
    if (seat.hidden || names[child] !== shownNames[child]) input.value = names[child] || ""; // What is being typed stays.
    mark(seat.querySelector(".turn"), "pressed", Boolean(game) && game.turn === child);
    mark(seat.querySelector(".out"), "pressed", isOut);
    seat.querySelector(".out").dataset.tap = `${isOut ? "come_back" : "sit_out"} driver=${child + 1}`;
  });
  shownNames = names;
  one("#save-names").parentElement.hidden = !children.length;
}

export function drawMenu(state, live, isNew) {
  const { game, children, away, checking, offers, backdrop } = state;
  const chosen = { ...state, ...(game && game.positions), playing: children.length - away.length };
  drawSeats(state);
  for (const button of all("#menu [data-choice]")) {
    const [name, value] = button.dataset.choice.split("=");
    const current = name in chosen ? chosen[name] : state.standing_requests.includes(name);
    mark(button, "pressed", String(current) === value);
  }
  for (const button of all("#menu-body [data-tap], #save-names")) {
    const rests = backdrop === "night" && button.dataset.tap !== "forget";
    mark(button, "disabled", !live || rests || (button.matches(".in-play") && (!game || game.over)));
  }
  for (const name of ["volume", "pace"]) one(`#${name}`).value = state[name];
  one("#menu-says").textContent = checking ? state.asked : state.remarks;
  if (!checking && one("#check").contains(document.activeElement)) one("#close").focus();
  one("#check").hidden = !checking;
  if (isNew && game && offers.some((offer) => offer.startsWith("child"))) setOpen(false); // The faces to choose from are on the board.
}

function keepTheFocusInside(event) {
  const stops = all("#menu button, #menu input, #menu select, #menu summary, #menu a").filter((stop) => stop.offsetParent && !stop.closest("details:not([open]) > :not(summary)"));
  const [last, first] = event.shiftKey ? [stops[0], stops[stops.length - 1]] : [stops[stops.length - 1], stops[0]];
  if (document.activeElement !== last) return;
  event.preventDefault();
  first.focus();
}

export function watchMenu(send) {
  one("#grown-ups").addEventListener("click", (click) => isRepeated(click) || setOpen(true));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") setOpen(false);
    if (event.key === "Tab" && !menu.hidden) keepTheFocusInside(event);
  });

  menu.addEventListener("click", (click) => {
    const control = click.target.closest("button, summary");
    // A second tap counts only on a button that steps, since another may have come under the finger.
    const stray = isRepeated(click) && !(control === lastClicked && control && "steps" in control.dataset);
    lastClicked = control;
    if (stray || (control && isDisabled(control))) return click.preventDefault();
    const { tap, chore, value, closes } = control ? control.dataset : {};
    if (tap) send({ command: tap });
    if (chore) post("computer", { chore, value });
    for (const asked of all("#menu [data-asks] + button")) asked.hidden = asked.previousElementSibling !== control;
    if (click.target === menu || closes !== undefined) setOpen(false);
  });

  one("#names").addEventListener("submit", (event) => {
    event.preventDefault();
    const names = all("#menu .seat:not([hidden]) input").map((input) => input.value.trim() || input.placeholder);
    if (!isDisabled(one("#save-names"))) send({ names });
  });
  watchComputer(() => !menu.hidden, WORDS.menu);
}
