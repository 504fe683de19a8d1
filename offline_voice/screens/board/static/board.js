// The page starts here. This module follows the game, and has each part redrawn as it changes.

import { followTheGame, isConnected, state } from "./connection.js";
import { drawControls, holdControls, releaseControls, watchControls } from "./controls.js";
import { drawMenu, watchMenu } from "./menu.js";
import { LABELS, find, isOnThisComputer, showProblem } from "./page.js";
import { stayPaired } from "./pairing.js";
import { drawScene, layOutFarm, upright } from "./scene.js";
import { drawChildren, drawLostConnection, drawStatus, drawTalk } from "./talk.js";

function onState(previous) {
  const isNewStep = state.step !== previous.step;
  const wasFollowing = Boolean(previous.step);
  const handsHaveFinished = previous.sounding === "hands" && state.sounding !== "hands";
  const isNewProblem = state.problem !== previous.problem || state.since !== previous.since;

  if (isNewStep && wasFollowing) {
    holdControls(state.hands);
  } else if (handsHaveFinished) {
    releaseControls();
  }
  if (isNewStep) drawScene(state, { animated: wasFollowing });
  // The question is held back while hands move, so it can change within a step.
  if (isNewStep || state.asked !== previous.asked) drawTalk(state);
  if (isNewProblem) showProblem(state.problem);
  drawStatus(state.sounding);
  drawMenu({ isNewStep });
  drawControls();
}

function onLost() {
  // On the computer itself, the network can't be at fault.
  const reason = isOnThisComputer ? "stopped" : "unreachable";
  drawLostConnection(LABELS[reason]);
  drawStatus(reason);
  if (state) drawMenu({ isNewStep: false });
  drawControls();
}

function onScreenTurned() {
  layOutFarm();
  if (state) drawScene(state, { animated: false });
  if (isConnected) drawChildren(state);
  drawControls();
}

// Asks for a wake lock. The browser drops it whenever the page is hidden.
function keepTheScreenAwake() {
  if ("wakeLock" in navigator && !document.hidden) {
    navigator.wakeLock.request("screen").catch(() => {});
  }
}

stayPaired();
watchControls();
watchMenu();
upright.addListener(onScreenTurned);
document.addEventListener("visibilitychange", keepTheScreenAwake);
// The focus is outlined only for somebody who uses the keyboard.
addEventListener("keydown", () => document.body.classList.add("by-keyboard"));
find("#problem").addEventListener("click", () => showProblem(""));
find("#too-old").remove();
layOutFarm();
keepTheScreenAwake();
followTheGame({ onState, onLost });
