"use strict";
const byId = (id) => document.getElementById(id);
// A shape is markup, or [x, y, scale, ...shapes]. A step is [turn, shape, [[agent, words], ...]].
const { shapes, steps } = JSON.parse(byId("data").textContent);
const pieces = byId("board").firstElementChild.lastElementChild;
const last = steps.length - 1;
let current = 0;
let timer = null;

function markup(row) {
  if (typeof shapes[row] === "string") return shapes[row];
  const [x, y, scale, ...inner] = shapes[row];
  return `<g transform="translate(${x} ${y}) scale(${scale})">${inner.map(markup).join("")}</g>`;
}

function said(step) {
  const lines = steps[step][2].length ? steps[step][2] : [["", "the start"]];
  return lines.map(([agent, words]) => {
    const line = document.createElement(agent ? "b" : "span");
    line.textContent = agent ? `${agent}: ${words}` : words;
    return line;
  });
}

function markInLog() {
  const log = byId("log");
  const item = log.children[current];
  log.querySelector("[aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "step");
  // scrollIntoView would also scroll a page that embeds this one.
  const below = item.offsetTop + item.offsetHeight - log.clientHeight;
  log.scrollTop = Math.min(item.offsetTop, Math.max(log.scrollTop, below));
}

function show(step) {
  current = Math.max(0, Math.min(last, step));
  pieces.innerHTML = markup(steps[current][1]);
  byId("words").replaceChildren(...said(current));
  byId("words").scrollTop = 0;
  byId("slider").value = current;
  byId("counter").textContent = `${current + 1} / ${steps.length}`;
  for (const id of ["first", "turn-back", "back"]) byId(id).ariaDisabled = current === 0;
  for (const id of ["next", "turn-on", "last"]) byId(id).ariaDisabled = current === last;
  markInLog();
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  show(current === last ? 0 : current + 1);
  if (current === last) return pause();
  byId("play").textContent = "Pause";
  timer = setTimeout(play, Number(byId("pace").value));
}

function go(step) {
  pause();
  show(step);
}

function nextTurn() {
  const found = steps.findIndex(([turn]) => turn > steps[current][0]);
  return found < 0 ? last : found;
}

const commands = {
  first: () => go(0),
  "turn-back": () => go(steps.findIndex(([turn]) => turn === steps[Math.max(0, current - 1)][0])),
  back: () => go(current - 1),
  play: () => (timer === null ? play() : pause()),
  next: () => go(current + 1),
  "turn-on": () => go(nextTurn()),
  last: () => go(last),
};
const keys = {
  Home: "first",
  PageUp: "turn-back",
  ArrowLeft: "back",
  " ": "play",
  ArrowRight: "next",
  PageDown: "turn-on",
  End: "last",
};

for (const [id, command] of Object.entries(commands)) byId(id).onclick = command;
document.onkeydown = (event) => {
  const taken = event.target.matches(event.key === " " ? "button, select" : "select");
  if (taken || event.altKey || event.ctrlKey || event.metaKey || !(event.key in keys)) return;
  event.preventDefault();
  commands[keys[event.key]]();
};
steps.forEach((_, step) => {
  const item = byId("log").appendChild(document.createElement("li"));
  item.append(...said(step));
  item.onclick = () => go(step);
});
byId("slider").max = last;
byId("slider").oninput = (event) => go(Number(event.target.value));
show(0);
