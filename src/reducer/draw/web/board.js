// The board during a play, and its two views. The checker has worked out every position; no rule is applied here.

const EMPTY = 0;
const WALL = -1;

/** The board with `piece` just fixed, before the rows that it fills have gone. A cell holds EMPTY, WALL or a piece. */
class Board {
  constructor(game) {
    this.game = game;
    this.steps = (game.steps ?? []).map(([moves, path, full]) => ({ moves, path, full }));
    this.rows = game.rows.map((row) => Int32Array.from(row, (cell) => (cell === "#" ? WALL : EMPTY)));
    this.gone = [];
    this.piece = 0;
    this.stretches = new Array(game.pieces.length + 1);
    for (const stretch of game.stretches) this.stretches.fill(stretch, stretch.start + 1, stretch.end + 1);
  }

  at(x, y) {
    return this.rows[y]?.[x] ?? EMPTY;
  }

  look(piece) {
    return this.stretches[piece]?.look ?? this.game.letters[this.game.pieces[piece - 1]];
  }

  cells(piece, [x, y, orientation] = this.steps[piece - 1].path.at(-1)) {
    return this.game.shapes[this.game.pieces[piece - 1]][orientation].map(([dx, dy]) => [x + dx, y + dy]);
  }

  get full() {
    return this.steps[this.piece - 1]?.full ?? [];
  }

  goTo(piece) {
    while (this.piece < piece) {
      for (const y of [...this.full].reverse()) this.gone.push(...this.rows.splice(y, 1));
      this.piece += 1;
      for (const [x, y] of this.cells(this.piece)) {
        while (this.rows.length <= y) this.rows.push(new Int32Array(this.game.width));
        this.rows[y][x] = this.piece;
      }
    }
    while (this.piece > piece) {
      for (const [x, y] of this.cells(this.piece)) this.rows[y][x] = EMPTY;
      this.piece -= 1;
      for (const y of this.full) this.rows.splice(y, 0, this.gone.pop());
    }
  }
}

const GUTTER = 30;
const [SMALLEST_CELL, LARGEST_CELL, ROWS_IN_VIEW] = [11, 40, 24];

/** The cells that the near view has room for, with `focus` a little above the middle if the board allows. */
function windowOn({ width, height }, canvas, [x, y]) {
  const [across, down] = [canvas.clientWidth - GUTTER - 14, canvas.clientHeight - 4];
  const size = Math.floor(clamp(Math.min(across / width, down / Math.min(height, ROWS_IN_VIEW)), SMALLEST_CELL, LARGEST_CELL));
  const [columns, rows] = [clamp(Math.floor(across / size), 1, width), clamp(Math.floor(down / size), 1, height)];
  const left = clamp(Math.round(x - columns / 2), 0, width - columns);
  return { size, columns, rows, left, low: clamp(Math.round(y - rows * 0.62), 0, height - rows) };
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
  const x0 = Math.round(GUTTER + (width - GUTTER - 14 - columns * size) / 2);
  const y0 = Math.round((height + rows * size) / 2);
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
  const landed = move === board.steps[board.piece - 1]?.moves.length;
  for (let y = low; y < top; y++) {
    if (y % 5 === 0) write(pen, y, x0 - 6, point([0, y + 0.5])[1], { align: "right" });
    if (landed && board.full.includes(y)) write(pen, "\u25c0", point([right, 0])[0] + 8, point([0, y + 0.5])[1], { colour: INK });
  }
  pen.beginPath();
  pen.rect(x0 - 2, y0 - rows * size - 2, columns * size + 4, rows * size + 4);
  pen.clip();
  drawStack(brush, board, view);
  const frame = [[0, 0], [0, board.game.height], [board.game.width, board.game.height], [board.game.width, 0], [0, 0]];
  brush.lines([frame], MUTED, 1.5);
  if (board.game.limit !== null) brush.lines([[[left, board.game.limit], [right, board.game.limit]]], RED, 2, [7, 4]);
  if (board.piece) drawTrajectory(brush, board, move, view);
}

function drawStack(brush, board, { columns, rows, left, low }) {
  const grid = [], seams = [], edges = [], pieces = new Map();
  const sameBlock = (one, other) => other > 0 && board.stretches[one]?.look && board.stretches[one] === board.stretches[other];
  const holder = (x, y) => (board.at(x, y) === board.piece ? EMPTY : board.at(x, y));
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
}

function drawTrajectory(brush, board, move, { low, rows }) {
  const places = board.steps[board.piece - 1].path.map((position) => board.cells(board.piece, position));
  const look = board.look(board.piece);
  for (const cells of places) brush.fill(cells, `${look.colour}30`);
  brush.lines(places.flatMap(outline), MUTED, 1, [3, 3]);
  const nearby = ([x, y]) => [x, clamp(y, low - 4, low + rows + 4)]; // dashing a fall of thousands of rows is slow
  brush.lines([places.map(centre).map(nearby)], INK, 1.6, [5, 4]);
  brush.fill(places[move], look.colour);
  brush.lines(outline(places[move]), INK, Math.max(3, brush.size / 7));
  brush.label(places[move], look);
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
