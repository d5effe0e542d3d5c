// Follows a job by server-sent events. The browser reconnects by itself.
const { job: id } = document.querySelector("[data-job]").dataset;
const stage = document.querySelector("[data-stage]");
const events = new EventSource(`/api/jobs/${encodeURIComponent(id)}/events`);

events.addEventListener("message", ({ data }) => {
  const job = JSON.parse(data);
  stage.textContent = job.stage;
  for (const chip of document.querySelectorAll("[data-agent]")) {
    const activity = job.agents[chip.dataset.agent] ?? "waiting";
    chip.textContent = activity[0].toUpperCase() + activity.slice(1);
    chip.classList.toggle("on", activity !== "waiting");
    chip.classList.toggle("busy", !["waiting", "done"].includes(activity));
  }
  if (["done", "failed"].includes(job.state)) {
    events.close();
    location.replace(`/agents?job=${encodeURIComponent(id)}`);
  }
});
events.addEventListener("error", () => {
  stage.textContent = events.readyState === EventSource.CLOSED ? "Contact was lost. Reload the page." : "Reconnecting…";
});
