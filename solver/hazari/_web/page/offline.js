// The service worker: installing it, keeping its files whole, and offering a newer version.

import { address } from "./address.js";
import { notify } from "./notices.js";
import { redraw } from "./view.js";

const FIRST_RETRY = 5_000; // milliseconds, and doubled at each failure
const BETWEEN_LOOKS = 30 * 60_000;

// Browsers have workers only over HTTPS and on localhost. Without one, all else still works.
const workers = navigator.serviceWorker;

/** @type {"impossible" | "preparing" | "ready" | "failed"} */
export let readiness = workers ? "preparing" : "impossible";
let retryIn = FIRST_RETRY;
let timer = 0;

export function keepOffline() {
  if (!workers) return;
  let hadWorker = Boolean(workers.controller);
  // Every open tab changes version together, as the old files are gone.
  workers.addEventListener("controllerchange", () => {
    if (hadWorker) location.reload();
    hadWorker = true;
  });
  // An installed page can stay open for weeks, and a browser looks for a version only at a load.
  addEventListener("online", checkOffline);
  document.addEventListener("visibilitychange", () => document.hidden || checkOffline());
  checkOffline();
}

/** Installs whatever is missing or newer, and sets a time to do so again. */
export async function checkOffline() {
  if (!workers) return;
  if (readiness === "failed") show("preparing");
  checkAgainIn(BETWEEN_LOOKS);
  const { isWhole, isLatest } = await look().catch(() => ({ isWhole: false, isLatest: false }));
  show(isWhole ? "ready" : "failed");
  const isDone = isWhole && isLatest;
  if (!isDone) checkAgainIn(retryIn);
  retryIn = isDone ? FIRST_RETRY : Math.min(2 * retryIn, BETWEEN_LOOKS);
}

/** @param {number} delay */
function checkAgainIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(checkOffline, delay);
}

/** @param {typeof readiness} state */
function show(state) {
  if (state === readiness) return;
  readiness = state;
  if (address().screen === "settings") redraw();
}

/** Registering again would wait for the network, behind the browser's own look for an update. */
async function ownRegistration() {
  const found = await workers.getRegistration();
  const isOwn = found?.active?.scriptURL === new URL("sw.js", location.href).href;
  return found && isOwn ? found : workers.register("sw.js");
}

/** The files in hand are checked first, so that a slow network cannot hold up the word on them. */
async function look() {
  const registration = await ownRegistration();
  registration.onupdatefound = () => installed(registration).then(() => offerWaiting(registration));
  offerWaiting(registration);
  if (!registration.active) await installed(registration);
  const { version, isWhole } = await reportOf(registration.active ?? registration.waiting);
  const isThisVersion = import.meta.url.includes(version);
  if (isWhole && isThisVersion && isBeyond(registration)) await reloading();
  if (isWhole) show("ready");
  const isLatest = await fetchedLatest(registration);
  offerWaiting(registration);
  // A worker that controls no page is replaced without waiting.
  if (!workers.controller && !isThisVersion) offerUpdate(registration);
  return { isWhole, isLatest };
}

/**
 * No worker can serve a page that was loaded without its folder's slash. The address has one by now.
 * @param {ServiceWorkerRegistration} registration
 */
function isBeyond({ scope }) {
  const [load] = performance.getEntriesByType("navigation");
  return !workers.controller && load?.name.startsWith(scope) === false;
}

/** It never settles, as this page is over. */
function reloading() {
  return new Promise(() => location.reload());
}

/**
 * Whether the version that is being installed, if one is, came whole.
 * @param {ServiceWorkerRegistration} registration
 * @returns {Promise<boolean>}
 */
function installed({ installing }) {
  return new Promise((done) => {
    if (!installing) return done(true);
    installing.addEventListener("statechange", () => done(installing.state !== "redundant"));
  });
}

/** @param {ServiceWorkerRegistration} registration */
async function fetchedLatest(registration) {
  try {
    await registration.update();
    return await installed(registration);
  } catch {
    return false;
  }
}

/**
 * The worker first fetches again any file that it has lost.
 * @param {ServiceWorker | null} worker
 * @returns {Promise<{ version: string, isWhole: boolean }>}
 */
function reportOf(worker) {
  return new Promise((done, fail) => {
    if (!worker) return fail(new Error("no version could be installed"));
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (report) => done(report.data);
    worker.postMessage("refill", [port2]);
  });
}

/** @param {ServiceWorkerRegistration} registration */
function offerWaiting(registration) {
  if (registration.waiting && workers.controller) offerUpdate(registration);
}

/**
 * The version that waits is looked up at the tap, since a still newer one may have replaced it.
 * @param {ServiceWorkerRegistration} registration
 */
function offerUpdate(registration) {
  const update = () =>
    registration.waiting ? registration.waiting.postMessage("take over") : location.reload();
  notify("update", { update });
  redraw();
}
