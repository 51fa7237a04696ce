// A live map. Python sends a scene: a plotly figure, and the addresses of the nodes' arrays.
// plotly draws the figure and takes the wheel. The points are painted on a canvas under it.

import { listen } from "./gestures.js";
import { labels } from "./labels.js";
import { Panel } from "./panel.js";
import { buttons } from "./toolbar.js";

let plotly;
const bytesOf = base64 => Uint8Array.from(atob(base64), byte => byte.charCodeAt(0));

// Streamlit loads its own copy only with a chart, and does not offer it.
function loadPlotly(address) {
    return (plotly ??= new Promise((resolve, reject) => {
        const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
        script.onload = () => resolve(window.Plotly);
        document.head.append(script);
    }));
}

export function update({ parentElement, setTriggerValue, data }) {
    const scene = JSON.parse(data);
    if (!scene.figure) return hold(parentElement, scene);
    const map = (parentElement.liveMap ??= new LiveMap(parentElement));
    map.report = gesture => setTriggerValue("gesture", { ...gesture, at: Date.now() });
    map.show(scene).catch(error => map.fail(error));
}

function hold(parent, { message, height, plotly }) {
    parent.note ??= parent.appendChild(document.createElement("div"));
    Object.assign(parent.note, { className: "placeholder", textContent: message, style: `height: ${height}px` });
    loadPlotly(plotly);
}

class LiveMap {
    constructor(parent) {
        this.root = this.add(parent, "live-map");
        this.chart = this.add(this.root, "chart");
        this.add(this.root, "lasso").innerHTML = "<svg><polygon/></svg>";
        this.lasso = this.root.querySelector("polygon");
        this.tip = this.add(this.root, "tip");
        this.root.role = "figure";
        this.files = new Map();
        this.panels = [];
        this.resizing = new ResizeObserver(() => this.width && this.width !== this.root.clientWidth && this.draw());
        this.resizing.observe(this.root);
    }

    add(parent, className) {
        return parent.appendChild(Object.assign(document.createElement("div"), { className }));
    }

    // Each address is fetched once, and let go when no scene names it.
    fetched(address, Kind) {
        if (!address) return null;
        if (address.startsWith("data:")) {
            // At once: a fetch would wait behind each of a training page's many redraws.
            const { buffer } = bytesOf(address.split(",")[1]);
            return Kind ? new Kind(buffer) : JSON.parse(new TextDecoder().decode(buffer));
        }
        const read = async (tries = 20) => {
            const response = await fetch(address);
            if (response.ok) return Kind ? new Kind(await response.arrayBuffer()) : response.json();
            if (!tries || !this.files.has(address)) throw new Error(`the server answered ${response.status}`);
            // Streamlit may let a file go between a rerun's start and its reaching the map.
            await new Promise(resolve => setTimeout(resolve, 500));
            return read(tries - 1);
        };
        this.files.set(address, this.earlier.get(address) ?? this.files.get(address) ?? read());
        return this.files.get(address);
    }

    async show(scene) {
        [this.earlier, this.files, this.latest] = [this.files, new Map(), scene];
        this.root.dataset.busy = true;
        // It holds its place while it loads.
        this.root.style.minHeight = this.scene ? "" : `${scene.height}px`;
        const shapes = scene.panels.map(panel =>
            Promise.all([this.fetched(panel.positions, Float32Array), this.fetched(panel.links, Int32Array)]),
        );
        const loading = Promise.all([
            loadPlotly(scene.plotly),
            this.fetched(scene.names),
            this.fetched(scene.ranks, Uint8Array),
            this.fetched(scene.codes, Uint8Array),
            this.fetched(scene.values, Float64Array),
            ...shapes,
        ]);
        // The server may have dropped the arrays of a scene that another has overtaken.
        const loaded = await loading.catch(error => (this.latest === scene ? Promise.reject(error) : null));
        if (this.latest !== scene) return;

        [this.Plotly, this.names, this.ranks, this.codes, this.values] = loaded;
        this.scene = scene;
        this.root.ariaLabel = scene.description;
        this.lit = scene.lit ? bytesOf(scene.lit) : null;
        this.focus = scene.focus ?? null;
        for (const panel of this.panels.splice(scene.panels.length)) panel.canvas.remove();
        scene.panels.forEach((panel, at) => (this.panels[at] ??= new Panel(this, at)).take(panel, ...loaded[5 + at]));
        await this.draw();
        this.root.style.minHeight = "";
        if (this.latest === scene) delete this.root.dataset.busy;
    }

    async draw() {
        const { figure } = this.scene;
        const style = getComputedStyle(this.root);
        this.background = style.getPropertyValue("--st-background-color");
        this.width = this.root.clientWidth || this.width || 600;
        // Heights are given for a window of 800 pixels.
        const height = Math.round(this.scene.height * Math.max(1, innerHeight / 800));
        const font = (this.font = { color: style.color, family: style.fontFamily, size: 12 });
        const modebar = { bgcolor: this.background, color: "#8E949E", activecolor: style.color };
        const layout = { ...structuredClone(this.width < 480 ? figure.narrow : figure.layout), width: this.width, height, font, modebar };
        for (const panel of this.panels) panel.setRanges(layout);
        this.config ??= {
            scrollZoom: true, doubleClick: false, displaylogo: false, showTips: false, modeBarButtons: [buttons(this)],
        };
        const redraw = () => {
            const texts = this.panels.flatMap(panel => (panel.box ? labels(this, panel) : []));
            return this.Plotly.react(this.chart, [...figure.data, ...texts], layout, this.config);
        };
        // The labels depend on where the points fall, and that on where plotly puts the axes, which seldom changes.
        this.paint();
        await redraw();
        if (this.panels.filter(panel => panel.measure()).length) {
            this.paint();
            await redraw();
        }
        this.listening ??= listen(this);
    }

    paint() {
        for (const panel of this.panels) if (panel.box) panel.paint();
    }

    isLit(node) {
        return this.lit !== null && (this.lit[node >> 3] & (128 >> (node & 7))) !== 0;
    }

    fail(error) {
        this.files.clear();
        this.tip.textContent = `The map could not be loaded: ${error.message ?? "a script is missing"}. Reload the page.`;
        Object.assign(this.tip.style, { display: "block", left: "30px", top: "40px" });
    }

    close() {
        this.latest = null;
        this.resizing.disconnect();
        this.Plotly?.purge(this.chart);
    }
}
