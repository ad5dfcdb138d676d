// Without this script, a long table is searched with the browser's own Find.
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i" };

// A name without its case and accents, so that "zurich" finds Zürich.
function plain(name) {
  const letters = name.trim().normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  return letters.replace(/[^ -~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

for (const box of document.querySelectorAll("input[type=search]")) {
  const section = box.parentElement;
  const rows = [...section.querySelectorAll(".whole tbody tr")];
  const names = rows.map((row) => plain(row.cells[0].textContent));
  const shown = section.querySelector(".ends tbody");
  const ends = [...shown.rows];
  const search = () => {
    const wanted = plain(box.value);
    const equal = rows.filter((_, k) => names[k] === wanted);
    const found = [...equal, ...rows.filter((_, k) => names[k] !== wanted && names[k].includes(wanted))];
    const first = found.slice(0, Math.max(20, equal.length));
    shown.replaceChildren(...(wanted ? first.map((row) => row.cloneNode(true)) : ends));
    const cut = first.length < found.length ? `; these are the first ${first.length}` : "";
    section.querySelector("output").value = wanted ? `${found.length} found${cut}` : "";
  };
  box.hidden = false;
  box.addEventListener("input", search);
  // After Back, the browser fills the box again once the page is shown, and sends no event.
  addEventListener("pageshow", () => setTimeout(search));
}
