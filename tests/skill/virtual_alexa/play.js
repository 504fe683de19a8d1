// node play.js URL MODEL LOCALE RULES: plays one game as three children, and prints how it ended.
const assert = require("node:assert");
const { VirtualAlexa } = require("virtual-alexa");

const [url, model, locale, rules] = process.argv.slice(2);
const alexa = VirtualAlexa.Builder().skillURL(url).interactionModelFile(model).locale(locale).create();
const SYNONYMS = { farmer: "tim", sheep: "lamb", pig: "piggy" };

let seed = 7;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function nextWords({ asking, game, setup, talk }) {
  return {
    players: "three",
    choose: ["pig", "sheep"][setup.picks.length],
    starter: "blue",
    roll: "roll the die",
    figure: SYNONYMS[game?.die],
    ride: talk.driving ? "done" : "drive the tractor",
  }[asking];
}

async function play() {
  await alexa.launch();
  let reply = await alexa.utter(rules);
  let timeOuts = 0;
  for (let step = 0; reply.sessionAttributes.asking !== "yes_no"; step++) {
    assert(step < 1000, "the game does not end");
    if (random() < 0.2) {
      const before = reply.sessionAttributes;
      await alexa.endSession(1);
      reply = await alexa.launch();
      assert.deepStrictEqual(reply.sessionAttributes.game, before.game);
      assert.strictEqual(reply.sessionAttributes.asking, before.asking);
      timeOuts++;
    }
    reply = await alexa.utter(nextWords(reply.sessionAttributes));
  }
  assert((await alexa.utter("no")).response.shouldEndSession);
  console.log(JSON.stringify({ game: reply.sessionAttributes.game, finale: reply.prompt(), timeOuts }));
}

play();
