// The table to sort and filter, and under it the row that is open. Only a page of rows is in the document at a time.

const PAGE = 100;
const [NAME, STATUS] = [0, 1];
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

class Listing {
  constructor(container, data) {
    this.data = data;
    this.rows = data.rows.map((values, index) => ({ values, index }));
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
    container.replaceChildren(this.filters(), this.frame, element("div", { class: "paging" }, this.count, this.more), this.opened);
    for (const link of document.querySelectorAll("[data-row]")) link.onclick = () => this.open(+link.dataset.row, true);
    this.refresh();
    if (data.first !== null) this.open(data.first, false);
  }

  heading(column) {
    const button = element("button", { type: "button", class: "link", onclick: () => this.sortBy(column) }, column.heading);
    return element("th", { scope: "col", class: column.numeric ? "numeric" : "" }, button);
  }

  filters() {
    const oninput = () => this.refresh();
    this.search = element("input", { type: "search", placeholder: "Filter by name, numbers or reason", "aria-label": "Filter", oninput });
    this.facets = this.columns.filter((column) => column.facet).flatMap(({ heading, index }) => {
      const values = [...new Set(this.rows.map((row) => row.values[index]))].filter(Boolean).sort(inOrder);
      const options = [new Option(`${heading}: any`, ""), ...values.map((value) => new Option(`${heading}: ${value}`, value))];
      return values.length > 1 ? [{ index, select: element("select", { "aria-label": heading, oninput }, ...options) }] : [];
    });
    const { length } = Object.keys(this.data.replays);
    const options = [new Option("Replay: any", ""), new Option("Replay: in this file", "held")];
    this.withReplay = length && length < this.rows.length && element("select", { "aria-label": "Replay", oninput }, ...options);
    return element("div", { class: "filters" }, this.search, ...this.facets.map((facet) => facet.select), this.withReplay);
  }

  sortBy(column) {
    this.order = { column, sign: this.order?.column === column ? -this.order.sign : 1 };
    this.headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    this.headings[this.visible.indexOf(column)].setAttribute("aria-sort", this.order.sign > 0 ? "ascending" : "descending");
    this.refresh();
  }

  refresh() {
    const sought = this.search.value.trim().toLowerCase();
    const searched = this.columns.filter((column) => column.searched).map((column) => column.index);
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
    return element("tr", { "data-index": row, "aria-current": row === this.current, onclick: () => this.open(row, true) }, ...cells);
  }

  tag(row) {
    return element("span", { class: `tag ${this.data.tones[row]}` }, this.rows[row].values[STATUS]);
  }

  async open(row, chosen) {
    this.current = row;
    for (const line of this.body.rows) line.setAttribute("aria-current", +line.dataset.index === row);
    const game = row in this.data.replays && (await unpack(this.data.replays[row]));
    if (this.current !== row) return;
    const { values } = this.rows[row];
    const fact = ({ heading, index }) => element("div", {}, element("dt", { class: "eyebrow" }, heading), element("dd", {}, values[index]));
    const facts = this.columns.filter(({ detail, index }) => detail && values[index]).map(fact);
    const stage = element("div");
    this.opened.replaceChildren(element("h3", {}, values[NAME], this.tag(row)), element("dl", {}, ...facts), stage);
    const viewer = game && mountViewer(stage, game);
    if (chosen && viewer) viewer.focus({ preventScroll: true });
    if (chosen) this.opened.scrollIntoView({ block: "nearest" });
  }
}
