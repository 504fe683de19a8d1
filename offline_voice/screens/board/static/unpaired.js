// The server sends the unpaired page to any address that lacks the secret, such as a bookmark of
// the plain address. If this browser has stored the secret, this script goes on to the board.

const STORAGE_KEY = "pairing-secret"; // pairing.js writes it.

async function goToTheBoardIfPaired() {
  const secret = localStorage.getItem(STORAGE_KEY);
  if (!secret) return;
  const board = `/${secret}/`;
  // An outdated secret would only lead back here, again and again.
  const response = await fetch(board, { method: "HEAD" });
  if (response.ok) location.replace(board);
}

// If the storage is blocked or the game has stopped, the page stays as it is.
goToTheBoardIfPaired().catch(() => {});
