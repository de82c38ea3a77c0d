// Steps a window across a figure. Python supplies every stop; this only draws them.

function paint(board, marks, shown) {
  const cells = [...board.querySelectorAll(".cell")];
  const { frame, lit = [], ringed = [] } = marks[shown];
  const written = new Map(marks.slice(0, shown + 1).flatMap((mark) => mark.writes ?? []));
  cells.forEach((cell, n) => {
    cell.classList.toggle("lit", lit.includes(n));
    cell.classList.toggle("ringed", ringed.includes(n));
    if (!("blank" in cell.dataset)) return;
    cell.textContent = written.get(n) ?? cell.dataset.blank;
    cell.classList.toggle("waiting", !written.has(n));
  });
  const { style } = board.querySelector(".frame");
  ["--row", "--column", "--high", "--wide"].forEach((name, n) => style.setProperty(name, frame[n]));
}

/** `boards` has, for each board of the figure, its marks at each stop. */
export function attachSweep(figure, boards) {
  const slider = figure.querySelector("[type=range]");
  const captions = [...figure.querySelectorAll(".stop")];
  const buttons = [...figure.querySelectorAll("[data-move]")];
  const target = (button) => slider.valueAsNumber + Number(button.dataset.move);

  function show(number) {
    slider.value = number;
    const shown = slider.valueAsNumber - 1;
    figure.querySelectorAll(".board").forEach((board, n) => paint(board, boards[n], shown));
    captions.forEach((caption, n) => (caption.hidden = n !== shown));
    for (const button of buttons) {
      button.setAttribute("aria-disabled", !captions[target(button) - 1]);
    }
  }

  slider.addEventListener("input", () => show(slider.value));
  for (const button of buttons) button.addEventListener("click", () => show(target(button)));
  show(1);
}
