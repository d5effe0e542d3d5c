// Builds scenarios from the page's templates, and shows the server's comparison of them.
import { attempt, call, fieldsOf, reprice } from "./forms.js";

const form = document.querySelector("#cases");
const result = document.querySelector("#comparison");
const copy = (id) => document.getElementById(id).content.cloneNode(true);

function addChange(scenario) {
  const change = scenario.querySelector(".changes-list").appendChild(copy("change").firstElementChild);
  const kind = change.querySelector("select");
  const fill = () => change.querySelector(".fields").replaceChildren(copy(`kind-${kind.value}`));
  kind.addEventListener("change", fill);
  fill();
}

function addCase() {
  addChange(form.querySelector(".cases-list").appendChild(copy("case").firstElementChild));
}

form.addEventListener("click", ({ target }) => {
  const { add, remove } = target.dataset;
  if (add === "case") addCase();
  if (add === "change") addChange(target.closest("fieldset"));
  if (remove) target.closest(remove).remove();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const scenarios = [...form.querySelectorAll("fieldset")].map((scenario) => ({
    name: scenario.querySelector("[data-name]").value.trim() || undefined,
    change: [...scenario.querySelectorAll(".change")].map(fieldsOf),
  }));
  attempt(form, async () => {
    if ("save" in event.submitter.dataset) {
      for (const scenario of scenarios) await call("POST", "/api/scenarios", scenario);
      await reprice();
      return location.assign("/scenarios");
    }
    result.replaceChildren();
    const response = await call("POST", `/api/runs/${form.dataset.run}/comparison.html`, { scenarios });
    // The server's own template, in which users' text is escaped.
    result.innerHTML = await response.text();
  });
});

addCase();
