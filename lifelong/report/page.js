// Without this script, a long table is searched with the browser's own Find.
for (const box of document.querySelectorAll("input[type=search]")) {
  const section = box.parentElement;
  const rows = [...section.querySelectorAll(".whole tbody tr")];
  const names = rows.map((row) => row.cells[0].textContent.toLowerCase());
  const shown = section.querySelector(".ends tbody");
  const ends = [...shown.rows];
  box.hidden = false;
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    const equal = rows.filter((_, k) => names[k] === wanted);
    const found = [...equal, ...rows.filter((_, k) => names[k] !== wanted && names[k].includes(wanted))];
    const first = found.slice(0, Math.max(20, equal.length));
    shown.replaceChildren(...(wanted ? first.map((row) => row.cloneNode(true)) : ends));
    const cut = first.length < found.length ? `; these are the first ${first.length}` : "";
    section.querySelector("output").value = wanted ? `${found.length} found${cut}` : "";
  });
}
