// Files that are dropped or chosen go up one by one. Those that are refused are named, and the rest stay.
import { attempt, call } from "./forms.js";

const form = document.querySelector(".drop");
const status = form.querySelector("[role=status]");
const input = form.querySelector("input");

async function send(file) {
  if (file.size > Number(form.dataset.mostBytes)) {
    throw new Error(`It is over ${form.dataset.mostBytes / 1e6} MB. Leave out documents that were settled long ago.`);
  }
  await call("PUT", `/api/books/files/${encodeURIComponent(file.name)}`, file);
}

function upload(files) {
  attempt(form, async () => {
    const faults = [];
    for (const [at, file] of files.entries()) {
      status.textContent = `Sending ${file.name} (${at + 1} of ${files.length})…`;
      await send(file).catch((error) => faults.push(`${file.name}: ${error.message}`));
    }
    input.value = "";
    status.textContent = faults.length ? "" : "Reading the files…";
    if (!faults.length) return location.reload();
    if (faults.length < files.length) faults.push("The other files were taken. Reload the page to see them.");
    throw new Error(faults.join("\n"));
  });
}

input.addEventListener("change", () => upload([...input.files]));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    form.classList.toggle("over", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) upload([...event.dataTransfer.files]);
  });
}
