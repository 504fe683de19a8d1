// The grown-ups' menu: it shows how things stand, and can put them right.

import { WORDS, all, one } from "./page.js";
import { noteClick } from "./touch.js";

const menu = one("#menu");

function drawSeats({ children, names, away, game }) {
  all("#menu .seat").forEach((seat, child) => {
    const [input, isOut] = [seat.querySelector("input"), away.includes(child)];
    seat.hidden = child >= children.length;
    input.placeholder = children[child] ?? "";
    if (!menu.open || seat.hidden) input.value = names[child] ?? "";
    seat.querySelector(".turn").ariaPressed = game?.turn === child;
    seat.querySelector(".out").ariaPressed = isOut;
    seat.querySelector(".out").dataset.tap = `${isOut ? "come_back" : "sit_out"} driver=${child + 1}`;
  });
  one("#save-names").parentElement.hidden = !children.length;
}

function drawWords({ words }) {
  const row = one("#words");
  if (row.dataset.words === JSON.stringify(words)) return;
  row.dataset.words = JSON.stringify(words);
  row.hidden = !words.length;
  row.replaceChildren(row.firstChild, ...words.map(([file, word]) => {
    const button = Object.assign(document.createElement("button"), { textContent: WORDS.menu.drop.replace("{word}", () => word) });
    button.dataset.drop = file;
    return button;
  }));
}

export function drawMenu(state, live) {
  const { game, children, away, checking, offers, backdrop } = state;
  const chosen = { ...state, ...game?.positions, playing: children.length - away.length };
  drawSeats(state);
  drawWords(state);
  for (const button of all("#menu [data-choice]")) {
    const [name, value] = button.dataset.choice.split("=");
    button.ariaPressed = String(chosen[name]) === value;
  }
  for (const button of all("#menu-body button")) {
    button.ariaDisabled = !live || backdrop === "night" || (button.matches(".in-play") && (!game || game.over));
  }
  for (const name of ["volume", "pace"]) one(`#${name}`).value = state[name];
  one("#menu-says").textContent = checking ? state.asked : state.remarks;
  const check = one("#check");
  if (check.hidden && checking) one("#menu-body").scrollTop = 0;
  if (!checking && check.contains(document.activeElement)) one("#close").focus();
  check.hidden = !checking;
  if (game && offers.some((offer) => offer.startsWith("child"))) menu.close(); // The faces to choose from are on the board.
}

export function watchMenu(send) {
  one("#grown-ups").addEventListener("click", () => menu.showModal());

  menu.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const command = button?.ariaDisabled !== "true" && button?.dataset.tap;
    // A check's answers appear where the finger may still be tapping.
    const stray = noteClick(event).repeated && button?.closest("#check, #words");
    const usable = !stray && command;
    if (!stray && button?.dataset.drop) send({ drop: button.dataset.drop });
    if (usable) send({ command });
    if (event.target === menu || button?.id === "close" || (usable && "closes" in button.dataset)) menu.close();
  });

  one("#names").addEventListener("submit", (event) => {
    event.preventDefault();
    const names = all("#menu .seat:not([hidden]) input").map((input) => input.value.trim() || input.placeholder);
    if (one("#save-names").ariaDisabled !== "true") send({ names });
  });
}
