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

const queue = [];

function upload(files) {
  queue.push(...files);
  input.value = "";
  attempt(form, async () => {
    const faults = [];
    let sent = 0;
    while (queue.length) {
      const file = queue.shift();
      sent += 1;
      status.textContent = `Sending ${file.name} (${sent} of ${sent + queue.length})…`;
      await send(file).catch((error) => faults.push(`${file.name}: ${error.message}`));
      if (!queue.length && faults.length < sent) await refresh();
    }
    status.textContent = "";
    if (faults.length) throw new Error(faults.join("\n"));
  });
}

// A reload would lose any file that is dropped while the others are read.
async function refresh() {
  status.textContent = "Reading the files…";
  const response = await fetch("/data").catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  const read = page.querySelector("#read");
  if (read) document.querySelector("#read").replaceWith(read);
  else if (!queue.length) location.reload();
}

input.addEventListener("change", () => upload([...input.files]));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    form.classList.toggle("over", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) upload([...event.dataTransfer.files]);
  });
}
