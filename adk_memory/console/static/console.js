// Every page works without this. It sends a form without leaving the page, so that what was typed stays out of the
// browser's history and survives an error, and it shows that the console is busy.
"use strict";

const pending = new Map();
const byId = (id) => document.getElementById(id);
const setBusy = (isBusy) => document.documentElement.classList.toggle("busy", isBusy);
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// Puts each part that the answer marks with data-swap in the place of its namesake, and keeps the focus.
function swap(page) {
  const focused = document.activeElement;
  let home;
  for (const part of page.querySelectorAll("[data-swap]")) {
    const old = byId(part.id);
    if (old?.contains(focused)) home = part;
    old?.replaceWith(part);
    if (part.dataset.says) byId("status").textContent = part.dataset.says;
  }
  if (home) {
    home.tabIndex = -1;
    (byId(focused.id) ?? home).focus({ preventScroll: true });
  }
}

// A new page of a list is read from its top.
function turnTo(list) {
  list.tabIndex = -1;
  list.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function complain(form, title, detail) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
  notice.append(Object.assign(document.createElement("strong"), { textContent: `${title}. ` }), detail);
  const actions = form.querySelector(".actions");
  if (actions) actions.before(notice);
  else form.after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

async function send(form, button) {
  const request = new AbortController();
  pending.get(form)?.abort();
  pending.set(form, request);
  document.querySelector(".notice.bad")?.remove();
  form.ariaBusy = "true";
  setBusy(true);
  try {
    const body = new URLSearchParams(new FormData(form, button));
    const response = await fetch(form.action, { method: "POST", body, signal: request.signal });
    if (response.redirected) {
      form.inert = true; // Until the next page is there.
      return location.assign(response.url);
    }
    const page = await parse(response);
    if (response.ok) {
      swap(page);
      if (button?.name === "page") turnTo(document.querySelector("[data-swap]"));
      return;
    }
    complain(form, ...["problem-title", "problem-detail"].map((id) => page.getElementById(id).textContent));
  } catch {
    if (!request.signal.aborted) complain(form, "The console did not answer", "Check that it still runs in its terminal.");
  } finally {
    if (pending.get(form) === request) pending.delete(form);
    form.ariaBusy = String(pending.has(form));
    setBusy(pending.size > 0);
  }
}

// While a large store is being counted, the list fills in. It holds still for whoever is moving through it.
async function poll() {
  const isWanted = () => document.querySelector("[data-poll]:not(:focus-within)") && !pending.size;
  if (isWanted()) {
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) return location.reload();
    const page = await parse(response);
    if (isWanted()) swap(page);
  }
  if (document.querySelector("[data-poll]")) setTimeout(poll, 1000);
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (submitter?.hasAttribute("data-download")) return;
  if (!form.hasAttribute("data-live")) return setBusy(true);
  event.preventDefault();
  // A second click must not make a change twice. A form that follows its settings takes the latest.
  if (!pending.has(form) || form.hasAttribute("data-on-change")) send(form, submitter);
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.hasAttribute("data-on-change") && target.name !== "text") target.form.requestSubmit();
});

// A preview is of what was typed then, and must not be confirmed for what is typed now.
document.addEventListener("input", ({ target }) => byId(target.form?.dataset.outdates)?.replaceChildren());

document.addEventListener("keydown", (event) => {
  const isShortcut = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (isShortcut && event.target.matches("textarea")) event.target.form.requestSubmit();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [href^='#'])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  setBusy(true);
});

// Going back must not bring revealed or erased text back from the browser's memory.
addEventListener("pageshow", (event) => event.persisted && location.reload());

const address = new URL(location.href);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}
setTimeout(poll, 1000);
