// Starts the page, and draws the frame around whichever screen the address names.

import { WrongAnswer } from "../engine/guard.js";
import { address, go, stay } from "./address.js";
import { fixed, html, patch, setOnRoot, shape } from "./dom.js";
import { LANGUAGES, speak, t } from "./language.js";
import { drawNotices, notify } from "./notices.js";
import { checkOffline, keepOffline } from "./offline.js";
import { button, heading } from "./parts/controls.js";
import { playScreen } from "./screens/play.js";
import { practiseScreen } from "./screens/practise.js";
import { settingsScreen } from "./screens/settings.js";
import { solveScreen } from "./screens/solve.js";
import { change, changeSettings, kept, openStore } from "./store/store.js";
import { watchForDoubleTaps } from "./taps.js";
import { afterPaint, drawWith, HEADING, redraw } from "./view.js";

const SCREENS = {
  solve: solveScreen,
  play: playScreen,
  practise: practiseScreen,
  settings: settingsScreen,
};
const NAMES = /** @type {(keyof typeof SCREENS)[]} */ (Object.keys(SCREENS));
const DARK_WANTED = matchMedia("(prefers-color-scheme: dark)");

let headerDrawn = "";
let lastSolve = { hash: "#solve", isOwn: true }; // so that another screen does not lose the hand

/** @param {keyof typeof SCREENS} name */
function addressOf(name) {
  return name === "solve" ? lastSolve.hash : `#${name}`;
}

/**
 * A tab that is already open adds no step for Back.
 * @param {MouseEvent} click
 * @param {keyof typeof SCREENS} name
 * @param {boolean} isOpen
 */
function follow(click, name, isOpen) {
  if (click.ctrlKey || click.metaKey || click.shiftKey || click.altKey) return;
  click.preventDefault();
  if (isOpen) stay(addressOf(name), HEADING);
  else go(addressOf(name), { isOwn: lastSolve.isOwn });
}

/** @param {keyof typeof SCREENS} current */
function drawHeader(current) {
  if (headerDrawn === t.code + current) return;
  headerDrawn = t.code + current;
  const other = LANGUAGES[t.code === "en" ? "bn" : "en"];
  const links = NAMES.map((name) => {
    const attributes = {
      href: addressOf(name),
      "data-key": name,
      "aria-current": name === current && "page",
      click: (/** @type {MouseEvent} */ click) => follow(click, name, name === current),
    };
    return html("a", attributes, shape(name), t.screens[name]);
  });
  const translate = () => changeSettings({ language: other.code });
  patch(
    fixed("header"),
    html("p.brand", {}, html("img", { src: "icons/icon.svg", alt: "" }), t.hazari),
    html("nav", { "aria-label": t.navigation }, links),
    button("language", other.name, translate, { lang: other.code }),
  );
}

/**
 * A kept match can pass every check of its shape, and still be one that the engine refuses.
 * @param {keyof typeof SCREENS} name
 */
function screenOrApology(name) {
  try {
    return SCREENS[name]();
  } catch (error) {
    if (error instanceof WrongAnswer) return html("div.panel", {}, heading(t.notices.wrongAnswer));
    console.error(error);
    const drop = () => change(name === "play" ? { match: null } : { practice: null }, HEADING);
    const canDrop = name === "play" || name === "practise";
    return html("div.panel", {}, heading(t.broken), canDrop && button("drop", t.startAfresh, drop));
  }
}

function draw() {
  const { screen, isOwn } = address();
  const name = NAMES.find((each) => each === screen) ?? "solve";
  if (name === "solve") lastSolve = { hash: screen === name ? location.hash : "#solve", isOwn };
  speak(kept.settings.language);
  const { theme } = kept.settings;
  const isDark = theme === "auto" ? DARK_WANTED.matches : theme === "dark";
  setOnRoot("data-theme", isDark ? "dark" : "light");
  const title = `${t.screens[name]} · ${t.hazari}`;
  if (document.title !== title) document.title = title;
  drawHeader(name);
  const stage = fixed("#screen");
  if (stage.dataset.screen !== name) {
    stage.dataset.screen = name;
    if (name === "settings") afterPaint(checkOffline); // so that what it says of that is true
  }
  patch(stage, screenOrApology(name));
  drawNotices(name);
}

/**
 * The tap that met it has ended before it could keep anything.
 * @param {ErrorEvent} event
 */
function tellOfWrongAnswer(event) {
  if (!(event.error instanceof WrongAnswer)) return;
  event.preventDefault();
  notify("wrongAnswer");
  redraw();
}

history.scrollRestoration = "manual"; // Every step through the history starts at a screen's top.
drawWith(draw);
watchForDoubleTaps();
openStore();
redraw();
addEventListener("hashchange", () => redraw(HEADING));
DARK_WANTED.addEventListener("change", () => redraw());
addEventListener("error", tellOfWrongAnswer);
addEventListener("load", keepOffline);
