// node lint.js DOCUMENT: prints what Amazon's linter finds in an APL document.
const { readFileSync } = require("node:fs");
const { StaticAplTemplateValidator } = require("apl-suggester");

new StaticAplTemplateValidator()
  .validate(JSON.parse(readFileSync(process.argv[2], "utf8")))
  .then((findings) => console.log(JSON.stringify(findings)));
