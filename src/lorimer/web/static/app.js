// What every page shares. Pages ask for behaviour with attributes:
//   data-live="URL"   is refreshed from the server     data-load="URL"   is filled once
//   form[data-into]   puts its answer in an element    data-instant      and does so as you type
//   data-post="URL"   sends data-body; data-reload then redraws the page; data-may-force asks after a conflict

const LIVE_MS = 2000;
const STOPPED = "Lorimer has stopped. Run `lorimer ui` again, and open the address that it prints.";
let toastTimer;

export function toast(text, failed = false) {
  const box = document.querySelector("#toast");
  box.textContent = text.replaceAll("`", "");
  box.className = failed ? "shown bad" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.className = ""), failed ? 12000 : 4000);
}

async function request(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) return response;
  const text = response && response.status !== 401 ? await response.text() : STOPPED;
  const body = response?.headers.get("content-type")?.includes("json") ? JSON.parse(text) : {};
  throw Object.assign(new Error(body.error?.text ?? text), { status: response?.status ?? 0, body });
}

/** Calls the JSON API. A failure is thrown as an Error with `status` (0 when the server is gone) and `body`. */
export async function api(method, url, body, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(url, { method, headers, body: body && JSON.stringify(body), ...options })).json();
}

const shown = new WeakMap();

function replace(element, source) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  const scrolled = [...element.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  element.replaceChildren(...source.childNodes);
  element.querySelectorAll(".scroll").forEach((box, n) => scrolled[n] && box.scrollTo(...scrolled[n]));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

/** Fills an element with a part of a page, which the server has escaped. Of overlapping calls, the last wins. */
export async function load(element, url) {
  const state = shown.get(element) ?? shown.set(element, {}).get(element);
  state.url = url;
  const html = await (await request(url)).text();
  if (state.url !== url || state.html === html) return;
  state.html = html;
  replace(element, parsed(html).body);
}

const complain = (error) => toast(error.message, true);
const loadAll = () => document.querySelectorAll("[data-load]").forEach((box) => load(box, box.dataset.load).catch(complain));

async function redraw() {
  replace(document.querySelector("main"), parsed(await (await request(location.href)).text()).querySelector("main"));
  loadAll();
}

async function post(button, more = {}) {
  try {
    const answer = await api("POST", button.dataset.post, { ...JSON.parse(button.dataset.body ?? "{}"), ...more });
    if ("reload" in button.dataset) await redraw();
    toast(answer.message ?? "Done.");
  } catch (error) {
    const mayForce = error.status === 409 && "mayForce" in button.dataset && !more.force;
    const question = `${error.body?.error?.message}\n\nGo ahead? What is overwritten is kept in a snapshot.`;
    if (!mayForce) complain(error);
    else if (confirm(question)) await post(button, { force: true });
  }
}

function submit(form) {
  const target = document.querySelector(form.dataset.into);
  const url = `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`;
  if (target.dataset.live) target.dataset.live = url;
  load(target, url).catch(complain);
}

async function keepLive() {
  for (const element of document.hidden ? [] : document.querySelectorAll("[data-live]")) {
    const selection = getSelection();
    const isInUse = element.contains(document.activeElement) || (!selection.isCollapsed && element.contains(selection.anchorNode));
    try {
      if (!isInUse) await load(element, element.dataset.live);
    } catch (error) {
      return complain(error);
    }
  }
  setTimeout(keepLive, LIVE_MS);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-post]");
  if (button) post(button);
});
document.addEventListener("submit", (event) => {
  if (!event.target.dataset.into) return;
  event.preventDefault();
  submit(event.target);
});
document.addEventListener("input", ({ target }) => target.form && "instant" in target.form.dataset && submit(target.form));
document.querySelector("#theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
});
document.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
loadAll();
setTimeout(keepLive, LIVE_MS);
