// Draws a quiz with the browser's own radio buttons. The kernel does all the marking.

const PATIENCE = 4000; // milliseconds
const NO_REPLY =
  "Python has not answered yet. If another cell is running, wait for it. Otherwise, run this cell again.";

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function ask(parent, model, { ask, options }, question) {
  const form = add(parent, "form");
  const group = add(form, "fieldset");
  add(group, "legend", { innerHTML: ask });
  const radios = options.map((innerHTML) => {
    const label = add(group, "label");
    const radio = add(label, "input", { type: "radio", name: "option" });
    add(label, "span", { innerHTML });
    return radio;
  });
  const button = add(form, "button", { textContent: "Check" });
  const reply = add(form, "div", { tabIndex: -1, role: "status" });
  const standing = add(form, "p", { role: "status" });
  let waiting;

  form.onsubmit = (event) => {
    event.preventDefault();
    const option = radios.findIndex((radio) => radio.checked);
    reply.textContent = option < 0 ? "Choose an option first." : "";
    if (option < 0) return;
    clearTimeout(waiting);
    waiting = setTimeout(() => (reply.textContent = NO_REPLY), PATIENCE);
    model.send({ question, option });
  };

  return (marks) => {
    const mark = marks.answered?.[question];
    standing.innerHTML = marks.latest === question ? marks.standing : "";
    if (!mark || group.disabled) return;
    clearTimeout(waiting);
    reply.innerHTML = mark.html;
    // Or the focus would be lost with the button, and the next key would go to the notebook.
    if (form.contains(document.activeElement)) reply.focus();
    radios[mark.option].checked = group.disabled = true;
    button.remove();
  };
}

function render({ model, el }) {
  const { above, asked, below } = model.get("page");
  const quiz = add(el, "div", { className: "labkit-quiz" });
  // JupyterLab would take the arrow keys and Enter as its own shortcuts. They match the focused element
  // itself, so marking one of its ancestors is not enough.
  quiz.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  add(quiz, "div", { innerHTML: above });
  const updates = asked.map((each, question) => ask(quiz, model, each, question));
  add(quiz, "div", { innerHTML: below });
  const update = () => updates.forEach((each) => each(model.get("marks")));
  model.on("change:marks", update);
  update();
}

export default { render };
