// Everything that the page says, in Bengali. No native player has checked it.

import { faces, figuresIn } from "./figures.js";

const figures = figuresIn("০১২৩৪৫৬৭৮৯");
const { number: n, gap } = figures;

// For voice control, a spoken name holds the number that the card shows.
const VALUES = [
  ...["দুরি 2", "তিরি 3", "চৌকা 4", "পাঞ্জা 5", "ছক্কা 6", "সাত্তা 7", "আট্টি 8", "নহলা 9", "দহলা 10"],
  ...["গোলাম", "বিবি", "সাহেব", "টেক্কা"],
];
/** @type {Record<string, string>} */
const suits = { S: "ইস্কাপন", H: "হরতন", D: "রুইতন", C: "চিড়িতন" };
const types = {
  troy: "ট্রয়",
  "colour run": "কালার রান",
  run: "রান",
  colour: "কালার",
  pair: "পেয়ার",
  indi: "ইন্ডি",
};
const units = { tricks: "রাউন্ড", points: "পয়েন্ট" };
const players = ["আপনি", "বট ১", "বট ২", "বট ৩"];

/** @type {(group: import("../../engine/types.js").PlayedGroup) => string} */
const named = ({ type, cards }) => `${types[type]} (${faces(cards.slice(0, 3))})`;

/** @type {typeof import("./en.js").en} */
export const bn = {
  ...figures,
  code: "bn",
  name: "বাংলা",
  hazari: "হাজারী",
  screens: { solve: "সমাধান", play: "খেলা", practise: "অনুশীলন", settings: "সেটিংস" },
  navigation: "পাতাগুলো",
  loading: "সলভার তৈরি হচ্ছে…",

  suits,
  types,
  players,
  units,
  grades: { best: "সেরা", close: "কাছাকাছি", mistake: "ভুল", blunder: "বড় ভুল" },
  levels: { novice: "নতুন", casual: "মাঝারি", master: "ওস্তাদ" },
  card: (card) => `${suits[card[1]]}ের ${VALUES["23456789TJQKA".indexOf(card[0])]}`,
  trick: (trick) => `রাউন্ড ${n(trick)}`,
  group: (group) => `গ্রুপ ${n(group)}`,
  spare: "বাড়তি",
  moves: "গ্রুপ বদলায়",
  wins: "জিত",

  // Solve
  pickTitle: "আপনার ১৩টি তাস বাছুন",
  picked: (count) => `${n(count)} / ১৩`,
  handIsFull: "১৩টি তাস হয়ে গেছে। আগে একটি ফেরত দিন।",
  randomHand: "এলোমেলো হাত",
  clear: "মুছুন",
  showAnswer: "উত্তর দেখান",
  mangled: "এই ঠিকানায় কোনো সঠিক হাত নেই; হয়তো ঠিকানাটি কেটে গেছে। তাসগুলো নিজে বেছে নিন।",
  unread: (parts) =>
    `লিংকের “${parts.slice(0, 3).join("”, “")}” অংশটি বোঝা যায়নি; লিংকটি হয়তো কেটে বা বদলে গেছে। যিনি পাঠিয়েছেন তিনি অন্য উত্তর দেখে থাকতে পারেন।`,
  bestTitle: "সেরা সাজানো",
  ideaTitle: "অন্যভাবে সাজানো",
  swapHelp: "নিজের মতো সাজিয়ে দেখতে দুটি তাসে চাপ দিয়ে অদলবদল করুন।",
  swapWith: (card) => `${faces([card])}-এর সঙ্গে যে তাস বদলাবেন, তাতে চাপ দিন।`,
  backToBest: "সেরাটিতে ফিরুন",
  changeCards: "তাস বদলান",
  newHand: "নতুন হাত",
  share: "শেয়ার",
  expectedTricks: "রাউন্ড, গড়ে",
  expectedPoints: "পয়েন্ট, গড়ে",
  expects: (each) => `${n(each.expected_tricks, 2)} রাউন্ড, ${n(each.expected_points)} পয়েন্ট`,
  howGood: "হাতটি কতটা ভালো?",
  betterThan: (share) => `সব হাতের ${n(share)}%-এর চেয়ে ভালো।`,
  amongWorst: "সবচেয়ে খারাপ ১% হাতের একটি।",
  par: "একটি হাত গড়ে ১ রাউন্ড আর ৯০ পয়েন্ট পায়।",
  why: "কেন",
  obviousIsBest: "সহজ সাজানোটাই সেরা: প্রতিবার সবচেয়ে বড় গ্রুপটি নিন।",
  obviousPuts: (cards, trick) =>
    `সবচেয়ে বড় গ্রুপ আগে নিলে ${n(trick)} নম্বর রাউন্ডে ${faces(cards)} পড়ে।`,
  justAsGood: "সেটিও সমান ভালো।",
  bestGains: (gain, unit) => `সেরা সাজানোয় তার চেয়ে ${gap(gain, unit)} ${units[unit]} বেশি আসে।`,
  richerTricks: "এতে জেতা রাউন্ডগুলোয় পয়েন্ট বেশি থাকে।",
  chanceToWin: "জেতার সম্ভাবনা",
  obvious: "সহজ",
  otherPlans: "অন্য উপায়",
  noOtherPlan: "অন্য উপায় নেই: আর কোনো সাজানো কোনো রাউন্ডেই এর চেয়ে বড় নয়।",
  loses: (loss, unit) => `সেরাটির চেয়ে ${gap(loss, unit)} ${units[unit]} কম।`,
  losesNothing: "এর চেয়ে ভালো সাজানো নেই।",
  notAllowed: "নিয়মে নেই",
  illegal: (third, fourth) =>
    `চার তাসের গ্রুপটি সবচেয়ে ছোট হতে হবে, কিন্তু এর ${named(fourth)} অন্য গ্রুপের ${named(third)}-এর চেয়ে বড়।`,
  method:
    "ধূসর তাসটি বাড়তি: এতে পয়েন্ট বাড়ে, জোর বাড়ে না। সব রকম সাজানো দেখা হয়। সম্ভাবনাগুলো আনুমানিক, ভালো খেলোয়াড়দের বিপক্ষে।",
  options: "এই খেলার জন্য",
  seat: "প্রথম রাউন্ডে আপনার পালা",
  anySeat: "অজানা",
  objective: "বেশি জিততে চান",
  fourth: "চার তাসের গ্রুপ",
  weakest: "সবচেয়ে ছোট হবে",
  free: "যা খুশি",
  freeFourth: "চতুর্থ গ্রুপ যা খুশি",
  weakestFourth: "চতুর্থ গ্রুপ সবচেয়ে ছোট",
  forMost: { tricks: "বেশি রাউন্ড", points: "বেশি পয়েন্ট" },
  inSeat: (seat) => (seat ? `পালা ${n(seat)}` : "পালা অজানা"),
  borrowed: "এগুলো শুধু এই হাতের জন্য। আপনার নিজের সেটিংস যেমন ছিল তেমনই থাকবে।",

  // Arranging
  yourCards: "আপনার তাস",
  fillGroup: (group) => `${n(group)} নম্বর গ্রুপে তাস রাখুন`,
  arrangeHelp: "তাসে চাপ দিলে দাগানো গ্রুপে যাবে। ফেরত নিতে আবার চাপ দিন।",
  legal: "ঠিক আছে। তিন তাসের গ্রুপগুলো বড় থেকে ছোট ক্রমে খেলা হবে।",
  takenBack: "ফেরত নেওয়া হলো।",
  cleared: "সব তাস ফেরত এসেছে।",
  undo: "ফেরান",
  undone: "তাসগুলো আগের মতো হয়েছে।",
  hint: "ইঙ্গিত",
  showBest: "দেখান",
  lookFor: (names, isObvious) =>
    `${isObvious ? "সহজ সাজানোটাই সেরা" : "সেরা সাজানোয় আছে"}: ${names.join(", ")}।`,
  bestPlays: (group, trick) => `সেরা সাজানোয় ${n(trick)} নম্বর রাউন্ডে আছে ${named(group)}।`,
  thisIsBest: "এটিই সেরা সাজানো: এর চেয়ে ভালো নেই।",
  sortBy: { suit: "রং ধরে", value: "মান ধরে" },
  declare: "খেলুন",
  check: "মেলান",
  yours: "আপনার",
  theBest: "সেরা",
  markedMove: "সেরা সাজানোয় দাগানো তাসগুলো অন্য গ্রুপে যায়।",
  withHint: "ইঙ্গিত নিয়েছেন, তাই এই হাত আপনার লেখচিত্রে ধরা হবে না।",

  // Play
  playTitle: "ম্যাচ খেলুন",
  playAbout: (target) =>
    `আপনি আর তিনটি বট, ${n(target)} পয়েন্ট পর্যন্ত। ম্যাচ জেতা হয় পয়েন্টে, তাই আপনার সাজানোর বিচারও পয়েন্টে। বটরা কখনো আপনার তাস দেখে না।`,
  level: "বটদের দক্ষতা",
  levelsAbout: {
    novice: "রান আর কালার প্রায়ই এদের চোখ এড়ায়।",
    casual: "চোখে পড়া সবচেয়ে বড় গ্রুপটি এরা আগে নেয়।",
    master: "এরা সলভারের মতোই সাজায়।",
  },
  botsAt: (level) => `${level} বট`,
  start: "তাস বাঁটুন",
  scores: "স্কোর",
  deal: (deal) => `দান ${n(deal)}`,
  yourTurn: (seat) => `আপনার পালা ${["প্রথম", "দ্বিতীয়", "তৃতীয়", "চতুর্থ"][seat - 1]}`,
  leads: "প্রথম চাল",
  faceDown: "উল্টানো তাস",
  turnOver: (trick) => `রাউন্ড ${n(trick)} খুলুন`,
  takes: (player, points) => `${players[player]} ${player ? "পেল" : "পেলেন"} ${n(points)} পয়েন্ট।`,
  tie: (winner, others) =>
    `গ্রুপ সমান: ${[...others, winner].map((each) => players[each]).join(", ")}। সমান হলে পরে খেলা গ্রুপ জেতে, আর ${players[winner]} পরে ${winner ? "খেলেছে" : "খেলেছেন"}।`,
  spareDecides: "সেরা গ্রুপগুলো সমান, তাই বড় বাড়তি তাসটি জেতে।",
  seeGrade: "কেমন সাজালাম?",
  youTook: (tricks, points) =>
    tricks ? `পেলেন ${n(tricks)} রাউন্ড, ${n(points)} পয়েন্ট` : "কোনো রাউন্ড পাননি",
  nextDeal: "পরের দান",
  seeResult: "ফলাফল দেখুন",
  leave: "ম্যাচ ছাড়ুন",
  reallyLeave: "ম্যাচটি ছেড়ে দেবেন? খেলা দানগুলো আপনার ইতিহাসে থাকবে।",
  champion: (player) => (player ? `${players[player]} ম্যাচ জিতেছে` : "আপনি ম্যাচ জিতেছেন!"),
  luckAndSkill: "ভাগ্য আর দক্ষতা",
  parOver: (deals) => `${n(deals)} দানের গড়`,
  cardLuck: "তাসের ভাগ্য",
  arranging: "আপনার সাজানো",
  tableLuck: "টেবিলের ভাগ্য",
  yourPoints: "আপনার পয়েন্ট",
  luckAbout:
    "তাস: সেরাভাবে সাজালে আপনার হাতগুলোর দাম। সাজানো: সাজাতে গিয়ে যা হারিয়েছেন। টেবিল: অন্যদের গ্রুপ যেভাবে পড়েছে।",
  newMatch: "নতুন ম্যাচ",

  // Practise
  practiseTitle: "অনুশীলন",
  tricky: "কঠিন হাত",
  trickyAbout: "এই হাতগুলোয় সবচেয়ে বড় গ্রুপ আগে নেওয়া ভুল।",
  dealTricky: "একটি কঠিন হাত দিন",
  mistakes: "আপনার ভুল",
  mistakesLeft: (count) => `${n(count)}টি হাত শোধরানো বাকি। ইঙ্গিত ছাড়া না পারা পর্যন্ত এগুলো ফিরে আসবে।`,
  noMistakes: "শোধরানোর কিছু নেই। এখানে বা ম্যাচে ভুল করলে তা জমা থাকবে।",
  retry: "আবার চেষ্টা করুন",
  trickyTitle: "একটি কঠিন হাত",
  againTitle: "এটি আবার সাজান",
  carryOn: "আগের হাতটি শেষ করুন",
  putRight: "শুধরে গেছে: এই হাত আর ফিরবে না।",
  comesBack: "এই হাত আবার আসবে।",
  nextHand: "পরের হাত",
  done: "শেষ",
  progress: "প্রতি হাতে হারানো পয়েন্ট",
  noProgress: "ইঙ্গিত ছাড়া দুটি হাত সাজালেই এখানে লেখচিত্র শুরু হবে।",
  trend: (hands, early, late) =>
    `${n(hands)}টি হাতের প্রথম অর্ধেকে গড়ে ${n(early, 1)} পয়েন্ট হারিয়েছেন, পরের অর্ধেকে ${n(late, 1)}। যত কম তত ভালো।`,

  // Settings
  looks: "পাতা",
  language: "ভাষা",
  theme: "থিম",
  themes: { auto: "স্বয়ংক্রিয়", light: "হালকা", dark: "গাঢ়" },
  yourDeals: "আপনার দান",
  keptHere: "আপনার ম্যাচ আর ইতিহাস এই ব্রাউজারেই থাকে, কোথাও পাঠানো হয় না।",
  saveDeals: (count, freeFourth) =>
    `${n(count)}টি দান সেভ করুন${freeFourth ? " (চতুর্থ গ্রুপ যা খুশি)" : ""}`,
  noDeals: "একটি দান খেললেই তা ফাইলে সেভ করতে পারবেন।",
  readWith: "কম্পিউটারে ফাইলটি যাচাই করার কমান্ড:",
  saveDamaged: "যা পড়া যায়নি তা সেভ করুন",
  erase: "আমার ইতিহাস মুছুন",
  reallyErase: "আপনার ম্যাচ আর সব ইতিহাস মুছে ফেলবেন? এগুলো আর ফেরানো যাবে না।",
  rules: "নিয়ম",
  rulesAbout:
    "১৩টি তাস ৩, ৩, ৩ আর ৪ তাসের গ্রুপে সাজান। চার রাউন্ডে অন্যদের গ্রুপের সঙ্গে লড়াই হয়, বড় গ্রুপ আগে। চার তাসের গ্রুপে সেরা তিনটি ধরা হয়, আর সাধারণ নিয়মে সেটি সবচেয়ে ছোট হতে হবে; ধূসর বাড়তি তাসে শুধু পয়েন্ট বাড়ে। সবচেয়ে বড় গ্রুপ রাউন্ডের সব তাস নেয়, সমান হলে পরে খেলা গ্রুপ জেতে। টেক্কা, সাহেব, বিবি, গোলাম আর দহলা ১০ পয়েন্ট, বাকিগুলো ৫।",
  strongestFirst: "বড় থেকে ছোট:",
  houseRules: {
    top: "A-2-3 সবচেয়ে বড় রান।",
    second: "A-2-3 দ্বিতীয় সর্বোচ্চ রান।",
    bottom: "A-2-3 সবচেয়ে ছোট রান।",
    spare: "চার তাসের গ্রুপ সমান হলে বড় বাড়তি তাস জেতে।",
    fixed: "চার রাউন্ডেই একই খেলোয়াড় প্রথম চাল দেয়।",
  },

  // Notices
  dismiss: "ঠিক আছে",
  tryAgain: "আবার চেষ্টা করুন",
  updateNow: "আপডেট",
  notices: {
    blocked: "এই ব্রাউজার কিছু জমা রাখতে দিচ্ছে না। খেলতে পারবেন, তবে পাতা বন্ধ করলে তা থাকবে না।",
    full: "আর জমা রাখার জায়গা নেই। সেটিংসে গিয়ে দানগুলো সেভ করে ইতিহাস মুছুন।",
    damaged: "জমা তথ্য নষ্ট হয়েছিল। যতটুকু ঠিক ছিল তা ফিরে এসেছে, আর সেটিংসে একটি কপি আছে।",
    unsafe: "জমা তথ্য নষ্ট হয়েছে, তাতে হাত দেওয়া হয়নি। নতুন কিছু জমা হবে না।",
    newer: "আপনার ইতিহাস নতুন সংস্করণের, তাই তাতে হাত দেওয়া হয়নি। আপডেট করতে পাতাটি আবার খুলুন।",
    otherTab: "অন্য একটি ট্যাবে খেলা এগিয়েছে। এই ট্যাবও মিলিয়ে নেওয়া হলো।",
    update: "নতুন সংস্করণ তৈরি।",
    copied: "ঠিকানা কপি হয়েছে।",
    copyIt: "হাতটি শেয়ার করতে পাতার ঠিকানা কপি করুন।",
  },
  cannotRun: "এই ব্রাউজারে সলভার চলে না। Chrome 97, Firefox 113, Safari 16.4 বা তার পরেরটি লাগবে।",
  cannotLoad: "সলভার নামানো যায়নি। ইন্টারনেট সংযোগ দেখুন।",
  noTables: (isFree) =>
    `“চতুর্থ গ্রুপ ${isFree ? "যা খুশি" : "সবচেয়ে ছোট"}” নিয়মের হিসাব নামানো যায়নি। ইন্টারনেট সংযোগ দেখুন।`,
  useFourth: (isFree) => `“${isFree ? "যা খুশি" : "সবচেয়ে ছোট"}” নিয়ম নিন`,
  noMemory: "সলভারের জন্য যথেষ্ট মেমরি খালি নেই। অন্য ট্যাব বা অ্যাপ বন্ধ করুন।",
  broken: "এটি দেখানো গেল না। আপনার ইতিহাস ঠিক আছে।",
  startAfresh: "নতুন করে শুরু করুন",
};
