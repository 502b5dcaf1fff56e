// The words beside the board: the trajectory, the held piece, the groups or the ledger, and the game.

const MOVES = { L: "left", R: "right", D: "down", C: "turn clockwise", A: "turn anticlockwise", F: "half turn" };

class Panel {
  constructor(viewer) {
    const { game, board } = (this.viewer = viewer);
    const part = (heading, ...children) => element("div", {}, element("p", { class: "eyebrow" }, heading), ...children);
    const said = (text, style = "") => element("p", { class: style }, text);
    this.moves = element("div", { class: "chips moves" });
    this.held = element("p", { class: "held" });
    this.numbers = new Map();
    this.root = element(
      "div",
      { class: "side" },
      game.ledger && part("Ledger: pieces in each bucket", ...this.ledger(game.ledger)),
      board.steps.length && part("Trajectory", this.moves, said(this.legend(), "legend")),
      board.steps.length && game.hold && part("Hold", this.held),
      game.groups.length && part(game.groupsCaption, ...game.groups.map((group) => this.groupRow(group))),
      !this.numbers.size && game.length && game.length <= 200 && part("Queue", said(game.pieces)),
      part("Game", said(game.summary), ...game.notes.map((note) => said(note, "legend"))),
    );
  }

  /** The letters that this play uses. */
  legend() {
    const used = new Set(this.viewer.board.steps.flatMap((step) => step.moves.map((move) => move[0])));
    const letters = Object.entries(MOVES).filter(([letter]) => used.has(letter));
    return letters.length ? `${letters.map((pair) => pair.join(" ")).join(", ")}. A number repeats the move.` : "";
  }

  chip(index) {
    const stretch = this.viewer.game.stretches[index];
    const spans = this.viewer.board.spans.filter((span) => span.stretch === stretch);
    const [{ start }, { end }] = [spans[0] ?? stretch, spans.at(-1) ?? stretch];
    const attributes = { type: "button", class: "number", title: `Go to the end of: ${stretch.text}`, onclick: () => this.viewer.seek(end, this.viewer.landing(end)) };
    const number = element("button", attributes, stretch.look.text);
    this.numbers.set(stretch, { number, start });
    return number;
  }

  groupRow({ stretches, sum }) {
    const chips = stretches.map((index) => this.chip(index));
    if (!sum) return element("div", { class: "chips" }, ...chips);
    return element("div", { class: "chips" }, ...chips.flatMap((chip, index) => [index && "+", chip]), `= ${sum}`);
  }

  ledger({ target, buckets, rows, early, givenUp }) {
    const heading = (text, scope = "col") => element("th", { scope }, text);
    const cell = (text, wrong) => element("td", { class: wrong ? "wrong" : "" }, text);
    const line = ({ stretch, pieces }, place) => {
      const split = pieces.slice(0, -1).filter(Boolean).length > 1;
      const counts = pieces.map((count) => cell(count ? grouped(count) : "\u00b7", split && count));
      return element("tr", {}, heading(grouped(place + 1), "row"), element("td", {}, this.chip(stretch)), ...counts);
    };
    const names = buckets.length < 4 ? [...buckets.map(({ name }) => `bucket ${name}`), "elsewhere"] : [...buckets.map(({ name }) => name), "other"];
    const totals = buckets.map(({ total, wrong }) => cell(total.replace(" ", "\n"), wrong));
    const table = element(
      "table",
      { class: "ledger" },
      element("thead", {}, element("tr", {}, ...["block", "number", ...names].map((text) => heading(text)))),
      element("tbody", {}, ...rows.map(line)),
      element("tfoot", {}, element("tr", {}, heading("sum", "row"), cell(target), ...totals, cell(""))),
    );
    const sums = "The numbers in each bucket should sum to the target T; a split number counts in proportion.";
    const fates = `${counted(early, "row")} cleared early, and ${grouped(givenUp)} never cleared.`;
    return [element("div", { class: "sheet", tabindex: 0 }, table), element("p", { class: "legend" }, `${sums} ${fates}`)];
  }

  update() {
    const { viewer } = this;
    const { piece, game, step, board } = viewer;
    if (this.moves.contains(document.activeElement)) viewer.root.focus({ preventScroll: true });
    const chip = (word, index) => element("button", { type: "button", "aria-current": index === viewer.move, onclick: () => viewer.seek(piece, index) }, word);
    this.moves.replaceChildren(...(step ? ["enter", ...step.moves, ...(step.full.length ? ["clear"] : [])].map(chip) : []));
    const held = step?.held ? [step.held[0], board.stretchAt(step.held[1])?.text].filter(Boolean).join(" \u00b7 ") : "Empty";
    this.held.textContent = held + (step?.swapped ? " (the hold was just used)" : "");
    for (const [stretch, { number, start }] of this.numbers) {
      const current = stretch === board.stretch(piece);
      const waiting = Boolean(game.steps) && piece <= start && !current;
      number.classList.toggle("waiting", waiting);
      number.style.background = stretch.look.colour + (waiting ? "60" : "");
      number.style.color = waiting ? INK : stretch.look.ink;
      number.setAttribute("aria-current", current);
    }
  }
}
