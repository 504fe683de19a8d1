// The connection follows the game's state by long polling, and sends taps back.
// board.py and the Scene in skill/reply.py say what the state holds.

import { isRefusal, leaveThePage, renewTicket } from "./pairing.js";
import { jsonOf, postJson, tryToFetch } from "./requests.js";

const RETRY_MS = 700;
const LONGEST_POLL_MS = 12000; // After a tablet has slept, its old request may never end.
const INTERRUPTED = "interrupted";

// Other modules read these two. The latest state is kept when the connection is lost.
export let state = null;
export let isConnected = false;

// Sends an offer, a command or names, as the answer to the step that is on the screen.
export function sendTap(choice) {
  postJson("tap", { step: state.step, ...choice });
}

// Calls onState with the previous state after each poll, and onLost after each that fails.
// The previous state is an empty object if the page has only just connected.
export async function followTheGame({ onState, onLost }) {
  let interrupt = () => {};
  const visibilityChange = () => new Promise((resolve) => (interrupt = resolve));
  document.addEventListener("visibilitychange", () => interrupt(INTERRUPTED));

  for (;;) {
    // A hidden tab doesn't poll, since a browser has only a few connections for all its tabs.
    if (document.hidden) await visibilityChange();
    const response = await Promise.race([poll(), sleep(LONGEST_POLL_MS), visibilityChange()]);
    if (response === INTERRUPTED) continue;
    if (isRefusal(response)) {
      leaveThePage();
      return;
    }
    const next = await jsonOf(response);
    if (next && next.step) {
      const previous = isConnected ? state : {};
      state = next;
      isConnected = true;
      onState(previous);
    } else {
      isConnected = false;
      onLost();
      await sleep(RETRY_MS);
    }
  }
}

async function poll() {
  if (isConnected) return tryToFetch(`state?after=${state.version}`);
  await renewTicket(); // A game that has been restarted knows none of its old tickets.
  return tryToFetch("state?after=");
}

function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
