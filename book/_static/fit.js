// Fit a page to a narrow screen. A formula that is a little too wide shrinks, and a
// wider one breaks into lines. A table of prose becomes a list of its rows, and whatever
// still scrolls says so.
(() => {
  const SMALLEST = 0.82;
  const FORMULAS = "div.math";
  const TABLES = ".pst-scrollable-table-container";
  const SCROLLERS = `${FORMULAS}, ${TABLES}, .text_html, pre, p:has(.math)`;

  const all = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];
  const isWide = (box) => box.scrollWidth > box.clientWidth + 2;

  // Each step measures everything and then changes everything: one layout, not hundreds.
  function shrinkFormulas() {
    for (const box of all(FORMULAS)) {
      box.style.removeProperty("--fit");
      box.classList.remove("book-broken");
    }
    for (const [box, scale] of scales()) {
      if (scale < SMALLEST) breakLines(box);
    }
    for (const [box, scale] of scales()) {
      if (scale >= SMALLEST) box.style.setProperty("--fit", scale);
    }
  }

  const scales = () => all(FORMULAS).filter(isWide).map((box) => [box, (0.99 * box.clientWidth) / box.scrollWidth]);

  // MathJax 3 cannot break a line. So gather a formula's parts into clauses, those into
  // the sides of relations, and those into terms, and let the browser wrap them.
  const STARTS = [
    (part) => part.previousElementSibling?.matches("mjx-mstyle:has(> mjx-mspace[style*='width: 1em'], > mjx-mspace[style*='width: 2em'])"),
    (part) => part.matches("mjx-mo[space='4']"),
    (part) => part.matches("mjx-mo[space='3']"),
  ];

  function gather(parent, [starts, ...finer]) {
    const groups = [];
    for (const part of [...parent.children]) {
      if (groups.length === 0 || starts(part)) groups.push([]);
      groups.at(-1).push(part);
    }
    for (const parts of groups) {
      const group = Object.assign(document.createElement("span"), { className: finer.length ? "book-terms" : "book-term" });
      group.append(...parts);
      parent.append(group);
      if (finer.length) gather(group, finer);
    }
  }

  function breakLines(box) {
    const formula = box.querySelector("mjx-math");
    if (formula && !formula.querySelector(".book-term")) gather(formula, STARTS);
    box.classList.add("book-broken");
  }

  function stackTables() {
    for (const box of all(TABLES)) box.classList.remove("book-stacked");
    for (const box of all(TABLES).filter(isWide)) {
      const heads = [...box.querySelectorAll("thead th")];
      if (heads.length === 0) continue;
      for (const cell of box.querySelectorAll("td:not(:first-child, :has(p:empty, .book-column))")) {
        const label = Object.assign(document.createElement("span"), { className: "book-column" });
        label.append(...heads[cell.cellIndex].cloneNode(true).childNodes);
        cell.prepend(label);
      }
      box.classList.add("book-stacked");
    }
  }

  // Printed sentences can wrap. Printed columns, which are lined up by spaces, cannot.
  function wrapSentences() {
    for (const output of all(".cell_output .output pre")) {
      output.classList.toggle("book-wraps", !output.textContent.includes("  "));
    }
  }

  function markScrollers() {
    const boxes = all(SCROLLERS).map((box) => [box, isWide(box)]);
    for (const [box, wide] of boxes) box.classList.toggle("book-scrolls", wide);
  }

  function fit() {
    shrinkFormulas();
    stackTables();
    markScrollers();
  }

  let waiting;
  function fitSoon() {
    cancelAnimationFrame(waiting);
    waiting = requestAnimationFrame(fit);
  }

  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    wrapSentences();
    fit();
    addEventListener("resize", fitSoon);
    addEventListener("toggle", fitSoon, true);
  });

  // Typesetting, fonts and pictures move the place that the address names. Follow it
  // until the reader takes over.
  addEventListener("DOMContentLoaded", () => {
    if (performance.getEntriesByType("navigation")[0].type !== "navigate") return;
    const follower = new ResizeObserver(() => document.querySelector(":target")?.scrollIntoView());
    follower.observe(document.querySelector("article") ?? document.body);
    for (const input of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(input, () => follower.disconnect(), { once: true, passive: true });
    }
  });

  // Paper is white, whatever the theme.
  let theme;
  addEventListener("beforeprint", () => {
    theme = document.documentElement.dataset.theme;
    document.documentElement.dataset.theme = "light";
  });
  addEventListener("afterprint", () => (document.documentElement.dataset.theme = theme));

  // The theme leaves a drawer open over the section that a tap in it has chosen.
  addEventListener("click", ({ target }) => {
    if (!target.closest(".bd-sidebar-primary a, .bd-sidebar-secondary a")) return;
    for (const drawer of document.querySelectorAll("input.sidebar-toggle")) {
      if (matchMedia("(max-width: 959.98px)").matches || drawer.id.includes("secondary")) drawer.checked = false;
    }
  });
})();
