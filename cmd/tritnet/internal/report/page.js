{
  const collator = new Intl.Collator("en", { numeric: true });

  // Numbers come before words, and cells without a value come last in both directions.
  const sort = (heading) => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    const entries = Array.from(body.rows, (row) => {
      const text = row.cells[heading.cellIndex].firstChild?.data.trim() ?? "";
      const number = "words" in heading.dataset ? NaN : Number(text.replace(/^[<>]/, ""));
      return { row, text, number, rank: text === "–" || text === "" ? 2 : Number.isNaN(number) ? 1 : 0 };
    });
    entries.sort((a, b) => a.rank - b.rank || sign * (a.rank === 0 ? a.number - b.number : collator.compare(a.text, b.text)));
    body.replaceChildren();
    body.append(...entries.map((entry) => entry.row));
    for (const other of heading.parentNode.cells) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
  };

  const shownHeadings = (table) => [...table.tHead.rows[0].cells].filter((heading) => heading.offsetWidth > 0);

  // The leading columns stay in view, as far as they leave half of the room to the others.
  const pin = (table) => {
    let left = 0, pinned = 0;
    for (const heading of [...table.tHead.rows[0].cells].slice(0, 4)) {
      const width = heading.getBoundingClientRect().width;
      if (!("leads" in heading.dataset) || left + width > table.parentNode.clientWidth / 2) break;
      table.style.setProperty(`--left${++pinned}`, `${left}px`);
      left += width;
    }
    for (let i = 1; i <= 4; i++) table.classList.toggle(`pin${i}`, i <= pinned);
  };
  const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => pin(target.closest(".scroll").firstChild)));

  // Paper cannot scroll, so a wide table is printed in pieces that each repeat the leading columns.
  const paper = 780, longCell = 240; // in the pixels of the screen's larger type
  const piecesOf = (table) => {
    const headings = shownHeadings(table), leading = headings.filter((heading) => "leads" in heading.dataset);
    const width = (heading) => Math.min(heading.offsetWidth, table.querySelector(`td.long:nth-child(${heading.cellIndex + 1})`) ? longCell : Infinity);
    const pieces = [[...leading]];
    for (const heading of headings.filter((heading) => !leading.includes(heading))) {
      const last = pieces.at(-1);
      if (last.length > leading.length && [...last, heading].reduce((sum, h) => sum + width(h), 0) > paper) pieces.push([...leading, heading]);
      else last.push(heading);
    }
    return pieces.map((piece) => {
      const copy = document.createElement("table"), head = copy.createTHead(), body = copy.createTBody();
      for (const row of table.rows) {
        (row.rowIndex === 0 ? head : body).appendChild(document.createElement("tr")).append(...piece.map((h) => row.cells[h.cellIndex].cloneNode(true)));
      }
      // Chromium leaves a button blank where it repeats the headings on a later page.
      for (const button of head.querySelectorAll("button")) {
        const plain = document.createElement("div");
        plain.append(...button.childNodes);
        button.replaceWith(plain);
      }
      copy.className = "piece";
      return copy;
    });
  };
  const dropPieces = () => document.querySelectorAll(".piece").forEach((piece) => piece.remove());
  addEventListener("afterprint", dropPieces);
  addEventListener("beforeprint", () => {
    dropPieces();
    for (const table of document.querySelectorAll(".table[open] table")) table.after(...piecesOf(table));
  });

  for (const link of document.querySelectorAll('a[href^="#table-"]')) {
    link.addEventListener("click", () => document.getElementById(decodeURIComponent(link.hash.slice(1)))?.setAttribute("open", ""));
  }

  for (const section of document.querySelectorAll("details.table")) {
    for (const heading of section.querySelectorAll("th")) heading.addEventListener("click", () => sort(heading));
    for (const element of section.querySelectorAll(".scroll, table")) resized.observe(element);
    const box = section.querySelector("input");
    const show = () => section.classList.toggle("all", box?.checked ?? false);
    box?.addEventListener("change", show);
    addEventListener("pageshow", show); // a browser may restore the box
    for (const cell of section.querySelectorAll("td.t, td.tx")) cell.classList.toggle("long", cell.textContent.length > 48);
  }
}
