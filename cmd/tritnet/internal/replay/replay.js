for (const root of document.querySelectorAll(".replay")) {
  const { parts, anchors, ring, nodes, frames } = JSON.parse(root.dataset.recording);
  const find = name => root.querySelector(".replay-" + name);
  const last = frames.length - 1, end = frames[last].start;
  const count = n => n.toLocaleString("en"), figure = n => String(Number(n.toPrecision(2)));
  const add = (parent, tag, attributes) => {
    const element = document.createElementNS(find("machine").namespaceURI, tag);
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    return parent.appendChild(element);
  };
  let at = 0, timer = null;

  // Each frame gets the looks and the progress of all parts, where the data has only their changes.
  // A moment has only looks of its own, and takes the rest from the frame whose cycles it lies in.
  const recovers = frames.some(frame => frame.progress);
  let looks = parts.map(() => 0), progress = parts.map(() => ({ epoch: 0, counts: [] })), whole;
  for (const frame of frames) {
    if (frame.looks) looks = [...looks];
    for (const [part, look] of frame.looks ?? []) looks[part] = look;
    if (frame.progress) progress = [...progress];
    for (const [part, epoch, ...counts] of frame.progress ?? []) progress[part] = { epoch, counts };
    if (!frame.moment) whole = frame;
    Object.assign(frame, { looks, progress, whole });
  }

  const links = [];
  for (const group of root.querySelectorAll("[data-part]")) {
    const index = Number(group.dataset.part), part = parts[index];
    Object.assign(part, { group, drawn: [...group.children], shown: 0 });
    add(group, "title").textContent = part.name;
    if (part.kind !== "link") continue;
    part.d = group.querySelector("path").getAttribute("d");
    add(group, "path", { class: "replay-reach", d: part.d });
    part.flow = add(find("traffic"), "path", { class: "replay-flow", d: part.d });
    part.tunnel = add(find("tunnels"), "path", { class: "replay-tunnel", d: part.d });
    links.push(index);
  }
  parts.forEach((part, index) => find("part").add(new Option(part.name, index)));

  // A few packets would make a short frame the busiest, so only those of the usual length set the scales.
  const shortest = 40; // cycles
  const lengths = frames.map(f => f.cycles).filter(cycles => cycles >= shortest).sort((a, b) => a - b), usual = lengths[lengths.length >> 1] ?? 0;
  const highest = value => frames.reduce((most, f) => f.cycles >= usual && f.cycles > 0 ? Math.max(most, value(f)) : most, 0);
  const load = (frame, counts, link) => (counts?.[link] ?? 0) / (2 * parts[link].size * (frame.cycles || 1));
  const busiest = highest(f => links.reduce((most, link) => Math.max(most, load(f, f.flits, link)), 0));
  const [least, most] = links.length > 100 ? [1, 9] : [4, 14]; // many links leave little room
  const width = (value, from, to) => value && from + (to - from) * Math.min(value / busiest, 1);
  find("scale").textContent = busiest ? `traffic and protocols; widest at ${figure(busiest)} flits per cycle each way` : "no link carried a flit";

  const events = [...root.querySelectorAll("[data-cycle]")];
  // A frame shows the machine as its first cycle begins, so it shows what devices did in the cycle before.
  const disturbances = ["fault", "repair", "corruption"];
  const shownFrom = ({ dataset: { cycle, kind } }) => Number(cycle) + (recovers && cycle > 0 && !disturbances.includes(kind) ? 1 : 0);
  // An event belongs to the first frame that shows the machine after it.
  const frameAfter = new Map(events.map(event => {
    const cycle = shownFrom(event), index = frames.findIndex(frame => frame.start >= cycle);
    return [event, index < 0 ? last : index];
  }));
  const rate = frame => frame.delivered / (frame.cycles || 1), peak = highest(rate), x = cycle => 1000 * cycle / (end || 1);
  // The frames of a recovery are too short for a rate, so the strip joins them.
  const spans = [];
  for (const { start, cycles, delivered } of frames.slice(0, last).filter(frame => !frame.moment)) {
    const span = spans.at(-1);
    if (span?.cycles < shortest) Object.assign(span, { cycles: span.cycles + cycles, delivered: span.delivered + delivered });
    else spans.push({ start, cycles, delivered });
  }
  const steps = spans.map(f => `V${40 - 38 * Math.min(rate(f) / (peak || 1), 1)}H${x(f.start + f.cycles)}`);
  add(find("strip"), "path", { class: "replay-rate", d: `M0 40${steps.join("")}V40z` });
  const complete = events.every(e => e.dataset.kind !== "more"); // to mark only the first would show a calm that never came
  for (const { dataset: { cycle, kind } } of complete ? events : []) {
    if (disturbances.includes(kind)) add(find("strip"), "path", { class: "replay-" + kind, d: `M${x(cycle)} 0V40` });
  }
  find("peak").textContent = (peak ? `traffic's packets delivered per cycle, from 0 to ${figure(peak)}` : "no traffic was delivered") +
    (find("strip").children.length > 1 ? "; upright lines mark faults and repairs" : "");
  find("peak").nextElementSibling.textContent = `${count(end)} cycles`;

  const middle = [0, 1].map(i => anchors.reduce((sum, a) => sum + a[i], 0) / anchors.length);
  function drawTree(clocks) {
    const tree = find("tree");
    tree.replaceChildren();
    clocks.forEach(([parent], node) => {
      if (parent < 0 || parent === node) return;
      const [ax, ay] = anchors[node], [bx, by] = anchors[parent], mx = (ax + bx) / 2, my = (ay + by) / 2;
      // It bows inwards in a ring, and aside in a grid, to miss the nodes between its ends.
      const [dx, dy] = ring ? [middle[0] - mx, middle[1] - my] : [ay - by, bx - ax];
      const pull = ring ? Math.min(0.5, 0.5 * Math.hypot(bx - ax, by - ay) / (Math.hypot(dx, dy) || 1)) : 0.12;
      const cx = mx + dx * pull, cy = my + dy * pull, d = `M${ax} ${ay}Q${cx} ${cy} ${bx} ${by}`;
      tree.prepend(add(tree, "path", { class: "replay-casing", d }));
      add(tree, "path", { class: "replay-branch", d });
      const degrees = Math.atan2(by - ay, bx - ax) * 180 / Math.PI;
      add(tree, "path", { class: "replay-arrow", d: "M7 0l-12 5v-10z", transform: `translate(${(mx + cx) / 2} ${(my + cy) / 2}) rotate(${degrees})` });
    });
    clocks.forEach(([parent, phase], node) => {
      if (phase < 0) return;
      const [cx, cy] = anchors[node], badge = add(tree, "g", { class: "replay-clock" + (parent === node ? " replay-root" : "") });
      add(badge, "circle", { cx, cy, r: 9 });
      add(badge, "text", { x: cx, y: cy + 4 }).textContent = phase;
    });
  }

  // In the order of a part's counts. A step is a halo, and a lack is a sign at a lower corner, so that shape tells them apart as well as colour.
  const marks = [
    { name: "agreeing", words: "agreeing on the faults" },
    { name: "computing", words: "computing routes" },
    { name: "installed", words: "awaiting the commit" },
    { name: "no-routes", words: "without routes", key: "no routes: no quorum, or just repaired", side: -1, d: "M-7 0a7 7 0 0 0 14 0a7 7 0 0 0-14 0M-5-1.5h10v3h-10z" },
    { name: "no-lease", words: "without a lease", key: "processor without a lease", side: 1, d: "M-6-6h12v12h-12zM-3.5-4h2.5v8h-2.5zM1-4h2.5v8h-2.5z" },
  ];
  const halo = (parent, mark, [x, y, radius], square) => {
    const r = radius + Math.min(5, radius / 2);
    add(parent, "rect", { class: "replay-" + mark.name, x: x - r, y: y - r, width: 2 * r, height: 2 * r, rx: square ? 3 : r });
  };
  const sign = (parent, mark, x, y, scale) => {
    const group = add(parent, "g", { transform: `translate(${x} ${y}) scale(${scale})` });
    add(group, "circle", { class: "replay-backing", r: 8 });
    add(group, "path", { class: "replay-" + mark.name, d: mark.d });
  };
  const number = (parent, x, y, epoch) => { add(parent, "text", { class: "replay-epoch", x, y }).textContent = "e" + epoch; };
  const numbered = parts.some(p => p.kind === "proc"); // the dots of an overview leave no room
  const key = words => {
    const item = find("steps").appendChild(document.createElement("li")), sample = add(item, "svg", { viewBox: "-11 -11 22 22", "aria-hidden": true });
    item.append(" " + words);
    return sample;
  };
  marks.forEach((mark, i) => {
    if (!frames.some(f => f.progress.some(p => p.counts[i]))) return;
    const sample = key(mark.key ?? mark.words);
    if (mark.side) return sign(sample, mark, 0, 0, 1.2);
    halo(sample, mark, [0, 0, 6.5]);
    add(sample, "circle", { class: "replay-backing", r: 5 });
  });
  if (recovers && numbered) number(key("its epoch"), 0, 4, 1);
  const inWords = (counts, counted) => marks.flatMap((mark, i) => counts[i] ? (counted ? count(counts[i]) + " " : "") + mark.words : []).join(", ");

  function drawProgress(frame) {
    const halos = find("halos"), signs = find("signs"), totals = marks.map(() => 0);
    let latest = 0;
    halos.replaceChildren();
    signs.replaceChildren();
    frame.progress.forEach(({ epoch, counts }, index) => {
      counts.forEach((devices, i) => { totals[i] += devices; });
      latest = Math.max(latest, epoch);
      const { body, kind } = parts[index], shown = marks.filter((_, i) => counts[i]);
      if (!body) return;
      // A dot shows the earliest step of any of its devices.
      const [x, y, r] = body, step = shown.find(mark => !mark.side);
      if (step) halo(halos, step, body, kind === "proc");
      if (step && numbered) number(signs, x + 0.8 * r, y - 0.8 * r, epoch);
      for (const mark of shown.filter(mark => mark.side)) sign(signs, mark, x + mark.side * 0.85 * r, y + 0.85 * r, Math.min(1, r / 12));
    });
    const busy = inWords(totals, true);
    find("recovery").textContent = (frame.moment ? `At cycle ${count(frame.whole.start)}: epoch` : "Epoch") + ` ${count(latest)} · ` + (busy ? "devices: " + busy : "no device is recovering");
  }

  function factsOf(index) {
    const part = parts[index], frame = frames[at], facts = [["State", part.states[frame.looks[index]]]];
    const counter = (name, key) => {
      const sum = frames.slice(0, at + 1).reduce((total, f) => total + (f[key]?.[index] ?? 0), 0);
      facts.push([name, `${count(frame.whole[key]?.[index] ?? 0)} now, ${count(sum)} so far`]);
    };
    const { epoch, counts } = frame.progress[index];
    if (recovers && part.body && facts[0][1] !== "failed") {
      facts.push(["Epoch", [count(epoch), inWords(counts, !numbered)].filter(Boolean).join(": ")]);
    }
    if (part.kind !== "node" || parts.every(p => p.kind === "node" || p.kind === "link")) {
      counter(part.kind === "link" ? "Flits carried" : "Flits sent", "flits");
      if (part.kind !== "switch") counter("Flits tunnelled", "tunnelled");
      if (part.kind !== "link") counter("Packets dropped", "dropped");
      facts.push(["Counted", "traffic and protocols"]);
    }
    if (part.kind === "link") facts.push(["Load", `${figure(load(frame.whole, frame.whole.flits, index))} flits per cycle each way`]);
    if (part.kind === "node" && frame.whole.clocks) {
      const [parent, phase, advances] = frame.whole.clocks[index];
      facts.push(["Phase", phase < 0 ? "not running" : `${phase}, after ${count(advances)} changes`]);
      facts.push(["Parent", parent === index ? "none: it is a root" : parts[parent]?.name ?? "none"]);
    }
    return facts;
  }

  function showPart() {
    const index = find("part").value, part = parts[index], list = find("facts"), chosen = find("chosen");
    list.replaceChildren();
    chosen.replaceChildren();
    if (!part) return;
    for (const fact of factsOf(Number(index))) {
      ["dt", "dd"].forEach((tag, i) => { list.appendChild(document.createElement(tag)).textContent = fact[i]; });
    }
    const shape = part.drawn[part.shown].querySelector("path");
    if (part.kind === "link" || part.group.compareDocumentPosition(find("links")) & Node.DOCUMENT_POSITION_FOLLOWING) {
      add(chosen, "path", { d: shape.getAttribute("d"), opacity: 0.7 });
    } else {
      const box = shape.getBBox();
      add(chosen, "circle", { cx: box.x + box.width / 2, cy: box.y + box.height / 2, r: box.width * 0.71 + 2 });
    }
  }

  function show(index) {
    at = Math.max(0, Math.min(index, last));
    const frame = frames[at], { whole } = frame, until = whole.start + Math.max(whole.cycles, 1);
    parts.forEach((part, i) => {
      if (part.shown === frame.looks[i]) return;
      part.drawn[part.shown].setAttribute("display", "none");
      part.drawn[part.shown = frame.looks[i]].removeAttribute("display");
    });
    for (const link of links) {
      parts[link].flow.setAttribute("stroke-width", width(load(whole, whole.flits, link), least, most));
      parts[link].tunnel.setAttribute("stroke-width", width(load(whole, whole.tunnelled, link), 5, 9));
    }
    drawTree(whole.clocks ?? []);
    if (recovers) drawProgress(frame);
    showPart();
    const cycles = `${count(whole.start)} to ${count(until - 1)}`;
    const span = at === last ? `Cycle ${count(end)}, the end` : frame.moment ? `Cycle ${count(frame.start)}, with the traffic of ${cycles}` : `Cycles ${cycles}`;
    find("now").textContent = `${span} · ${count(frame.served)} of ${count(nodes)} nodes served` +
      (at === last || !peak ? "" : ` · packets delivered: ${count(whole.delivered)}`);
    find("cycle").setAttribute("aria-valuetext", span);
    let latest = null;
    for (const event of events) {
      if (event.classList.toggle("replay-past", frameAfter.get(event) <= at)) latest = event;
      if (frameAfter.get(event) === at) event.setAttribute("aria-current", "true");
      else event.removeAttribute("aria-current");
    }
    const list = find("events");
    if (!list.contains(document.activeElement)) list.scrollTop = (latest?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  function step(index) {
    show(index);
    find("cycle").value = frames[at].start;
  }

  function play(on) {
    clearTimeout(timer);
    timer = null;
    find("play").textContent = on ? "Pause" : "Play";
    if (!on) return;
    // It lingers on a frame in which something has changed.
    const changed = what => at > 0 && frames[at][what] !== frames[at - 1][what];
    const pause = changed("looks") ? 900 : changed("progress") ? 450 : 180;
    timer = setTimeout(() => { step(at + 1); play(at < last); }, pause);
  }

  const jump = index => { play(false); step(index); };
  const frameOf = cycle => frames.findLastIndex(frame => frame.start <= cycle);
  find("play").addEventListener("click", () => {
    if (timer === null && at === last) step(0);
    play(timer === null);
  });
  find("back").addEventListener("click", () => jump(at - 1));
  find("next").addEventListener("click", () => jump(at + 1));
  find("cycle").addEventListener("input", e => { play(false); show(frameOf(Number(e.target.value))); });
  find("cycle").addEventListener("keydown", e => {
    const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 }[e.key];
    if (by) jump(at + by);
    else if (e.key === " ") find("play").click();
    else return;
    e.preventDefault();
  });
  for (const event of events) {
    event.addEventListener("click", () => {
      find("part").value = event.dataset.about ?? "";
      jump(frameAfter.get(event));
    });
  }
  find("part").addEventListener("change", showPart);
  find("machine").addEventListener("click", e => {
    find("part").value = e.target.closest("[data-part]")?.dataset.part ?? "";
    showPart();
  });
  step(0);
}
