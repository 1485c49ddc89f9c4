// Draws each figure when it nears the screen or is printed, and again when its pickers change.
"use strict";

const CONFIG = {
  responsive: true,
  displaylogo: false,
  // plotly's own choice of buttons includes one that uploads the figure.
  modeBarButtons: [["zoom2d", "pan2d", "resetScale2d"]],
  showSendToCloud: false,
};

const pickers = (figure) => [...figure.querySelectorAll("select")];
const choice = (figure) => pickers(figure).map((picker) => picker.selectedIndex).join();

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// Printing waits for nothing, so each figure's chosen view is unpacked before it is needed.
const views = new Map();

function prepare(figure) {
  const packed = figure.querySelector(`script[data-choice="${choice(figure)}"]`);
  views.set(figure, packed && unpack(packed.textContent));
  delete figure.dataset.drawn;
  nearScreen.observe(figure);
}

async function draw(figure) {
  const chosen = choice(figure);
  const view = await views.get(figure);
  if (chosen !== choice(figure)) return;
  const plot = figure.querySelector(".plot");
  if (view) {
    plot.style.minHeight = plot.style.height = `${view.layout.height}px`;
    await Plotly.newPlot(plot, view.data, view.layout, CONFIG);
  } else {
    Plotly.purge(plot);
  }
  figure.querySelector(".note").textContent = view ? view.note : "There is no data for this choice.";
  figure.querySelector("header button").disabled = !view;
  figure.dataset.drawn = chosen;
}

// One at a time, so that a figure shows before a larger neighbour holds up the page.
let drawing = Promise.resolve();
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

const nearScreen = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) {
        nearScreen.unobserve(target);
        drawing = drawing.then(() => draw(target)).then(painted, console.error);
      }
    }
  },
  { rootMargin: "300px" },
);

// Within a section, pickers of one name move together, so that its figures show the same thing.
function follow(changed) {
  const text = changed.selectedOptions[0].textContent;
  for (const picker of changed.closest("section").querySelectorAll("select")) {
    const option = [...picker.options].find((each) => each.textContent === text);
    if (picker.name === changed.name && option) {
      option.selected = true;
      prepare(picker.closest("figure"));
    }
  }
}

function save(figure) {
  const names = [
    figure.closest("article").querySelector("h2"),
    figure.querySelector(".title"),
    ...pickers(figure).map((picker) => picker.selectedOptions[0]),
  ];
  const words = names.flatMap((name) => name.textContent.match(/[\p{L}\p{N}_]+/gu) ?? []);
  const plot = figure.querySelector(".plot");
  return Plotly.downloadImage(plot, {
    format: "svg",
    filename: words.join("-").toLowerCase().slice(0, 120),
    width: plot.clientWidth,
    height: plot.clientHeight,
  });
}

for (const figure of document.querySelectorAll("figure")) {
  prepare(figure);
  figure.addEventListener("change", (event) => follow(event.target));
  figure.querySelector("header button").addEventListener("click", () => save(figure));
}

addEventListener("beforeprint", () => {
  for (const figure of document.querySelectorAll("figure:not([data-drawn])")) draw(figure);
});
