// The alpha × beta explorer. csnlib/study/paper1/explorer.py writes its markup and data.
(() => {
  const root = document.querySelector(".surface-explorer");
  if (!root || !window.Plotly) return;
  const views = JSON.parse(root.querySelector("script").textContent);
  const selects = [...root.querySelectorAll("select")];
  const plot = root.querySelector(".surface-plot");
  const chosen = { length: root.dataset.length };

  // Each list offers what the choices before it allow, and keeps its own choice if it can.
  function chosenView() {
    let allowed = views;
    for (const select of selects) {
      const values = [...new Set(allowed.map((view) => view[select.name]))];
      select.replaceChildren(...values.map((value) => new Option(value)));
      if (values.includes(chosen[select.name])) select.value = chosen[select.name];
      allowed = allowed.filter((view) => view[select.name] === select.value);
    }
    return allowed[0];
  }

  const marks = (name, points, marker) => ({
    name,
    marker,
    mode: "markers",
    x: points.map(([, beta]) => beta),
    y: points.map(([alpha]) => alpha),
    hoverinfo: "skip",
    cliponaxis: false,
  });
  const sentence = (name, points) =>
    points.map(([alpha, beta, value]) => `${name}: ${value.toFixed(4)} at (${alpha}, ${beta}). `);

  function draw() {
    const view = chosenView();
    const heat = {
      type: "heatmap",
      x: view.betas,
      y: view.alphas,
      z: view.values,
      colorscale: "Viridis",
      colorbar: { thickness: 14, title: { text: view.metric, side: "right" } },
      hovertemplate: `α = %{y}, β = %{x}<br>${view.metric} %{z:.4f}<extra></extra>`,
    };
    const ours = { size: 13, color: "white", line: { color: "#222222", width: 1.5 } };
    const published = { size: 10, symbol: "x", color: "#D55E00" };
    const layout = {
      font: { color: getComputedStyle(root).color },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      margin: { l: 45, r: 10, t: 30, b: 45 },
      showlegend: true,
      legend: { orientation: "h", y: 1, yanchor: "bottom" },
      xaxis: axis("β (social)", view.betas),
      yaxis: axis("α (preference)", view.alphas),
    };
    const traces = [
      heat,
      marks("Our optimum", view.ours, ours),
      marks("Published", view.published, published),
    ];
    Plotly.react(plot, traces, layout, { displayModeBar: false, responsive: true });
    root.querySelector(".surface-reading").textContent = [
      ...sentence("Our optimum", view.ours),
      ...sentence("Published", view.published),
    ].join("");
  }

  // Fixed, so that a finger on the plot scrolls the page and does not zoom.
  function axis(text, values) {
    const tickvals = values.length === 1 ? values : undefined;
    return { title: { text }, tickvals, fixedrange: true, showgrid: false, zeroline: false };
  }

  root.addEventListener("change", ({ target }) => {
    chosen[target.name] = target.value;
    draw();
  });
  new MutationObserver(draw).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  root.hidden = false;
  draw();
  document.querySelector('[data-anchor="paper1-explorer"] .csn-scroll').hidden = true;
})();
