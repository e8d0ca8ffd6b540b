// Messages that stand above the screen until they are dismissed.

import { fixed, html, patch } from "./dom.js";
import { t } from "./language.js";
import { button } from "./parts/controls.js";
import { redraw } from "./view.js";

/**
 * @typedef {keyof typeof t.notices} Notice
 * @typedef {object} Extras
 * @property {() => void} [update] Offered as a button.
 * @property {number} [count] For a message that has a figure.
 * @property {import("./store/merge.js").Fate[]} [fates] Of a backup's matches.
 */

/** @type {Map<Notice, Extras & { at: string }>} Each with the address that it came at. */
const shown = new Map();
/** @type {Notice[]} Each tells how a tap went, and goes at the next, or with the address. */
const PASSING = ["copied", "copyIt", "imported", "badBackup", "newerBackup", "cannotImport"];

/**
 * @param {string} name
 * @param {string} text
 * @param {import("./dom.js").Content[]} buttons
 */
export function alertBox(name, text, ...buttons) {
  return html(
    "div.notice",
    { "data-notice": name },
    html("p", { role: "alert" }, text),
    ...buttons,
  );
}

/**
 * It shows at the next drawing.
 * @param {Notice} notice
 * @param {Extras} extras
 */
export function notify(notice, extras = {}) {
  if (PASSING.includes(notice)) PASSING.forEach(withdraw);
  shown.set(notice, { ...extras, at: location.hash });
}

/** @param {Notice} notice */
export function withdraw(notice) {
  shown.delete(notice);
}

/** @param {string} screen */
export function drawNotices(screen) {
  for (const notice of PASSING) {
    if (shown.get(notice)?.at !== location.hash) withdraw(notice);
  }
  if (screen !== "play" && screen !== "practise") withdraw("otherTab");
  const rows = [...shown].map(([notice, { update, count = 0, fates = [] }]) => {
    const dismiss = () => {
      withdraw(notice);
      redraw();
    };
    const words = t.notices[notice];
    const opening = typeof words === "string" ? words : words(count);
    return alertBox(
      notice,
      [opening, ...fates.map((fate) => t.matchFates[fate])].join(" "),
      update && button("update", t.updateNow, update),
      button(`dismiss-${notice}`, t.dismiss, dismiss),
    );
  });
  patch(fixed("#notices"), rows);
}
