// A page that shows what the room renders for it, and keeps that fresh. `merge.js` keeps the focus and what is typed.
//
// `data-post` on a button or a form posts `data-with` and its fields to that action. `data-choose` sets a value of
// the view's address. A new `data-news` tells the page around this one that there is something to see.

const { view, milliseconds, cut } = document.body.dataset;
const main = document.querySelector("main");
const trouble = document.getElementById("trouble");
const problem = document.getElementById("problem");

// A learner's token lasts. The others stay with their tab, and out of the address, which a class may see.
const isLearners = !view || view === "room";
const storage = isLearners ? localStorage : sessionStorage;
const TOKEN = `mbtlab ${view || "room"} token`;

// Gives the reply, or shows why there is none.
async function call(address, data, complainIn) {
  let complaint = cut;
  try {
    const reply = await fetch(address, {
      method: data ? "POST" : "GET",
      headers: { Authorization: `Bearer ${ownToken ?? storage.getItem(TOKEN)}` },
      body: JSON.stringify(data),
      signal: AbortSignal.timeout(10_000),
    });
    const content = await reply.blob();
    complaint = reply.ok ? "" : JSON.parse(await content.text()).problem;
    return reply.ok ? content : null;
  } catch {
    return null;
  } finally {
    if (complainIn && complainIn.textContent !== complaint) complainIn.textContent = complaint;
  }
}

// The board of `mbtlab lab` has its token in its address, and must not replace that of a seat in this browser.
let ownToken = null;
function takeToken() {
  if (!view || !location.hash) return;
  if (isLearners) {
    ownToken = location.hash.slice(1);
  } else {
    storage.setItem(TOKEN, location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
}

const chosen = new URLSearchParams();
const newsSeen = new Set();
let shown = "";
let asked = 0;
let answered = 0;

async function refresh() {
  const turn = ++asked;
  const html = await (await call(`${view}/view?${chosen}`, undefined, trouble))?.text();
  if (!html || turn < answered) return;
  answered = turn;
  if (html === shown) return;
  shown = html;
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  mergeChildren(main, fresh.content, (field) => field === document.activeElement);
  for (const { dataset } of main.querySelectorAll("[data-news]")) {
    if (!newsSeen.has(dataset.news)) parent.postMessage("news", location.origin);
    newsSeen.add(dataset.news);
  }
}

async function post(element, fields) {
  await call(`${view}/${element.dataset.post}`, { ...JSON.parse(element.dataset.with ?? "{}"), ...fields }, problem);
  await refresh();
}

function choose({ dataset, value }) {
  if (dataset.choose === "unit") chosen.delete("part");
  chosen.set(dataset.choose, value);
  refresh();
}

async function download({ dataset }) {
  const content = await call(`${view}/${dataset.download}`, undefined, problem);
  if (!content) return;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: dataset.file }).click();
}

async function keepFresh() {
  main.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button");
    if (!button || detail > 1) return; // the second click of a double click would switch back
    if (button.dataset.post) post(button, button.name ? { [button.name]: button.value } : {});
    if (button.dataset.choose) choose(button);
    if (button.dataset.download) download(button);
  });
  main.addEventListener("change", ({ target }) => target.dataset.choose && choose(target));
  main.addEventListener("submit", (event) => {
    event.preventDefault();
    post(event.target, Object.fromEntries(new FormData(event.target)));
  });
  window.addEventListener("hashchange", takeToken);
  takeToken();
  for (;;) {
    await Promise.all([refresh(), new Promise((resolve) => setTimeout(resolve, milliseconds))]);
  }
}

if (view) keepFresh();
