// One question: an answer on the left, and its mark on the right.

import { attempt, button, call, cells, dialog, el, openDialog, plural, points, sanitised, say, screen, table } from "./common.js";
import { editRubric } from "./rubric.js";

const OFFERED = 5;
let view = null; // what the server last sent
let draft; // what the marker has entered: ticked (null until the rubric is used), score, comment
let batch; // names this save, so that sending it twice makes one mark
let last = null; // the answer saved before this one: its question, words and mark
let instructor = false;
const folded = new Set(); // the sections that the marker has closed

export const setRole = (isInstructor) => (instructor = isInstructor);
export const holding = () => (view?.answer ? { question: view.key, holding: view.answer.slots[0] } : {});
export const start = async (question) => show(await call("next", { question }));
const about = () => ({ question: view.key, slot: view.answer.slots[0] });

export async function leave(options) {
  const held = view;
  view = null;
  if (held) await call("leave", {}, options);
}

function show(next, entered = next.draft ?? next.answer?.draft) {
  view = next;
  const known = (id) => view.items.some((item) => item.id === id);
  draft = entered && { ...entered, ticked: entered.ticked?.filter(known) ?? null };
  batch = crypto.getRandomValues(new Uint32Array(3)).join("-");
  screen.replaceChildren(view.answer ? el("div.desk", {}, reading(), markPanel()) : finished());
  if (view.answer) drawMark();
  if (view.answer) highlightNewWords();
  screen.focus({ preventScroll: true });
  scrollTo(0, 0);
  document.dispatchEvent(new CustomEvent("progressed", { detail: view }));
}

// The words of the answer on the screen, each with its place.
function* words() {
  for (const part of screen.querySelectorAll("#answer .cell")) {
    const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const node = texts.currentNode;
      for (const found of node.data.matchAll(/[\p{L}\p{N}]+/gu)) {
        const place = { startContainer: node, startOffset: found.index, endContainer: node, endOffset: found.index + found[0].length };
        yield [found[0].toLowerCase(), new StaticRange(place)];
      }
    }
  }
}

// In a run of like answers, shows what this one has that the last had not.
function highlightNewWords() {
  const all = [...words()];
  const fresh = last?.question === view.key ? all.filter(([word]) => !last.words.has(word)) : all;
  const alike = fresh.length < all.length / 2;
  CSS.highlights?.set("new", new Highlight(...(alike ? fresh.map(([, range]) => range) : [])));
  if (alike && fresh.length && CSS.highlights) screen.querySelector("#answer .eyebrow").append(el("mark", {}, "not in your last one"));
}

function section(name, title, ...content) {
  const ontoggle = (event) => folded[event.target.open ? "delete" : "add"](name);
  return el("details", { open: !folded.has(name), ontoggle, id: name }, el("summary", {}, title), content);
}

function reading() {
  const { answer } = view;
  const notices = [
    answer.passed_on !== null && `Passed to the instructor by ${answer.passed_on}`,
    answer.pending && answer.score !== null && answer.passed_on === null
      && `This had ${points(answer.score)}, but the answer or the question has changed since. Confirm the mark, or change it.`,
    !answer.pending && answer.score !== null && `Marked ${points(answer.score)} by ${answer.author}. Saving replaces that.`,
    answer.like_one_by && `An identical answer is already marked (by ${answer.like_one_by}). Enter gives this one the same mark.`,
    answer.held_by && `${answer.held_by} has this answer open too.`,
    answer.gathered && (answer.cells.length
      ? "The answer's own place is blank. This is what the student wrote elsewhere; n shows the notebook."
      : "Nothing is written here. n shows the notebook."),
  ];
  const count = answer.slots.length;
  return el("div.reading", {},
    section("prompt", view.title, sanitised("div.prose", view.prompt)),
    el("section", { id: "answer", "aria-label": "The student's answer" },
      el("p.eyebrow", {}, count > 1 ? `The same answer from ${count} students` : "The student's answer"),
      notices.filter(Boolean).map((text) => el("p.notice", {}, text)), cells(answer.cells)),
    view.model && section("model", ["Model answer", el("kbd", {}, "m")], sanitised("div.prose", view.model)),
    answer.figure.length > 0
      && section("figure", [count > 1 ? "One student's figure, above the question" : "Their figure, above the question", el("kbd", {}, "f")], answer.figure.map((html) => sanitised("div.output", html))));
}

function markPanel() {
  const item = (one, place) =>
    el("label.item", {},
      el("input", { type: "checkbox", onchange: () => toggle(place) }),
      el("kbd", {}, place < 9 ? place + 1 : "·"), el("b", {}, points(one.points)), sanitised("span.prose", one.html));
  const score = el("input", { id: "score", inputMode: "decimal", autocomplete: "off", onkeydown: inField,
    oninput: () => { draft.score = score.value; drawMark(); } });
  return el("aside", { "aria-label": "The mark" },
    el("div.items", {}, view.items.map(item)),
    view.guidance && sanitised("div.prose.muted", view.guidance),
    el("div.row", {}, button("Full marks", giveAll, "a"), button("No credit", giveNone, "0"),
      last?.question === view.key && button("As the last", repeat, "r"), button("Edit rubric", changeRubric, "e")),
    el("label.score", {}, "Score", el("kbd", {}, "p"), score, `of ${points(view.maximum)}`),
    el("label", { htmlFor: "comment" }, "Comment for the student", el("kbd", {}, "c")),
    commentBox(),
    el("div.row", {}, button("Save and go on", save, "Enter", ".primary"), button("Skip", skip, "s"), button("Undo", undo, "u"),
      !instructor && button("Pass on", passOn, "i")),
    el("div.row.quiet", {}, button("Notebook", notebook, "n"), button("Who", who, "w"), button("History", history, "h"),
      button("All answers", list, "l"), button("Keys", help, "?")),
    progress(),
    el("div", { id: "remarks" })); // last, so that no button moves as it grows
}

function progress() {
  const all = view.done + view.left;
  return el("div.muted", {}, el("progress", { max: all || 1, value: view.done, "aria-label": "Marked so far" }),
    `${view.done} of ${all} marked`);
}

function finished() {
  const passed = instructor ? 0 : view.passed;
  const others = [passed > 0 && `${passed} with the instructor`, view.left > passed && `${view.left - passed} open at ${view.holders.join(", ")}`];
  return el("div.page", {},
    el("h1", {}, view.left ? `${view.title}: nothing is left for you` : `${view.title} is marked`),
    view.left > 0 && el("p", {}, `Still to mark: ${others.filter(Boolean).join("; ")}.`),
    progress(),
    el("div.row", {}, button("Next tab", () => screen.dispatchEvent(new KeyboardEvent("keydown", { key: "]", bubbles: true })), "]", ".primary"),
      button("Undo", undo, "u"), button("All answers", list, "l"), button("Edit rubric", changeRubric, "e")));
}

const tickedItems = () => view.items.filter((item) => draft.ticked?.includes(item.id));
const tickedPoints = () => Math.min(Math.max(tickedItems().reduce((sum, item) => sum + item.points, 0), 0), view.maximum);

function drawMark() {
  screen.querySelectorAll(".item input").forEach((box, place) => (box.checked = tickedItems().includes(view.items[place])));
  const score = document.getElementById("score");
  if (score.value !== draft.score) score.value = draft.score;
  score.placeholder = draft.ticked ? points(tickedPoints()) : "–";
  const remarks = draft.ticked ? view.items.map((item) => (draft.ticked.includes(item.id) ? item.remark : item.if_missed)).filter(Boolean) : [];
  document.getElementById("remarks").replaceChildren(
    ...(remarks.length ? [el("p.muted", {}, "The rubric tells them:"), el("ul", {}, remarks.map((text) => el("li", {}, text)))] : []));
}

function enter(ticked, score = "") {
  Object.assign(draft, { ticked, score });
  drawMark();
}

function toggle(place) {
  const item = view.items[place], ticked = draft.ticked ?? [];
  if (item) enter(ticked.includes(item.id) ? ticked.filter((id) => id !== item.id) : [...ticked, item.id]);
}

function giveAll() {
  enter(view.items.length ? view.items.filter((item) => item.points > 0).map((item) => item.id) : null);
  if (tickedPoints() < view.maximum) enter(draft.ticked, String(view.maximum));
}

const giveNone = () => (view.items.length ? enter([]) : enter(null, "0"));

function repeat() {
  if (last?.question !== view.key) return;
  document.getElementById("comment").value = draft.comment = last.mark.comment;
  enter(last.mark.ticked, last.mark.score);
}

// Earlier comments are offered as the marker types. The arrows choose one, and Enter saves it.
function commentBox() {
  const offers = el("ul.offers", { id: "offers", role: "listbox", "aria-label": "Earlier comments" });
  let typed = draft.comment, found = [], chosen = -1;
  const put = (text) => (box.value = draft.comment = text);
  const offer = () => {
    const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    found = view.comments.filter((text) => text !== typed && words.every((word) => text.toLowerCase().includes(word))).slice(0, OFFERED);
    offers.replaceChildren(...found.map((text, place) =>
      el("li", { role: "option", "aria-selected": String(place === chosen),
        onmousedown: (event) => { event.preventDefault(); typed = put(text); offers.replaceChildren(); } },
      text, place === 0 && chosen < 0 && el("kbd", {}, "↓"))));
  };
  const box = el("textarea", { id: "comment", rows: 2, value: draft.comment, "aria-controls": "offers",
    onfocus: offer,
    onblur: () => offers.replaceChildren(),
    oninput: () => { typed = draft.comment = box.value; chosen = -1; offer(); },
    onkeydown: (event) => {
      const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!move || !found.length) return inField(event);
      event.preventDefault();
      chosen = Math.min(Math.max(chosen + move, -1), found.length - 1);
      put(found[chosen] ?? typed);
      offer();
    } });
  return el("div.with-offers", {}, box, offers);
}

function inField(event) {
  if (event.key === "Escape") screen.focus();
  else if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    if (!event.repeat) save();
  }
}

async function send(mark, done) {
  const { key, rubric, answer } = view;
  try {
    say("Saving…");
    const next = await call("save", { question: key, slots: answer.slots, version: answer.version, rubric, batch, mark });
    if (mark === draft) last = { question: key, words: new Set([...words()].map(([word]) => word)), mark };
    show(next);
    say(`${done}${answer.slots.length > 1 ? `, for ${answer.slots.length} students` : ""}. u undoes it.`, "good");
  } catch (error) {
    if (error.status === 409) {
      const now = await call("open", about()).catch(() => null);
      if (now) show(now, now.answer?.version === answer.version ? draft : undefined);
    }
    say(`Not saved. ${error.message}${error.status ? "" : " Your entries are kept: press Enter to try again."}`, "bad");
  }
}

const save = () => attempt(() => send(draft, `Saved ${draft.score.trim() || points(tickedPoints())} of ${points(view.maximum)}`));

const skip = () => attempt(async () => {
  const slot = view.answer.slots[0];
  show(await call("next", { question: view.key, skip: slot }));
  say(view.answer?.slots[0] === slot ? "This is the only answer left for you." : "Skipped. If it is still to mark, it comes back at the end.");
});

const undo = () => attempt(async () => {
  show(await call("undo", { question: view.key }));
  say("Your last save is undone. This is its answer, with what you had entered.", "good");
});

function passOn() {
  const note = el("input", { autofocus: true, id: "note" });
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    attempt(() => send({ pass_on: note.value }, "Passed to the instructor"));
  };
  openDialog("Pass to the instructor", el("form", { onsubmit },
    el("label", { htmlFor: "note" }, "Why? The student does not see this."), note,
    el("button.primary", {}, "Pass it on", el("kbd", {}, "Enter"))));
}

const changeRubric = () => editRubric(view, async () => {
  const now = await (view.answer ? call("open", about()) : call("next", { question: view.key }));
  show(now, now.answer && now.answer.version === view.answer?.version ? draft : undefined);
});

const notebook = () => attempt(async () => {
  openDialog("The student's notebook", cells((await call("notebook", about())).cells), "n");
  dialog.querySelector(`[data-id="${CSS.escape(view.key.split("/").slice(1).join("/"))}"]`)?.scrollIntoView({ block: "center" });
});

const who = () => attempt(async () =>
  openDialog("Whose answer this is", el("ul", {}, (await call("who", about())).names.map((name) => el("li", {}, name))), "w"));

const history = () => attempt(async () => {
  const { events } = await call("history", about());
  const row = (one) => [new Date(one.time).toLocaleString(), one.author, one.action, one.score === null ? "–" : points(one.score), one.comment];
  openDialog("History of this mark", events.length ? table(["When", "Who", "What", "#Score", "Comment"], events.map(row)) : "Nothing has happened to it yet.", "h");
});

const list = () => attempt(async () => {
  const { answers } = await call("answers", { question: view.key });
  const open = (slot) => attempt(async () => {
    const next = await call("open", { question: view.key, slot });
    dialog.close();
    show(next);
    say("");
  });
  const state = (one) => (one.pending ? "to mark" : one.score === null ? "blank" : points(one.score));
  const rows = table(["Answer", "#Students", "#Score", "Marker"],
    answers.map((one) => [button(one.start || "(nothing)", () => open(one.slot), "", ".link"), one.count, state(one), one.author]));
  const find = el("input", { type: "search", placeholder: "Find words, a score or a marker", "aria-label": "Find", autofocus: true,
    onkeydown: (event) => {
      if (event.key === "Escape") dialog.close();
      if (event.key === "Enter") rows.querySelector("tr:not([hidden]) button")?.click();
    },
    oninput: () => { for (const row of rows.tBodies[0].rows) row.hidden = !row.textContent.toLowerCase().includes(find.value.toLowerCase()); } });
  openDialog(`${view.title}: ${plural(answers.length, "different answer")}`, [find, rows], "l");
});

const fold = (name) => document.getElementById(name)?.toggleAttribute("open");
const ALWAYS = { u: [undo, "Undo your last save"], e: [changeRubric, "Edit the rubric"], l: [list, "List all answers"], "?": [help, "These keys"] };
const WITH_AN_ANSWER = {
  a: [giveAll, "Full marks. A number then takes that item off"],
  0: [giveNone, "No credit"],
  r: [repeat, "The same items, score and comment as your last answer"],
  p: [() => document.getElementById("score").select(), "Type a score"],
  c: [() => document.getElementById("comment").focus(), "Comment. ↓ takes an earlier one, Shift+Enter starts a line, Esc leaves"],
  Enter: [save, "Save, and go to the next answer"],
  s: [skip, "Skip"],
  i: [() => instructor || passOn(), "Pass to the instructor"],
  m: [() => fold("model"), "Show or hide the model answer"],
  f: [() => fold("figure"), "Show or hide their figure"],
  n: [notebook, "Their whole notebook"],
  w: [who, "Whose answer it is"],
  h: [history, "The mark's history"],
};

function help() {
  const keys = Object.entries({ ...WITH_AN_ANSWER, ...ALWAYS }).map(([key, [, text]]) => [key, text]);
  const rows = [["1–9", "Tick an item, or take it off"], ...keys, ["[ ]", "Previous or next tab"]];
  openDialog("Keys", table(["Key", "Does"], rows.map(([key, text]) => [el("kbd", {}, key), text])), "?");
}

export function onKey(event) {
  if (!view || event.repeat || event.altKey || (event.key === "Enter" && event.target.matches("button, summary, a"))) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = ALWAYS[key]?.[0] ?? (view.answer && (/^[1-9]$/.test(key) ? () => toggle(key - 1) : WITH_AN_ANSWER[key]?.[0]));
  if (action) {
    event.preventDefault();
    action();
  }
}

// After a click, Enter must save, not press that button again.
screen.addEventListener("click", (event) => event.detail && view && event.target.closest("button, summary") && !dialog.open && screen.focus({ preventScroll: true }));
