
// Joins a Picture to the sliders and the kernel. Frames are asked for before they are needed, and kept.

const MOST_FRAMES_KEPT = 600;
const REST = 250; // milliseconds after a move, before the other sliders' stops are asked for
const STOPPED = "This explorer has stopped, so its numbers are out of date. To bring it back, run the cells "
  + "above it and then its own: click its cell, and choose Run, then Run All Above Selected Cell, then press Shift+Enter.";

// ipywidgets leaves a slider's handle unnamed and has it announce a position, not a value.
function nameSliders(explorer) {
  for (const slider of explorer?.querySelectorAll(".widget-slider") ?? []) {
    const handle = slider.querySelector("[role=slider]");
    handle?.setAttribute("aria-label", slider.querySelector("label").textContent);
    handle?.setAttribute("aria-valuetext", slider.querySelector(".widget-readout").textContent);
  }
}

async function render({ model, el }) {
  const controls = Object.fromEntries(await Promise.all(Object.entries(model.get("controls")).map(
    async ([name, id]) => [name, await model.widget_manager.get_model(id.replace("IPY_MODEL_", ""))],
  )));
  const names = Object.keys(controls), frames = new Map();
  let isAsking = false, isInView = false, lastMoved = names[0], movedAt = 0, timer;

  const picture = new Picture(el, (name, position) => {
    controls[name].set("index", position);
    controls[name].save_changes();
  });
  const isLive = () => controls[names[0]].comm_live;
  const keyOf = (moved, position) => [
    model.get("view").backgrounds.length,
    model.get("seed") ?? 0,
    ...names.map(name => (name === moved ? position : controls[name].get("index"))),
  ].join(" ");

  // The keys of one slider's stops, each with its distance from where that slider is.
  const stopsOf = name => controls[name].get("_options_labels")
    .map((_, position) => [Math.abs(position - controls[name].get("index")), keyOf(name, position)]);

  function askAhead() {
    clearTimeout(timer);
    if (isAsking || !isInView || !isLive()) return;
    const isMoving = performance.now() - movedAt < REST;
    const wanted = (isMoving ? [lastMoved] : model.get("view").in_use).flatMap(stopsOf)
      .sort(([near], [far]) => near - far).map(([, key]) => key).filter(key => !frames.has(key));
    if (wanted.length) {
      isAsking = true;
      model.send({ wanted: [...new Set(wanted)], is_urgent: !frames.has(keyOf()) });
    } else if (isMoving) {
      timer = setTimeout(askAhead, REST);
    }
  }

  let painted;
  function update() {
    const key = keyOf();
    if (!isLive()) {
      picture.dim("stopped", STOPPED);
    } else if (!frames.has(key)) {
      picture.dim("working", "Working it out…");
    } else if (key !== painted || el.dataset.stale) {
      picture.paint(frames.get((painted = key)));
      el.dataset.key = key;
    }
    askAhead();
  }

  function receive(message) {
    isAsking = false;
    for (const [key, frame] of Object.entries(message.frames)) frames.set(key, frame);
    for (const key of [...frames.keys()].slice(0, -MOST_FRAMES_KEPT)) frames.delete(key);
    update();
  }

  function showView() {
    const { backgrounds, key, frame } = model.get("view");
    picture.setBackgrounds(backgrounds);
    frames.set(key, frame);
    painted = null;
    update();
  }

  const explorer = () => el.closest(".labkit-explorer");
  const listener = {};
  for (const name of names) {
    controls[name].on("change:index", () => {
      [lastMoved, movedAt] = [name, performance.now()];
      update();
      requestAnimationFrame(() => nameSliders(explorer()));
    }, listener);
    controls[name].on("comm_live_update comm:close", update, listener);
  }
  model.on("change:seed", update);
  model.on("change:view", showView);
  model.on("msg:custom", receive);
  const watcher = new IntersectionObserver(entries => {
    isInView = entries.at(-1).isIntersecting;
    nameSliders(explorer());
    update();
  }, { rootMargin: "400px" });
  watcher.observe(el);
  showView();

  return () => {
    watcher.disconnect();
    clearTimeout(timer);
    for (const name of names) controls[name].off(null, null, listener);
  };
}

export default { render };
