// `node play.js URL MODEL LOCALE RULES` plays one game as three children, through virtual-alexa.
// It prints the finished game, all that was heard, and how often the session timed out.
const assert = require("node:assert");
const { VirtualAlexa } = require("virtual-alexa");

const MOST_STEPS = 1000;
const TIME_OUT_PROBABILITY = 0.2;
const EXCEEDED_MAX_REPROMPTS = 1; // This is virtual-alexa's number for a time-out.
const SYNONYMS = { farmer: "tim", sheep: "lamb", pig: "piggy" };

// These are words that no slot lists, and praise that fits no intent.
const STRAY_TALK = [
  ["FigureIntent", { figure: "not the sheep" }],
  ["FigureIntent", { figure: "guinea pig" }],
  ["NumberIntent", { number: "that one" }],
  ["SitOutIntent", { driver: "emma" }],
  ["PlaceIntent", { figure: "pig", place: "1 step past the barn" }],
  ["ChooseRulesIntent", { rules: "gaga" }],
  ["AMAZON.FallbackIntent"],
];

const [url, model, locale, rules] = process.argv.slice(2);
const alexa = VirtualAlexa.Builder()
  .skillURL(url)
  .interactionModelFile(model)
  .locale(locale)
  .create();

// Math.random can't be seeded, so this is the Park-Miller generator.
const MULTIPLIER = 48271;
const MODULUS = 2 ** 31 - 1;
let randomState = 7;

function random() {
  randomState = (randomState * MULTIPLIER) % MODULUS;
  return randomState / MODULUS;
}

// Returns what a family that just wants to play says next.
function nextWords(reply) {
  const { asking, game } = reply.sessionAttributes;
  const answers = {
    players: "3",
    choose: "you choose",
    starter: "blue",
    roll: "roll the die",
    figure: SYNONYMS[game?.die],
    ride: reply.prompt().includes("say: done") ? "done" : "drive the tractor",
  };
  return answers[asking];
}

function assertNothingChanged(before, after) {
  assert.deepStrictEqual(after.sessionAttributes.game, before.sessionAttributes.game);
  assert.strictEqual(after.sessionAttributes.asking, before.sessionAttributes.asking);
}

// Sends all the stray talk, which must change nothing and get no apology.
async function talkOver(reply) {
  for (const [intent, slots] of STRAY_TALK) {
    const replyToTalk = await alexa.intend(intent, slots);
    assertNothingChanged(reply, replyToTalk);
    assert(!replyToTalk.prompt().includes("didn't"));
  }
}

// Ends the session and opens a new one, which must be at the same question. Returns its reply.
async function timeOutAndReopen(reply) {
  await alexa.endSession(EXCEEDED_MAX_REPROMPTS);
  const reopened = await alexa.launch();
  assertNothingChanged(reply, reopened);
  return reopened;
}

async function play() {
  await alexa.launch();
  let reply = await alexa.utter(rules);
  let timeOuts = 0;
  let heard = "";
  for (let step = 0; reply.sessionAttributes.asking !== "yes_no"; step++) {
    assert(step < MOST_STEPS, "the game does not end");
    if (random() < TIME_OUT_PROBABILITY) {
      reply = await timeOutAndReopen(reply);
      timeOuts++;
    }
    // Stray talk comes in two steps of every twenty, at a question that it doesn't answer.
    const isTimeForTalk = step % 20 < 2;
    if (isTimeForTalk && ["players", "roll"].includes(reply.sessionAttributes.asking)) {
      await talkOver(reply);
    }
    reply = await alexa.utter(nextWords(reply));
    heard += reply.prompt();
  }
  const goodbye = await alexa.utter("no");
  assert(goodbye.response.shouldEndSession);
  console.log(JSON.stringify({ game: reply.sessionAttributes.game, heard, timeOuts }));
}

play();
