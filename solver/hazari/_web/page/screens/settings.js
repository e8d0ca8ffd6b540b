// Settings: language and theme, working offline, your history, and the rules in force.

import { built } from "../../engine/built.js";
import { html } from "../dom.js";
import { LANGUAGES, t } from "../language.js";
import { checkOffline, readiness } from "../offline.js";
import { groupOf } from "../parts/cards.js";
import { actions, button, choice, columns, heading, panel } from "../parts/controls.js";
import { importBackup, saveBackup } from "../store/backup.js";
import { batchCommand, saveDeals } from "../store/deals-file.js";
import { download } from "../store/download.js";
import { THEMES } from "../store/format.js";
import { changeSettings, damagedTexts, eraseHistory, kept, keptByRules } from "../store/store.js";
import { later } from "../view.js";
import { houseRules } from "./options.js";

/** @type {[import("../../engine/types.js").GroupType, string][]} */
const EXAMPLES = [
  ["troy", "7S 7H 7C"],
  ["colour run", "JH TH 9H"],
  ["run", "6S 5D 4C"],
  ["colour", "KC 8C 3C"],
  ["pair", "QS QD 5H"],
  ["indi", "AD 9S 4H"],
];

export function settingsScreen() {
  const first = [looksPanel(), offlinePanel(), historyPanel(), dealsPanel()];
  return [heading(t.screens.settings), columns(first, later("rules", rulesPanel))];
}

function looksPanel() {
  /** @type {["en" | "bn", string][]} */
  const languages = Object.values(LANGUAGES).map(({ code, name }) => [code, name]);
  /** @type {[typeof THEMES[number], string][]} */
  const themes = THEMES.map((each) => [each, t.themes[each]]);
  return panel(
    t.looks,
    choice("language", t.language, languages, t.code, (language) => changeSettings({ language })),
    choice("theme", t.theme, themes, kept.settings.theme, (theme) => changeSettings({ theme })),
  );
}

function offlinePanel() {
  return panel(
    t.offline,
    html("p", { "data-offline": readiness }, t.readiness[readiness]),
    readiness === "failed" && actions(button("retry-offline", t.tryAgain, checkOffline)),
  );
}

/** @param {{ target: HTMLInputElement }} event */
function takeBackup({ target }) {
  const [file] = target.files ?? [];
  if (file) importBackup(file);
  target.value = ""; // so that the same file can be chosen again
}

function historyPanel() {
  const damaged = damagedTexts();
  const saveDamaged = () => download("hazari-damaged.txt", "text/plain", damaged.join("\n"));
  const hasOtherRules = Object.keys(keptByRules()).length > 1;
  const erase = () => confirm(t.reallyErase(hasOtherRules)) && eraseHistory();
  return panel(
    t.yourHistory,
    html("p", {}, t.keptHere),
    actions(
      button("backup", t.saveBackup, saveBackup),
      html(
        "label.button.file",
        {},
        t.importBackup,
        html("input", { type: "file", "data-key": "import", change: takeBackup }),
      ),
    ),
    html("p.quiet", {}, t.backupAbout),
    actions(
      damaged.length > 0 && button("save-damaged", t.saveDamaged, saveDamaged),
      button("erase", t.erase, erase, { class: "danger" }),
    ),
  );
}

/**
 * @param {import("../store/format.js").Attempt[]} history
 * @param {import("../store/deals-file.js").Kind} kind
 */
function saving(history, kind) {
  const { rulesName, freeFourth } = kind;
  const played = history.filter((each) => each.table && each.freeFourth === freeFourth);
  const deals = /** @type {import("../game/match.js").PlayedDeal[]} */ (played);
  if (!deals.length) return [];
  const words = batchCommand(kind)
    .split(/( )/)
    .map((word) => html("span", {}, word));
  const isOwn = rulesName === built.rulesName;
  const key = isOwn ? `save-${freeFourth}` : `save-${freeFourth}-${rulesName}`;
  return [
    !isOwn && html("p", {}, `${t.byOtherRules} ${houseRules(rulesName)}`),
    actions(button(key, t.saveDeals(deals.length, freeFourth), () => saveDeals(deals, kind))),
    html("p.quiet", {}, t.readWith, html("code", { lang: "en" }, words)),
  ];
}

function dealsPanel() {
  const files = Object.entries(keptByRules()).flatMap(([rulesName, { history }]) =>
    [false, true].flatMap((freeFourth) => saving(history, { rulesName, freeFourth })),
  );
  return panel(t.yourDeals, files.length ? files : html("p.quiet", {}, t.noDeals));
}

function rulesPanel() {
  const types = EXAMPLES.map(([type, cards]) =>
    html("li", {}, groupOf(cards.split(" ")), t.types[type]),
  );
  return panel(
    t.rules,
    html("p", {}, `${t.rulesAbout} ${houseRules(built.rulesName)}`),
    html("p.quiet", {}, t.strongestFirst),
    html("ol.types", {}, types),
  );
}
