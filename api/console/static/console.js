// Keeps a page current. Every page and form also works without this script.

import { isBegun, showOutcome } from "./outcome.js";
import { forgetEntries, restoreEntries, saveEntries } from "./entries.js";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

// Countdowns follow the server's clock, which sets the deadlines.
const skew = Date.parse(document.body.dataset.now) - Date.now();
const clock = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit", second: "2-digit" });

function span(ms) {
  const minutes = Math.ceil(ms / 60000);
  if (ms < 60000) return `${Math.max(0, Math.ceil(ms / 1000))} s`;
  if (minutes < 120) return `${minutes} min`;
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 ? `${hours} ${minutes % 60} min` : hours;
}

function showTimes() {
  for (const time of all("time")) {
    const at = Date.parse(time.dateTime);
    const text = "left" in time.dataset ? span(at - Date.now() - skew) : clock.format(at);
    if (time.textContent !== text) time.textContent = text;
  }
}

// A plan's button says how much it approves, and an unticked line asks no question.
function showTicks(card) {
  const lines = all("[type=checkbox][name=keep]", card);
  for (const line of lines) {
    for (const choice of all(".choice", line.closest(".line"))) choice.disabled = !line.checked;
  }
  const isDeclined = (choice) => choice.querySelector("[value='']:checked, [type=checkbox]") && !choice.querySelector(":checked:not([value=''])");
  const kept = lines.filter((line) => line.checked && !all(".choice[data-needed]", line.closest(".line")).some(isDeclined)).length;
  if (lines.length) card.querySelector("[value=approve]").textContent = kept < lines.length ? `Approve ${kept} of ${lines.length}` : "Approve";
}

function showEntries(card) {
  card.classList.add("touched");
  showTicks(card);
}

document.addEventListener("input", ({ target }) => {
  const card = target.closest(".card");
  if (!card || card.matches(".closed")) return;
  showEntries(card);
  saveEntries(card);
});

function resume(card) {
  if (!restoreEntries(card)) return;
  showEntries(card);
  settle(card);
}

// A tap that was meant for one thing must not land on another that has taken its place. The
// style sheet has a form ignore taps when it appears; settle does so again after a change.
function settle(part) {
  for (const animation of part.getAnimations({ subtree: true })) animation.currentTime = 0;
}

// aspectOf differs once a form's buttons have moved, or what they would grant is reworded.
function aspectOf(form) {
  const tops = all("button", form).map((button) => button.getBoundingClientRect().top);
  const terms = all("[data-live]", form).map((region) => region.textContent);
  return JSON.stringify([tops, terms]);
}

// Each child of a live region is known by its id, or else by the HTML that it came as.
const keys = new WeakMap();
const keyOf = (node) => keys.get(node) ?? keys.set(node, node.id || node.outerHTML).get(node);

// merge leaves alone every child that is still wanted, with its ticks, text and focus.
function merge(region, fresh) {
  const old = [...region.children];
  const wanted = [...fresh.children].map((node) => {
    const at = old.findIndex((child) => keyOf(child) === keyOf(node));
    return at < 0 ? node : old.splice(at, 1)[0];
  });
  // A request that the person has begun to answer stays where it is, though the page no longer lists it.
  for (const node of old) {
    if (isBegun(node)) node.classList.add("unlisted");
    else node.remove();
  }
  let place = region.firstElementChild;
  for (const node of wanted) {
    node.classList.remove("unlisted");
    while (old.includes(place)) place = place.nextElementSibling;
    if (place === node) place = place.nextElementSibling;
    else region.insertBefore(node, place);
  }
}

// guardTaps makes a change to the page, and has each form that it moves or rewords ignore taps for a moment.
function guardTaps(change) {
  const aspects = new Map(all("form").map((form) => [form, aspectOf(form)]));
  change();
  for (const form of all("form")) {
    if (aspects.get(form) !== aspectOf(form)) settle(form);
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".dismiss")) guardTaps(() => target.closest(".card").remove());
});

function update(page) {
  const known = new Set(all(".card"));
  for (const region of all("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (fresh) merge(region, fresh);
  }
  showTimes();
  for (const card of all(".card")) {
    if (known.has(card)) continue;
    resume(card);
    // The last verdict must not be taken for this request's.
    document.getElementById("decided")?.remove();
    document.getElementById("news").textContent = `A new request is waiting, as of ${clock.format()}.`;
  }
  document.title = page.title;
}

const load = (address) => fetch(address, { signal: AbortSignal.timeout(20000) });

async function parse(reply) {
  if (!reply.ok) throw new Error(reply.statusText);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

// An unlisted request has been decided, or else more urgent ones have pushed it off the page.
async function followUnlisted() {
  for (const card of all(".card.unlisted:not(.closed)")) {
    const reply = await load(`/console/approvals/${card.id}/outcome`);
    if (reply.status === 404) {
      guardTaps(() => card.remove());
      continue;
    }
    const outcome = (await parse(reply)).getElementById("outcome");
    if (outcome) guardTaps(() => showOutcome(card, outcome));
  }
}

let source = null;
let stale = false;
let reading = false;

function showLink(up) {
  document.getElementById("offline").hidden = up;
  document.body.classList.toggle("connected", up);
}

async function refresh() {
  stale = true;
  if (reading) return;
  reading = true;
  while (stale) {
    stale = false;
    const started = performance.now();
    try {
      const reply = await load(location.href);
      if (reply.redirected) return location.assign(reply.url);
      if (reply.status === 404) return location.reload();
      const page = await parse(reply);
      guardTaps(() => update(page));
      await followUnlisted();
      if (source) showLink(source.readyState === EventSource.OPEN);
    } catch {
      showLink(false);
    }
    // However busy the service is, a page rests for as long as it reads.
    if (stale) await pause(Math.min(performance.now() - started, 2000));
  }
  reading = false;
}

// A browser allows few connections to one host, so a hidden tab gives up its own.
function connect() {
  source?.close();
  source = null;
  if (document.hidden) return;
  const stream = (source = new EventSource("/console/changes"));
  stream.onmessage = refresh;
  stream.onerror = async () => {
    // EventSource itself gives up for good on a proxy's error page.
    stream.close();
    await pause(1000 + 1000 * Math.random());
    if (source !== stream) return;
    connect();
    refresh();
  };
}

for (const node of all("[data-live] > *")) keyOf(node);
// A reload does not tell of the last verdict again.
if (document.getElementById("decided")) history.replaceState(null, "", location.pathname);
if (document.body.matches(".page-sign-in")) forgetEntries();
all(".card").forEach(resume);
showTimes();
setInterval(showTimes, 1000);
if (!isSecureContext) document.getElementById("insecure")?.removeAttribute("hidden");
if ("follow" in document.body.dataset) {
  connect();
  document.addEventListener("visibilitychange", connect);
  // Checks raise no event, so a task's timeline and budgets are read on a timer.
  setInterval(() => document.hidden || refresh(), document.getElementById("timeline") ? 3000 : 15000);
}
