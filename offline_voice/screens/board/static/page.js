// Every part of the page uses these helpers. All of the scripts must run in Safari 12.

// The server puts the [board] table of labels.toml here.
export const LABELS = JSON.parse(document.body.dataset.labels);

export const isOnThisComputer = ["127.0.0.1", "localhost"].includes(location.hostname);

export function find(selector) {
  return document.querySelector(selector);
}

export function findAll(selector) {
  return [...document.querySelectorAll(selector)];
}

export function setAria(element, name, value) {
  element.setAttribute(`aria-${name}`, value);
}

export function isDisabled(element) {
  return element.getAttribute("aria-disabled") === "true";
}

// Puts a value in place of {name} in a label.
export function fillIn(label, name, value) {
  // In a plain replacement string, "$&" and the like would have a meaning.
  return label.replace(`{${name}}`, () => value);
}

export function withFigure(label, figure) {
  return fillIn(label, "figure", LABELS.figures[figure]);
}

// Makes a <use> element show the picture of that name in art.svg.
export function showPicture(use, name) {
  use.setAttribute("href", `#${name}`);
  // Before iOS 12.2, only this form works.
  use.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", `#${name}`);
}

// Shows the warning banner, or hides it if the text is empty.
export function showProblem(text) {
  find("#problem").textContent = text;
  find("#problem").hidden = !text;
}
