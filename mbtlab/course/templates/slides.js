const READABLE = 0.84;
let slides = [...document.querySelectorAll("section")];
const started = Date.now();
let at = 0;
let notesWindow = null;

// The largest text at which the slide fits, in one column or else in two. Below that, it scrolls.
function fit(content) {
  const boxes = [content, ...content.querySelectorAll('[style*="overflow-x"]')]; // a table or picture must not be cut off
  const fits = () => content.scrollHeight <= content.clientHeight + 1 && boxes.every((b) => b.scrollWidth <= b.clientWidth + 1);
  for (let size = 1.25; size > 0.5; size -= 0.05) {
    for (const columns of ["auto", "2"]) {
      Object.assign(content.style, { columns, zoom: (size * innerHeight) / 800 });
      if (fits()) return size;
    }
  }
  Object.assign(content.style, { columns: "auto", zoom: (0.8 * innerHeight) / 800 });
  return 0;
}

// A slide that fits only in small text goes on in another.
function spill(slide) {
  const content = slide.querySelector(".content");
  const next = slide.cloneNode(true);
  const rest = next.querySelector(".content");
  const heading = content.querySelector("h1, h2");
  rest.replaceChildren();
  slide.classList.add("shown");
  while (fit(content) < READABLE && content.children.length > 2) rest.prepend(content.lastElementChild);
  slide.classList.remove("shown");
  if (!rest.children.length) return [slide];
  if (heading) rest.prepend(heading.cloneNode(true));
  slide.after(next);
  return [slide, ...spill(next)];
}

function tell() {
  const minutes = Math.floor((Date.now() - started) / 60000);
  document.getElementById("place").textContent = `${minutes} min · ${at + 1} / ${slides.length}`;
  if (notesWindow && !notesWindow.closed) {
    notesWindow.document.body.style.font = "20px/1.5 system-ui";
    notesWindow.document.body.innerHTML = `<h3>Slide ${at + 1}, ${minutes} min gone</h3>${slides[at].querySelector("aside").innerHTML}`;
  }
}

function show(index) {
  at = Math.max(0, Math.min(slides.length - 1, index));
  slides.forEach((slide, n) => slide.classList.toggle("shown", n === at));
  history.replaceState(null, "", `#${at + 1}`);
  fit(slides[at].querySelector(".content"));
  tell();
}

function press(event) {
  const key = event.key.toLowerCase();
  const step = { arrowright: 1, pagedown: 1, " ": 1, arrowleft: -1, pageup: -1, home: -at, end: slides.length, n: 0, p: 0 }[key];
  if (step === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (key === "n") document.body.classList.toggle("notes");
  if (key === "p") (notesWindow = open("", "notes", "width=600,height=400"))?.addEventListener("keydown", press);
  show(at + step);
}

addEventListener("keydown", press);
addEventListener("resize", () => show(at));
addEventListener("load", () => {
  slides = slides.flatMap(spill);
  show((parseInt(location.hash.slice(1)) || 1) - 1);
});
setInterval(tell, 10000);
