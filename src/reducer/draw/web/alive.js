// Charts along the queue: its stretches, and for a NO the states alive after each piece.

const INSET = 8; // half the slider's thumb, so that charts line up with it

const alongQueue = (width, pieces) => (piece) => INSET + (piece / Math.max(1, pieces)) * (width - 2 * INSET);

/** The stretches from piece `first` to `last`, with a notch at the decisive piece. */
function drawTimeline(canvas, { spans, game: { first, decisive } }, last) {
  const { pen, width, height } = surface(canvas);
  const x = (piece) => alongQueue(width, last - first)(clamp(piece, first, last) - first);
  for (const { start, end, stretch: { text, look } } of spans) {
    const [left, room] = [x(start), x(end) - x(start)];
    pen.fillStyle = look?.colour ?? LINE;
    pen.fillRect(left, 0, Math.max(0.5, room - 1), height);
    const words = look?.text ?? text;
    if (room > 7 * words.length + 2) write(pen, words, left + room / 2, height / 2, { colour: look?.ink ?? INK, size: 12, weight: 600 });
  }
  if (!decisive) return;
  const notch = [[[x(decisive.piece), 0], [x(decisive.piece), height]]];
  stroke(pen, notch, "#fff", 7);
  stroke(pen, notch, RED, 3);
}

/** States against pieces, on a logarithmic scale, with a cross where the last one died. */
function drawAlive(canvas, alive, pieces, piece) {
  const { pen, width, height } = surface(canvas);
  const x = alongQueue(width, pieces);
  const decades = Math.max(1, Math.ceil(Math.log10(alive.reduce((most, count) => Math.max(most, count), 1))));
  const floor = height - 8;
  const y = (count) => (count ? floor - 18 - (Math.log10(count) / decades) * (floor - 44) : floor);
  const curve = [...alive, 0].flatMap((count, index) => [[x(index), y(alive[index - 1] ?? count)], [x(index), y(count)]]);
  pen.fillStyle = `${BLUE}26`;
  pen.beginPath();
  for (const point of [[x(0), floor], ...curve]) pen.lineTo(...point);
  pen.fill();
  stroke(pen, [[[x(0), floor], [x(pieces), floor]]], MUTED, 1);
  for (let power = 0; power <= decades; power++) stroke(pen, [[[x(0), y(10 ** power)], [x(pieces), y(10 ** power)]]], LINE, 1);
  stroke(pen, [curve], BLUE, 1.4);
  for (let power = 0; power <= decades; power++) write(pen, grouped(10 ** power), x(pieces), y(10 ** power) - 7, { align: "right" });
  write(pen, "States alive after each piece", x(0), 8, { colour: INK, size: 13, weight: 600, align: "left" });
  stroke(pen, [[[x(piece), 22], [x(piece), floor]]], INK, 1, [3, 3]);
  const death = x(alive.length);
  stroke(pen, [[[death - 5, floor - 5], [death + 5, floor + 5]], [[death - 5, floor + 5], [death + 5, floor - 5]]], RED, 2.5);
  const [shift, align] = death > width / 2 ? [-10, "right"] : [10, "left"];
  write(pen, `none after piece ${grouped(alive.length)}`, death + shift, floor - 8, { colour: RED, size: 12, weight: 600, align });
}
