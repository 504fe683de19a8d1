// These functions send requests to the game. Each path is relative, so it carries the secret.

import { LABELS, find, showProblem } from "./page.js";

let latestFailure = "";

// Gives the response, or null if the game can't be reached.
export function tryToFetch(path, options) {
  return fetch(path, options).catch(() => null);
}

// Gives the body of a successful response, or else null.
export async function jsonOf(response) {
  if (!response || !response.ok) return null;
  return response.json().catch(() => null);
}

export async function getJson(path) {
  return jsonOf(await tryToFetch(path));
}

// Sends a tap or an action. If it fails, the banner says so until another one succeeds.
export async function postJson(path, data) {
  const response = await tryToFetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(data),
  });
  if (!response || !response.ok) {
    latestFailure = await reasonForFailure(response);
    showProblem(latestFailure);
  } else if (find("#problem").textContent === latestFailure) {
    latestFailure = "";
    showProblem("");
  }
}

async function reasonForFailure(response) {
  const refusal = response && (await response.json().catch(() => null));
  return refusal ? refusal.problem : LABELS.tap_failed;
}
