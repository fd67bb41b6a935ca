const SIZES = [1.25, 1.15, 1.05, 0.95]; // on a screen 800 px high; at the last, the smallest text has 16 px
const LEAST_PICTURE_SCALE = 0.9;
let slides = [...document.querySelectorAll("section")];
const started = Date.now();
let at = 0;
let notesWindow = null;

const all = (parent, selector) => [...parent.querySelectorAll(selector)];

// Each folded answer gets the room that it needs when open, so that opening it moves nothing.
function reserveRoom(content) {
  for (const answer of all(content, ":scope > details")) {
    const wasOpen = answer.open;
    answer.style.minHeight = "";
    answer.open = true;
    answer.style.minHeight = `${answer.offsetHeight + 1}px`;
    answer.open = wasOpen;
  }
}

// Whether a picture is shown so much smaller than it was drawn that it is hard to read.
function isSqueezed(picture) {
  const natural = picture.naturalWidth ?? (picture.viewBox.baseVal.width * 4) / 3; // an SVG is drawn in points
  return picture.clientWidth > 0 && picture.clientWidth < LEAST_PICTURE_SCALE * natural;
}

// Lay a slide out, and say whether all of it shows.
function layOut(content, size, columns) {
  const zoom = size * Math.min(innerHeight / 800, innerWidth / 1100);
  Object.assign(content.style, { columns, zoom });
  reserveRoom(content);
  const boxes = [content, ...all(content, '[style*="overflow-x"]')];
  const isCutOff = boxes.some((box) => box.scrollWidth > box.clientWidth + 1);
  if (columns !== "auto" && all(content, "img.mbt-picture, .mbt svg").some(isSqueezed)) return false;
  return !isCutOff && content.scrollHeight <= content.clientHeight + 1;
}

// The largest text at which the slide fits, in one column or else in two. Text never gets smaller: the slide scrolls.
function fit(content) {
  for (const size of SIZES) {
    if (layOut(content, size, "auto") || layOut(content, size, "2")) return true;
  }
  layOut(content, SIZES.at(-1), "auto");
  return false;
}

// The picture, the text and the tables of one output may go on different slides.
function separateOutputs() {
  for (const view of all(document, ".content > .mbt-view")) {
    document.head.append(...all(view, ":scope > style"));
    const pieces = [...view.childNodes].filter((node) => node.children || node.textContent.trim());
    view.replaceWith(
      ...pieces.map((piece) => {
        const wrapper = view.cloneNode(false);
        wrapper.append(piece);
        return wrapper;
      }),
    );
  }
}

// A slide keeps more than a heading, and more than a line or two of code.
function fewestBlocks(content) {
  const leadsIn = (block) => block.matches("h1, h2") || (block.matches("pre.code") && block.textContent.split("\n").length < 4);
  const first = [...content.children].findIndex((block) => !leadsIn(block));
  return first < 0 ? content.children.length : first + 1;
}

// A slide that does not fit goes on in another, under the same heading.
function spill(slide) {
  const content = slide.querySelector(".content");
  const next = slide.cloneNode(true);
  const rest = next.querySelector(".content");
  const heading = content.querySelector(":scope > :is(h1, h2)");
  rest.replaceChildren();
  slide.classList.add("shown");
  const least = fewestBlocks(content);
  while (!fit(content) && content.children.length > least) rest.prepend(content.lastElementChild);
  // A folded answer stays with its question, and an output with its code.
  const belongsWithLast = rest.firstElementChild?.matches("details") || content.lastElementChild?.matches("pre.code");
  if (rest.children.length && belongsWithLast && content.children.length > least) rest.prepend(content.lastElementChild);
  slide.classList.remove("shown");
  if (!rest.children.length) return [slide];
  if (heading) rest.prepend(heading.cloneNode(true));
  slide.after(next);
  return [slide, ...spill(next)];
}

// What is unfolded inside an output has no room kept for it, so the slide is laid out again.
function unfold(event) {
  const details = event.target.closest("summary")?.parentElement;
  if (!details) return;
  requestAnimationFrame(() => {
    if (!details.parentElement.matches(".content")) fit(details.closest(".content"));
    details.scrollIntoView({ block: "nearest" });
  });
}

// Bring the clock, the slide's number and the notes' own window up to date. The page holds the words for them.
function showPlace() {
  const minutes = Math.floor((Date.now() - started) / 60000);
  const values = { minutes, slide: at + 1, slides: slides.length };
  const filled = (message) => message.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const place = document.getElementById("place");
  place.textContent = filled(place.dataset.text);
  if (notesWindow && !notesWindow.closed) {
    notesWindow.document.body.style.font = "20px/1.5 system-ui";
    notesWindow.document.body.innerHTML = `<h3></h3>${slides[at].querySelector("aside").innerHTML}`;
    notesWindow.document.querySelector("h3").textContent = filled(place.dataset.heading);
  }
}

function show(index) {
  at = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, n) => slide.classList.toggle("shown", n === at));
  history.replaceState(null, "", `#${at + 1}`);
  fit(slides[at].querySelector(".content"));
  showPlace();
}

function press(event) {
  const key = event.key.toLowerCase();
  const step = { arrowright: 1, pagedown: 1, " ": 1, arrowleft: -1, pageup: -1, home: -at, end: slides.length, n: 0, p: 0 }[key];
  if (step === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (key === "n") document.body.classList.toggle("notes");
  if (key === "p") {
    notesWindow = open("", "notes", "width=600,height=400");
    notesWindow?.addEventListener("keydown", press);
  }
  show(at + step);
}

addEventListener("keydown", press);
addEventListener("click", unfold);
addEventListener("resize", () => show(at));
addEventListener("load", () => {
  separateOutputs();
  slides = slides.flatMap(spill);
  show((parseInt(location.hash.slice(1)) || 1) - 1);
});
setInterval(showPlace, 10000);
