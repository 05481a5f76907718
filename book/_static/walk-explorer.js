// The walk on the Figure 1 network. This script is inlined as the last child of its figure.
(() => {
  const root = document.currentScript.parentElement;
  const { nodes, users, byItems, byLeaders } = JSON.parse(root.dataset.walk);
  const { start, lam, steps } = root.querySelector("form").elements;

  function chances() {
    // The transition matrix is linear in lam, so the library's two extremes give every other.
    const share = lam.valueAsNumber;
    const step = (from, to) => (1 - share) * byItems[from][to] + share * byLeaders[from][to];
    let now = nodes.map((name) => Number(name === start.value));
    for (let taken = 0; taken < steps.valueAsNumber; taken++) {
      now = nodes.map((_, to) => now.reduce((sum, held, from) => sum + held * step(from, to), 0));
    }
    return now;
  }

  function recommendation(now) {
    const collected = byItems[nodes.indexOf(start.value)];
    const reached = nodes
      .map((name, node) => ({ name, node, chance: now[node] }))
      .filter(({ node, chance }) => node >= users && !collected[node] && chance > 0)
      .sort((one, other) => other.chance - one.chance);
    if (!reached.length) return `The walker is on no item that is new to ${start.value}.`;
    const list = reached.map(({ name, chance }) => `${name} (${chance.toPrecision(3)})`);
    return `New to ${start.value}, best first: ${list.join(", ")}.`;
  }

  function update() {
    const now = chances();
    root.querySelectorAll("[data-node]").forEach((group, node) => {
      group.dataset.chance = now[node];
      group.classList.toggle("start", nodes[node] === start.value);
      group.querySelector(".fill").style.fillOpacity = Math.sqrt(now[node]);
      group.querySelector(".chance").textContent = now[node].toFixed(3);
    });
    root.querySelector(".lam").textContent = lam.valueAsNumber.toFixed(2);
    root.querySelector(".steps").textContent = steps.value;
    root.querySelector(".reading").textContent = recommendation(now);
  }

  start.form.addEventListener("input", update);
  start.form.hidden = false;
  update();
})();
