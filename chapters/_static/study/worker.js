// Runs a learner's Python apart from the page, which so stays alive whatever the code does.
import { loadPyodide } from "../pyodide/pyodide.mjs";

async function download(name, options) {
  const response = await fetch(new URL(`../pyodide/${name}`, import.meta.url), options);
  if (!response.ok) throw new Error(`${name}: ${response.status} ${response.statusText}`);
  return response.arrayBuffer();
}

async function start(wheel) {
  const [pyodide, numpy, book] = await Promise.all([
    loadPyodide(),
    download(wheel),
    download("book.zip", { cache: "no-cache" }), // it changes with the book
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of [numpy, book]) pyodide.unpackArchive(archive, "zip", { extractDir });
  return pyodide.pyimport("runner");
}

let starting = null;

self.onmessage = async ({ data: { job, wheel } }) => {
  try {
    starting ??= start(wheel);
    const runner = await starting;
    postMessage({ started: true });
    const onPrint = (printed) => postMessage({ printed });
    postMessage(JSON.parse(runner.respond(JSON.stringify(job), onPrint)));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
