// The treasury page's uploads, and a policy's trial.
import { attempt, call, fieldsOf } from "./forms.js";

const element = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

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
      let [hasChanged, hasTrouble] = [false, false];
      for (const file of files) {
        try {
          const response = await call("PUT", form.dataset.put + encodeURIComponent(file.name), file);
          const { events, warnings } = response.status === 204 ? { events: ["Added."], warnings: [] } : await response.json();
          const said = [...events, ...warnings];
          remarks.push(...(said.length ? said : ["It says nothing new of any transfer."]).map((it) => `${file.name}: ${it}`));
          hasChanged ||= events.length > 0;
          hasTrouble ||= warnings.length > 0;
        } catch (error) {
          if (files.length === 1) throw error;
          remarks.push(`${file.name} was not imported. ${error.message}`);
          hasTrouble = true;
        }
      }
      if (hasChanged && !hasTrouble) return saved();
      if (hasChanged) remarks.push("Reload the page to see what has changed.");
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
