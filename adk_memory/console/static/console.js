// Every page works without this. It marks a result that no longer fits what is typed, guards what has not been sent,
// and shows that the console is busy.
"use strict";

const all = (selector) => [...document.querySelectorAll(selector)];
const stateOf = (form) => String(new URLSearchParams(new FormData(form)));
const asShown = new Map(all("form").map((form) => [form, stateOf(form)]));
const edited = () => [...asShown.keys()].filter((form) => form.isConnected && stateOf(form) !== asShown.get(form));
const setBusy = (isBusy) => document.documentElement.classList.toggle("busy", isBusy);
let sent = null;

document.addEventListener("submit", (event) => {
  // A change is made once. Of two questions, the browser keeps the later.
  if (sent?.hasAttribute("data-once")) return event.preventDefault();
  sent = event.target;
  setBusy(!event.submitter?.hasAttribute("data-download"));
});

document.addEventListener("input", ({ target }) => {
  if (target.form.hasAttribute("data-once")) return;
  if (sent === target.form) {
    if (document.documentElement.matches(".busy")) stop(); // Its answer would wipe out what is typed now.
    sent = null;
    setBusy(false);
  }
  for (const result of all("[data-result]")) result.inert = edited().includes(target.form);
});

addEventListener("beforeunload", (event) => {
  if (edited().some((form) => form !== sent && form.querySelector("textarea, [type=checkbox]"))) {
    event.preventDefault();
    sent = null;
    setBusy(false);
  }
});

document.addEventListener("keydown", (event) => {
  const isShortcut = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isShortcut && event.target.matches("textarea")) event.target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  // The second half of a double click may land on the next page's button.
  if (event.detail > 1 && event.target.closest("button, #reveal")) return event.preventDefault();
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (isPlain && event.target.closest("a[href]:not([download], [href^='#'])")) setBusy(true);
});

// Going back must not bring revealed or erased text back from the browser's memory.
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  asShown.clear();
  location.reload();
});

// While a large store is being counted, the list fills in. It holds still for whoever is moving through it.
async function poll() {
  const list = document.querySelector("[data-poll]");
  if (!list) return;
  const isWanted = () => !list.matches(":focus-within, [inert]") && !sent;
  if (isWanted()) {
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (isWanted()) list.replaceWith(page.getElementById(list.id));
  }
  setTimeout(poll, 1000);
}

const address = new URL(location.href);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
setTimeout(poll, 1000);
