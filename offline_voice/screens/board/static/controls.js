// The controls are what a child can tap: the answer buttons, and the things on the farm. Each has
// a data-offer attribute, which lists the offers that it stands for.

import { isConnected, sendTap, state } from "./connection.js";
import { find, findAll, setAria } from "./page.js";
import { animate } from "./scene.js";
import { burstEndsAt, lastTapOnlyMissed, watchTaps } from "./touch.js";

// When the buttons change, a finger may be on its way to the old ones.
const AFTER_A_CHANGE_MS = 900;

let readyAt = 0; // No tap counts before this time, on the clock of performance.now().
let redrawTimer;

// Holds the controls back after a change, for at least as long as the hands were given.
export function holdControls(handsSeconds = 0) {
  readyAt = performance.now() + Math.max(AFTER_A_CHANGE_MS, 1000 * handsSeconds);
}

export function releaseControls() {
  readyAt = performance.now();
}

// Shows the buttons that are on offer, and keeps them pale for as long as a tap wouldn't count.
export function drawControls() {
  const now = performance.now();
  const stillHandsAt = lastTapOnlyMissed(offersKey()) ? 0 : burstEndsAt();
  const brightAt = Math.max(readyAt, stillHandsAt);
  const isWaiting = now < brightAt;
  const focused = document.activeElement;

  for (const control of findAll("[data-offer]")) {
    const isOffered = Boolean(offerOf(control));
    setAria(control, "disabled", isWaiting || !isOffered);
    if (control.matches(".answer")) control.hidden = !isOffered;
  }
  if (focused.matches(".answer[hidden], #answers")) focusTheFirstAnswer();

  clearTimeout(redrawTimer);
  if (isWaiting) redrawTimer = setTimeout(drawControls, brightAt - now + 1);
}

export function watchControls() {
  watchTaps(find("#play"), { describeLanding, onTap });
}

function focusTheFirstAnswer() {
  const first = findAll(".answer").find(offerOf) || find("#answers");
  first.focus();
}

// Gives the offer that a tap on the control would take just now, if there is one.
function offerOf(control) {
  if (!isConnected) return undefined;
  return control.dataset.offer.split(" ").find((offer) => state.offers.includes(offer));
}

// Gives a string that changes whenever the question or its offers do.
function offersKey() {
  return state ? `${state.step} ${state.offers}` : "";
}

// Notes how things stood when a finger came down.
function describeLanding(target) {
  return {
    control: target.closest("[data-offer]"),
    offersKey: offersKey(),
    isEarly: performance.now() < readyAt,
  };
}

function onTap(landing, { isRepeat }) {
  const { control } = landing;
  const offer = control && offerOf(control);
  const isSameQuestion = landing.offersKey === offersKey();
  const isInTime = !landing.isEarly && performance.now() >= readyAt;
  if (offer && isSameQuestion && isInTime && !isRepeat) {
    holdControls();
    sendTap({ offer });
  } else if (control && control.matches("g")) {
    // A thing on the farm hops for fun, when the tap doesn't count.
    animate(control.querySelector(".hopper"), "hop");
  }
  drawControls();
}
