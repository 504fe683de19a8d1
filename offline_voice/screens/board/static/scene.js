// This module draws the farm: the figures, the die that was rolled, the ride and the party.

import { LABELS, find, findAll, setAria, showPicture, withFigure } from "./page.js";

const TRAILER_PIECE = 5; // The pieces of the path count from 0, which is the start.

export const upright = matchMedia("(orientation: portrait)");

// Puts in the tall farm or the wide one, as the screen stands.
export function layOutFarm() {
  const template = find(upright.matches ? "#tall" : "#wide");
  find("#farm").innerHTML = template.innerHTML;
  // Each picture is named again, in the form that an old Safari needs too.
  for (const use of findAll("use[href]")) {
    showPicture(use, use.getAttribute("href").slice(1));
  }
}

export function drawScene(state, { animated }) {
  drawFigures(state, animated);
  drawDie(state, animated);
  drawParty(state);
  showPicture(find("#passenger"), state.passenger);
  find("#scene").setAttribute("class", state.backdrop);
}

// Plays one of the motions in scene.css, from its start.
export function animate(element, motion) {
  element.classList.remove("hop", "tumble");
  element.getBoundingClientRect(); // This forces a layout, so that the same motion starts anew.
  element.classList.add(motion);
}

// Stands each figure on its piece, and describes the path for a screen reader.
function drawFigures({ game, stood }, animated) {
  const descriptions = [];
  Object.keys(LABELS.figures).forEach((figure, index) => {
    const piece = game ? game.positions[figure] : 0;
    const hasRidden = Boolean(game) && game.rides[figure] > 0;
    const hasMoved = piece !== stood[index];

    const walker = find(`#walking-${figure}`);
    walker.style.setProperty("--piece", piece);
    walker.classList.toggle("aboard", piece === TRAILER_PIECE);
    walker.classList.toggle("rolled", Boolean(game) && game.die === figure);
    walker.classList.toggle("has-ridden", hasRidden);
    if (animated && hasMoved) animate(walker.querySelector(".hopper"), "hop");

    const place = withFigure(LABELS.places[piece], figure);
    descriptions.push(hasRidden ? place + LABELS.has_ridden : place);
  });
  setAria(find("#scene"), "label", `${descriptions.join("; ")}.`);
}

// Draws the die on the grass. A tap on it names its face, unless that face moves nothing.
function drawDie({ face, rolled, missed }, animated) {
  const die = find("#rolled");
  showPicture(find("#face"), face);
  die.dataset.offer = missed ? "" : face;
  die.classList.toggle("on", Boolean(face));
  die.classList.toggle("missed", missed);
  if (animated && rolled) animate(die.querySelector(".hopper"), "tumble");
}

// Draws each child with a figure beneath them. It shows only against the party's backdrop.
function drawParty({ children, crowned, parade }) {
  const figures = findAll("#party .parade");
  findAll("#party .guest").forEach((guest, child) => {
    guest.classList.toggle("on", child < children.length);
    guest.classList.toggle("winner", crowned.includes(child));
    showPicture(figures[child], parade[child]);
  });
}
