// The replay viewer: the claim, the board and the controls. `Viewer.data` in viewer.py makes its data.

const SPEEDS = [1, 3, 7, 20, 60]; // pieces a second
const USUAL_SPEED = 7;

class Viewer {
  /** `link` gives the address of the moment on screen, and `moved` is called when the reader has changed that. */
  constructor(game, { link, moved }) {
    Object.assign(this, { game, link, moved });
    this.board = new Board(game);
    this.refuted = game.alive.length > 0;
    this.last = game.steps ? game.first + game.steps.length : this.refuted ? Math.max(game.length, game.alive.length) : 0;
    this.cleared = [game.clearedBefore];
    for (const { full } of this.board.steps) this.cleared.push(this.cleared.at(-1) + full.length);
    this.focus = [0, 0];
    this.timer = null;
    this.touched = false;
    this.build();
  }

  build() {
    const { game } = this;
    const canvas = (name, label) => (this[name] = element("canvas", { class: name, role: "img", "aria-label": label }));
    this.position = element("span", { class: "position", "aria-live": "polite" });
    this.flag = element("span", { class: "flag" }, game.decisive?.word);
    this.detail = element("span", { class: "detail muted" });
    this.copy = element("button", { type: "button", class: "link copy", onclick: () => this.copyLink() });
    this.panel = new Panel(this);
    const stage = element("div", { class: "stage" }, canvas("overview", "The whole board"), canvas("follow", "The board near the piece"));
    const status = element("p", { class: "status" }, this.position, this.flag, this.detail, addressBar.exists && this.copy);
    const controls = this.controls(status, this.refuted && canvas("alive", "States alive after each piece"), canvas("timeline", "The queue"));
    controls.hidden = !this.last;
    this.timeline.hidden = !game.stretches.length;
    const screen = element("div", { class: "screen" }, this.claim(), stage, controls);
    const facts = game.facts.length > 1 && element("ul", { class: "facts", "aria-label": "Other facts" }, ...game.facts.slice(1).map((fact) => element("li", {}, fact)));
    const attributes = { class: "viewer", tabindex: 0, role: "group", "aria-label": "Replay viewer", onkeydown: (event) => this.press(event) };
    this.root = element("div", attributes, screen, this.panel.root, facts);
    onDrag(this.overview, ({ x, y }) => {
      this.focus = [(x / this.overview.clientWidth) * game.width, (1 - y / this.overview.clientHeight) * game.height];
      this.draw();
    });
    // A finger that goes up or down scrolls the page. It has the overview for other rows.
    onDrag(this.follow, ({ right, down, finger }) => this.pan(-right / this.view.size, finger ? 0 : down / this.view.size));
    if (this.refuted) onDrag(this.alive, ({ x }) => this.seek(Math.round(((x - INSET) / (this.alive.clientWidth - 2 * INSET)) * this.last)));
  }

  controls(...charts) {
    const button = (text, label, onclick) => element("button", { type: "button", title: label, "aria-label": label, onclick }, text);
    const keys = (text, ...names) => [...names.map((name) => element("kbd", {}, name)), ` ${text}\u2002`];
    const oninput = () => this.seek(+this.slider.value);
    this.slider = element("input", { type: "range", min: this.game.first, max: this.last, "aria-label": "Piece", oninput });
    this.run = element("button", { type: "button", class: "run", onclick: () => this.toggle() }, "Play");
    const speeds = SPEEDS.map((speed) => new Option(`${speed} / s`, speed, false, speed === USUAL_SPEED));
    this.speed = element("select", { "aria-label": "Speed", title: "Pieces a second", onchange: () => this.timer && this.play() }, ...speeds);
    const buttons = element(
      "div",
      { class: "buttons" },
      button("|\u2039", "Start", () => this.seek(0)),
      button("\u2039", "Previous piece", () => this.seek(...this.previous())),
      this.run,
      button("\u203a", "Next piece", () => this.seek(...this.next())),
      button("\u203a|", "Last piece", () => this.seek(this.last)),
      this.speed,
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

  async copyLink() {
    addressBar.write(this.link(), true);
    try {
      await navigator.clipboard.writeText(location.href);
      this.copy.textContent = "Copied";
    } catch {
      this.copy.textContent = "Copy it from the address bar";
    }
  }

  /** The moment on screen, as the fields of an address. */
  get moment() {
    return [["piece", this.piece], ...(this.move === this.landing(this.piece) ? [] : [["move", this.move]])];
  }

  /** Show the moment that an address names, or else the one at which the viewer opens. */
  restore(address) {
    const field = (name) => (/^\d+$/.test(address.get(name)) ? +address.get(name) : undefined);
    const piece = clamp(field("piece") ?? this.game.start, this.game.first, this.last);
    this.pause();
    this.touched = false;
    this.show(piece, Math.min(field("move") ?? this.landing(piece), this.lastMove(piece)));
    this.touched = address.has("piece");
  }

  claim() {
    const { claim, bad, facts, alive, decisive } = this.game;
    const peak = alive.reduce((most, count) => Math.max(most, count), 0);
    const end = this.refuted && ` It held at most ${counted(peak, "state")}, and the last died at ${this.name(alive.length)}.`;
    const onclick = () => this.seek(decisive.piece, this.landing(decisive.piece));
    const back = decisive && this.board.step(decisive.piece) && element("button", { type: "button", class: "link", onclick }, `Go to piece ${grouped(decisive.piece)}`);
    return claim && element("p", { class: bad ? "claim bad" : "claim" }, element(bad ? "b" : "span", {}, claim), end, facts[0] && ` ${facts[0]} `, back);
  }

  about(piece) {
    return [this.board.step(piece)?.letter ?? this.game.pieces[piece - 1], this.board.stretch(piece)?.text].filter(Boolean);
  }

  name(piece) {
    const about = this.about(piece).join(", ");
    return `piece ${grouped(piece)}${about && ` (${about})`}`;
  }

  press(event) {
    const ends = this.board.spans.map((span) => span.end);
    const stride = event.shiftKey ? 10 : 1;
    const choosing = event.target === this.speed;
    const action = {
      ArrowLeft: () => this.seek(...(event.shiftKey ? [this.piece - stride] : this.previous())),
      ArrowRight: () => this.seek(...(event.shiftKey ? [this.piece + stride] : this.next())),
      ArrowUp: !choosing && (() => (this.board.steps.length ? this.previousMove() : this.pan(0, 5 * stride))),
      ArrowDown: !choosing && (() => (this.board.steps.length ? this.nextMove() : this.pan(0, -5 * stride))),
      PageUp: () => this.seek(ends.length ? (ends.findLast((end) => end < this.piece) ?? 0) : this.piece - 10),
      PageDown: () => this.seek(ends.length ? (ends.find((end) => end > this.piece) ?? this.last) : this.piece + 10),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
      " ": !event.target.matches("button, select") && (() => this.toggle()),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  /** Look elsewhere, starting from what is in view even if that is not centred on the focus. */
  pan(right, up) {
    const { view, game } = this;
    const within = (at, by, before, after, size) => clamp(clamp(at, before, size - after) + by, before, size - after);
    this.focus = [
      within(this.focus[0], right, view.columns / 2, view.columns / 2, game.width),
      within(this.focus[1], up, view.rows * FOCUS_HEIGHT, view.rows * (1 - FOCUS_HEIGHT), game.height),
    ];
    this.draw();
  }

  get step() {
    return this.board.step(this.piece);
  }

  /** The move at which a piece is fixed. If it fills rows, they go in one move more. */
  landing(piece) {
    return this.board.step(piece)?.moves.length ?? 0;
  }

  lastMove(piece) {
    return this.landing(piece) + (this.board.step(piece)?.full.length ? 1 : 0);
  }

  get ended() {
    return this.piece === this.last && this.move === this.lastMove(this.piece);
  }

  /** The frames are each piece as it is fixed, and then the board that the last one leaves. */
  next() {
    return this.piece < this.last ? [this.piece + 1, this.landing(this.piece + 1)] : [this.last];
  }

  previous() {
    return this.move > this.landing(this.piece) ? [this.piece, this.landing(this.piece)] : [this.piece - 1];
  }

  previousMove() {
    if (this.move > 0) this.seek(this.piece, this.move - 1);
    else this.seek(this.piece - 1, this.lastMove(this.piece - 1));
  }

  nextMove() {
    if (this.move < this.lastMove(this.piece)) this.seek(this.piece, this.move + 1);
    else if (this.piece < this.last) this.seek(this.piece + 1, 0);
  }

  toggle() {
    if (this.timer) return this.pause();
    const again = this.ended || !this.touched;
    this.touched = true;
    if (again) this.show(0);
    this.play();
  }

  /** A slow machine plays more slowly. It never skips a piece. */
  play() {
    clearInterval(this.timer);
    this.run.textContent = "Pause";
    this.position.ariaLive = "off";
    this.timer = setInterval(() => (this.ended || !this.root.isConnected ? this.pause() : this.show(...this.next())), 1000 / this.speed.value);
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

  /** Show `piece` after `move` of its moves; or else where it was fixed, or for the last the board that it leaves. */
  show(piece, move) {
    const { board, game } = this;
    this.piece = clamp(piece, game.first, this.last);
    this.move = move ?? (this.piece === this.last ? this.lastMove(this.piece) : this.landing(this.piece));
    if (game.steps) board.goTo(this.piece, this.move > this.landing(this.piece));
    if (this.step) this.focus = centre(board.cells(this.piece, this.step.path[this.move]));
    else if (board.steps.length) this.focus = [0, 0];
    if (game.cell && this.piece === (game.decisive?.piece ?? 0) && this.move === this.landing(this.piece)) this.focus = game.cell;
    this.slider.value = this.piece;
    this.copy.textContent = "Copy link";
    this.describe();
    this.draw();
    if (this.touched) this.moved();
  }

  describe() {
    const { piece, game, step, board } = this;
    this.position.textContent = `Piece ${grouped(piece)} of ${grouped(game.steps ? game.total : this.last)}`;
    this.flag.hidden = piece !== game.decisive?.piece;
    const rows = `${counted(this.cleared[piece - game.first] ?? 0, "row")} cleared`;
    const bare = board.swept && board.rows.every((row) => row.every((cell) => cell === EMPTY));
    const state = this.refuted
      ? `${counted(game.alive[piece] ?? 0, "state")} alive`
      : board.swept
        ? `${rows}; ${bare ? "the board is empty" : "the full rows have gone"}`
        : `${step?.full.length ? `clears ${counted(step.full.length, "row")}; ` : ""}${rows} so far`;
    this.detail.textContent = [...(piece ? this.about(piece) : ["The start"]), state].join(" \u00b7 ");
    this.panel.update();
  }

  draw() {
    if (!this.root.isConnected) return;
    const { game } = this;
    const isPart = (view) => view.rows < game.height || view.columns < game.width;
    this.overview.hidden = true;
    this.overview.hidden = !isPart(windowOn(game, this.follow, this.focus));
    const view = (this.view = windowOn(game, this.follow, this.focus));
    this.follow.classList.toggle("part", isPart(view));
    if (isPart(view)) drawOverview(this.overview, this.board, view);
    drawNear(this.follow, this.board, view, this.move);
    const columns = `columns ${view.left} to ${view.left + view.columns - 1}`;
    this.follow.setAttribute("aria-label", `The board, ${columns}, rows ${view.low} to ${view.low + view.rows - 1}`);
    drawTimeline(this.timeline, this.board, this.last);
    if (this.refuted) drawAlive(this.alive, game.alive, this.last, this.piece);
  }
}

/** Put a viewer of `game` into `container`, open at the moment in `address`, and return it. */
function mountViewer(container, game, address, page) {
  const viewer = new Viewer(game, page);
  container.replaceChildren(viewer.root);
  viewer.restore(address);
  new ResizeObserver(() => viewer.draw()).observe(viewer.follow.parentNode);
  return viewer;
}

/** A page that is one viewer. */
async function showAlone(container, packed) {
  const link = () => `#${new URLSearchParams(viewer.moment)}`;
  const viewer = mountViewer(container, await unpack(packed), addressBar.read(), { link, moved: () => addressBar.write(link()) });
  viewer.root.focus({ preventScroll: true });
  addEventListener("popstate", () => {
    addressBar.cancel();
    viewer.restore(addressBar.read());
  });
}
