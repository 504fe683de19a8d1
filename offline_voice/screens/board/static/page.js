// What every part of the page needs. All of it must run in Safari 12.

export const WORDS = JSON.parse(document.body.dataset.words);

export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const naming = (text, figure) => text.replace("{figure}", WORDS.figures[figure]);
export const mark = (element, name, value) => element.setAttribute(`aria-${name}`, value);
export const isDisabled = (element) => element.getAttribute("aria-disabled") === "true";

export function showPicture(use, name) {
  use.setAttribute("href", `#${name}`);
  use.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", `#${name}`); // Before iOS 12.2.
}

export function showProblem(text) {
  one("#problem").textContent = text;
  one("#problem").hidden = !text;
}

let latestFailure = "";

// Says so if it fails, until one succeeds.
export async function post(path, data) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) };
  const response = await fetch(path, request).catch(() => null);
  const answer = response && !response.ok && (await response.json().catch(() => null));
  const problem = response && response.ok ? "" : answer ? answer.problem : WORDS.tap_failed;
  if (problem || one("#problem").textContent === latestFailure) showProblem((latestFailure = problem));
}
