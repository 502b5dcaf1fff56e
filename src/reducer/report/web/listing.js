// The table to sort and filter, and under it the row that is open. Only a page of rows is in the document at a time.
// The filter, the order, the open row, its moment and the section in view stand in the address, so that Back, a reload and a link all keep them.

const PAGE = 100;
const [NAME, STATUS] = [0, 1];
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

const wordsOf = (text) => text.split(/[\s,;:|[\](){}"']+/).filter(Boolean);
const isNumber = (word) => /^-?\d*\.?\d+$/.test(word);

/** Whether `numbers` has each of `some`, and as often. */
function includesAll(numbers, some) {
  const left = numbers.map(Number);
  return some.every((number) => left.includes(+number) && left.splice(left.indexOf(+number), 1));
}

class Listing {
  constructor(container, data) {
    this.data = data;
    this.rows = data.rows.map((values, index) => ({ values, index }));
    const seen = new Map();
    this.keys = data.rows.map(([name]) => (seen.set(name, (seen.get(name) ?? 0) + 1).get(name) > 1 ? `${name}~${seen.get(name)}` : name));
    this.columns = data.columns.map((column, index) => ({ ...column, index }));
    this.visible = this.columns.filter((column) => !column.detail);
    const searched = this.columns.filter((column) => column.searched || !(column.detail || column.numeric));
    const instance = this.columns.find(({ heading }) => heading === "Instance");
    for (const row of this.rows) {
      row.text = searched.map(({ index }) => row.values[index].toLowerCase()).join("\n");
      row.instance = row.values[instance?.index] ?? "";
    }
    this.order = null;
    this.body = element("tbody");
    this.headings = this.visible.map((column) => this.heading(column));
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...this.headings)), this.body);
    this.frame = element("div", { class: "scroll" }, table);
    this.count = element("span", { role: "status" });
    this.more = element("button", { type: "button", onclick: () => this.addPage() }, "Show more");
    this.opened = element("div", { class: "opened" });
    container.replaceChildren(this.filters(), this.frame, element("div", { class: "paging" }, this.count, this.more), this.opened);
    for (const link of document.querySelectorAll("[data-row]")) link.onclick = () => this.choose(+link.dataset.row);
    addEventListener("popstate", () => (history.state || location.hash.includes("=") ? this.restore() : this.enterSection()));
    this.refresh();
    this.restore();
  }

  /** The controls that filter, by their names in the address. */
  get controls() {
    return [["filter", this.search], ...this.facets.map(({ heading, select }) => [heading, select]), ["Replay", this.withReplay]].filter(([, control]) => control);
  }

  /** What is as the page opens is left out, unless it is to be `exact`. */
  address(exact = false) {
    const fields = this.controls.map(([name, { value }]) => [name, value]).filter(([, value]) => value);
    if (this.order) fields.push([this.order.sign > 0 ? "ascending" : "descending", this.order.column.heading]);
    if (this.chosen || exact) fields.push(["open", this.keys[this.current]], ...(this.run ? [["run", this.run]] : []));
    if (this.viewer?.touched || exact) fields.push(...this.viewer.moment);
    if (!fields.length) return this.section ? `#${this.section}` : "";
    return `#${new URLSearchParams([...fields, ...(this.section && !exact ? [["section", this.section]] : [])])}`;
  }

  /** The reader has done something. A link to it opens at `section`, or else at the open row. */
  changed(section, atOnce) {
    this.section = section;
    addressBar.write(this.address(), atOnce);
  }

  /** A link names only its section, so the rest of the address is put back. */
  enterSection() {
    this.changed(location.hash.slice(1), true);
    document.getElementById(this.section)?.scrollIntoView();
  }

  /** Follow the address. */
  async restore() {
    addressBar.cancel();
    const address = addressBar.read();
    const section = location.hash.includes("=") ? address.get("section") : location.hash.slice(1);
    for (const [name, control] of this.controls) control.value = address.get(name) ?? "";
    const column = this.visible.find(({ heading }) => heading === (address.get("ascending") ?? address.get("descending")));
    this.order = column ? { column, sign: address.has("ascending") ? 1 : -1 } : null;
    this.refresh();
    const row = address.has("open") ? this.keys.indexOf(address.get("open")) : this.data.first;
    [this.chosen, this.section] = [address.has("open") && row >= 0, section];
    await this.open(row, address.get("run"), address);
    if (row < 0) {
      this.opened.append(element("p", { class: "caution", role: "alert" }, `No row of this table is named \u201c${address.get("open")}\u201d.`));
      this.opened.scrollIntoView({ block: "nearest" });
    } else if (section) document.getElementById(section)?.scrollIntoView();
    else if (this.chosen) this.reveal();
  }

  /** Make a change as a new step of the browser's history. */
  push(change) {
    this.changed(this.section, true);
    Object.assign(this, change);
    history.pushState("written", "", this.address());
  }

  async choose(row, run) {
    this.viewer?.pause();
    this.push({ chosen: true, current: row, run, viewer: null, section: null });
    await this.open(row, run);
    this.reveal();
  }

  reveal() {
    (this.viewer?.root ?? this.opened.querySelector(".back"))?.focus({ preventScroll: true });
    this.opened.scrollIntoView({ block: this.viewer ? "start" : "nearest" });
  }

  backToTable() {
    this.push({ section: "listing" });
    this.frame.parentNode.scrollIntoView();
    (this.body.querySelector("[aria-current=true] button") ?? this.search).focus();
  }

  heading(column) {
    const button = element("button", { type: "button", class: "link", onclick: () => this.sortBy(column) }, column.heading);
    return element("th", { scope: "col", class: column.numeric ? "numeric" : "" }, button);
  }

  filters() {
    const oninput = () => {
      this.refresh();
      this.changed(this.chosen && "listing");
    };
    this.search = element("input", { type: "search", placeholder: "Filter by name, numbers or cause", "aria-label": "Filter", oninput });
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
    this.changed(this.chosen && "listing");
  }

  /** The rows that have all the words of the filter. Three numbers or more are those of an instance, in any order. */
  found() {
    const sought = this.search.value.trim().toLowerCase();
    const numbers = wordsOf(sought).filter(isNumber);
    const words = wordsOf(sought).filter((word) => numbers.length < 3 || !isNumber(word));
    const verbatim = (row) => row.text.includes(sought);
    const apart = (row) => words.every((word) => row.text.includes(word)) && (numbers.length < 3 || includesAll(wordsOf(row.instance), numbers));
    // In "line 3" the number belongs to its word, and is not to be looked for among the instance's.
    const phrase = numbers.length && numbers.length < 3 && this.rows.some(verbatim);
    return this.rows.filter((row) => verbatim(row) || (!phrase && apart(row)));
  }

  refresh() {
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    if (this.order) this.headings[this.visible.indexOf(this.order.column)].setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    this.matches = this.found().filter(
      ({ values, index }) =>
        this.facets.every(({ index, select }) => !select.value || values[index] === select.value) &&
        (!this.withReplay.value || index in this.data.replays),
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
      if (index === NAME) return element("button", { type: "button", class: "link" }, values[NAME] || "(no name)");
      return index === STATUS ? this.tag(row) : values[index];
    };
    const cells = this.visible.map(({ index, numeric }) => element("td", { class: numeric ? "numeric" : "" }, content(index)));
    return element("tr", { "data-index": row, "aria-current": row === this.current, onclick: () => this.choose(row) }, ...cells);
  }

  tag(row) {
    return element("span", { class: `tag ${this.data.tones[row]}` }, this.rows[row].values[STATUS]);
  }

  /** A row of a comparison has a replay for each run. The last one opens, since it is set against the first. */
  async open(row, run, moment = new URLSearchParams()) {
    const opening = (this.opening = {});
    this.viewer?.pause();
    [this.current, this.run, this.viewer] = [row, run, null];
    for (const line of this.body.rows) line.setAttribute("aria-current", +line.dataset.index === row);
    if (!this.rows[row]) return this.opened.replaceChildren();
    const replays = this.data.replays[row] ?? [];
    const replay = replays.find(([name]) => name === run) ?? replays.at(-1);
    const game = replay && (await unpack(replay[1]));
    if (this.opening !== opening) return;
    const { values } = this.rows[row];
    const fact = ({ heading, index }) => element("div", {}, element("dt", { class: "eyebrow" }, heading), element("dd", {}, values[index]));
    const facts = this.columns.filter(({ detail, index }) => detail && values[index]).map(fact);
    const tab = ([name]) => element("button", { type: "button", "aria-pressed": name === replay[0], onclick: () => this.choose(row, name) }, `Run ${name}`);
    const back = element("button", { type: "button", class: "link back", onclick: () => this.backToTable() }, "\u2191 Back to the table");
    const title = element("h3", {}, element("span", {}, values[NAME]), this.tag(row));
    const stage = element("div");
    this.opened.replaceChildren(element("div", { class: "head" }, title, replay?.[0] && element("span", { class: "runs" }, ...replays.map(tab)), back), stage, element("dl", {}, ...facts));
    const moved = () => {
      this.chosen = true;
      this.changed(null);
    };
    [this.run, this.viewer] = [replay?.[0], game && mountViewer(stage, game, moment, { link: () => this.address(true), moved })];
  }
}
