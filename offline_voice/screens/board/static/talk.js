// This module draws all that surrounds the farm: the children, the game's words and its status.

import { LABELS, fillIn, find, findAll, setAria, showPicture, withFigure } from "./page.js";

const LONG_TEXT_CHARACTERS = 110; // A longer text is set in smaller type.

export function drawTalk(state) {
  find("#throw").hidden = !state.throwing;
  drawWords(state.remarks, state.asked, noteAbove(state));
  drawChildren(state);
  drawWrongGuess(state);
}

// Says that the game can't be reached, and how to start it again.
export function drawLostConnection(explanation) {
  find("#whose").hidden = true;
  find("#throw").hidden = true;
  drawWords(explanation, LABELS.how_to_restart, "");
}

// Shows one of the labels in [board.status].
export function drawStatus(status) {
  find("#listening").textContent = LABELS.status[status];
  find("#listening").classList.toggle("on", status === "listening");
}

// Draws the children in the top bar, on their buttons, beside the buttons and in the cab.
export function drawChildren(state) {
  findAll("#children li").forEach((item, child) => drawChild(item, child, state));
  find("h1").classList.toggle("unseen", state.children.length > 0);
  find("#whose").hidden = state.addressed === null;
  showPicture(find("#whose use"), `child-${state.addressed}`);
  showPicture(find("#driver"), `child-${state.current}`);
}

function drawChild(item, child, { children, picks, current, away }) {
  const name = children[child] || "";
  item.hidden = !name;
  item.querySelector(".name").textContent = name;
  find(`[data-offer="child-${child}"] .label`).textContent = name;

  item.classList.toggle("away", away.includes(child));
  if (child === current) {
    setAria(item, "current", true);
  } else {
    item.removeAttribute("aria-current");
  }

  const ownFigure = picks[child];
  const badge = item.querySelector(".owns");
  badge.hidden = !ownFigure;
  setAria(badge, "label", withFigure(LABELS.owns, ownFigure));
  showPicture(badge.querySelector("use"), ownFigure);
}

// Gives the small line above the game's words.
function noteAbove({ checking, heard }) {
  if (checking) return LABELS.other_answer;
  if (!heard) return "";
  // The recogniser writes [unk] for a word that it doesn't know.
  return fillIn(LABELS.heard, "heard", heard.replace(/\[unk]/g, "…"));
}

function drawWords(remarks, asked, note) {
  find("#heard").textContent = note;
  find("#remarks").textContent = remarks;
  find("#remarks").scrollTop = 0;
  find("#asked").textContent = asked;

  const isLong = remarks.length + asked.length > LONG_TEXT_CHARACTERS;
  const sharesItsRoom = !find("#throw").hidden;
  find("#say").classList.toggle("long", isLong || sharesItsRoom);
}

// Greys out a wrong guess at the clue, and lights up the right answer.
function drawWrongGuess({ guessed, face }) {
  for (const button of findAll(".answer")) {
    const { offer } = button.dataset;
    button.classList.toggle("guessed", offer === guessed);
    button.classList.toggle("hinted", Boolean(guessed) && offer === face);
  }
}
