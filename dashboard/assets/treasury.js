// The treasury page's question box, its uploads, and a policy's trial.
import { attempt, call, fieldsOf } from "./forms.js";

const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

const ask = document.querySelector(".ask");
ask.addEventListener("submit", (event) => {
  event.preventDefault();
  const output = ask.querySelector("output");
  output.replaceChildren();
  attempt(ask, async () => {
    const answer = await (await call("POST", "/api/ask", fieldsOf(ask))).json();
    if (answer.proposal) return saved();
    const cited = answer.citations.map((it) => `${it.id}: ${it.text} (${it.source})`);
    const by = answer.author === "model" ? ["The explanation is a model's. The verdict and every figure are computed."] : [];
    const lines = [answer.explanation, ...answer.missing].filter(Boolean).map((text) => element("span", text));
    output.append(element("b", answer.verdict), ...lines, ...[...cited, ...by].map((text) => element("small", text)));
  });
});

function saved() {
  sessionStorage.setItem("saved", "yes");
  location.reload();
}

for (const form of document.querySelectorAll("[data-put]")) {
  const input = form.querySelector("input");
  input.addEventListener("change", () =>
    attempt(form, async () => {
      const [files, remarks] = [[...input.files], []];
      input.value = "";
      let hasChanged = false;
      for (const file of files) {
        const response = await call("PUT", form.dataset.put + encodeURIComponent(file.name), file);
        const { events, warnings } = response.status === 204 ? { events: [file.name], warnings: [] } : await response.json();
        remarks.push(...warnings.map((it) => `${file.name}: ${it}`));
        hasChanged ||= events.length > 0;
      }
      if (hasChanged && !remarks.length) return saved();
      remarks.push(hasChanged ? "Reload the page to see the rest." : "It says nothing new of any transfer.");
      form.querySelector("output").replaceChildren(...remarks.map((text) => element("span", text)));
    }),
  );
}

const policy = document.querySelector(".policy");
policy.querySelector("[type=button]")?.addEventListener("click", () =>
  attempt(policy, async () => {
    const trial = policy.querySelector("#trial");
    trial.replaceChildren();
    trial.innerHTML = await (await call("POST", `/api/treasury/plan.html${location.search}`, fieldsOf(policy))).text();
  }),
);
