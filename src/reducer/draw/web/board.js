// The board during a play, and its two views. The checker has worked out every position; no rule is applied here.

const EMPTY = 0;
const WALL = -1;

/**
 * The board with `piece` just fixed. The rows that it fills are still there unless it is `swept`.
 * A cell holds EMPTY, WALL or the number of a piece. Of a long play, only the pieces after `game.first` are here.
 */
class Board {
  constructor(game) {
    this.game = game;
    this.steps = (game.steps ?? []).map(([moves, path, full, letter, index, swapped, held]) => ({ moves, path, full, letter, index, swapped, held }));
    const patterns = game.patterns.map((row) => Int32Array.from(row, (cell) => (cell === "#" ? WALL : EMPTY)));
    this.shared = new Set(patterns);
    this.rows = game.rows.map((index) => patterns[index]);
    this.gone = [];
    this.piece = game.first;
    this.swept = false;
    this.spans = game.steps ? this.played() : game.stretches.map((stretch) => ({ start: stretch.start, end: stretch.end, stretch }));
  }

  /** The runs of the play whose pieces are of one stretch. A stretch counts in the queue, and a hold changes that order. */
  played() {
    const spans = [];
    for (let piece = this.game.first + 1; this.step(piece); piece++) {
      const [stretch, last] = [this.stretch(piece), spans.at(-1)];
      if (last?.stretch === stretch && last?.end === piece - 1) last.end = piece;
      else if (stretch) spans.push({ start: piece - 1, end: piece, stretch });
    }
    return spans;
  }

  at(x, y) {
    return this.rows[y]?.[x] ?? EMPTY;
  }

  step(piece = this.piece) {
    return this.steps[piece - this.game.first - 1];
  }

  /** The stretch that holds this index of the queue. */
  stretchAt(index) {
    const { stretches } = this.game;
    let [low, high] = [0, stretches.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (stretches[middle].end <= index) low = middle + 1;
      else high = middle;
    }
    return stretches[low]?.start <= index ? stretches[low] : undefined;
  }

  stretch(piece) {
    return this.stretchAt(this.step(piece)?.index ?? piece - 1);
  }

  look(piece) {
    const step = this.step(piece);
    return (step.look ??= this.stretch(piece)?.look ?? this.game.letters[step.letter]);
  }

  cells(piece, [x, y, orientation] = this.step(piece).path.at(-1)) {
    return this.game.shapes[this.step(piece).letter][orientation].map(([dx, dy]) => [x + dx, y + dy]);
  }

  get full() {
    return this.step()?.full ?? [];
  }

  /** Let the full rows go, or bring them back. */
  sweep(swept) {
    if (swept && !this.swept) for (const y of [...this.full].reverse()) this.gone.push(...this.rows.splice(y, 1));
    if (!swept && this.swept) for (const y of this.full) this.rows.splice(y, 0, this.gone.pop());
    this.swept = swept;
  }

  goTo(piece, swept = false) {
    while (this.piece < piece) {
      this.sweep(true);
      [this.piece, this.swept] = [this.piece + 1, false];
      for (const [x, y] of this.cells(this.piece)) {
        while (this.rows.length <= y) this.rows.push(new Int32Array(this.game.width));
        if (this.shared.has(this.rows[y])) this.rows[y] = this.rows[y].slice();
        this.rows[y][x] = this.piece;
      }
    }
    while (this.piece > piece) {
      this.sweep(false);
      for (const [x, y] of this.cells(this.piece)) this.rows[y][x] = EMPTY;
      [this.piece, this.swept] = [this.piece - 1, true];
    }
    this.sweep(swept);
  }
}

const FOCUS_HEIGHT = 0.62;
const gutter = (game) => 9 + 7 * Math.max(2, String(game.height).length);
const [SMALLEST_CELL, LARGEST_CELL, ROWS_IN_VIEW] = [11, 40, 24];
const SMALLEST_TO_FIT = 7; // cells shrink to this if the whole width is then in view

/** The room under the board, for the names of the buckets. */
const footing = (game) => (game.ledger?.buckets.length ? 18 : 0);

/** The cells that the near view has room for, with `focus` a little above the middle if the board allows. */
function windowOn(game, canvas, [x, y]) {
  const { width, height } = game;
  const [across, down] = [canvas.clientWidth - gutter(game) - 14, canvas.clientHeight - 4 - footing(game)];
  const smallest = across / width < SMALLEST_TO_FIT ? SMALLEST_CELL : SMALLEST_TO_FIT;
  const size = Math.floor(clamp(Math.min(across / width, down / Math.min(height, ROWS_IN_VIEW)), smallest, LARGEST_CELL));
  const [columns, rows] = [clamp(Math.floor(across / size), 1, width), clamp(Math.floor(down / size), 1, height)];
  const left = clamp(Math.round(x - columns / 2), 0, width - columns);
  return { size, columns, rows, left, low: clamp(Math.round(y - rows * FOCUS_HEIGHT), 0, height - rows) };
}

/** The sides of `cells` that face no other of them, as lines between corners. */
function outline(cells) {
  const has = (x, y) => cells.some((cell) => cell[0] === x && cell[1] === y);
  return cells.flatMap(([x, y]) => sides(x, y).filter(({ beyond }) => !has(...beyond)).map(({ line }) => line));
}

function sides(x, y) {
  return [
    { beyond: [x - 1, y], line: [[x, y], [x, y + 1]] },
    { beyond: [x + 1, y], line: [[x + 1, y], [x + 1, y + 1]] },
    { beyond: [x, y - 1], line: [[x, y], [x + 1, y]] },
    { beyond: [x, y + 1], line: [[x, y + 1], [x + 1, y + 1]] },
  ];
}

function centre(cells) {
  return [0, 1].map((axis) => cells.reduce((sum, cell) => sum + cell[axis] + 0.5, 0) / cells.length);
}

/** The part of the board in `view`, with the latest piece after `move` moves of its trajectory. */
function drawNear(canvas, board, view, move) {
  const { pen, width, height } = surface(canvas);
  const { size, columns, rows, left, low } = view;
  const { game } = board;
  const x0 = Math.round(gutter(game) + (width - gutter(game) - 14 - columns * size) / 2);
  const y0 = Math.round((height - footing(game) + rows * size) / 2);
  const point = ([x, y]) => [x0 + (x - left) * size, y0 - (y - low) * size];
  const brush = {
    size,
    lines: (lines, ...style) => stroke(pen, lines.map((line) => line.map(point)), ...style),
    fill(cells, colour) {
      pen.fillStyle = colour;
      for (const [x, y] of cells) pen.fillRect(...point([x, y + 1]), size, size);
    },
    label(cells, { text, ink }) {
      const distance = ([x, y]) => cells.reduce((sum, cell) => sum + Math.abs(cell[0] - x) + Math.abs(cell[1] - y), 0);
      const [x, y] = cells.reduce((best, cell) => (distance(cell) < distance(best) ? cell : best));
      write(pen, text, ...point([x + 0.5, y + 0.46]), { colour: ink, size: size * Math.min(0.66, 1.12 / text.length), weight: 600 });
    },
  };
  const [right, top] = [left + columns, low + rows];
  const landed = move === board.step()?.moves.length;
  for (let y = low; y < top; y++) {
    if (y % 5 === 0) write(pen, y, x0 - 6, point([0, y + 0.5])[1], { align: "right" });
    if (landed && board.full.includes(y)) write(pen, "\u25c0", point([right, 0])[0] + 8, point([0, y + 0.5])[1], { colour: INK });
  }
  for (const { name, span } of game.ledger?.buckets ?? []) {
    const [middle, words] = [(span[0] + span[1]) / 2, (span[1] - span[0]) * size > 44 ? `bucket ${name}` : name];
    if (left < middle && middle < right) write(pen, words, point([middle, 0])[0], y0 + 11, { colour: INK });
  }
  pen.beginPath();
  pen.rect(x0 - 2, y0 - rows * size - 2, columns * size + 4, rows * size + 4);
  pen.clip();
  drawStack(brush, board, view);
  const frame = [[0, 0], [0, board.game.height], [board.game.width, board.game.height], [board.game.width, 0], [0, 0]];
  brush.lines([frame], MUTED, 1.5);
  if (board.game.limit !== null) brush.lines([[[left, board.game.limit], [right, board.game.limit]]], RED, 2, [7, 4]);
  if (board.step() && !board.swept) drawTrajectory(brush, board, move, view);
  if (game.cell && board.piece === (game.decisive?.piece ?? 0) && (landed || !board.piece)) {
    brush.fill([game.cell], RED);
    brush.label([game.cell], { text: "!", ink: "#fff" });
  }
}

/** Mark the decisive piece from outside, so that it keeps its colour. */
function ring(brush, cells, look) {
  brush.lines(outline(cells), "#fff", 11);
  brush.lines(outline(cells), RED, 8);
  brush.fill(cells, look.colour);
  brush.label(cells, look);
}

function drawStack(brush, board, { columns, rows, left, low }) {
  const grid = [], seams = [], edges = [], pieces = new Map();
  const sameBlock = (one, other) => other > 0 && board.stretch(one)?.look && board.stretch(one) === board.stretch(other);
  const holder = (x, y) => (!board.swept && board.at(x, y) === board.piece ? EMPTY : board.at(x, y));
  for (let x = left; x <= left + columns; x++) grid.push([[x, low], [x, low + rows]]);
  for (let y = low; y <= low + rows; y++) grid.push([[left, y], [left + columns, y]]);
  brush.lines(grid, LINE, 0.6);
  for (let y = low; y < low + rows; y++) {
    for (let x = left; x < left + columns; x++) {
      const holds = holder(x, y);
      if (holds === WALL) brush.fill([[x, y]], WALL_COLOUR);
      if (holds <= 0) continue;
      pieces.set(holds, [...(pieces.get(holds) ?? []), [x, y]]);
      for (const { beyond, line } of sides(x, y)) {
        if (holder(...beyond) !== holds) (sameBlock(holds, holder(...beyond)) ? seams : edges).push(line);
      }
    }
  }
  for (const [piece, cells] of pieces) {
    brush.fill(cells, board.look(piece).colour);
    brush.label(cells, board.look(piece));
  }
  brush.lines(seams, INK, 0.6);
  brush.lines(edges, INK, 1.7);
  if (pieces.has(board.game.decisive?.piece)) ring(brush, pieces.get(board.game.decisive.piece), board.look(board.game.decisive.piece));
}

function drawTrajectory(brush, board, move, { low, rows }) {
  const places = board.step().path.map((position) => board.cells(board.piece, position));
  const look = board.look(board.piece);
  for (const cells of places) brush.fill(cells, `${look.colour}30`);
  brush.lines(places.flatMap(outline), MUTED, 1, [3, 3]);
  const nearby = ([x, y]) => [x, clamp(y, low - 4, low + rows + 4)]; // dashing a fall of thousands of rows is slow
  brush.lines([places.map(centre).map(nearby)], INK, 1.6, [5, 4]);
  brush.fill(places[move], look.colour);
  brush.lines(outline(places[move]), INK, Math.max(3, brush.size / 7));
  brush.label(places[move], look);
  if (board.piece === board.game.decisive?.piece) ring(brush, places[move], look);
}

const MOST_ROWS_PER_PIXEL = 12;

/** The board in so many pixels. Rows are averaged, since picking some would turn a repeating gadget into noise. */
function thumbnail(board, columns, rows) {
  const { width, height } = board.game;
  const depth = Math.min(MOST_ROWS_PER_PIXEL, Math.ceil(height / rows));
  const channels = new Map();
  const colourAt = (x, y) => {
    const holds = board.at(x, y);
    const colour = holds === EMPTY ? "#ffffff" : holds === WALL ? WALL_COLOUR : board.look(holds).colour;
    if (!channels.has(colour)) channels.set(colour, colour.match(/\w\w/g).map((pair) => parseInt(pair, 16)));
    return channels.get(colour);
  };
  const image = new ImageData(columns, rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [x, y] = [Math.floor((column * width) / columns), Math.floor((row * height) / rows)];
      const mean = [0, 0, 0, 255];
      for (let above = 0; above < depth; above++) colourAt(x, y + above).forEach((value, index) => (mean[index] += value / depth));
      image.data.set(mean, 4 * ((rows - 1 - row) * columns + column));
    }
  }
  const canvas = element("canvas", { width: columns, height: rows });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** The whole board, squeezed to fit, with a frame round `view`. */
function drawOverview(canvas, board, view) {
  const { pen, width, height } = surface(canvas);
  const { width: boardWidth, height: boardHeight } = board.game;
  pen.imageSmoothingEnabled = false;
  pen.drawImage(thumbnail(board, clamp(width, 1, boardWidth), clamp(height, 1, boardHeight)), 2, 2, width - 4, height - 4);
  const point = (x, y) => [2 + (x / boardWidth) * (width - 4), height - 2 - (y / boardHeight) * (height - 4)];
  const frame = (x, y, across, up) => [[point(x, y), point(x + across, y), point(x + across, y + up), point(x, y + up), point(x, y)]];
  stroke(pen, frame(0, 0, boardWidth, boardHeight), WALL_COLOUR, 1);
  stroke(pen, frame(view.left, view.low, view.columns, view.rows), INK, 2);
}
