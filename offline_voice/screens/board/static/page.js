// What every part of the page needs.

export const WORDS = JSON.parse(document.body.dataset.words);
export const FIGURES = Object.keys(WORDS.figures);

export const one = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const naming = (text, figure) => text.replace("{figure}", WORDS.figures[figure]);
export const showPicture = (selector, name) => one(selector).setAttribute("href", `#${name}`);
