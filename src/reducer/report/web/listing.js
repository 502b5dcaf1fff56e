// The table to sort and filter, and under it the row that is open. Only a page of rows is in the document at a time.
// The filter, the order and the open row stand in the address, so that Back, a reload and a link all keep them.

const PAGE = 100;
const [NAME, STATUS] = [0, 1];
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

class Listing {
  constructor(container, data) {
    this.data = data;
    this.rows = data.rows.map((values, index) => ({ values, index }));
    const seen = new Map();
    this.keys = data.rows.map(([name]) => (seen.set(name, (seen.get(name) ?? 0) + 1).get(name) > 1 ? `${name}~${seen.get(name)}` : name));
    this.columns = data.columns.map((column, index) => ({ ...column, index }));
    this.visible = this.columns.filter((column) => !column.detail);
    this.order = null;
    this.body = element("tbody");
    this.headings = this.visible.map((column) => this.heading(column));
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body);
    this.frame = element("div", { class: "scroll" }, table);
    this.count = element("span", { role: "status" });
    this.more = element("button", { type: "button", onclick: () => this.addPage() }, "Show more");
    this.opened = element("div", { class: "opened" });
    this.opened.onclick = this.opened.onkeyup = this.opened.onpointerup = () => this.chosen && this.record();
    this.container = container;
    container.replaceChildren(this.filters(), this.frame, element("div", { class: "paging" }, this.count, this.more), this.opened);
    for (const link of document.querySelectorAll("[data-row]")) link.onclick = () => this.choose(+link.dataset.row);
    addEventListener("popstate", () => this.restore());
    this.refresh();
    if (data.first !== null) this.open(data.first);
    this.restore();
  }

  /** The controls that filter, by their names in the address. */
  get controls() {
    return [["filter", this.search], ...this.facets.map(({ heading, select }) => [heading, select]), ["Replay", this.withReplay]].filter(([, control]) => control);
  }

  address() {
    const address = new URLSearchParams(this.controls.map(([name, { value }]) => [name, value]).filter(([name, value]) => value || name === "filter"));
    if (this.order) address.set(this.order.sign > 0 ? "ascending" : "descending", this.order.column.heading);
    if (this.chosen) address.set("open", this.keys[this.current]);
    if (this.chosen && this.run) address.set("run", this.run);
    if (this.chosen && this.viewer?.touched) address.set("piece", this.viewer.piece);
    return `#${address}`;
  }

  record() {
    if (location.hash !== this.address()) history.replaceState(null, "", this.address());
  }

  /** Follow the address. One that only names a section leaves the table as it is. */
  async restore() {
    const address = new URLSearchParams(location.hash.slice(1));
    this.chosen = false;
    if (!location.hash.includes("=")) return;
    const before = this.address();
    for (const [name, control] of this.controls) control.value = address.get(name) ?? "";
    const column = this.visible.find(({ heading }) => heading === (address.get("ascending") ?? address.get("descending")));
    this.order = column ? { column, sign: address.has("ascending") ? 1 : -1 } : null;
    if (this.address() !== before) this.refresh();
    const row = this.keys.indexOf(address.get("open"));
    if (row < 0) return;
    this.chosen = true;
    await this.open(row, address.get("run"), /^\d+$/.test(address.get("piece")) ? +address.get("piece") : undefined);
  }

  /** Open a row as a new step of the browser's history. */
  choose(row, run) {
    this.record();
    [this.chosen, this.current, this.run, this.viewer] = [true, row, run, null];
    history.pushState(null, "", this.address());
    this.open(row, run);
  }

  backToTable() {
    this.chosen = false;
    history.pushState(null, "", this.address());
    this.container.scrollIntoView();
    (this.body.querySelector("[aria-current=true] button") ?? this.search).focus();
  }

  heading(column) {
    const button = element("button", { type: "button", class: "link", onclick: () => this.sortBy(column) }, column.heading);
    return element("th", { scope: "col", class: column.numeric ? "numeric" : "" }, button);
  }

  filters() {
    const oninput = () => {
      this.refresh();
      this.record();
    };
    this.search = element("input", { type: "search", placeholder: "Filter by name, numbers, verdict or reason", "aria-label": "Filter", oninput });
    this.facets = this.columns.filter((column) => column.facet).flatMap(({ heading, index }) => {
      const values = [...new Set(this.rows.map((row) => row.values[index]))].filter(Boolean).sort(inOrder);
      const options = [new Option(`${heading}: any`, ""), ...values.map((value) => new Option(`${heading}: ${value}`, value))];
      return values.length > 1 ? [{ heading, index, select: element("select", { "aria-label": heading, oninput }, ...options) }] : [];
    });
    const { length } = Object.keys(this.data.replays);
    const options = [new Option("Replay: any", ""), new Option("Replay: in this file", "held")];
    this.withReplay = length && length < this.rows.length && element("select", { "aria-label": "Replay", oninput }, ...options);
    return element("div", { class: "filters" }, this.search, ...this.facets.map((facet) => facet.select), this.withReplay);
  }

  sortBy(column) {
    this.order = { column, sign: this.order?.column === column ? -this.order.sign : 1 };
    this.refresh();
    this.record();
  }

  refresh() {
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    if (this.order) this.headings[this.visible.indexOf(this.order.column)].setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    const sought = this.search.value.trim().toLowerCase();
    const searched = this.columns.filter((column) => column.searched || !(column.detail || column.numeric)).map((column) => column.index);
    this.matches = this.rows.filter(
      ({ values, index }) =>
        this.facets.every(({ index, select }) => !select.value || values[index] === select.value) &&
        (!this.withReplay.value || index in this.data.replays) &&
        searched.some((index) => values[index].toLowerCase().includes(sought)),
    );
    if (this.order) this.matches.sort(this.comparer(this.order));
    this.body.replaceChildren();
    this.frame.scrollTop = 0;
    this.addPage();
  }

  /** Empty cells go last, whichever the direction. */
  comparer({ column: { index, numeric }, sign }) {
    const amount = (text) => Number(text.replaceAll(",", ""));
    const compare = numeric ? (one, other) => amount(one) - amount(other) : inOrder;
    return (one, other) => !one.values[index] - !other.values[index] || sign * compare(one.values[index], other.values[index]);
  }

  addPage() {
    const start = this.body.rows.length;
    this.body.append(...this.matches.slice(start, start + PAGE).map((row) => this.line(row)));
    this.more.hidden = this.body.rows.length === this.matches.length;
    const shown = this.more.hidden ? "" : `, the first ${grouped(this.body.rows.length)} shown`;
    this.count.textContent = `${grouped(this.matches.length)} of ${counted(this.rows.length, "row")}${shown}. Choose one to open it.`;
  }

  line({ values, index: row }) {
    const content = (index) => {
      if (index === NAME) return element("button", { type: "button", class: "link", title: values[NAME] }, values[NAME] || "(no name)");
      return index === STATUS ? this.tag(row) : values[index];
    };
    const cells = this.visible.map(({ index, numeric }) => element("td", { class: numeric ? "numeric" : "" }, content(index)));
    return element("tr", { "data-index": row, "aria-current": row === this.current, onclick: () => this.choose(row) }, ...cells);
  }

  tag(row) {
    return element("span", { class: `tag ${this.data.tones[row]}` }, this.rows[row].values[STATUS]);
  }

  /** A row of a comparison has a replay for each run. The last one opens, since it is set against the first. */
  async open(row, run, piece) {
    const opening = (this.opening = {});
    this.current = row;
    for (const line of this.body.rows) line.setAttribute("aria-current", +line.dataset.index === row);
    const replays = this.data.replays[row] ?? [];
    const replay = replays.find(([name]) => name === run) ?? replays.at(-1);
    const game = replay && (await unpack(replay[1]));
    if (this.opening !== opening) return;
    const { values } = this.rows[row];
    const fact = ({ heading, index }) => element("div", {}, element("dt", { class: "eyebrow" }, heading), element("dd", {}, values[index]));
    const facts = this.columns.filter(({ detail, index }) => detail && values[index]).map(fact);
    const tab = ([name]) => element("button", { type: "button", "aria-pressed": name === replay[0], onclick: () => this.choose(row, name) }, `Run ${name}`);
    const back = element("button", { type: "button", class: "link back", onclick: () => this.backToTable() }, "\u2191 Back to the table");
    const title = element("h3", {}, element("span", { title: values[NAME] }, values[NAME]), this.tag(row));
    const stage = element("div");
    this.opened.replaceChildren(element("div", { class: "head" }, title, replay?.[0] && element("span", { class: "runs" }, ...replays.map(tab)), back), stage, element("dl", {}, ...facts));
    [this.run, this.viewer] = [replay?.[0], game && mountViewer(stage, game, piece)];
    if (piece !== undefined && this.viewer) this.viewer.touched = true;
    if (!this.chosen) return;
    (this.viewer?.root ?? back).focus({ preventScroll: true });
    this.opened.scrollIntoView({ block: game ? "start" : "nearest" });
  }
}
