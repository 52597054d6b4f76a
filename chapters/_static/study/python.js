// Python on the page: the editors, and the worker that runs their code. Nothing is loaded until
// a learner asks. tools/extension/python.py puts Pyodide and the book's own part beside this file.
window.bookPython = (() => {
  "use strict";

  const { make, button, status, say } = bookDom;
  const WORKER = new URL("worker.js", document.currentScript.src);
  const WHAT_IT_HAS =
    "This Python has NumPy and the standard library, but no SciPy, pandas or `GLM`. " +
    "Ctrl+Enter runs the code. Write `astype(float)` for `astype(int)`, which here stops at " +
    "two billion.";

  function whatItLacks() {
    if (!bookNumpyWheel) {
      return (
        "This copy of the book was built without Python for the page. To get it, install " +
        "Node.js with npm and run `make read`, or the README's command for Windows. Or use the notebook."
      );
    }
    if (location.protocol === "file:") {
      return (
        "Python cannot run in a page that is opened from a folder. " +
        "Serve the book with `make read`, or the README's command for Windows. Or use the notebook."
      );
    }
    return "";
  }

  const lacks = whatItLacks();
  let worker = null;
  let finish = null; // ends the run that is under way

  // Ending the worker is the one way to stop an endless loop. The next run starts another.
  function stop(reason = "Stopped.") {
    worker?.terminate();
    worker = null;
    finish?.({ cutShort: reason });
  }

  // Gives the code's `output`, and a `verdict` if the job names an exercise, or why it was `cutShort`.
  function run(job, onStart, onPrint) {
    if (finish) stop();
    worker ??= new Worker(WORKER, { type: "module" });
    const fail = (reason) =>
      stop(`Python could not run. Reload the page and try again.\n${reason}`);
    return new Promise((resolve) => {
      finish = (result) => {
        finish = null;
        resolve(result);
      };
      worker.onerror = (event) => fail(event.message ?? "");
      worker.onmessage = ({ data }) => {
        if (data.started) onStart();
        else if (data.printed) onPrint(data.printed);
        else if (data.failure) fail(data.failure);
        else finish(data);
      };
      worker.postMessage({ job, wheel: bookNumpyWheel });
    });
  }

  // Enter keeps the indentation. Tab is left alone, since it is the keyboard's way out of the box.
  function breakLine(box) {
    const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    document.execCommand("insertText", false, `\n${indent}`); // unlike setRangeText, it can be undone
  }

  function editor(label, starter, onEdit) {
    const box = make("textarea", { className: "study-code", spellcheck: false, wrap: "off" });
    box.setAttribute("autocapitalize", "off");
    box.setAttribute("autocorrect", "off");
    box.oninput = () => onEdit(box.value);
    const output = make("pre", { className: "study-output" });
    output.setAttribute("role", "log");
    const note = status("study-note");
    say(note, lacks || WHAT_IT_HAS);
    const runButton = Object.assign(
      button("Run", () => execute()),
      { disabled: Boolean(lacks) },
    );
    const stopButton = Object.assign(
      button("Stop", () => stop()),
      { hidden: true },
    );
    const buttons = make("div", { className: "study-buttons" }, runButton, stopButton);

    async function execute(exercise = null) {
      if (lacks || !stopButton.hidden) return {};
      stopButton.hidden = false;
      output.textContent = "";
      say(note, "Loading Python (19 MB the first time)…");
      const onStart = () => say(note, "Running…");
      const result = await run({ code: box.value, exercise }, onStart, (text) =>
        output.append(text),
      );
      if (document.activeElement === stopButton) runButton.focus();
      stopButton.hidden = true;
      say(note, WHAT_IT_HAS);
      const silence = exercise ? "" : "The code ran, and printed nothing.";
      const soFar = output.textContent && `${output.textContent.trimEnd()}\n`;
      output.textContent = result.cutShort ? soFar + result.cutShort : result.output || silence;
      return result;
    }

    box.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (event.ctrlKey || event.metaKey) execute();
      else breakLine(box);
    };

    function show(code) {
      bookFields.fill(box, code, starter);
      box.rows = Math.min(Math.max(box.value.split("\n").length + 1, 5), 25);
    }

    const parts = [make("label", {}, label, box), buttons, note, output];
    return { parts, show, execute, box, runButton };
  }

  // A cell to compute a number in. It starts folded where paper would do.
  function scratch(exercise, save) {
    const cell = editor(`Scratch cell for ${exercise.id}`, exercise.code, (scratch) =>
      save({ scratch }),
    );
    const summary = make("summary", {}, "Work it out in Python");
    const open = exercise.needs === "page";
    const fold = make("details", { className: "study-scratch", open }, summary, ...cell.parts);
    return { parts: [fold], show: (record) => cell.show(record.scratch) };
  }

  function functionEditor(exercise, save) {
    const onEdit = (answer) => save({ answer, verdict: null });
    const cell = editor(`Your function for ${exercise.id}`, exercise.code, onEdit);
    async function check() {
      const code = cell.box.value;
      const { id, version, name } = exercise;
      const { verdict } = await cell.execute({ id, version, name });
      if (verdict && cell.box.value === code) save({ verdict }); // unless it was edited meanwhile
    }
    cell.runButton.after(Object.assign(button("Check", check), { disabled: Boolean(lacks) }));
    return { parts: cell.parts, show: (record) => cell.show(record.answer) };
  }

  return { lacks, scratch, functionEditor };
})();
