// Keeps a page up to date without moving what is being read, tells the desk the reader's zone, and adds three keys.
const POLL_MILLISECONDS = 4000;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const news = document.querySelector("#news");
const keysOf = (list) => [...list.children].map((item) => item.dataset.key);
let latest = null;

function inView(element) {
  const box = element.getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
}

function inUse(element) {
  const selection = getSelection();
  const isSelected = !selection.isCollapsed && selection.containsNode(element, true);
  return isSelected || element.contains(document.activeElement) || element.querySelector("[open]") !== null;
}

// Makes a change, and takes it back if any item or form that is on the screen would move.
function calmly(change, undo) {
  const read = all("[data-key], main form, .threads li").filter(inView);
  const tops = read.map((element) => element.getBoundingClientRect().top);
  const shifts = () => read.map((element, place) => element.getBoundingClientRect().top - tops[place]);
  const scrolled = scrollY;
  change();
  if (scrolled > 0 && read[0]?.isConnected) scrollBy(0, shifts()[0]);
  if (read.every((element) => element.isConnected) && shifts().every((shift) => Math.abs(shift) < 1.5)) return true;
  undo();
  scrollTo(scrollX, scrolled);
  return false;
}

function refill(part, fresh, forced) {
  if (part.isEqualNode(fresh)) return true;
  const before = [...part.childNodes];
  const change = () => part.replaceChildren(...fresh.cloneNode(true).childNodes);
  if (forced) change();
  return forced || (!inUse(part) && calmly(change, () => part.replaceChildren(...before)));
}

// Where a list cannot be put in its new order, its counts are still updated, and new items join its end.
function follow(list, fresh) {
  const shown = new Map([...list.children].map((item) => [item.dataset.key, item]));
  for (const item of fresh.children) {
    const [counts, freshCounts] = [shown.get(item.dataset.key), item].map((each) => each?.querySelector("[data-counts]"));
    if (counts) refill(counts, freshCounts);
    if (!shown.has(item.dataset.key) && list.children.length < Number(list.dataset.live)) {
      const added = item.cloneNode(true);
      calmly(() => list.append(added), () => added.remove());
    }
  }
}

function show(page, forced = false) {
  let [unseen, alerts, isBehind] = [0, 0, false];
  for (const part of all("[data-always], [data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || refill(part, fresh, forced)) continue;
    if (part.id === "health") refill(part, fresh, true); // a failing source must show, whatever it moves
    else if (!part.dataset.live) isBehind = true;
    else {
      follow(part, fresh);
      const missing = keysOf(fresh).filter((key) => !keysOf(part).includes(key)).length;
      if (part.id === "alerts") alerts += missing;
      else unseen += missing;
    }
  }
  document.title = page.title;
  news.hidden = !(alerts || unseen || isBehind);
  news.classList.toggle("urgent", alerts > 0);
  const words = alerts ? `Show ${alerts} new alert${alerts > 1 ? "s" : ""}` : unseen ? `Show ${unseen} new` : "Show the latest";
  if (news.textContent !== words) news.textContent = words;
  const seen = document.querySelector("[name=made]");
  if (seen && news.hidden) seen.value = page.querySelector("[name=made]").value;
}

async function poll() {
  try {
    // A hidden tab keeps its title's count of alerts, but is not a visit.
    const headers = document.hidden ? { "X-Unseen": "1" } : {};
    const response = await fetch(location.href, { headers, signal: AbortSignal.timeout(30000) });
    if (response.redirected || !response.ok) throw new Error(response.status);
    latest = new DOMParser().parseFromString(await response.text(), "text/html");
    show(latest);
    document.querySelector("#offline").hidden = true;
  } catch {
    document.querySelector("#offline").hidden = false;
  }
  setTimeout(poll, POLL_MILLISECONDS * (document.hidden ? 4 : 1));
}

function onKey(event) {
  if (event.target.closest("input, textarea, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const links = all(".row h3 a");
  const step = { j: 1, k: -1 }[event.key];
  const target = event.key === "/" ? document.querySelector("[role=search] input") : step && links[links.indexOf(event.target) + step];
  if (target) {
    target.focus();
    event.preventDefault();
  }
}

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const zoneCookie = `hearsay-zone=${encodeURIComponent(zone)}`;
if (!document.cookie.split("; ").includes(zoneCookie)) {
  document.cookie = `${zoneCookie}; path=/; max-age=31536000; samesite=lax`;
  if (news && document.cookie.includes(zoneCookie) && zone !== document.documentElement.dataset.zone) location.reload();
}
if (news) {
  news.onclick = () => show(latest, true);
  addEventListener("keydown", onKey);
  if (document.querySelector("[data-live]")) setTimeout(poll, POLL_MILLISECONDS / 2);
}
addEventListener("hashchange", () => document.querySelector("details:target")?.setAttribute("open", ""));
for (const form of all("[data-since]")) form.since.onchange = () => (form.from.value = "");
for (const button of all("#print")) Object.assign(button, { hidden: false, onclick: () => print() });
