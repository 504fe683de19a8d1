// `node safari.js FOLDER` prints whatever the folder's scripts and styles use that Safari 12 lacks.
const { readFileSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const { Linter } = require("eslint");
const compat = require("eslint-plugin-compat");
const doiuse = require("doiuse");
const globals = require("globals");
const postcss = require("postcss");

const BROWSERS = ["safari 12", "ios_saf 12"];

// The compat plugin can't see what is called on an element or a string, so these go by name.
const TOO_NEW_METHODS = [
  "animate",
  "at",
  "flat",
  "flatMap",
  "matchAll",
  "replaceAll",
  "replaceChildren",
  "showModal",
  "toggleAttribute",
  "aria[A-Z].*",
];
const TOO_NEW_SYNTAX = [
  `CallExpression > MemberExpression[property.name=/^(${TOO_NEW_METHODS.join("|")})$/]`,
  "MemberExpression[property.name=/^aria[A-Z]/]", // It has no properties such as ariaLabel.
  "Literal[value=/^pointer/]", // It has no pointer events.
];
const ESLINT_CONFIG = {
  languageOptions: { ecmaVersion: 2018, globals: globals.browser },
  plugins: { compat },
  settings: { browsers: BROWSERS, lintAllEsApis: true },
  rules: {
    "compat/compat": "error",
    "no-undef": "error",
    "no-unused-vars": "error",
    "no-restricted-syntax": ["error", ...TOO_NEW_SYNTAX],
  },
};

// Safari 12 does without these features, or has the part of them that we use.
const HARMLESS_CSS_FEATURES = [
  "css3-cursors",
  "extended-system-fonts",
  "css-overflow",
  "outline",
  "user-select-none",
  "intrinsic-width",
  "css-math-functions",
];
// Safari 12 lacks these too, and they are searched for in the text.
const TOO_NEW_CSS = /[{;]\s*(gap|inset|translate|rotate|scale):|clamp\(|:has\(|dvh/g;

function lintScript(file, text) {
  for (const { line, message } of new Linter().verify(text, ESLINT_CONFIG)) {
    console.log(`${file}:${line}: ${message}`);
  }
}

async function lintStyles(file, text) {
  const checker = doiuse({
    browsers: BROWSERS,
    ignore: HARMLESS_CSS_FEATURES,
    onFeatureUsage: ({ message }) => console.log(message),
  });
  await postcss(checker).process(text, { from: file });
  for (const [found] of text.matchAll(TOO_NEW_CSS)) {
    console.log(`${file}: ${found}`);
  }
}

async function lintFolder(folder) {
  for (const file of readdirSync(folder)) {
    const path = join(folder, file);
    if (file.endsWith(".js")) {
      lintScript(file, readFileSync(path, "utf8"));
    } else if (file.endsWith(".css")) {
      await lintStyles(file, readFileSync(path, "utf8"));
    }
  }
}

lintFolder(process.argv[2]);
