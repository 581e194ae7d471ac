// A demo's page: tabs, presets, the cover and sliders that play. It moves the explorers' own widgets.

const SWEEP = 10000; // milliseconds, for a slider with many stops
const LONGEST_STEP = 800;
const STOPPED = "This demo has stopped, so its numbers are out of date. Reload the page to carry on. "
  + "If the page does not come back, start the demo again from the terminal.";

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function addButton(parent, className, label, key, action) {
  const button = add(parent, "button", className);
  if (key) {
    add(button, "kbd", "", key).setAttribute("aria-hidden", true);
    button.setAttribute("aria-keyshortcuts", key);
  }
  add(button, "span", "", label);
  button.addEventListener("click", action);
  return button;
}

// Only when it differs: replacing the text under a pressed pointer would lose the click.
function relabel(button, label) {
  if (button.lastChild.textContent !== label) button.lastChild.textContent = label;
}

function change(model, name, value) {
  model.set(name, value);
  model.save_changes();
}

// One explorer on the stage. `onChange` is called whenever its `settings` may have changed.
class Tab {
  static async open(manager, description, ...rest) {
    const modelOf = id => manager.get_model(id.replace("IPY_MODEL_", ""));
    const viewOf = async id => manager.create_view(await modelOf(id));
    const controls = await Promise.all(description.controls.map(
      async control => ({ ...control, model: await modelOf(control.model), view: await viewOf(control.cell) }),
    ));
    return new Tab({ ...description, controls, screen: await viewOf(description.screen) }, ...rest);
  }

  constructor(description, askForPanels, onChange) {
    Object.assign(this, description, { askForPanels, onChange, panels: description.first_panels, preset: 0 });
    this.element = Object.assign(document.createElement("div"), { className: "labkit-scene" });
    const bar = add(this.element, "div", "labkit-bar labkit-presets");
    this.presetButtons = this.presets.map(({ name }, place) => addButton(
      bar, "labkit-preset", name, place < 10 && String(place), () => this.jumpTo(place),
    ));
    if (this.screen.model.get("seed") !== null) {
      this.newSample = addButton(bar, "labkit-new-sample", "New sample", "N", () => {
        change(this.screen.model, "seed", this.screen.model.get("seed") + 1);
        onChange();
      });
    }
    const grid = add(this.element, "div", "labkit-controls");
    for (const control of this.controls) {
      control.row = add(grid, "div", "labkit-row");
      control.row.append(control.view.el);
      if (control.can_play) control.play = addButton(control.row, "labkit-play", "Play", "", () => this.play(control));
      control.model.on("change:index", () => {
        control.wasMoved = true;
        onChange();
      });
    }
    add(this.element, "div", "labkit-result").append(this.screen.el);
    // ipywidgets waits for this before it gives a view its classes.
    for (const view of [this.screen, ...this.controls.map(control => control.view)]) view.trigger("displayed");
  }

  get settings() {
    const positions = this.controls.map(({ model }) => model.get("index"));
    return { positions, seed: this.screen.model.get("seed"), preset: this.preset, panels: this.panels };
  }

  apply({ positions, seed, preset, panels = this.panels }) {
    this.playing = null;
    this.preset = preset;
    change(this.screen.model, "seed", seed);
    this.controls.forEach((control, place) => {
      change(control.model, "index", positions[place]);
      control.wasMoved = positions[place] !== this.presets[0].positions[place];
    });
    if (panels !== this.panels) this.askForPanels((this.panels = panels));
    this.onChange();
  }

  jumpTo(preset) {
    this.apply({ ...this.presets[preset], preset });
  }

  togglePanels() {
    this.apply({ ...this.settings, panels: this.panels === this.all_panels ? this.first_panels : this.all_panels });
  }

  // To the slider's end from where it is, or from its first stop if it is at the end. A second press stops it.
  play(control) {
    clearTimeout(this.timer);
    this.playing = this.playing === control ? null : control;
    const stops = control.model.get("_options_labels").length;
    const step = () => {
      if (this.playing !== control) return;
      // No stop is passed before its picture has been seen.
      if (!this.element.querySelector("[data-stale=working]")) {
        const next = (control.model.get("index") + 1) % stops;
        if (next === stops - 1) this.playing = null;
        change(control.model, "index", next);
      }
      this.timer = setTimeout(step, Math.min(SWEEP / stops, LONGEST_STEP));
    };
    step();
    this.onChange();
  }

  get playButton() {
    const sliders = this.controls.filter(({ play, row }) => play && !row.hidden);
    return (this.playing ?? sliders.find(({ row }) => row.contains(document.activeElement)) ?? sliders[0])?.play;
  }

  refresh() {
    const isAtPreset = String(this.settings.positions) === String(this.presets[this.preset].positions);
    this.presetButtons.forEach((button, place) => button.setAttribute("aria-current", isAtPreset && place === this.preset));
    for (const control of this.controls) {
      // A control that has been moved stays in sight, since it still shapes the picture.
      control.row.hidden = !(this.panels > 1 || control.is_needed || control.wasMoved);
      if (!control.play) continue;
      relabel(control.play, control === this.playing ? "Stop" : "Play");
      control.play.setAttribute("aria-label", `${control.play.textContent}: ${control.model.get("description")}`);
    }
  }
}

async function render({ model, el }) {
  // A reload starts a new kernel, so the browser's tab remembers. Another week's demo is kept under another name.
  const name = `labkit-demo ${JSON.stringify(model.get("tabs").map(({ title, presets }) => [title, presets]))}`;
  const kept = JSON.parse(sessionStorage.getItem(name));
  let { chosen, isHidden } = kept ?? { chosen: 0, isHidden: false };

  const tabs = await Promise.all(model.get("tabs").map((description, place) => Tab.open(
    model.widget_manager, description, panels => model.send({ place, panels }), () => queueMicrotask(refresh),
  )));
  const stage = add(el, "main", "labkit-explorer labkit-stage");
  const bar = add(stage, "div", "labkit-bar");
  const tabButtons = tabs.map((tab, place) => {
    const button = addButton(bar, "labkit-tab", place + 1, "", () => {
      tabs[chosen].playing = null;
      chosen = place;
      refresh();
    });
    button.title = tab.title;
    button.setAttribute("aria-label", `${place + 1}: ${tab.title}`);
    return button;
  });
  const title = add(bar, "h1");
  const more = addButton(bar, "labkit-more", "", "M", () => tabs[chosen].togglePanels());
  const hide = addButton(bar, "labkit-hide", "", "H", () => {
    isHidden = !isHidden;
    refresh();
  });
  stage.append(...tabs.map(tab => tab.element));
  const notice = add(stage, "p", "labkit-stopped");
  notice.setAttribute("role", "alert");

  function refresh() {
    const tab = tabs[chosen];
    tabs.forEach((each, place) => {
      each.element.hidden = each !== tab;
      tabButtons[place].setAttribute("aria-current", each === tab);
    });
    tab.refresh();
    title.textContent = tab.title;
    more.hidden = tab.first_panels === tab.all_panels;
    relabel(more, tab.panels === tab.all_panels ? "Show less" : "Show more");
    relabel(hide, isHidden ? "Show result" : "Hide result");
    stage.classList.toggle("labkit-hidden", isHidden);
    sessionStorage.setItem(name, JSON.stringify({ chosen, isHidden, settings: tabs.map(each => each.settings) }));
  }
  kept?.settings.forEach((settings, place) => tabs[place].apply(settings));
  refresh();

  const buttonFor = key => ({
    h: hide,
    m: more.hidden ? null : more,
    n: tabs[chosen].newSample,
    p: tabs[chosen].playButton,
    pagedown: tabButtons[chosen + 1],
    pageup: tabButtons[chosen - 1],
  })[key] ?? tabs[chosen].presetButtons[key];
  const listening = new AbortController();
  document.addEventListener("keydown", event => {
    const key = event.key.toLowerCase(), button = buttonFor(key);
    if (event.ctrlKey || event.metaKey || event.altKey || !(button || key.startsWith("page"))) return;
    event.preventDefault();
    event.stopPropagation(); // or Page Down would also move a slider
    if (!event.repeat) button?.click();
  }, { capture: true, signal: listening.signal });

  // Voilà does not tell widgets that their kernel has gone, so the stage watches for itself.
  const { kernel } = model.widget_manager;
  function stopIfGone() {
    if (kernel.connectionStatus === "connected" && !/restarting|dead/.test(kernel.status)) return;
    listening.abort();
    tabs[chosen].playing = null;
    for (const part of stage.children) part.inert = part !== notice;
    notice.textContent = STOPPED;
  }
  kernel.connectionStatusChanged.connect(stopIfGone);
  kernel.statusChanged.connect(stopIfGone);
  return () => listening.abort();
}

export default { render };
