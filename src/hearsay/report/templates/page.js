// Search, filters, links and thread trees. A post's words reach the page as text nodes, or in cards that Jinja escaped.
"use strict";

const { stances, events, storyCount, threadCount } = JSON.parse(document.getElementById("facts").textContent);
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
const ORDERS = {
  rank: (a, b) => b.fit - a.fit || a.rank - b.rank,
  reach: (a, b) => b.reach - a.reach || a.rank - b.rank,
  time: (a, b) => b.first_seen.localeCompare(a.first_seen),
};
const filters = document.forms.filters;
const order = document.getElementById("order");
const reader = document.querySelector("dialog");
let wanted = [];  // the words being searched for

// Text

const fold = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const says = folded => wanted.every(word => folded.includes(word));
const number = count => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const when = seconds => new Date(seconds * 1000).toUTCString().replace(/^\w+, 0?(.*) (\d+:\d+):.*/, "$1, $2");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean).flatMap(child => [child, " "]).slice(0, -1));
  return made.dir ? orient(made) : made;
}

// dir=auto goes by the first letter, which in "RT @name: ..." is Latin whatever the post's language.
function orient(node) {
  const words = node.textContent.replace(/^RT |@[\w.@-]+|https?:\S+/g, "");
  const count = letters => words.match(letters)?.length ?? 0;
  if (2 * count(RIGHT_TO_LEFT) > count(/\p{L}/gu)) node.dir = "rtl";
  return node;
}

// Marks the wanted words in a node that holds only text.
function highlight(node) {
  if (!wanted.length && !node.children.length) return node;
  const letters = [...node.textContent], owners = letters.flatMap((letter, place) => fold(letter).split("").map(() => place));
  const folded = letters.map(fold).join(""), marked = new Set();
  for (const word of wanted) {
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + 1)) {
      for (let place = owners[at]; place < (owners[at + word.length] ?? letters.length); place++) marked.add(place);
    }
  }
  node.replaceChildren();
  for (let start = 0, end = 1; start < letters.length; end++) {
    if (end < letters.length && marked.has(end) === marked.has(start)) continue;
    const run = letters.slice(start, end).join("");
    node.append(marked.has(start) ? element("mark", {}, run) : run);
    start = end;
  }
  return node;
}

// A post in short, cut around the first wanted word, with its author if that is what matched.
function excerpt(thread, row) {
  const whole = thread.text[row], author = thread.author?.[row];
  const start = Math.max(0, fold(whole).indexOf(wanted[0]) - 200), text = whole.slice(start, start + 300);
  const named = author && !says(fold(whole)) ? `${author}: ` : "";
  const cut = `${named}${start ? "…" : ""}${text}${start + 300 < whole.length ? "…" : ""}`;
  return highlight(element("span", { dir: "auto" }, cut || "A post with no words"));
}

// Lists

// Shows the first few of the matching items, and more on request. `draw` gives an item's node.
class List {
  constructor(container, draw) {
    Object.assign(this, { container, draw, first: Number(container.dataset.first) });
    this.status = element("span", { role: "status" });
    this.button = element("button", { onclick: () => this.extend() }, "Show more");
    container.after(element("p", { className: "more" }, this.status, this.button));
  }

  set(matching, remark = "") {
    Object.assign(this, { matching, remark, nodes: new Map() });
    this.show(this.first);
  }

  extend() {
    const next = this.matching[this.limit];
    this.show(this.limit + 3 * this.first);
    focus(this.nodes.get(next));
  }

  show(limit, also) {
    this.limit = limit;
    const shown = [...new Set([...this.matching.slice(0, limit), ...(also ? [also] : [])])];
    for (const item of shown) if (!this.nodes.has(item)) this.nodes.set(item, this.draw(item));
    const { noun, order = "first" } = this.container.dataset, total = this.matching.length;
    if (order === "largest") shown.sort((a, b) => a.place - b.place);
    this.container.replaceChildren(...shown.map(item => this.nodes.get(item)));
    this.button.hidden = limit >= total;
    const count = !total ? `No ${noun} match.` : limit < total ? `The ${order} ${number(limit)} of ${number(total)} ${noun}.` : "";
    this.status.textContent = `${count} ${this.remark}`.trim();
  }
}

const focus = (node, options) => (node.querySelector(":scope > summary") ?? node).focus(options);
const plainCards = [...document.querySelectorAll("#stories .story")];
const storyList = new List(document.querySelector("#stories .list"), drawStory);
const threadList = new List(document.querySelector("#threads .list"), drawThread);
const treeList = new List(reader.querySelector(".list"), drawTree);
const episodeLists = [...document.querySelectorAll("#timeline .list")].map(container => {
  const all = [...container.children].map((node, place) => ({ node, place })).sort((a, b) => a.node.dataset.rank - b.node.dataset.rank);
  return Object.assign(new List(container, ({ node }) => (node.querySelectorAll("[dir]").forEach(highlight), node)), { all });
});
let stories = [], threads = [];

// Search

// A story matches by what it claims: its headline, or the first post of a thread. Replies are found under Threads.
function applyFilters() {
  const { event, verdict, place, disputed, words } = Object.fromEntries(new FormData(filters));
  wanted = fold(words).split(/\s+/).filter(Boolean);
  const searching = wanted.length > 0;
  const inEvent = item => !event || String(item.event) === event;
  const passes = story => inEvent(story) && (!verdict || story.verdict === verdict) && (!disputed || story.disputed)
    && (!place || story.places?.some(key => key.toLowerCase() === place.toLowerCase()));
  for (const thread of threads) {
    if (searching) thread.folded ??= thread.text.map((text, row) => fold(`${thread.author?.[row] ?? ""} ${text}`));
    thread.found = searching ? thread.folded.findIndex(says) : 0;
  }
  for (const story of stories) {
    story.found = story.held.filter(thread => thread.found === 0);
    story.fit = !searching || says(story.folded ??= fold(story.headline)) ? 2 : story.found.length / story.threads.length;
  }
  const found = threads.filter(thread => thread.found >= 0 && passes(thread.owner ?? thread));
  const inReplies = found.filter(thread => thread.found > 0);
  const narrowed = searching || event || verdict || place || disputed;
  const leftOff = (held, all, one, many, where) =>
    narrowed && held.length < all ? `${counted(all - held.length, one, many)} did not fit on this page, so search ${where} too.` : "";
  storyList.set(stories.filter(story => story.fit && passes(story)).sort(ORDERS[order.value]), [
    inReplies.length && `Replies in ${counted(inReplies.length, "thread")} match too: see Threads below.`,
    leftOff(stories, storyCount, "story", "stories", "stories.csv") || (searching && leftOff(threads, threadCount, "thread", "threads", "your input")),
  ].filter(Boolean).join(" "));
  threadList.set([...found.filter(thread => !thread.found), ...inReplies], leftOff(threads, threadCount, "thread", "threads", "your input"));
  for (const list of episodeLists) {
    list.set(list.all.filter(({ node }) => !searching || [...node.querySelectorAll("[dir]")].some(line => says(fold(line.textContent)))));
  }
  for (const part of document.querySelectorAll(".event")) part.hidden = !inEvent(part.dataset);
}

// Drawing

function address(kind, item, id = item.id) {
  return `#${new URLSearchParams({ [kind]: id, ...(events.length > 1 && { event: events[item.event] ?? "" }) })}`;
}

function drawStory(story) {
  const card = story.node ??= plainCards[story.rank - 1] ?? element("template", { innerHTML: story.html }).content.firstElementChild;
  card.querySelectorAll("[dir]").forEach(orient);
  highlight(card.querySelector("h3"));
  card.querySelector(".found")?.remove();
  if (story.fit > 0 && story.fit < 2) {
    const share = `Found in ${number(story.found.length)} of its ${counted(story.threads.length, "thread")}:`;
    card.querySelector(".case").prepend(element("p", { className: "found" }, share, excerpt(story.found[0], 0)));
  }
  return card;
}

function drawThread(thread) {
  return element("a", { className: "thread", href: address("thread", thread) },
    excerpt({ text: thread.text, author: thread.found ? null : thread.author }, 0),
    thread.found > 0 && element("span", { className: "found" }, "A reply:", excerpt(thread, thread.found)),
    element("span", { className: "meta" },
      element("span", {}, when(thread.time[0])),
      thread.size > 1 && element("span", {}, counted(thread.size - 1, "reply", "replies")),
      thread.owner && element("span", {}, `Story ${thread.owner.rank}`)));
}

// As the `tree` macro draws it. The list is flat: nested ones would overflow the browser's layout on a deep thread.
function drawTree(thread) {
  const posts = thread.text.map((text, row) => {
    const [stance, author, link, reposts, depth = 0, doubted] =
      ["stance", "author", "link", "reposts", "depth", "leads_to_doubt"].map(column => thread[column]?.[row]);
    const href = link?.replaceAll("\0", () => `/${author}/`), time = when(thread.time[0] + (row && thread.time[row]));
    const post = element("li", { className: `post ${stance ?? ""} ${doubted ? "disputed" : ""}`, ariaLevel: depth + 1 },
      highlight(element("p", { dir: "auto" }, text || "A post with no words")),
      element("p", { className: "meta" },
        stance && element("b", { className: "stance" }, stances[stance]),
        author && element("bdi", {}, author),
        href ? element("a", { href }, time) : element("span", {}, time),
        reposts && element("span", {}, counted(reposts, "repost")),
        depth > 8 && element("span", {}, `${depth} replies deep`)));
    post.style.setProperty("--depth", depth);
    return post;
  });
  return element("article", { className: "tree", tabIndex: -1 },
    element("ul", {}, ...posts),
    posts.length < thread.size && element("p", { className: "note" },
      `This page holds ${number(posts.length)} of the thread's ${number(thread.size)} posts: those nearest to its first.`));
}

// Links. The address says what is open, so it can be copied or edited, and Back undoes one step.

function read(title, chosen, row, remark) {
  reader.querySelector("h2").textContent = title;
  treeList.set(chosen, remark);
  reader.showModal();
  reader.scrollTop = 0;
  const post = row >= 0 && reader.querySelectorAll(".post")[row];
  if (!post) return;
  reader.querySelector("input").checked = false;
  post.classList.add("linked");
  post.scrollIntoView({ block: "center" });
}

// Shows an item whatever the filters and limits hide.
function reveal(list, item) {
  list.show(list.limit, item);
  const node = list.nodes.get(item);
  node.classList.add("linked");
  node.open = true;
  focus(node, { preventScroll: true });
  node.scrollIntoView({ block: "nearest" });
}

function follow() {
  const asked = new URLSearchParams(location.hash.slice(1)), [[kind, id] = []] = asked;
  const find = (items, has) => {
    const found = items.filter(has);
    return found.find(item => (events[item.event] ?? "") === asked.get("event")) ?? found[0];
  };
  let found = true;
  if (kind === "story" || kind === "threads") {
    const story = found = find(stories, story => story.id === id || story.threads.includes(id));
    const absent = story && story.threads.length - story.held.length;
    if (story && kind === "story") reveal(storyList, story);
    else if (story) read(`Story ${story.rank}: ${counted(story.threads.length, "thread")}`,
      [...story.found, ...story.held.filter(thread => thread.found)], -1, absent ? `${counted(absent, "thread")} did not fit on this page.` : "");
  } else if (kind === "thread" || kind === "post") {
    const thread = found = find(threads, thread => kind === "post" ? thread.quoted?.includes(id) : thread.id === id);
    if (thread) read("Thread", [thread], kind === "post" ? thread.quoted.indexOf(id) : thread.found || -1);
  } else if (kind === "place") {
    const { place, event } = filters.elements, named = option => option.value.toLowerCase() === id.toLowerCase();
    ([...place.options].find(named) ?? place.appendChild(new Option(id, id))).selected = true;
    if (asked.has("event")) event.value = events.findIndex(name => (name ?? "") === asked.get("event"));
    placeWasLinked = true;
    applyFilters();
    document.getElementById("stories").scrollIntoView();
  } else {
    for (const list of episodeLists) for (const item of list.all) if (item.node.id === kind) return reveal(list, item);
    const section = document.getElementById(kind);
    section?.scrollIntoView();
    if (section) Object.assign(section, { tabIndex: -1 }).focus({ preventScroll: true });
    found = section || !kind;
  }
  if (!found) {
    missing.textContent = "What this link points to is not on this page. It may be among the stories that only stories.csv has, or in another report.";
    missing.hidden = false;
    missing.scrollIntoView({ block: "nearest" });
  }
}

const missing = document.getElementById("missing");
const departures = new Map();  // for each step of history, the link that was followed from it and where that stood

let placeWasLinked = false;

function arrive(event) {
  reader.close();
  if (event && placeWasLinked && !/^#(place|threads?|post)=/.test(location.hash)) {  // Back undoes the choice of a place
    placeWasLinked = false;
    filters.elements.place.value = "";
    applyFilters();
  }
  missing.hidden = true;
  document.querySelectorAll(".linked").forEach(node => node.classList.remove("linked"));
  const { link, top } = departures.get(history.state?.step) ?? {};
  if (!link?.isConnected) return follow();
  link.focus({ preventScroll: true });
  scrollBy(0, link.getBoundingClientRect().top - top);
}

function go(link) {
  const step = history.state?.step ?? Math.random();
  departures.set(step, { link, top: link.getBoundingClientRect().top });
  history.replaceState({ ...history.state, step }, "");
  history.pushState({ followed: true }, "", link.getAttribute("href"));  // a link in an SVG has no `hash`
  arrive();
}

function closeReader(event) {
  event.preventDefault();
  if (history.state?.followed) return history.back();
  history.replaceState(null, "", "#");
  reader.close();
}

function printAlone(card) {
  const folded = card.querySelector("details:not([open])");
  const set = alone => {
    card.classList.toggle("alone", alone);
    if (folded) folded.open = alone;
  };
  set(true);
  addEventListener("afterprint", () => set(false), { once: true });
  print();
}

// Marks may overlap, so a tap on a chart goes to the nearest.
function nearestMark(plot, x) {
  const distance = mark => Math.abs(mark.getBoundingClientRect().x + mark.offsetWidth / 2 - x);
  return [...plot.querySelectorAll("a")].sort((a, b) => distance(a) - distance(b))[0];
}

function clicked(event) {
  const { target } = event, plot = !target.matches(".pin") && target.closest(".plot");
  const link = plot ? nearestMark(plot, event.clientX) : target.closest("a");
  if (target.matches(".print")) printAlone(target.closest(".story"));
  if (link?.matches("[href^=http i]")) link.target = "_blank";
  if (!link?.matches("[href^='#']") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!link.matches(".copy")) return go(link);
  history.replaceState(null, "", link.hash);
  Promise.resolve().then(() => navigator.clipboard.writeText(link.href)).then(() => "Copied", () => "It is in the address bar").then(said => {
    link.textContent = said;
    link.onblur = () => link.textContent = "Copy link";
  });
}

// Start

async function unpack(id) {
  const packed = atob(document.getElementById(id).textContent);
  const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
  const lines = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return lines.split("\n").filter(Boolean).map(line => JSON.parse(line));
}

Promise.all([unpack("story-pack"), unpack("thread-pack")]).then(unpacked => {
  [stories, threads] = unpacked;
  const owners = new Map(stories.map(story => [`${story.event} ${story.id}`, Object.assign(story, { held: [] })]));
  for (const thread of threads) (thread.owner = owners.get(`${thread.event} ${thread.story}`))?.held.push(thread);
  document.querySelectorAll("main [dir]").forEach(orient);
  for (const episode of document.querySelectorAll(".episode")) {
    episode.ontoggle = () => document.querySelector(`[href="#${episode.id}"]`)?.classList.toggle("chosen", episode.open);
  }
  order.oninput = filters.oninput = applyFilters;
  filters.onsubmit = event => event.preventDefault();
  reader.oncancel = reader.querySelector("form").onsubmit = closeReader;
  document.addEventListener("click", clicked);
  addEventListener("popstate", arrive);
  history.scrollRestoration = "manual";
  applyFilters();
  document.documentElement.className = "live";
  follow();
});
