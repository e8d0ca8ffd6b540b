// Everything that the page says, in English. bn.js has the same entries.

import { faces, figuresIn } from "./figures.js";

/** @import { Arrangement, Objective, PlayedGroup } from "../../engine/types.js" */

const figures = figuresIn("0123456789");
const { number: n, gap } = figures;

/** @type {Record<string, string>} */
const VALUES = { A: "Ace", K: "King", Q: "Queen", J: "Jack", T: "10" };
/** @type {Record<string, string>} */
const suits = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const types = {
  troy: "Troy",
  "colour run": "Colour run",
  run: "Run",
  colour: "Colour",
  pair: "Pair",
  indi: "Indi",
};
const players = ["You", "Bot 1", "Bot 2", "Bot 3"];

/** @type {(parts: string[]) => string} */
const listed = (parts) => parts.join(", ").replace(/, (?!.*, )/, " and ");
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${n(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @type {(group: PlayedGroup) => string} */
const named = ({ type, cards }) => `${type} (${faces(cards.slice(0, 3))})`;

export const en = {
  ...figures,
  code: /** @type {"en" | "bn"} */ ("en"),
  name: "English",
  hazari: "Hazari",
  screens: { solve: "Solve", play: "Play", practise: "Practise", settings: "Settings" },
  navigation: "Screens",
  loading: "Getting the solver ready…",

  suits,
  types,
  players,
  units: { tricks: "Tricks", points: "Points" },
  grades: { best: "Best", close: "Close", mistake: "Mistake", blunder: "Blunder" },
  levels: { novice: "Novice", casual: "Casual", master: "Master" },
  /** @type {(card: string) => string} */
  card: (card) => `${VALUES[card[0]] ?? card[0]} of ${suits[card[1]]}`,
  /** @type {(trick: number) => string} */
  trick: (trick) => `Trick ${n(trick)}`,
  /** @type {(group: number) => string} */
  group: (group) => `Group ${n(group)}`,
  spare: "spare",
  moves: "moves",
  wins: "wins",

  // Solve
  pickTitle: "Tap your 13 cards",
  /** @type {(count: number) => string} */
  picked: (count) => `${n(count)} of 13`,
  handIsFull: "You have 13 cards. Put one back first.",
  randomHand: "Random hand",
  clear: "Clear",
  showAnswer: "Show the answer",
  mangled: "This address does not hold a good hand, and may be cut short. Tap the cards instead.",
  /** @type {(parts: string[]) => string} */
  unread: (parts) =>
    `This link may be cut short or changed, as “${parts.slice(0, 3).join("”, “")}” was not understood. Its sender may have seen another answer.`,
  bestTitle: "The best split",
  ideaTitle: "Another split",
  swapHelp: "Tap two cards to swap them, and try your idea.",
  /** @type {(card: string) => string} */
  swapWith: (card) => `Tap the card to swap with ${faces([card])}.`,
  backToBest: "Back to the best",
  changeCards: "Change cards",
  newHand: "New hand",
  share: "Share",
  expectedTricks: "tricks expected",
  expectedPoints: "points expected",
  /** @type {(arrangement: Arrangement) => string} */
  expects: (each) => `${n(each.expected_tricks, 2)} tricks, ${n(each.expected_points)} points`,
  howGood: "How good is this hand?",
  /** @type {(share: number) => string} */
  betterThan: (share) => `Better than ${n(share)}% of all hands.`,
  amongWorst: "Among the worst 1% of all hands.",
  par: "An average hand takes 1 trick and 90 points.",
  why: "Why",
  obviousIsBest: "The obvious split is the best: take the strongest group each time.",
  /** @type {(cards: string[], trick: number) => string} */
  obviousPuts: (cards, trick) =>
    `Taking the strongest group first puts ${faces(cards)} in trick ${n(trick)}.`,
  justAsGood: "That is just as good.",
  allButAsGood: "That is as good as makes no difference.",
  /** @type {(gain: number, unit: Objective) => string} */
  bestGains: (gain, unit) => `The best split gains ${gap(gain, unit)} ${unit} on that.`,
  richerTricks: "It has more points in the tricks that it wins.",
  chanceToWin: "Chance to win",
  obvious: "Obvious",
  closeCall: "The next plan is all but as good: the odds cannot tell the two apart.",
  otherPlans: "Other plans",
  noOtherPlan: "There is no other plan: no split is stronger than this one in any trick.",
  /** @type {(loss: number, unit: Objective) => string} */
  loses: (loss, unit) => `It loses ${gap(loss, unit)} ${unit} against the best.`,
  losesLittle: "It loses next to nothing against the best.",
  losesNothing: "No split does better.",
  notAllowed: "Not allowed",
  /** @type {(third: PlayedGroup, fourth: PlayedGroup) => string} */
  illegal: (third, fourth) =>
    `The four-card group must be the weakest, but its ${named(fourth)} beats the ${named(third)}.`,
  method:
    "The grey card is the spare: it adds points, not strength. Every split is searched. The odds are estimates, against players who arrange well.",
  options: "For this game",
  seat: "Seat: your turn in the first trick",
  anySeat: "Any",
  objective: "Win the most",
  fourth: "The four-card group",
  weakest: "Must be weakest",
  free: "Is free",
  fetchingTables: "Fetching the tables for this rule…",
  freeFourth: "Free fourth",
  weakestFourth: "Weakest fourth",
  forMost: { tricks: "Most tricks", points: "Most points" },
  /** @type {(seat: number | null) => string} */
  inSeat: (seat) => (seat ? `Seat ${n(seat)}` : "Any seat"),
  byHouseRules: "House rules",
  borrowed: "These hold for this hand only. Your own settings stay as they are.",

  // Arranging
  yourCards: "Your cards",
  /** @type {(group: number) => string} */
  fillGroup: (group) => `Put cards in group ${n(group)}`,
  arrangeHelp: "Tap cards to fill the marked group. Tap one again to take it back.",
  legal: "Allowed. The three-card groups are played strongest first.",
  takenBack: "taken back.",
  cleared: "All the cards are back.",
  undo: "Undo",
  undone: "The cards are as they were.",
  hint: "Hint",
  showBest: "Show me",
  /** @type {(names: string[], isObvious: boolean) => string} */
  lookFor: (names, isObvious) =>
    `${isObvious ? "The obvious split is the best" : "The best split has"}: ${names.join(", ").toLowerCase()}.`,
  /** @type {(group: PlayedGroup, trick: number) => string} */
  bestPlays: (group, trick) => `The best split has this ${named(group)} in trick ${n(trick)}.`,
  thisIsBest: "This is the best split: none does better.",
  sortBy: { suit: "By suit", value: "By value" },
  declare: "Play",
  check: "Check",
  yours: "Yours",
  theBest: "The best",
  markedMove: "Marked cards go elsewhere in the best split.",
  cardAgrees: "The rule card gives this split too.",
  cardFails: "Yours is the rule card's own split: the card gets this hand wrong.",
  withHint: "You had a hint, so this hand is left out of your plot.",

  // Play
  playTitle: "Play a match",
  /** @type {(target: number) => string} */
  playAbout: (target) =>
    `You and three bots, to ${n(target)} points. A match is won on points, so each of your splits is graded in points. The bots never see your cards.`,
  level: "The bots",
  levelsAbout: {
    novice: "They often miss runs and colours.",
    casual: "They take the strongest group they notice.",
    master: "They arrange as the solver does, for points.",
  },
  /** @type {(level: string) => string} */
  botsAt: (level) => `${level} bots`,
  start: "Deal",
  scores: "Scores",
  /** @type {(deal: number) => string} */
  deal: (deal) => `Deal ${n(deal)}`,
  /** @type {(seat: number) => string} */
  yourTurn: (seat) => (seat === 1 ? "You lead" : `You play ${["2nd", "3rd", "4th"][seat - 2]}`),
  leads: "leads",
  faceDown: "Face down",
  /** @type {(trick: number) => string} */
  turnOver: (trick) => `Turn over trick ${n(trick)}`,
  /** @type {(player: number, points: number) => string} */
  takes: (player, points) => `${players[player]} take${player ? "s" : ""} ${n(points)} points.`,
  /** @type {(winner: number, others: number[]) => string} */
  tie: (winner, others) =>
    `A tie with ${listed(others.map((each) => (each ? players[each] : "you")))}. Of equal groups the later wins, and ${winner ? players[winner] : "you"} played later.`,
  spareDecides: "The best groups are equal, so the higher spare card wins.",
  seeGrade: "How did I arrange?",
  /** @type {(tricks: number, points: number) => string} */
  youTook: (tricks, points) => `You took ${counted(tricks, "trick")}, ${n(points)} points`,
  /** @type {(leaders: number[]) => string} */
  sharedLead: (leaders) =>
    `${listed(leaders.map((each) => players[each]))} share the lead, so the match goes on.`,
  nextDeal: "Next deal",
  seeResult: "See the result",
  leave: "Leave the match",
  reallyLeave: "Leave this match? The deals that you have played stay in your history.",
  /** @type {(player: number) => string} */
  champion: (player) => (player ? `${players[player]} wins the match` : "You win the match!"),
  luckAndSkill: "Luck and skill",
  /** @type {(deals: number) => string} */
  parOver: (deals) => `Average for ${counted(deals, "deal")}`,
  cardLuck: "Luck of the cards",
  arranging: "Your arranging",
  othersMistakes: "The others' mistakes",
  tableLuck: "Luck of the table",
  yourPoints: "Your points",
  luckAbout:
    "The cards: what your hands were worth at best. Arranging: what your splits gave away. The table: how the others' groups happened to fall.",
  botsAbout:
    "The others' mistakes: what you took, less what you would have against masters with the same cards.",
  botsWereLucky: "It is below zero here, as their worse splits happened to beat yours.",
  newMatch: "New match",

  // Practise
  practiseTitle: "Practise",
  tricky: "Tricky hands",
  trickyAbout: "In each of these, taking the strongest group first is a mistake.",
  dealTricky: "Deal a tricky hand",
  mistakes: "Your mistakes",
  /** @type {(count: number) => string} */
  mistakesLeft: (count) =>
    `${counted(count, "hand")} to put right. Each comes back until you get it, without a hint.`,
  noMistakes: "None to put right. Any that you make here or in a match will wait for you.",
  retry: "Try one again",
  trickyTitle: "A tricky hand",
  againTitle: "Try this one again",
  carryOn: "Carry on with your hand",
  /** @type {(count: number) => string} */
  earlierHands: (count) => `Go back to an earlier hand (${n(count)})`,
  putRight: "Put right: this hand will not come back.",
  comesBack: "This hand will come back.",
  nextHand: "Next hand",
  done: "Done",
  progress: "Points lost a hand",
  noProgress: "Arrange two hands without a hint, and your plot starts here.",
  /** @type {(areMeans: boolean) => string} */
  plotDot: (areMeans) => (areMeans ? "the average of a few hands" : "one hand"),
  /** @type {(dots: number) => string} */
  plotLine: (dots) => `the average of the last ${n(dots)} dots`,
  /** @type {(hands: number, early: number, late: number) => string} */
  trend: (hands, early, late) =>
    `Over ${counted(hands, "hand")}, you lost ${n(early, 1)} points a hand in the first half, and ${n(late, 1)} in the second. Lower is better.`,

  // Settings
  looks: "The page",
  language: "Language",
  theme: "Theme",
  themes: { auto: "Automatic", light: "Light", dark: "Dark" },
  yourDeals: "Your deals",
  yourHistory: "Your history",
  saveBackup: "Save a backup",
  importBackup: "Import a backup",
  backupAbout:
    "A backup carries them to another phone or browser, or to the page on an iPhone's home screen, which keeps its own. Importing adds to what is there.",
  byOtherRules: "By other house rules:",
  offline: "Offline",
  readiness: {
    ready: "Ready: the page works without a connection.",
    preparing: "Not ready yet: fetching the page's files…",
    failed: "Not ready: the page's files could not be fetched or kept. It will keep trying.",
    impossible: "Not possible here. It needs an https address, and a window that is not private.",
  },
  keptHere: "Your match and history are kept in this browser, and are sent nowhere.",
  /** @type {(count: number, freeFourth: boolean) => string} */
  saveDeals: (count, freeFourth) =>
    `Save ${counted(count, "deal")}${freeFourth ? " with a free fourth" : ""}`,
  noDeals: "Once you have played a deal, you can save it as a file.",
  readWith: "On a computer, this grades the file:",
  saveDamaged: "Save what could not be read",
  erase: "Erase my history",
  /** @type {(hasOtherRules: boolean) => string} */
  reallyErase: (hasOtherRules) =>
    `Erase your match and all your history${hasOtherRules ? ", under other house rules too" : ""}? This cannot be undone.`,
  rules: "The rules",
  rulesAbout:
    "Split 13 cards into groups of 3, 3, 3 and 4, which meet the others' in four tricks, strongest first. The four-card group counts as its best three, and must be the weakest unless it is free; its grey spare only adds points. The highest group takes the trick's cards, and of equals the later wins. A, K, Q, J and 10 are worth 10 points, and the rest 5.",
  ruleCard: "The rule card",
  ruleCardAbout:
    "Five rules for arranging at the table. Go down them, and never give up an earlier rule for a later one. Skip any that the hand cannot meet. A colour run or a troy counts as a run, and beats any plain one.",
  standardCard: {
    rules: [
      "Three runs, or four. Make a run or better of as many of your last two groups as you can, even if that breaks up a troy.",
      "Keep your troys, as many as you can.",
      "Two high groups, or more. After the first group, make as many as you can the run Q-J-10 or better.",
      "Finish on a colour. If the last group can be a colour or better, make it as strong as you can.",
      "Then strongest first. Make the first group as strong as you can, then the second, and so on.",
    ],
    worth:
      "Under the standard rules, the card loses about 0.025 tricks a deal to the solver. Strongest first alone loses about 0.11.",
  },
  freeCard: {
    rules: [
      "High runs. After the first group, make as many as you can the run 10-9-8 or better.",
      "High colour runs. Keep as many groups as you can that are the colour run 9-8-7 or better.",
      "Keep your troys, as many as you can.",
      "A strong third group. If it can be a colour or better, make it as strong as you can.",
      "Then strongest first. Make the first group as strong as you can, then the second, and so on.",
    ],
    worth:
      "With a free fourth, the card loses about 0.03 tricks a deal to the solver. Strongest first alone loses about 0.09.",
  },
  strongestFirst: "From strongest to weakest:",
  houseRules: {
    top: "A-2-3 is the highest run.",
    second: "A-2-3 is the second highest run.",
    bottom: "A-2-3 is the lowest run.",
    spare: "Of equal four-card groups, the higher spare wins.",
    fixed: "The same player leads all four tricks.",
  },

  // Notices
  dismiss: "OK",
  tryAgain: "Try again",
  updateNow: "Update",
  notices: {
    blocked: "This browser does not let the page keep anything. You can play, but not come back.",
    full: "There is no room to keep more. In Settings, save a backup and erase your history.",
    damaged: "What was kept here was damaged. Any sound part is back, and Settings has a copy.",
    unsafe: "What was kept here is damaged, and is left as it is. Nothing new will be kept.",
    newer: "Your history is from a newer version, so it is left alone. Reload to update.",
    otherTab: "Another tab moved the game on. This one has caught up.",
    otherRules:
      "The house rules are not those that you played by before, so a match starts afresh. Your history is still in Practise and Settings.",
    /** @type {(count: number) => string} */
    imported: (count) =>
      count
        ? `Added ${counted(count, "hand")} from the backup.`
        : "The backup has no hand that was not here already.",
    wrongAnswer:
      "This browser gave a wrong answer, and nothing of it was kept. Reload, or update the browser.",
    badBackup: "That file is damaged, or is not a backup of this page. Nothing was changed.",
    newerBackup: "That backup is from a newer version. Update the page first. Nothing was changed.",
    cannotImport:
      "This browser has no room for the backup, or cannot keep it. Nothing was changed.",
    update: "A new version is ready.",
    copied: "The address is copied.",
    copyIt: "To share this hand, copy the page's address.",
  },
  matchFates: {
    none: "It holds no match.",
    taken: "Its match is now the one in Play.",
    alreadyHere: "Its match is here already, as far on or further.",
    playedOn: "Its match was not taken, as you have played more of that one here.",
    anotherInPlay:
      "Its match was not taken, as another is in play here. Finish or leave that one, and import again.",
  },
  cannotRun:
    "This browser cannot run the solver. It needs Chrome 97, Firefox 113 or Safari 16.4, or later.",
  cannotLoad: "The solver could not be fetched. Check your connection.",
  /** @type {(isFree: boolean) => string} */
  noTables: (isFree) =>
    `The tables for the ${isFree ? "free" : "weakest"} fourth could not be fetched. Check your connection.`,
  /** @type {(isFree: boolean) => string} */
  useFourth: (isFree) => `Use the ${isFree ? "free" : "weakest"} fourth`,
  noMemory: "There is not enough free memory for the solver. Close other tabs or apps.",
  broken: "This could not be shown. Your history is safe.",
  startAfresh: "Start afresh",
};
