// Runs `source` in a new first cell. From then on, window.stopwatch times each move of a slider, from its key press
// or pointer move until the browser has painted a picture that is up to date. All times are in seconds.
async source => {
  const notebook = window.jupyterapp.shell.currentWidget.content;
  if (window.stopwatch) notebook.model.sharedModel.deleteCell(0);
  notebook.model.sharedModel.insertCell(0, { cell_type: "code", source, metadata: { trusted: true } });
  notebook.activeCellIndex = 0;
  await notebook.scrollToItem(0);
  const cell = notebook.widgets[0].node, stops = new WeakMap();
  const watch = (window.stopwatch = { cell, times: [], owed: 1, inputAt: performance.now() });
  for (const kind of ["keydown", "pointermove"]) {
    document.addEventListener(kind, event => (watch.inputAt = event.timeStamp), true);
  }

  let waiting = [watch.inputAt], shown;
  new MutationObserver(async () => {
    let hasMoved = false;
    for (const slider of cell.querySelectorAll("[role=slider]")) {
      const stop = Math.round(slider.ariaValueNow);
      hasMoved ||= shown && stop !== (stops.get(slider) ?? stop);
      stops.set(slider, stop);
    }
    if (hasMoved) {
      waiting.push(watch.inputAt);
      watch.owed += 1;
    }

    const screen = cell.querySelector(".labkit-screen"), image = cell.querySelector(".jp-RenderedImage img");
    const picture = screen ? screen.dataset.key : image?.src;
    if (!picture || (screen ? screen.dataset.stale : picture === shown)) return;
    const starts = waiting;
    [waiting, shown] = [[], picture];
    if (!screen) await image.decode().catch(() => {});
    // A message that is posted from an animation frame arrives once that frame has been painted.
    await new Promise(painted => requestAnimationFrame(() => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = painted;
      port2.postMessage(0);
    }));
    watch.times.push(...starts.map(start => (performance.now() - start) / 1000));
    watch.owed -= starts.length;
  }).observe(cell, { subtree: true, childList: true, attributeFilter: ["aria-valuenow", "data-key", "data-stale", "src"] });
  window.jupyterapp.commands.execute("notebook:run-cell");
}
