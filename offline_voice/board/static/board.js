// Draws the state that the game sends, and sends back the command that a tap stands for.

import { driveRound, hop, tumble } from "./motion.js";

const WORDS = JSON.parse(document.body.dataset.words);
const FIGURES = WORDS.figures;
const TARGET = 5;
const DOUBLE_TAP_MS = 500;
const RETRY_MS = 700;

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const naming = (text, figure) => text.replace("{figure}", FIGURES[figure]);

function commandOf(control) {
  const [intent, ...slots] = control.dataset.tap.split(" ");
  return { intent, ...Object.fromEntries(slots.map((slot) => slot.split("="))) };
}

let state = null;
let connected = false;
let resting = false; // Just after a tap, so that a second one can't answer the next question.

function isAsked(control) {
  const { when } = control.dataset;
  const { intent, driver, figure } = commandOf(control);
  if (!state?.asking || !connected) return false;
  if (!when) return state.asking !== "paused" || intent === "stop";
  if (!when.split(" ").includes(state.asking)) return false;
  if (driver) return driver <= state.children.length;
  return state.asking !== "choose" || !state.picks.includes(figure);
}

function drawControls() {
  const focused = document.activeElement.closest("#answers button");
  for (const control of all("[data-tap]")) {
    control.setAttribute("aria-disabled", resting || !isAsked(control));
    if (control.matches(".answer")) control.hidden = !isAsked(control);
  }
  const die = one("#die");
  die.classList.toggle("ready", isAsked(die));
  die.hidden = !(isAsked(die) || (connected && state.asking === "figure" && state.game.die));
  if (focused && !isAsked(focused)) all("#answers button").find(isAsked)?.focus();
}

function drawChildren({ children, picks, current }) {
  all("#children li").forEach((item, child) => {
    const own = picks[child];
    const name = children[child] ?? "";
    item.hidden = !name;
    item.ariaCurrent = child === current ? "true" : null;
    item.querySelector(".name").textContent = name;
    item.querySelector(".owns").hidden = !own;
    item.querySelector(".owns").ariaLabel = naming(WORDS.owns, own);
    item.querySelector(".owns use").setAttribute("href", `#${own}`);
    one(`.starter.child-${child} .label`).textContent = name;
  });
}

function drawPath(game, before) {
  const places = Object.keys(FIGURES).map((figure) => {
    const piece = game?.positions[figure] ?? 0;
    const walker = one(`#walking-${figure}`);
    walker.style.setProperty("--piece", piece);
    walker.classList.toggle("aboard", piece === TARGET);
    walker.classList.toggle("rolled", game?.die === figure);
    walker.classList.toggle("has-ridden", game?.rides[figure] > 0);
    if (before && piece !== before.positions[figure]) hop(walker.querySelector(".hopper"));
    return naming(WORDS.places[piece], figure) + (game?.rides[figure] ? WORDS.has_ridden : "");
  });
  const passenger = Object.keys(FIGURES).find((figure) => game?.positions[figure] === TARGET);
  one("#passenger").setAttribute("href", `#${passenger}`);
  one("#scene").ariaLabel = `${places.join("; ")}.`;
  one("#party").classList.toggle("on", Boolean(game?.over));
}

function drawReply(before) {
  const { game, heard, say, sounds } = state;
  one("#heard").textContent = heard ? WORDS.heard.replace("{heard}", () => heard.replaceAll("[unk]", "…")) : "";
  one("#say").textContent = say;
  one("#say").classList.toggle("long", say.length > 130);
  drawChildren(state);
  drawPath(game, before?.game);

  // In the race, a roll of somebody else's figure moves nothing, but the die should still show it.
  const face = game?.die ?? (sounds.includes("die") ? state.rolled : null);
  one("#die use").setAttribute("href", `#${face ?? "pips"}`);
  one("#die").ariaLabel = game?.die ? naming(WORDS.die_shows, game.die) : WORDS.roll;
  one("#rig").dataset.tap = state.driving ? "done" : "drive";
  if (before && sounds.includes("die")) tumble(one("#die"));
  if (before && game && sounds.includes("engine")) driveRound(one("#rig"));
}

function draw(next) {
  const before = state;
  const news = !connected || next.step !== before.step;
  [state, connected] = [next, true];
  if (news) drawReply(before);
  drawListening(state.listening ? WORDS.listening : WORDS.not_listening);
  drawControls();
}

function drawListening(words) {
  one("#listening").textContent = words;
  one("#listening").classList.toggle("on", words === WORDS.listening);
}

function drawStopped() {
  if (connected) {
    const goodbye = state.asking ? WORDS.stopped : state.say;
    one("#say").textContent = `${goodbye} ${WORDS.play_on}`;
  }
  connected = false;
  drawListening(WORDS.not_running);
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
  const control = target.closest("[data-tap]");
  const menu = one("#grown-ups");
  if (control || !menu.contains(target)) menu.open = false;
  if (!control || resting || !isAsked(control)) return;
  if (menu.contains(control)) menu.querySelector("summary").focus();
  rest(true);
  setTimeout(rest, DOUBLE_TAP_MS, false);
  const body = JSON.stringify({ step: state.step, ...commandOf(control) });
  fetch("/tap", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(drawStopped);
});

follow();
