// Messages that stand above the screen until they are dismissed.

import { fixed, html } from "./dom.js";
import { t } from "./language.js";
import { button } from "./parts/controls.js";
import { redraw } from "./view.js";

/** @typedef {keyof typeof t.notices} Notice */

/** @type {Map<Notice, { at: string, update?: () => void }>} Each with the address that it came at. */
const standing = new Map();
/** @type {Notice[]} These speak of one screen as it was, and go when its address changes. */
const PASSING = ["copied", "copyIt"];
let drawn = "";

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
 * @param {() => void} [update] Offered as a button.
 */
export function notify(notice, update) {
  standing.set(notice, { at: location.hash, update });
}

/** @param {Notice} notice */
export function withdraw(notice) {
  standing.delete(notice);
}

/** @param {string} screen */
export function drawNotices(screen) {
  for (const notice of PASSING) {
    if (standing.get(notice)?.at !== location.hash) withdraw(notice);
  }
  if (screen !== "play" && screen !== "practise") withdraw("otherTab");
  const wanted = [t.code, ...standing.keys()].join();
  if (wanted === drawn) return; // or a screen reader would read them out at every tap
  drawn = wanted;
  const rows = [...standing].map(([notice, { update }]) => {
    const dismiss = () => {
      withdraw(notice);
      redraw();
    };
    return alertBox(
      notice,
      t.notices[notice],
      update && button("update", t.updateNow, update),
      button(`dismiss-${notice}`, t.dismiss, dismiss),
    );
  });
  fixed("#notices").replaceChildren(...rows);
}
