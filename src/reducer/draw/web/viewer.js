// The replay viewer: the board, the words beside it, and the controls. `Viewer.data` in viewer.py makes its data.

const MILLISECONDS_PER_PIECE = 140;
const LONGEST_RUN_FRAMES = 400;

class Viewer {
  constructor(game) {
    this.game = game;
    this.board = new Board(game);
    this.refuted = !game.steps && game.alive.length > 0;
    this.last = game.steps?.length ?? (this.refuted ? Math.max(game.pieces.length, game.alive.length) : 0);
    this.cleared = [0];
    for (const { full } of this.board.steps) this.cleared.push(this.cleared.at(-1) + full.length);
    this.focus = [0, 0];
    this.timer = null;
    this.touched = false;
    this.build();
  }

  build() {
    const { game } = this;
    const canvas = (name, label) => (this[name] = element("canvas", { class: name, role: "img", "aria-label": label }));
    const part = (heading, ...children) => element("div", {}, element("p", { class: "eyebrow" }, heading), ...children);
    this.position = element("p", { class: "position", "aria-live": "polite" });
    this.detail = element("p", { class: "detail muted" });
    this.moves = element("div", { class: "chips moves" });
    this.numbers = new Map();
    const stage = element("div", { class: "stage" }, canvas("overview", "The whole board"), canvas("follow", "The board near the piece"));
    const side = element(
      "div",
      { class: "side" },
      this.last && element("div", {}, this.position, this.detail),
      this.board.steps.length && part("Trajectory", this.moves),
      game.groups.length && part(game.groupsCaption, ...game.groups.map((group) => this.groupRow(group))),
      !game.groups.length && game.pieces && game.pieces.length <= 200 && part("Queue", element("p", {}, game.pieces)),
      part("Game", element("p", {}, game.summary)),
      this.claim(),
    );
    const controls = this.controls(this.refuted && canvas("alive", "States alive after each piece"), canvas("timeline", "The queue"));
    controls.hidden = !this.last;
    this.timeline.hidden = !game.stretches.length;
    const attributes = { class: this.refuted ? "viewer no-play" : "viewer", tabindex: 0, role: "group", "aria-label": "Replay viewer" };
    this.root = element("div", { ...attributes, onkeydown: (event) => this.press(event) }, stage, side, controls);
    onDrag(this.overview, (x, y) => {
      this.focus = [(x / this.overview.clientWidth) * game.width, (1 - y / this.overview.clientHeight) * game.height];
      this.draw();
    });
    if (this.refuted) onDrag(this.alive, (x) => this.seek(Math.round(((x - INSET) / (this.alive.clientWidth - 2 * INSET)) * this.last)));
  }

  controls(...charts) {
    const button = (text, label, onclick) => element("button", { type: "button", title: label, "aria-label": label, onclick }, text);
    const keys = (text, ...names) => [...names.map((name) => element("kbd", {}, name)), ` ${text}\u2002`];
    this.slider = element("input", { type: "range", min: 0, max: this.last, "aria-label": "Piece", oninput: () => this.seek(+this.slider.value) });
    this.run = element("button", { type: "button", class: "run", onclick: () => this.toggle() }, "Play");
    const buttons = element(
      "div",
      { class: "buttons" },
      button("|\u2039", "Start", () => this.seek(0)),
      button("\u2039", "Previous piece", () => this.seek(this.piece - 1)),
      this.run,
      button("\u203a", "Next piece", () => this.seek(this.piece + 1)),
      button("\u203a|", "Last piece", () => this.seek(this.last)),
      element(
        "span",
        { class: "keys" },
        ...keys("piece", "\u2190", "\u2192"),
        ...keys(this.refuted ? "rows" : "move", "\u2191", "\u2193"),
        ...keys("stretch", "PgUp", "PgDn"),
        ...keys("ends", "Home", "End"),
        ...keys("play", "Space"),
      ),
    );
    return element("div", { class: "controls" }, ...charts, this.slider, buttons);
  }

  groupRow({ stretches, sum }) {
    const chips = stretches.map((index) => {
      const stretch = this.game.stretches[index];
      const chip = element("button", { type: "button", class: "number", title: `Go to the end of: ${stretch.text}` }, stretch.look.text);
      chip.onclick = () => this.seek(stretch.end);
      this.numbers.set(stretch, chip);
      return chip;
    });
    if (!sum) return element("div", { class: "chips" }, ...chips);
    return element("div", { class: "chips" }, ...chips.flatMap((chip, index) => [index && "+", chip]), `= ${sum}`);
  }

  claim() {
    const { steps, fault, alive } = this.game;
    if (steps && fault) return element("p", { class: "claim bad" }, `This play does not win: ${fault}.`);
    if (steps) return element("p", { class: "claim" }, "The checker replayed this play, and it wins.");
    const peak = alive.reduce((most, count) => Math.max(most, count), 0);
    const text = `The search found that no play wins. It held at most ${counted(peak, "state")}, and the last died at ${this.name(alive.length)}.`;
    return this.refuted && element("p", { class: "claim" }, text);
  }

  name(piece) {
    const about = [this.game.pieces[piece - 1], this.board.stretches[piece]?.text].filter(Boolean).join(", ");
    return `piece ${grouped(piece)}${about && ` (${about})`}`;
  }

  press(event) {
    const ends = this.game.stretches.map((stretch) => stretch.end);
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      ArrowLeft: () => this.seek(this.piece - stride),
      ArrowRight: () => this.seek(this.piece + stride),
      ArrowUp: () => (this.board.steps.length ? this.previousMove() : this.scroll(5 * stride)),
      ArrowDown: () => (this.board.steps.length ? this.nextMove() : this.scroll(-5 * stride)),
      PageUp: () => this.seek(ends.length ? (ends.findLast((end) => end < this.piece) ?? 0) : this.piece - 10),
      PageDown: () => this.seek(ends.length ? (ends.find((end) => end > this.piece) ?? this.last) : this.piece + 10),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      " ": event.target.tagName !== "BUTTON" && (() => this.toggle()),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  scroll(rows) {
    this.focus = [this.focus[0], clamp(this.focus[1] + rows, 0, this.game.height)];
    this.draw();
  }

  previousMove() {
    if (this.move > 0) this.seek(this.piece, this.move - 1);
    else this.seek(this.piece - 1);
  }

  nextMove() {
    if (this.move < (this.step?.moves.length ?? 0)) this.seek(this.piece, this.move + 1);
    else if (this.piece < this.last) this.seek(this.piece + 1, 0);
  }

  get step() {
    return this.board.steps[this.piece - 1];
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.piece === this.last || (this.piece === this.game.start && !this.touched)) this.show(0);
    this.touched = true;
    this.run.textContent = "Pause";
    this.position.ariaLive = "off";
    this.timer = setInterval(() => {
      if (this.piece === this.last || !this.root.isConnected) this.pause();
      else this.show(this.piece + Math.ceil(this.last / LONGEST_RUN_FRAMES));
    }, MILLISECONDS_PER_PIECE);
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.run.textContent = "Play";
    this.position.ariaLive = "polite";
  }

  seek(piece, move) {
    this.touched = true;
    this.pause();
    this.show(piece, move);
  }

  /** Show `piece` after `move` of its moves, or else where it was fixed. */
  show(piece, move) {
    this.piece = clamp(piece, 0, this.last);
    if (this.game.steps) this.board.goTo(this.piece);
    this.move = move ?? this.step?.moves.length ?? 0;
    if (this.step) this.focus = centre(this.board.cells(this.piece, this.step.path[this.move]));
    else if (this.board.steps.length) this.focus = [0, 0];
    this.slider.value = this.piece;
    this.describe();
    this.draw();
  }

  describe() {
    const { piece, game, step } = this;
    this.position.textContent = `Piece ${grouped(piece)} of ${grouped(this.last)}`;
    const what = piece ? [game.pieces[piece - 1], this.board.stretches[piece]?.text].filter(Boolean).join(" \u00b7 ") : "The start";
    const rows = `${step?.full.length ? `Clears ${counted(step.full.length, "row")}; ` : ""}${counted(this.cleared[piece] ?? 0, "row")} cleared so far`;
    this.detail.replaceChildren(what, element("br"), this.refuted ? `${counted(game.alive[piece] ?? 0, "state")} alive` : rows);
    if (this.moves.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    const chip = (word, index) => element("button", { type: "button", "aria-current": index === this.move, onclick: () => this.seek(piece, index) }, word);
    this.moves.replaceChildren(...(step ? ["enter", ...step.moves].map(chip) : []));
    for (const [stretch, number] of this.numbers) {
      const waiting = Boolean(game.steps) && piece <= stretch.start;
      number.classList.toggle("waiting", waiting);
      number.style.background = stretch.look.colour + (waiting ? "30" : "");
      number.style.color = waiting ? INK : stretch.look.ink;
      number.setAttribute("aria-current", stretch === this.board.stretches[piece]);
    }
  }

  draw() {
    if (!this.root.isConnected) return;
    this.overview.hidden = true;
    let view = windowOn(this.game, this.follow, this.focus);
    if (view.rows < this.game.height || view.columns < this.game.width) {
      this.overview.hidden = false;
      view = windowOn(this.game, this.follow, this.focus);
      drawOverview(this.overview, this.board, view);
    }
    drawNear(this.follow, this.board, view, this.move);
    this.follow.setAttribute("aria-label", `The board, rows ${view.low} to ${view.low + view.rows - 1}`);
    drawTimeline(this.timeline, this.game.stretches, this.last);
    if (this.refuted) drawAlive(this.alive, this.game.alive, this.last, this.piece);
  }
}

/** Put a viewer of `game` into `container`, and return its element. */
function mountViewer(container, game) {
  const viewer = new Viewer(game);
  container.replaceChildren(viewer.root);
  viewer.show(game.start);
  new ResizeObserver(() => viewer.draw()).observe(viewer.root);
  return viewer.root;
}
