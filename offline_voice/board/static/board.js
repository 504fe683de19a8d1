// Draws the state that the game sends, and sends back the words that a tap stands for.

import { driveRound, hop, tumble } from "./motion.js";

const FIGURES = { farmer: "Farmer Tim", sheep: "the sheep", pig: "the pig" };
const TARGET = 5;
const DOUBLE_TAP_MS = 500;
const RETRY_MS = 700;

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

let state = null;
let connected = false;
let resting = false; // Just after a tap, so that a second one can't answer the next question.

function isAsked(control) {
  const { when, say } = control.dataset;
  if (!state?.asking || !connected) return false;
  if (!when) return state.asking !== "paused" || say === "stop the game";
  if (!when.split(" ").includes(state.asking)) return false;
  if (state.asking === "starter") return ["one", "two", "three"].indexOf(say) < state.children.length;
  return !state.picks.includes(say);
}

function drawControls() {
  const focused = document.activeElement.closest("#answers button");
  for (const control of all("[data-say]")) {
    control.setAttribute("aria-disabled", resting || !isAsked(control));
    if (control.matches(".answer")) control.hidden = !isAsked(control);
  }
  const die = one("#die");
  die.classList.toggle("ready", isAsked(die));
  die.hidden = !(isAsked(die) || (connected && state.asking === "figure" && state.game.die));
  if (focused && !isAsked(focused)) all("#answers button").find(isAsked)?.focus();
}

function drawChildren({ children, picks, game }) {
  const current = game ? (game.over ? game.winner : (game.driver ?? game.turn)) : state.asking === "choose" ? picks.length : null;
  all("#children li").forEach((item, child) => {
    const own = picks[child] ?? Object.keys(FIGURES).find((figure) => game?.owners[figure] === child);
    const name = children[child] ?? "";
    item.hidden = !name;
    item.ariaCurrent = child === current ? "true" : null;
    item.querySelector(".name").textContent = name;
    item.querySelector(".owns").hidden = !own;
    item.querySelector(".owns").ariaLabel = `has ${FIGURES[own]}`;
    item.querySelector(".owns use").setAttribute("href", `#${own}`);
    one(`.starter.child-${child} .label`).textContent = name;
  });
}

function drawPath(game, before) {
  const places = Object.entries(FIGURES).map(([figure, name]) => {
    const piece = game?.positions[figure] ?? 0;
    const walker = one(`#walking-${figure}`);
    walker.style.setProperty("--piece", piece);
    walker.classList.toggle("aboard", piece === TARGET);
    walker.classList.toggle("rolled", game?.die === figure);
    walker.classList.toggle("has-ridden", game?.rides[figure] > 0);
    if (before && piece !== before.positions[figure]) hop(walker.querySelector(".hopper"));
    const place = piece === TARGET ? "in the trailer" : piece ? `on step ${piece} of ${TARGET}` : "on the start";
    return `${name} is ${place}${game?.rides[figure] ? " and has had a ride" : ""}`;
  });
  const passenger = Object.keys(FIGURES).find((figure) => game?.positions[figure] === TARGET);
  one("#passenger").setAttribute("href", `#${passenger}`);
  one("#scene").ariaLabel = `${places.join("; ")}.`;
  one("#party").classList.toggle("on", Boolean(game?.over));
}

function drawReply(before) {
  const { game, heard, say, sounds } = state;
  one("#heard").textContent = heard ? `Heard: ${heard.replaceAll("[unk]", "…")}` : "";
  one("#say").textContent = say;
  one("#say").classList.toggle("long", say.length > 130);
  drawChildren(state);
  drawPath(game, before?.game);

  // In the race, a roll of somebody else's figure moves nothing, but the die should still show it.
  const face = game?.die ?? (sounds.includes("die") ? state.last_face : null);
  one("#die use").setAttribute("href", `#${face ?? "pips"}`);
  one("#die").ariaLabel = game?.die ? `The die shows ${FIGURES[game.die]}` : "Roll the die";
  one("#rig").dataset.say = state.driving ? "done" : "drive";
  if (before && sounds.includes("die")) tumble(one("#die"));
  if (before && game && sounds.includes("engine")) driveRound(one("#rig"));
}

function draw(next) {
  const before = state;
  const news = !connected || next.step !== before.step;
  [state, connected] = [next, true];
  if (news) drawReply(before);
  drawListening(state.listening ? "Listening" : "Not listening");
  drawControls();
}

function drawListening(words) {
  one("#listening").textContent = words;
  one("#listening").classList.toggle("on", words === "Listening");
}

function drawStopped() {
  if (connected) {
    const goodbye = state.asking ? "The game has stopped." : state.say;
    one("#say").textContent = `${goodbye} To play on, run: tractor play --board`;
  }
  connected = false;
  drawListening("Not running");
  drawControls();
}

async function follow() {
  for (;;) {
    try {
      const response = await fetch(`/state?after=${connected ? state.version : ""}`);
      draw(await response.json());
    } catch {
      drawStopped();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

function rest(on) {
  resting = on;
  drawControls();
}

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-say]");
  const menu = one("#grown-ups");
  if (control || !menu.contains(target)) menu.open = false;
  if (!control || resting || !isAsked(control)) return;
  if (menu.contains(control)) menu.querySelector("summary").focus();
  rest(true);
  setTimeout(rest, DOUBLE_TAP_MS, false);
  const body = JSON.stringify({ step: state.step, say: control.dataset.say });
  fetch("/tap", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(drawStopped);
});

follow();
