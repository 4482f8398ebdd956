// Search, filters and thread trees. A post's words reach the page only as text nodes.
"use strict";

const { verdicts, stances } = JSON.parse(document.getElementById("words").textContent);
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
const ORDERS = {
  rank: (a, b) => a.rank - b.rank,
  reach: (a, b) => b.reach - a.reach || a.rank - b.rank,
  time: (a, b) => b.time.localeCompare(a.time),
};
const filters = document.forms.filters;
const reader = document.querySelector("dialog");
let posts, threads = [];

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

const fold = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const number = count => count.toLocaleString("en");
const counted = (count, one, many) => `${number(count)} ${count === 1 ? one : many}`;
const when = seconds => new Date(seconds * 1000).toUTCString().replace(/^\w+, 0?(.*) (\d+:\d+):.*/, "$1, $2");
const disputes = row => posts.up[row] > 0 && ["deny", "query"].includes(posts.stance[row]);
const rowsOf = thread => Array.from({ length: thread.kept }, (_, place) => thread.row + place);

// A list shows its first few matching items, and more on request. `node` of an item may be made on first use.
class List {
  constructor(container, items) {
    Object.assign(this, { container, items, first: Number(container.dataset.first) });
    this.status = element("span", { role: "status" });
    this.button = element("button", { onclick: () => this.extend() }, "Show more");
    container.after(element("p", { className: "more" }, this.status, this.button));
  }

  filter(matches) {
    this.matching = this.items.filter(matches);
    this.show(this.first);
  }

  extend() {
    const next = this.matching[this.limit];
    this.show(this.limit + 3 * this.first);
    (next.node.querySelector(":scope > summary") ?? next.node).focus();
  }

  show(limit, also) {
    this.limit = limit;
    const shown = new Set(this.matching.slice(0, limit));
    if (also) shown.add(also);
    for (const item of this.items) {
      if (shown.has(item) && !item.node) item.node = item.draw();
      if (item.node) item.node.hidden = !shown.has(item);
      if (item.draw && shown.has(item)) this.container.append(item.node);
    }
    const { noun, order = "first" } = this.container.dataset, total = this.matching.length;
    this.button.hidden = limit >= total;
    this.status.textContent =
      !total ? `No ${noun} match.`
      : limit < total ? `The ${order} ${number(limit)} of ${number(total)} ${noun}.`
      : total < this.items.length ? `Matching ${noun}: ${number(total)} of ${number(this.items.length)}.` : "";
  }
}

function written(container) {
  const items = [...container.children].map(node => ({
    node, ...node.dataset, rank: Number(node.dataset.rank), disputed: "disputed" in node.dataset,
    texts: () => [...node.querySelectorAll("[dir], bdi")].map(part => part.textContent),
  }));
  return new List(container, items.sort(ORDERS.rank));
}

const stories = written(document.querySelector("#stories .list"));
const episodes = [...document.querySelectorAll("#timeline .list")].map(written);
const threadList = new List(document.querySelector("#threads .list"), []);
const treeList = new List(reader.querySelector(".list"), []);

function applyFilters() {
  const { event, verdict, disputed, words } = Object.fromEntries(new FormData(filters));
  const wanted = fold(words).split(/\s+/).filter(Boolean);
  const inEvent = item => !event || String(item.event) === event;
  const says = item => wanted.every(word => (item.words ??= fold(item.texts().join("\n"))).includes(word));
  const judged = item => inEvent(item) && (!verdict || item.verdict === verdict) && (!disputed || item.disputed);
  const saidInThreads = new Set(threads.filter(says).map(thread => thread.rank));
  stories.filter(story => judged(story) && (says(story) || saidInThreads.has(story.rank)));
  threadList.filter(thread => judged(thread) && says(thread));
  for (const list of episodes) list.filter(says);
  for (const part of document.querySelectorAll(".event")) part.hidden = !inEvent(part.dataset);
}

function badge(verdict) {
  return element("span", { className: `verdict ${verdict}` }, verdicts[verdict]);
}

function drawThread(thread) {
  const text = posts.text[thread.row];
  return element("button", { className: "thread", onclick: () => read("Thread", [thread]) },
    element("span", { dir: "auto" }, text.length > 300 ? `${text.slice(0, 300)}…` : text || "A post with no words"),
    element("span", { className: "meta" },
      badge(thread.verdict),
      element("span", {}, when(posts.time[thread.row])),
      thread.size > 1 && element("span", {}, counted(thread.size - 1, "reply", "replies")),
      thread.rank && element("span", {}, `Story ${thread.rank}`)));
}

function drawPost(row, depth) {
  const stance = depth ? posts.stance[row] : null, author = posts.author[row];
  const href = posts.link[row].replaceAll("\0", () => `/${author}/`);
  const post = element("li", { className: `post ${stance ?? ""}`, ariaLevel: depth + 1 },
    element("p", { dir: "auto" }, posts.text[row] || "A post with no words"),
    element("p", { className: "meta" },
      stance && element("b", { className: "stance" }, stances[stance]),
      author && element("bdi", {}, author),
      href ? element("a", { href }, when(posts.time[row])) : element("span", {}, when(posts.time[row])),
      posts.reposts[row] && element("span", {}, counted(posts.reposts[row], "repost", "reposts")),
      depth > 8 && element("span", {}, `${depth} replies deep`)));
  post.style.setProperty("--depth", depth);
  return post;
}

// A flat, indented list: nested ones would overflow the browser's layout on a very deep thread.
function drawTree(thread) {
  const replies = new Map(rowsOf(thread).map(row => [row, []])), disputed = new Set();
  for (const row of rowsOf(thread).slice(1).reverse()) {
    const parent = row - posts.up[row];
    replies.get(parent).push(row);
    if (disputes(row) || disputed.has(row)) disputed.add(row).add(parent);
  }
  const list = element("ul"), stack = [[thread.row, 0]];
  while (stack.length) {
    const [row, depth] = stack.pop();
    list.appendChild(drawPost(row, depth)).classList.toggle("disputed", disputed.has(row));
    stack.push(...replies.get(row).map(reply => [reply, depth + 1]));
  }
  return element("article", { className: "tree", tabIndex: -1 },
    element("p", {}, badge(thread.verdict), thread.reason),
    list,
    thread.kept < thread.size && element("p", { className: "note" },
      `This page holds ${number(thread.kept)} of the thread's ${number(thread.size)} posts: those nearest to its first.`));
}

function read(title, chosen) {
  reader.querySelector("h2").textContent = title;
  treeList.container.replaceChildren();
  treeList.items = chosen.map(thread => ({ draw: () => drawTree(thread) }));
  treeList.filter(() => true);
  reader.showModal();
  reader.scrollTop = 0;
}

// A link to a story or an episode reveals it, whatever the filters and limits hide.
function reveal(id) {
  for (const list of [stories, ...episodes]) {
    const item = list.items.find(item => item.node.id === id);
    if (!item) continue;
    list.show(list.limit, item);
    item.node.open = true;
    (item.node.querySelector(":scope > summary") ?? item.node).focus({ preventScroll: true });
    item.node.scrollIntoView({ block: "nearest" });
  }
}

async function unpack() {
  const packed = atob(document.getElementById("pack").textContent);
  const bytes = new Uint8Array(packed.length).map((_, place) => packed.charCodeAt(place));
  posts = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  let time = 0;
  posts.time = posts.gap.map(gap => time += gap);
  threads = posts.threads.sort((a, b) => b.priority - a.priority || b.size - a.size);
  for (const thread of threads) {
    thread.texts = () => rowsOf(thread).flatMap(row => [posts.author[row], posts.text[row]]);
    thread.disputed = rowsOf(thread).some(disputes);
    thread.draw = () => drawThread(thread);
  }
  threadList.items = threads;
  for (const story of stories.items) {
    const own = threads.filter(thread => thread.rank === story.rank);
    Object.assign(story.node.querySelector("[data-threads]"), {
      hidden: !own.length, onclick: () => read(`Story ${story.rank}: ${counted(own.length, "thread", "threads")}`, own),
    });
  }
}

document.getElementById("order").oninput = event => {
  stories.container.append(...stories.items.sort(ORDERS[event.target.value]).map(story => story.node));
  applyFilters();
};
filters.oninput = applyFilters;
filters.onsubmit = event => event.preventDefault();
document.addEventListener("click", event => {
  const link = event.target.closest("a");
  if (link?.matches("[href^='#story-'], [href^='#episode-']")) {
    // A story is left to the browser as well, so that Back returns to the summary.
    if (link.closest(".plot")) event.preventDefault();
    reveal(link.hash.slice(1));
  } else if (link?.matches("[href^=http i]")) {
    link.target = "_blank";
  }
});
for (const episode of document.querySelectorAll(".episode")) {
  episode.ontoggle = () => document.querySelector(`[href="#${episode.id}"]`)?.classList.toggle("chosen", episode.open);
}

document.querySelectorAll("main [dir]").forEach(orient);
applyFilters();
unpack().then(() => {
  applyFilters();
  document.documentElement.classList.add("live");
  reveal(location.hash.slice(1));
});
