// The search page. Whatever has the query as its very name, such as "(7)", "κ" or
// "Lemma A.2", comes first, and then what Pagefind finds in the text. Before either comes
// the place that the index of terms gives.

const AT_ONCE = 15;
const HINT = "Try a name (McDiarmid), a statement (Theorem 2), an equation (7) or a symbol (κ or kappa).";
const FAILED = "The search index could not be loaded. Reload the page, or use the index of terms at the end of the contents.";
const field = document.querySelector("article input[type=search]");
const status = document.querySelector("#search-status");
const list = document.querySelector("#search-results");
const more = document.querySelector("#search-more");

// The same rule as `plain_name` in tools/search.py.
const plainName = (text) =>
  text.normalize("NFKD").toLowerCase()
    .replace(/['’]s\b|[\p{M}()\\$_^{}]/gu, "")
    .replace(/[\s–-]+/g, " ").trim();

// Failing all else, Pagefind cuts a word short until it matches, and so "zebra" finds
// every z in the book.
async function onlyLetters(query, [best]) {
  if (!best || !/^[a-z]{4,}$/i.test(query)) return false;
  const { content, meta } = await best.data();
  const text = plainName([content, meta.title, meta.page, meta.symbols, meta.tex].join(" "));
  const start = query.toLowerCase().replace(/ing$|ed$/, "").slice(0, 3);
  return !text.includes(start);
}

async function find(query) {
  const name = plainName(query).replace(/^eq(uation|n)?\b\.? ?(?=.)/, "");
  if (!name) return [];
  const withFilter = async (filters) => (await pagefind.search(null, { filters, sort: { place: "asc" } })).results;
  const named = [...await withFilter({ term: name }), ...await withFilter({ name })];
  // Pagefind ignores brackets, and most sevens do not refer to equation (7).
  const isEquation = /^([a-z]\.)?[\d.]+$/.test(name) && name !== query.toLowerCase();
  const text = isEquation
    ? await pagefind.search(`"${name}"`, { filters: { cites: name } })
    : await pagefind.search(query.replace(/['’]s\b/g, ""));
  const inText = await onlyLetters(query, text.results) ? [] : text.results;
  // A hit in the text replaces its twin, because its excerpt marks the words.
  const hits = new Map([...named, ...inText].map((hit) => [hit.id, hit]));
  return [...hits.values()];
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function entry({ raw_url, meta, excerpt }) {
  const body = meta.tex
    ? element("div", { className: "math mathjax_process" }, meta.tex)
    : element("p", { innerHTML: excerpt }); // Pagefind has escaped the text
  const [, page, anchor] = raw_url.match(/^\/\d+\/(.*)\/(.*)\.html$/);
  const link = element("a", { href: `${page}.html#${anchor}` }, meta.title);
  return element("li", {}, link, element("small", {}, meta.page), body);
}

let latest = 0; // an answer to an earlier query may arrive late

async function show(hits, shown, turn) {
  const batch = await Promise.all(hits.slice(shown, shown + AT_ONCE).map((hit) => hit.data()));
  if (turn !== latest) return;
  if (shown === 0) list.replaceChildren();
  list.append(...batch.map(entry));
  more.hidden = list.children.length === hits.length;
  more.onclick = () => show(hits, list.children.length, ++latest);
  await MathJax.startup.promise;
  await MathJax.typesetPromise([list]);
  dispatchEvent(new Event("resize")); // so that fit.js sees the new formulas
}

async function search() {
  const turn = ++latest;
  const query = field.value.trim();
  history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
  const hits = await find(query);
  await show(hits, 0, turn);
  if (turn !== latest) return;
  const count = `${hits.length || "No"} ${hits.length === 1 ? "result" : "results"} for “${query}”.`;
  status.textContent = !query ? HINT : hits.length ? count : `${count} ${HINT}`;
}

function sayFailed() {
  status.textContent = FAILED;
}

let pagefind;
status.textContent = "Searching…";
field.value = new URLSearchParams(location.search).get("q") ?? "";
field.focus();
try {
  pagefind = await import("../pagefind/pagefind.js");
  await pagefind.options({
    excerptLength: 40,
    ranking: { pageLength: 0.25, metaWeights: { title: 5, page: 0.2, tex: 0.2 } },
  });
  await pagefind.filters(); // this fails if the index is missing
  field.addEventListener("input", () => search().catch(sayFailed));
  await search();
} catch {
  sayFailed();
}
