// The grown-ups' menu: it shows how things stand, and can put them right.

import { all, commandOf, one } from "./page.js";
import { noteClick } from "./touch.js";

const menu = one("#menu");
const NEED_A_GAME = ["place", "give_turn"];

function drawSeats({ children, names, game }) {
  all("#menu .seat").forEach((seat, child) => {
    const [input, away] = [seat.querySelector("input"), Boolean(game?.away.includes(child))];
    seat.hidden = child >= children.length;
    input.placeholder = children[child] ?? "";
    if (!menu.open) input.value = names[child] ?? "";
    seat.querySelector(".turn").ariaPressed = game?.turn === child;
    seat.querySelector(".out").ariaPressed = away;
    seat.querySelector(".out").dataset.tap = `${away ? "come_back" : "sit_out"} driver=${child + 1}`;
  });
  one("#save-names").parentElement.hidden = !children.length;
}

export function drawMenu(state, live) {
  const { game, children, question } = state;
  const chosen = { ...state, ...game?.positions, playing: children.length - (game?.away.length ?? 0) };
  drawSeats(state);
  for (const button of all("#menu [data-choice]")) {
    const [name, value] = button.dataset.choice.split("=");
    button.ariaPressed = String(chosen[name]) === value;
  }
  for (const button of all("#menu-body button")) {
    const needsAGame = button.dataset.tap && NEED_A_GAME.includes(commandOf(button).intent);
    button.ariaDisabled = Boolean(!live || !question || (needsAGame && (!game || game.over)));
  }
  one("#volume").value = state.volume;
  one("#menu-says").textContent = question === "check" ? state.asked : state.remarks;
  const check = one("#check");
  if (check.hidden && question === "check") one("#menu-body").scrollTop = 0;
  if (question !== "check" && check.contains(document.activeElement)) one("#close").focus();
  check.hidden = question !== "check";
  if (question === "who") menu.close(); // The faces to choose from are on the board.
}

export function watchMenu(send) {
  one("#grown-ups").addEventListener("click", () => menu.showModal());

  menu.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const command = button?.dataset.tap && button.ariaDisabled !== "true" && commandOf(button);
    // A check's answers appear where the finger may still be tapping.
    const usable = !(noteClick(event).repeated && button?.closest("#check")) && command;
    if (usable) send(command);
    if (event.target === menu || button?.id === "close" || (usable && "closes" in button.dataset)) menu.close();
  });

  one("#names").addEventListener("submit", (event) => {
    event.preventDefault();
    const names = all("#menu .seat:not([hidden]) input").map((input) => input.value.trim() || input.placeholder);
    if (one("#save-names").ariaDisabled !== "true") send({ intent: "players", names });
  });
}
