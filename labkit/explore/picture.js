// Paints frames that Python drew, and reports the pointer. It works out no statistic.

class Picture {
  #longest = ""; // of the read-outs seen so far

  // `move(name, position)` is called when a handle is dragged to another stop of that slider.
  constructor(element, move) {
    element.classList.add("labkit-screen");
    element.innerHTML = `
      <div class="labkit-picture" role="img" aria-label="Interactive figure, described in the text below it"></div>
      <div class="labkit-read-out" role="status"></div>
      <p class="labkit-notice" role="status"></p>`;
    [this.panels, this.words, this.notice] = element.children;
    this.element = element;
    this.#followDrags(move);
    new ResizeObserver(() => this.#fit(this.#longest, 0)).observe(this.panels);
  }

  setBackgrounds(backgrounds) {
    // A clip in a hidden tab does nothing, so no two pictures may share the name of one.
    const own = Math.random().toString(36).slice(2);
    this.#longest = this.words.style.minHeight = "";
    this.panels.dataset.panels = backgrounds.length;
    this.panels.innerHTML = backgrounds.map(({ svg, size: [width, height] }) => `
      <svg viewBox="0 0 ${width} ${height}" style="--width: ${width}; --height: ${height}">
        ${svg.replaceAll(/( id="|href="#|url\(#)/g, `$1${own}`)}<g class="labkit-strokes"></g>
      </svg>`).join("");
  }

  paint({ strokes, words, error }) {
    if (error !== undefined) return this.dim("failed", `This picture could not be drawn. ${error}`);
    this.panels.querySelectorAll(".labkit-strokes").forEach((layer, place) => (layer.innerHTML = strokes[place]));
    this.words.innerHTML = words;
    this.makeRoomFor({ words });
    delete this.element.dataset.stale;
    this.notice.textContent = "";
  }

  // The read-out is kept as tall as its longest words need, so that the page does not jump as a slider moves.
  makeRoomFor({ words = "" }) {
    if (words.length > this.#longest.length) this.#fit((this.#longest = words), this.words.offsetHeight);
  }

  #fit(words, least) {
    const trial = Object.assign(document.createElement("div"), { className: "labkit-read-out", innerHTML: words });
    this.element.append(trial);
    this.words.style.minHeight = `${Math.max(least, Math.ceil(trial.getBoundingClientRect().height))}px`;
    trial.remove();
  }

  // The picture no longer belongs to the sliders. `why` is "working", "stopped" or "failed".
  dim(why, sentence) {
    this.element.dataset.stale = why;
    if (this.notice.textContent !== sentence) this.notice.textContent = sentence; // or it is read aloud again
  }

  #followDrags(move) {
    // Each frame replaces the handles, so the one that is held is known by its panel and its place.
    let held = null;
    const handleAt = event => event.target.closest(".labkit-handle");
    this.panels.addEventListener("touchstart", event => handleAt(event) && event.preventDefault(), { passive: false });
    this.panels.addEventListener("pointerdown", event => {
      const handle = handleAt(event);
      if (!handle) return;
      const panel = handle.closest(".labkit-picture > svg");
      held = { panel, place: [...panel.querySelectorAll(".labkit-handle")].indexOf(handle) };
      this.panels.setPointerCapture(event.pointerId);
      event.preventDefault();
    });
    this.panels.addEventListener("lostpointercapture", event => event.target === this.panels && (held = null));
    this.panels.addEventListener("pointermove", event => {
      const handle = held?.panel.querySelectorAll(".labkit-handle")[held.place];
      if (!handle) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(held.panel.getScreenCTM().inverse());
      for (const [name, track] of Object.entries(JSON.parse(handle.dataset.tracks))) {
        const distances = track.map(([left, top]) => Math.hypot(left - x, top - y));
        move(name, distances.indexOf(Math.min(...distances)));
      }
    });
  }
}
