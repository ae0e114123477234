"use strict";

const getElement = (id) => document.getElementById(id);
const study = JSON.parse(getElement("study").textContent);
const messages = study.wording.page;
const query = new URLSearchParams(location.search);
const POST_TIMEOUT_MS = 20000;
const TAP_TOLERANCE_PX = 8;
const DOUBLE_CLICK_MS = 800;
const DOUBLE_CLICK_TOLERANCE_PX = 24;
const SCROLL_LINE_PX = 40;

let session; // the state that is persisted in localStorage and submitted
let groups; // this rater's groups, in this rater's order
let canStore = true; // false once a write to localStorage has failed
let navigationClick = null; // the position and time of the click that opened this screen

function fillTemplate(text, values) {
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

function createTextElement(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function showScreen(screen) {
  for (const id of ["welcome", "rating", "end"]) getElement(id).hidden = id !== screen;
  getElement("identity").hidden = !session;
  getElement(screen)?.querySelector("h1").focus();
  scrollTo(0, 0);
}

function showNotice(text) {
  Object.assign(getElement("notice"), { textContent: text, hidden: false });
}

// Order and assignment are seeded with the rater's id, so they are the same after a reload.

function createRandom(seed) {
  let state = 0;
  const nextRandom = (salt = 0) => {
    state = (state + salt + 0x9e3779b9) | 0;
    for (const factor of [0x85ebca6b, 0xc2b2ae35]) state = Math.imul(state ^ (state >>> 15), factor);
    return (state >>> 0) / 2 ** 32;
  };
  for (const character of seed) nextRandom(character.codePointAt(0));
  return nextRandom;
}

function shuffleList(list, random) {
  return list.map((value) => [random(), value]).sort((a, b) => a[0] - b[0]).map(([, value]) => value);
}

// Persistence

function loadValue(storageName, ...key) {
  try {
    return JSON.parse(window[storageName].getItem(JSON.stringify([study.id, ...key])));
  } catch {
    return null;
  }
}

function storeValue(storageName, value, ...key) {
  try {
    window[storageName].setItem(JSON.stringify([study.id, ...key]), JSON.stringify(value));
  } catch {
    canStore = false;
    showNotice(messages.no_storage);
  }
}

// Another tab may have saved since this one did, so every change starts from the stored session.
function reloadSession() {
  const stored = canStore && loadValue("localStorage", session.rater, session.task, session.batch);
  if (stored) session = { ...stored, page: session.page, ratings: { ...session.ratings, ...stored.ratings } };
}

function updateSession(changes) {
  reloadSession();
  session = { ...session, ...changes, ratings: { ...session.ratings, ...changes.ratings } };
  storeValue("localStorage", session, session.rater, session.task, session.batch);
}

addEventListener("storage", () => {
  if (!session) return;
  reloadSession();
  if (isFinal() && session.page < groups.length) showPage(groups.length);
  else document.querySelectorAll("#items input").forEach(restoreSlider);
});

// Identity. The tab's current rater is in sessionStorage, and never taken from an earlier history entry.

function getAssignment(rater) {
  const random = createRandom(study.id + rater);
  const [task] = shuffleList(study.tasks, random);
  const batch = 1 + Math.floor(random() * study.batches.length);
  return {
    rater,
    task: query.get("task") ?? loadValue("localStorage", rater) ?? task,
    batch: Number(query.get("batch") ?? batch),
  };
}

function openPage(navigationType) {
  // Prolific's placeholder stays in a link that was not opened through Prolific.
  const linkIds = [query.get("PROLIFIC_PID"), query.get("rater")].map((id) => id?.trim());
  const linkAssignment = getAssignment(linkIds.find((id) => id && !id.startsWith("{{")) ?? "");
  const tabAssignment = loadValue("sessionStorage", "current");
  if (navigationType === "back_forward") startSession(tabAssignment ?? getAssignment(""));
  else startSession((navigationType === "reload" && tabAssignment) || linkAssignment);
}

let suspendedSession; // keeps the ratings while the page asks for an id, in case storage is blocked

function startSession(assignment) {
  const { rater, task, batch } = assignment;
  [suspendedSession, session] = [session ?? suspendedSession, undefined];
  getElement("notice").hidden = true;
  storeValue("sessionStorage", assignment, "current");
  if (!study.tasks.includes(task) || !study.batches[batch - 1]) return showNotice(messages.bad_link);
  getElement("identity-name").textContent = rater;
  if (rater && (loadValue("localStorage", rater) ?? task) !== task) {
    showScreen(null);
    getElement("identity").hidden = false;
    return showNotice(messages.other_task);
  }
  const paragraphs = rater || query.has("task") ? study.wording[task].instructions : [];
  document.querySelector(".instructions").replaceChildren(...paragraphs.map((text) => createTextElement("p", text)));
  getElement("ask-id").hidden = getElement("rater").disabled = Boolean(rater);
  getElement("rater").value = "";
  if (!rater) return showScreen("welcome");
  const suspended = suspendedSession?.rater === rater && suspendedSession.task === task ? suspendedSession : null;
  session = loadValue("localStorage", rater, task, batch) ?? suspended ?? { ...assignment, page: -1, ratings: {} };
  const random = createRandom(study.id + rater + task);
  groups = shuffleList(study.batches[batch - 1], random).map((group) => shuffleList(group, random));
  if (history.state?.rater !== rater || history.state.page !== session.page) {
    history.replaceState({ rater, page: -1 }, "");
    for (let page = 0; page <= session.page; page++) pushHistoryEntry(page);
  }
  showPage(session.page);
}

getElement("change-rater").onclick = () => startSession(getAssignment(""));

getElement("welcome").onsubmit = (event) => {
  event.preventDefault();
  if (!session) {
    startSession(getAssignment(getElement("rater").value.trim()));
    // Without a task in the link, the instructions could not be shown until now.
    if (!session || session.page >= 0 || !query.has("task")) return;
  }
  reloadSession();
  updateSession({ started: session.started ?? new Date().toISOString() });
  storeValue("localStorage", session.task, session.rater);
  goToPage(0);
};

// Navigation. Page -1 is the instructions, and the page after the last group is the end.

function showPage(page) {
  reloadSession();
  updateSession({ page: isFinal() ? groups.length : page });
  if (session.page < 0) showScreen("welcome");
  else if (session.page < groups.length) showGroup();
  else showEnd();
}

function pushHistoryEntry(page) {
  history.pushState({ rater: session.rater, page, previousPage: history.state?.page }, "");
}

function goToPage(page) {
  pushHistoryEntry(page);
  showPage(page);
}

function goToPreviousPage() {
  showPage(session.page - 1);
  if (history.state?.previousPage === session.page) history.back();
  else history.replaceState({ rater: session.rater, page: session.page }, "");
}

addEventListener("popstate", ({ state }) => {
  if (session && state?.rater === session.rater && state.page !== session.page) showPage(state.page);
});
addEventListener("pageshow", (event) => event.persisted && openPage("back_forward"));

// The second click of a double click on a button lands on whatever the next screen has there.
addEventListener("click", (event) => {
  if (event.target.closest("button") && event.detail) navigationClick = event;
}, { capture: true });
addEventListener("pointerdown", (event) => {
  const distance = Math.hypot(event.clientX - navigationClick?.clientX, event.clientY - navigationClick?.clientY);
  const isRepeat = distance <= DOUBLE_CLICK_TOLERANCE_PX && isWithinDoubleClick(event);
  navigationClick = isRepeat ? event : null;
}, { capture: true });
addEventListener("keydown", () => (navigationClick = null), { capture: true });

function isWithinDoubleClick(event) {
  return navigationClick !== null && event.timeStamp - navigationClick.timeStamp < DOUBLE_CLICK_MS;
}

// Rating

function showGroup() {
  const group = groups[session.page];
  getElement("count").textContent = fillTemplate(messages.progress, { done: session.page + 1, total: groups.length });
  Object.assign(getElement("progress"), { max: groups.length, value: session.page });
  getElement("noun").textContent = group[0].noun;
  getElement("question").textContent = study.wording[session.task].question;
  getElement("items").replaceChildren(...group.map(createItemRow));
  getElement("next").textContent = session.page + 1 < groups.length ? messages.next : messages.finish;
  getElement("incomplete").hidden = true;
  showScreen("rating");
}

function createItemRow({ key, noun, parts: [before, target, after] }) {
  const item = getElement("item").content.firstElementChild.cloneNode(true);
  const [sentence, slider, labels] = item.children;
  sentence.append(before, createTextElement("mark", target), after);
  labels.append(...study.wording[session.task].labels.map((label) => createTextElement("span", fillTemplate(label, { noun }))));
  [sentence.id, labels.id, slider.name] = [`sentence-${key}`, `labels-${key}`, key];
  slider.setAttribute("aria-labelledby", sentence.id);
  slider.setAttribute("aria-describedby", labels.id);
  [...labels.children].forEach((label, index, { length }) => {
    label.onclick = (event) => isWithinDoubleClick(event) || saveRating(slider, (100 * index) / (length - 1));
  });
  restoreSlider(slider);
  addPointerListeners(slider);
  addKeyboardListeners(slider);
  return item;
}

function restoreSlider(slider) {
  const isRated = slider.name in session.ratings;
  slider.value = isRated ? session.ratings[slider.name] * 100 : 50;
  slider.classList.toggle("unrated", !isRated);
  slider.ariaValueText = isRated ? null : messages.unrated;
}

function saveRating(slider, percentage) {
  reloadSession();
  if (isFinal()) return showPage(groups.length);
  const rating = Math.round(Math.min(Math.max(percentage, 0), 100) * 10) / 1000;
  const seconds = (Date.now() - Date.parse(session.started)) / 1000;
  updateSession({ ratings: { [slider.name]: rating }, seconds, sent: false });
  restoreSlider(slider);
  slider.parentElement.classList.remove("invalid");
  // Hiding the message outright would move the sliders under the rater's finger.
  if (!document.querySelector(".invalid")) getElement("incomplete").style.visibility = "hidden";
}

// Browsers move a slider as soon as a finger lands on it, even one that only scrolls the page, and fire
// no input event for a click on the unmoved thumb. So a press counts only once it is a tap or a drag.
function addPointerListeners(slider) {
  let press = null;
  const rateAtPointer = ({ clientX }) => {
    const bounds = slider.getBoundingClientRect();
    const thumbWidth = parseFloat(getComputedStyle(slider).getPropertyValue("--thumb"));
    const fraction = (clientX - bounds.left - thumbWidth / 2) / (bounds.width - thumbWidth);
    saveRating(slider, 100 * (document.dir === "rtl" ? 1 - fraction : fraction));
  };
  slider.onpointerdown = (event) => {
    slider.dataset.focusedByPointer = "true";
    if (event.button !== 0) return;
    const isIgnored = isWithinDoubleClick(event);
    press = { x: event.clientX, y: event.clientY, isIgnored, isDrag: event.pointerType === "mouse" };
  };
  slider.onpointermove = (event) => {
    if (!press || press.isIgnored || !event.buttons) return;
    const [deltaX, deltaY] = [Math.abs(event.clientX - press.x), Math.abs(event.clientY - press.y)];
    press.isDrag ||= deltaX > Math.max(deltaY, TAP_TOLERANCE_PX);
    if (press.isDrag) rateAtPointer(event);
  };
  slider.onpointerup = slider.onpointercancel = (event) => {
    const isReleased = press && !press.isIgnored && event.type === "pointerup";
    if (isReleased && (press.isDrag || Math.abs(event.clientY - press.y) <= TAP_TOLERANCE_PX)) rateAtPointer(event);
    else restoreSlider(slider);
    press = null;
  };
  slider.oninput = (event) => {
    const isAccidental = press ? press.isIgnored || !press.isDrag : isWithinDoubleClick(event);
    if (isAccidental) restoreSlider(slider);
    else saveRating(slider, slider.value);
  };
  slider.addEventListener("keydown", () => (press = null));
  slider.addEventListener("wheel", () => slider.blur(), { passive: true }); // some browsers would move it
}

// Keys that people press to scroll keep scrolling. Home and End do so too, unless Tab led to the slider.
function addKeyboardListeners(slider) {
  slider.onblur = () => delete slider.dataset.focusedByPointer;
  slider.onkeydown = (event) => {
    const [pageHeight, documentHeight] = [0.85 * innerHeight, document.documentElement.scrollHeight];
    const scrollByKey = { ArrowUp: -SCROLL_LINE_PX, ArrowDown: SCROLL_LINE_PX, PageUp: -pageHeight, PageDown: pageHeight };
    if (slider.dataset.focusedByPointer) {
      Object.assign(scrollByKey, { Home: -documentHeight, End: documentHeight, " ": pageHeight });
    }
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key] * (document.dir === "rtl" ? -1 : 1);
    if (event.key in scrollByKey) scrollBy(0, scrollByKey[event.key]);
    else if (event.key === " " && !event.repeat) saveRating(slider, slider.value);
    else if (direction && event.shiftKey) saveRating(slider, Number(slider.value) + 10 * direction);
    else return;
    event.preventDefault();
  };
}

getElement("next").onclick = () => {
  const unrated = [...document.querySelectorAll(".unrated")].map((slider) => slider.parentElement);
  if (!unrated.length) return goToPage(session.page + 1);
  for (const item of unrated) item.classList.add("invalid");
  Object.assign(getElement("incomplete"), { hidden: false, style: "" });
  unrated[0].focus(); // not its slider, which a second press of the same key would set
};
getElement("back").onclick = getElement("correct").onclick = goToPreviousPage;
getElement("stop").onclick = () => goToPage(groups.length);
getElement("resume").onclick = () => goToPage(findUnratedGroup());

// Submission

function findUnratedGroup() {
  return groups.findIndex((group) => group.some(({ key }) => !(key in session.ratings)));
}

function isFinal() {
  return session.sent && findUnratedGroup() < 0;
}

// The hash keeps ids apart that differ only in characters that a file name cannot safely have.
function getFileName() {
  const safeId = session.rater.replace(/[^\w-]/g, "_").slice(0, 64);
  const hash = safeId === session.rater ? "" : `-${Math.floor(createRandom(session.rater)() * 2 ** 32).toString(36)}`;
  return `${session.task}-${session.batch}-${safeId}${hash}.json`;
}

function serializeSubmission() {
  const { rater, task, batch, started, seconds, ratings } = session;
  const finished = findUnratedGroup() < 0;
  return JSON.stringify({ study: study.id, rater, task, batch, started, seconds, finished, ratings }) + "\n";
}

function showEnd() {
  const finished = findUnratedGroup() < 0;
  getElement("outcome").textContent = finished ? messages.thanks : messages.stopped;
  getElement("resume").hidden = finished;
  getElement("download").classList.toggle("primary", !study.post_to);
  showScreen("end");
  if (study.post_to && !session.sent) postSubmission();
  else showStatus(study.post_to ? messages.sent : messages.hand_in);
}

function showStatus(status) {
  getElement("status").textContent = status;
  getElement("status").classList.toggle("error", status === messages.failed);
  getElement("retry").hidden = status !== messages.failed;
  // Leaving before the ratings are sent or downloaded would lose them.
  const isDelivered = session.sent || session.downloaded === serializeSubmission();
  getElement("complete").hidden = !(study.completion_url && isDelivered && findUnratedGroup() < 0);
  getElement("correct").hidden = findUnratedGroup() >= 0 || session.sent || status === messages.sending;
  getElement("downloaded").hidden = session.downloaded !== serializeSubmission();
  getElement("downloaded").textContent = fillTemplate(messages.downloaded, { file: getFileName() });
  getElement("send-to").hidden = !study.send_to || ![messages.hand_in, messages.failed].includes(status);
  if (study.completion_url) getElement("complete").href = study.completion_url;
}

async function postSubmission() {
  showStatus(messages.sending);
  const body = serializeSubmission();
  // Plain text needs no preflight request, which simple endpoints do not answer.
  const request = { method: "POST", body, signal: AbortSignal.timeout(POST_TIMEOUT_MS) };
  const succeeded = await fetch(study.post_to, request).then((response) => response.ok, () => false);
  if (session) reloadSession();
  if (!session || body !== serializeSubmission()) return; // the rater or the ratings changed meanwhile
  updateSession({ sent: succeeded });
  if (isFinal() && session.page < groups.length) showPage(groups.length);
  showStatus(succeeded ? messages.sent : messages.failed);
}

getElement("retry").onclick = postSubmission;
getElement("download").onclick = () => {
  reloadSession();
  updateSession({ downloaded: serializeSubmission() });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([session.downloaded], { type: "application/json" }));
  link.download = getFileName();
  link.click();
  showStatus(getElement("status").textContent);
};

openPage(performance.getEntriesByType("navigation")[0]?.type);
