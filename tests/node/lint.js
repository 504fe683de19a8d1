// `node lint.js DOCUMENT` prints, as JSON, what Amazon's linter finds in an APL document.
const { readFileSync } = require("node:fs");
const { StaticAplTemplateValidator } = require("apl-suggester");

const aplDocument = JSON.parse(readFileSync(process.argv[2], "utf8"));

new StaticAplTemplateValidator()
  .validate(aplDocument)
  .then((findings) => console.log(JSON.stringify(findings)));
