// A form with `data-call="METHOD /path"` sends its fields to the API as JSON. `data-then` says what follows.

export async function call(method, path, body) {
  const isFile = body instanceof Blob;
  const headers = {
    "content-type": isFile ? "application/octet-stream" : "application/json",
    "x-csrf-token": document.querySelector("meta[name=csrf-token]")?.content ?? "",
  };
  const response = await fetch(path, { method, headers, body: isFile ? body : JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. Check your connection, and try again.");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => null);
  const isSignedOut = response.status === 401 && !/^\/api\/(session|welcome)/.test(path);
  if (isSignedOut) throw new Error("You have been signed out. Reload the page to sign in again.");
  throw new Error(answer?.error?.message ?? `The server answered ${response.status}. Try again shortly.`);
}

// A name such as `goal.by` goes inside an object.
export function fieldsOf(container) {
  const fields = {};
  for (const input of container.querySelectorAll("[name]:is(input, select, textarea):enabled")) {
    const { dataset, value } = input;
    if ("optional" in dataset && value === "") continue;
    if ("ifChanged" in dataset && [input.defaultValue, ""].includes(value)) continue;
    const path = input.name.split(".");
    const key = path.pop();
    const holder = path.reduce((outer, part) => (outer[part] ??= {}), fields);
    holder[key] = input.type === "checkbox" ? input.checked : "number" in dataset ? Number(value) : value;
  }
  // A choice from a list brings the fields in its data.
  for (const input of container.querySelectorAll("input[list]:enabled")) {
    Object.assign(fields, [...(input.list?.options ?? [])].find((it) => it.value === input.value)?.dataset);
  }
  return fields;
}

// Shows that `form` is busy, and then any error, inside it.
export async function attempt(form, work) {
  if (form.ariaBusy) return;
  form.querySelector(":scope > .outcome")?.remove();
  form.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    tell(form, "alert", error.message);
  } finally {
    form.ariaBusy = null;
  }
}

function tell(form, role, text) {
  const outcome = Object.assign(document.createElement("p"), { className: "outcome", role, textContent: text });
  return form.appendChild(outcome);
}

async function finished(job) {
  while (job.state !== "done") {
    if (job.state === "failed") throw new Error(job.error);
    await new Promise((resolve) => setTimeout(resolve, 300));
    job = await (await call("GET", `/api/jobs/${encodeURIComponent(job.id)}`)).json();
  }
}

export async function reprice() {
  await finished(await (await call("POST", "/api/jobs", { kind: "forecast" })).json());
}

async function follow(form, answer) {
  const { then = "reload", shown, to } = form.dataset;
  if (then === "reprice") await reprice();
  if (then === "wait") await finished(answer);
  if (to) {
    location.assign(to);
  } else if (then === "say") {
    tell(form, "status", shown);
  } else if (["reload", "reprice", "wait"].includes(then)) {
    sessionStorage.setItem("saved", "yes");
    location.reload();
  } else if (then === "watch") {
    location.assign(`/agents?job=${encodeURIComponent(answer.id)}`);
  } else if (then === "show") {
    tell(form, "status", shown).append(Object.assign(document.createElement("code"), { textContent: answer.secret }));
  } else if (then === "next") {
    const next = new URL(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
    location.assign(next.origin === location.origin ? next.href : "/");
  } else {
    location.assign(then);
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.call) return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  attempt(form, async () => {
    const response = await call(...form.dataset.call.split(" "), fieldsOf(form));
    await follow(form, response.status === 204 ? null : await response.json());
  });
});

const ask = document.querySelector(".ask");
ask?.addEventListener("submit", (event) => {
  event.preventDefault();
  const output = document.querySelector("#answer");
  const element = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent }, more);
  output.replaceChildren();
  attempt(ask, async () => {
    const answer = await (await call("POST", "/api/ask", fieldsOf(ask))).json();
    const links = answer.links.map((it) => element("a", it.label, { className: "link", href: `${it.page}?${new URLSearchParams(it.query)}` }));
    if (answer.proposal) links.push(element("a", "See the queue", { className: "link", href: "/treasury" }));
    const notes = [
      answer.understood && `Taken as: ${answer.understood}`,
      ...answer.citations.map((it) => `${it.id}: ${it.text} (${it.source})`),
      answer.author === "model" && "The explanation is a model's. The verdict and every figure are computed.",
    ];
    const all = (tag, texts) => texts.filter(Boolean).map((text) => element(tag, text));
    const opens = element("span", "", { className: "row" });
    opens.append(...links);
    output.append(element("b", answer.verdict), ...all("span", [answer.explanation, ...answer.missing]), ...all("small", notes), opens);
  });
});

if (sessionStorage.getItem("saved")) {
  sessionStorage.removeItem("saved");
  tell(document.body, "status", "Saved").classList.add("toast");
}

const zone = document.querySelector("input[type=hidden][name=time_zone]");
if (zone) zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.querySelector("#zones")?.append(...Intl.supportedValuesOf("timeZone").map((name) => new Option(name)));
document.querySelector(".side [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  document.querySelectorAll(".action > details").forEach((detail) => (detail.open = true));
});
