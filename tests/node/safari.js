// node safari.js FOLDER: prints whatever its scripts and styles use that Safari 12 lacks.
const { readFileSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const { Linter } = require("eslint");
const compat = require("eslint-plugin-compat");
const doiuse = require("doiuse");
const globals = require("globals");
const postcss = require("postcss");

const BROWSERS = ["safari 12", "ios_saf 12"];
// The plugin can't see what is used on an element or a string.
const TOO_NEW = "^(animate|at|flat|flatMap|matchAll|replaceAll|replaceChildren|showModal|toggleAttribute|aria[A-Z].*)$";
const SCRIPTS = {
  languageOptions: { ecmaVersion: 2018, globals: globals.browser },
  plugins: { compat },
  settings: { browsers: BROWSERS, lintAllEsApis: true },
  rules: {
    "compat/compat": "error",
    "no-undef": "error",
    "no-unused-vars": "error",
    "no-restricted-syntax": ["error", `CallExpression > MemberExpression[property.name=/${TOO_NEW}/]`, "MemberExpression[property.name=/^aria[A-Z]/]", "Literal[value=/^pointer/]"],
  },
};
// Safari 12 does without these, or has the part that we use.
const HARMLESS = ["css3-cursors", "extended-system-fonts", "css-overflow", "outline", "user-select-none", "intrinsic-width", "css-math-functions"];

async function lint(folder) {
  for (const file of readdirSync(folder)) {
    const text = () => readFileSync(join(folder, file), "utf8");
    if (file.endsWith(".js")) {
      for (const { line, message } of new Linter().verify(text(), SCRIPTS)) console.log(`${file}:${line}: ${message}`);
    } else if (file.endsWith(".css")) {
      const onFeatureUsage = ({ message }) => console.log(message);
      await postcss(doiuse({ browsers: BROWSERS, ignore: HARMLESS, onFeatureUsage })).process(text(), { from: file });
      for (const [found] of text().matchAll(/[{;]\s*(gap|inset|translate|rotate|scale):|clamp\(|:has\(|dvh/g)) console.log(`${file}: ${found}`);
    }
  }
}

lint(process.argv[2]);
