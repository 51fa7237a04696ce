// A drag lassos, the wheel zooms, a right-drag pans. A selection is shown at once, and Python then has the last word.

const SLIP = 4;

export function listen(map) {
    const { chart, root, tip } = map;
    let hovered;

    function pointed(event) {
        const frame = root.getBoundingClientRect();
        for (const panel of map.panels) {
            const [x, y] = [event.clientX - frame.left - panel.box.left, event.clientY - frame.top - panel.box.top];
            if (x >= 0 && x < panel.box.width && y >= 0 && y < panel.box.height) return { panel, x, y };
        }
        return null;
    }

    function select(bits, add, focus = null) {
        if (!map.scene.selects) return map.draw();
        const merged = add && map.lit && map.focus === null ? bits.map((byte, at) => byte | map.lit[at]) : bits;
        [map.lit, map.focus] = [merged.some(Boolean) ? merged : null, add ? null : focus];
        map.paint();
        const text = Array.from({ length: Math.ceil(bits.length / 8192) }, (_, at) =>
            String.fromCharCode(...bits.subarray(8192 * at, 8192 * (at + 1))),
        );
        // After the frame, so that the answer is seen before Streamlit takes the thread.
        requestAnimationFrame(() => setTimeout(() => map.report({ bits: btoa(text.join("")), add })));
    }

    function pan(start, panel) {
        const from = panel.view;
        let frame;
        const move = event => {
            const across = ((start.clientX - event.clientX) / panel.box.width) * (from[1] - from[0]);
            const up = ((event.clientY - start.clientY) / panel.box.height) * (from[3] - from[2]);
            panel.view = [from[0] + across, from[1] + across, from[2] + up, from[3] + up];
            frame ??= requestAnimationFrame(() => map.draw().then(() => (frame = null)));
        };
        follow(start, move, isClick => isClick || map.draw());
    }

    // Calls `moved` with each move, and at the release `ended` with whether the pointer stayed put.
    function follow(start, moved, ended) {
        let slipped = false;
        const move = event => {
            slipped ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > SLIP;
            if (slipped) moved(event);
        };
        addEventListener("pointermove", move);
        addEventListener("pointerup", () => (removeEventListener("pointermove", move), ended(!slipped)), { once: true });
    }

    // plotly's own lasso keeps a selection of its own, and after quick clicks stops reporting.
    function lasso(start, { panel, x, y }) {
        const [{ box, shown }, corners] = [panel, [[x, y]]];
        const within = (value, size) => Math.min(Math.max(value, 0), size);
        const outline = points => map.lasso.setAttribute("points", points.map(([x, y]) => `${box.left + x},${box.top + y}`).join(" "));
        const move = ({ clientX, clientY }) => {
            corners.push([within(x + clientX - start.clientX, box.width), within(y + clientY - start.clientY, box.height)]);
            outline(corners);
        };
        follow(start, move, isClick => {
            outline([]);
            if (isClick) return click(panel.nodeAt(x, y), start.shiftKey);
            const xs = corners.map(([x]) => shown[0] + (x / box.width) * (shown[1] - shown[0]));
            const ys = corners.map(([, y]) => shown[3] - (y / box.height) * (shown[3] - shown[2]));
            select(inside(map, panel.positions, xs, ys), start.shiftKey);
        });
    }

    function click(node, add) {
        if (node === null) return;
        const bits = new Uint8Array((map.codes.length + 7) >> 3);
        bits[node >> 3] = 128 >> (node & 7);
        select(bits, add, node);
    }

    function press(start) {
        tip.style.display = "none";
        if (start.target.closest(".modebar, .legend")) return;
        const [found, node] = [pointed(start), hovered];
        // In 3-D, plotly names nodes from further off than it takes clicks on them.
        if (!found) return follow(start, () => {}, isClick => isClick && node !== undefined && map.report({ node, add: false }));
        // That keeps the mouse events from plotly.
        start.preventDefault();
        if (start.button || start.altKey || start.ctrlKey || start.metaKey) pan(start, found.panel);
        else lasso(start, found);
    }

    function hover(event) {
        const found = event.buttons ? null : pointed(event);
        const node = found?.panel.nodeAt(found.x, found.y) ?? null;
        tip.style.display = node === null ? "none" : "block";
        root.classList.toggle("pointing", node !== null);
        if (node === null) return;
        const value = map.values?.[node];
        const amount = Number.isFinite(value) ? value.toLocaleString("en", { maximumSignificantDigits: 12 }) : "blank";
        tip.textContent = `${map.names[node]}\n${map.scene.title}: ${map.values ? amount : map.scene.marks[map.codes[node]].label}`;
        tip.style.left = `${Math.max(0, Math.min(found.panel.box.left + found.x + 12, map.width - tip.offsetWidth))}px`;
        tip.style.top = `${found.panel.box.top + found.y + 14}px`;
    }

    // The view that plotly's change gives a panel, if it names that panel's axes.
    function viewIn(change, { suffix, view }) {
        const ends = ["x", "y"].flatMap(name => [0, 1].map(end => change[`${name}axis${suffix}.range[${end}]`]));
        return ends.some(end => end !== undefined) ? ends.map((end, at) => end ?? view[at]) : null;
    }

    root.addEventListener("pointerdown", press, true);
    root.addEventListener("pointermove", hover);
    root.addEventListener("pointerleave", () => (tip.style.display = "none"));
    root.addEventListener("contextmenu", event => pointed(event) && event.preventDefault());
    chart.on("plotly_relayouting", change => {
        tip.style.display = "none";
        for (const panel of map.panels) {
            const view = viewIn(change, panel);
            if (!view) continue;
            panel.view = view;
            panel.frame ??= requestAnimationFrame(() => ((panel.frame = null), panel.paint()));
        }
    });
    chart.on("plotly_relayout", change => map.panels.some(panel => viewIn(change, panel)) && map.draw());
    chart.on("plotly_legendclick", ({ data, curveNumber }) => (map.report({ mark: data[curveNumber].meta }), false));
    chart.on("plotly_hover", ({ points: [point] }) => (hovered = point?.customdata));
    chart.on("plotly_unhover", () => (hovered = undefined));
    return true;
}

// A bit for each shown node in the polygon, by the even-odd rule. A node is tested only against the edges at its height.
function inside({ codes, scene }, positions, xs, ys, bands = 256) {
    const [low, high] = [Math.min(...ys), Math.max(...ys)];
    const band = y => Math.min(bands - 1, (((y - low) / (high - low)) * bands) | 0);
    const edges = Array.from({ length: bands }, () => []);
    ys.forEach((y, at) => {
        const next = (at + 1) % ys.length;
        for (let each = band(Math.min(y, ys[next])); each <= band(Math.max(y, ys[next])); each++) {
            edges[each].push(xs[at], y, xs[next], ys[next]);
        }
    });
    const bits = new Uint8Array((codes.length + 7) >> 3);
    for (let node = 0; node < codes.length; node++) {
        const x = positions[2 * node];
        const y = positions[2 * node + 1];
        if (y < low || y > high || scene.marks[codes[node]].hidden) continue;
        const near = edges[band(y)];
        for (let at = 0; at < near.length; at += 4) {
            if (near[at + 1] > y === near[at + 3] > y) continue;
            const crossing = near[at] + ((y - near[at + 1]) / (near[at + 3] - near[at + 1])) * (near[at + 2] - near[at]);
            if (x < crossing) bits[node >> 3] ^= 128 >> (node & 7);
        }
    }
    return bits;
}
