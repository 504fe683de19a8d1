// This module keeps the browser paired. The server's side of it is in access.py.

import { isOnThisComputer } from "./page.js";
import { jsonOf, tryToFetch } from "./requests.js";

const STORAGE_KEY = "pairing-secret"; // unpaired.js reads it.
const RENEW_TICKET_MS = 30000; // A ticket lasts four times as long.

// A page on the computer itself holds a ticket, to stay paired through "forget our game".
let ticket = null;
let isLeaving = false;

// Stores the secret from the page's address, so that the plain address works from now on.
export function stayPaired() {
  const secret = location.pathname.split("/")[1];
  try {
    localStorage.setItem(STORAGE_KEY, secret);
    // eslint-disable-next-line no-unused-vars
  } catch (error) {
    // The browser allows no storage, so it will need the whole link each time.
  }
  setInterval(renewTicket, RENEW_TICKET_MS);
}

export async function renewTicket() {
  if (!isOnThisComputer) return;
  const response = await tryToFetch("ticket", { method: "POST" });
  if (isRefusal(response)) leaveThePage();
  const body = await jsonOf(response);
  if (body) ticket = body.ticket;
}

// Says whether the game no longer takes this page's secret.
export function isRefusal(response) {
  return Boolean(response) && response.status === 403;
}

// Loads the page afresh after a refusal, so that no name of a forgotten game stays on it.
// With a ticket that brings the board again, and without one it brings the unpaired page.
export function leaveThePage() {
  if (isLeaving) return; // A second try would find the ticket used up.
  isLeaving = true;
  if (ticket) {
    location.replace(`/${ticket}/`);
  } else {
    location.reload();
  }
}
