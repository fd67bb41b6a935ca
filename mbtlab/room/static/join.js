// The page on which a learner joins. The QR code's address has the join code after `#`.

const form = document.getElementById("join");

// To the notebook that the learner had asked for, or else to the course's front page.
function goOn() {
  const path = new URLSearchParams(location.search).get("path");
  location.replace(form.dataset.next + (path ? `lab/index.html?path=${encodeURIComponent(path)}` : ""));
}

async function offerToJoin() {
  // The token is made up here and kept first, so that a lost reply or a double click takes no second seat.
  const random = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
  if (!storage.getItem(TOKEN)) storage.setItem(TOKEN, random.join(""));
  form.elements.code.value = location.hash.slice(1);
  form.elements[location.hash ? "name" : "code"].focus();
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await call("room/join", Object.fromEntries(new FormData(form)), problem)) goOn();
  });
  if (await call("room/seat")) goOn();
}

if (form.dataset.next) offerToJoin();
