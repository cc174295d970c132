// Listeners are on the document, because a refused form replaces the body.

// Close this screen and show `path`. As on a phone, Back then never returns to a finished form.
function finish(path) {
  const below = window.navigation?.entries()[navigation.currentEntry.index - 1];
  if (below?.url === new URL(path, location).href) history.back();
  else location.replace(path);
}

async function post(form) {
  const reply = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (reply.headers.has("Location")) return finish(reply.headers.get("Location"));
  if (reply.status >= 500) throw new Error(await reply.text());
  document.body = new DOMParser().parseFromString(await reply.text(), "text/html").body;
  document.querySelector("[aria-invalid]")?.focus();
}

// Without case, accents, spaces or punctuation, so that "luis" finds Luís and "5550100" finds 555 0100.
const plain = (text) => text.normalize("NFD").replace(/[\p{M}\p{P}\s]/gu, "").toLowerCase();

document.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  post(event.target).catch((error) => {
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    document.querySelector(".snackbar").textContent = error.message;
  });
});

document.addEventListener("click", (event) => {
  event.target.closest("[aria-haspopup=dialog]")?.nextElementSibling.showModal();
  const up = event.target.closest("[data-up]");
  if (up) {
    event.preventDefault();
    finish(up.href);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target.type !== "search") return;
  const wanted = plain(target.value);
  for (const row of document.querySelectorAll(".list > li")) row.hidden = !plain(row.textContent).includes(wanted);
});

// A screen that the browser kept in memory may show data that has since changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
