// Follows the game, shows what may be tapped, and sends the taps back.

import { drawMenu, watchMenu } from "./menu.js";
import { WORDS, all, naming, one, showPicture } from "./page.js";
import { drawScene, hop } from "./scene.js";
import { burstEndsAt, watchTaps } from "./touch.js";

const AFTER_A_TAP_MS = 900;
const RETRY_MS = 700;
const LONGEST_POLL_MS = 25000; // After a tablet has slept, its old request may never end.
const LONG_TEXT = 110;

let state = null;
let connected = false;
let readyAt = 0;
let poll = new AbortController();
let timer;

const offerOf = (control) => connected && control.dataset.offer.split(" ").find((offer) => state.offers.includes(offer));

function send(command) {
  const body = JSON.stringify({ step: state.step, ...command });
  fetch("tap", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => poll.abort());
}

// Runs again whenever time alone changes something.
function drawControls() {
  const now = performance.now();
  const waitUntil = Math.max(readyAt, burstEndsAt());
  const focused = document.activeElement.closest(".answer");
  for (const control of all("[data-offer]")) {
    control.ariaDisabled = now < waitUntil || !offerOf(control);
    if (control.matches(".answer")) control.hidden = !offerOf(control);
  }
  if (focused?.hidden || document.activeElement.id === "say") (all(".answer").find(offerOf) ?? one("#say")).focus();
  clearTimeout(timer);
  if (now < waitUntil) timer = setTimeout(drawControls, waitUntil - now + 1);
}

function drawChildren({ children, picks, current, addressed, away }) {
  all("#children li").forEach((item, child) => {
    const name = children[child] ?? "";
    item.hidden = !name;
    item.ariaCurrent = child === current ? "true" : null;
    item.classList.toggle("away", away.includes(child));
    item.querySelector(".name").textContent = name;
    item.querySelector(".owns").hidden = !picks[child];
    item.querySelector(".owns").ariaLabel = naming(WORDS.owns, picks[child]);
    item.querySelector(".owns use").setAttribute("href", `#${picks[child]}`);
    one(`[data-offer="child-${child}"] .label`).textContent = name;
  });
  one("#whose").hidden = addressed === null;
  showPicture("#whose use", `child-${addressed}`);
  showPicture("#driver", `child-${current}`);
}

function drawWords(remarks, asked, note = "") {
  one("#heard").textContent = note;
  one("#remarks").textContent = remarks;
  one("#remarks").scrollTop = 0;
  one("#asked").textContent = asked;
  one("#say").classList.toggle("long", remarks.length + asked.length > LONG_TEXT);
}

function drawReply(before) {
  readyAt = Math.max(readyAt, performance.now() + (state.throwing ? 1000 * state.hands : 0));
  drawScene(state, before);
}

function drawTalk() {
  const heard = state.heard ? WORDS.heard.replace("{heard}", () => state.heard.replaceAll("[unk]", "…")) : "";
  drawWords(state.remarks, state.asked, state.checking ? WORDS.other_answer : heard);
  drawChildren(state);
  one("#throw").hidden = !state.throwing;
  for (const button of all(".answer")) {
    button.classList.toggle("guessed", button.dataset.offer === state.guessed);
    button.classList.toggle("hinted", Boolean(state.guessed) && button.dataset.offer === state.game.die);
  }
}

function drawStatus(status) {
  one("#listening").textContent = WORDS.status[status];
  one("#listening").classList.toggle("on", status === "listening");
  if (state) drawMenu(state, connected);
  drawControls();
}

function draw(next) {
  const before = connected ? state : null;
  [state, connected] = [next, true];
  if (next.step !== before?.step) drawReply(before);
  if (next.step !== before?.step || next.asked !== before.asked) drawTalk();
  drawStatus(state.sounding);
}

async function follow() {
  for (;;) {
    poll = new AbortController();
    const deadline = setTimeout(() => poll.abort(), LONGEST_POLL_MS);
    const response = await fetch(`state?after=${connected ? state.version : ""}`, { signal: poll.signal }).catch(() => null);
    const next = response?.ok && (await response.json().catch(() => null));
    clearTimeout(deadline);
    if (next?.step) {
      draw(next);
    } else if (response?.status === 403) {
      return location.reload(); // The game has been forgotten, so no name may stay on the page.
    } else if (!poll.signal.aborted) {
      connected = false;
      drawWords(WORDS.stopped, WORDS.play_on);
      one("#whose").hidden = one("#throw").hidden = true;
      drawStatus("stopped");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

watchTaps(one("#play"), {
  landed: (target) => ({ control: target.closest("[data-offer]"), step: state?.step, early: performance.now() < readyAt }),
  tapped({ control, step, early }, { repeated }) {
    const counts = control && offerOf(control) && step === state.step && !early && !repeated;
    if (counts && performance.now() >= readyAt) {
      readyAt = performance.now() + AFTER_A_TAP_MS;
      send({ offer: offerOf(control) });
    } else if (control?.id === "rig") {
      hop(control.querySelector(".hopper"));
    }
    drawControls();
  },
});
watchMenu(send);
document.addEventListener("visibilitychange", () => poll.abort());
follow();
