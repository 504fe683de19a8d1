// node play.js URL MODEL LOCALE RULES: plays one game as three children, and prints how it ended.
const assert = require("node:assert");
const { VirtualAlexa } = require("virtual-alexa");

const [url, model, locale, rules] = process.argv.slice(2);
const alexa = VirtualAlexa.Builder().skillURL(url).interactionModelFile(model).locale(locale).create();
const SYNONYMS = { farmer: "tim", sheep: "lamb", pig: "piggy" };

let seed = 7;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

function nextWords(reply) {
  const { asking, game } = reply.sessionAttributes;
  return {
    players: "3",
    choose: "you choose",
    starter: "blue",
    roll: "roll the die",
    figure: SYNONYMS[game?.die],
    ride: reply.prompt().includes("say: done") ? "done" : "drive the tractor",
  }[asking];
}

// Words that no slot lists, and praise that fits no intent.
const STRAY = [
  ["FigureIntent", { figure: "not the sheep" }],
  ["FigureIntent", { figure: "guinea pig" }],
  ["NumberIntent", { number: "that one" }],
  ["SitOutIntent", { driver: "emma" }],
  ["PlaceIntent", { figure: "pig", place: "1 step past the barn" }],
  ["ChooseRulesIntent", { rules: "gaga" }],
  ["AMAZON.FallbackIntent"],
];

async function talkOverIt(before) {
  for (const [intent, slots] of STRAY) {
    const reply = await alexa.intend(intent, slots);
    const { game, asking } = reply.sessionAttributes;
    assert.deepStrictEqual([game, asking], [before.game, before.asking]);
    assert(!reply.prompt().includes("didn't"));
  }
}

async function play() {
  await alexa.launch();
  let reply = await alexa.utter(rules);
  let [timeOuts, heard] = [0, ""];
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
    if (["players", "roll"].includes(reply.sessionAttributes.asking) && step % 20 < 2) await talkOverIt(reply.sessionAttributes);
    reply = await alexa.utter(nextWords(reply));
    heard += reply.prompt();
  }
  assert((await alexa.utter("no")).response.shouldEndSession);
  console.log(JSON.stringify({ game: reply.sessionAttributes.game, heard, timeOuts }));
}

play();
