// One pair of axes: what part of the map it shows, and its canvas of points.

import { splat } from "./splat.js";

const FADED = 0.3;
const REACH = 9;

export class Panel {
    constructor(map, at) {
        [this.map, this.suffix] = [map, at ? at + 1 : ""];
        this.canvas = map.root.insertBefore(document.createElement("canvas"), map.chart);
    }

    take(described, positions, links) {
        if (positions !== this.positions) this.whole = extent(positions, () => true);
        Object.assign(this, described, { positions, links });
    }

    // [left, right, bottom, top]. A zoom outlasts the page, for as long as the tab does.
    get view() {
        return JSON.parse(sessionStorage.getItem(`${this.map.scene.name} ${this.id}`)) ?? this.whole;
    }

    set view(view) {
        sessionStorage.setItem(`${this.map.scene.name} ${this.id}`, JSON.stringify(view));
    }

    get axes() {
        return ["x", "y"].map(name => this.map.chart._fullLayout[`${name}axis${this.suffix}`]);
    }

    setRanges(layout) {
        layout[`xaxis${this.suffix}`].range = this.view.slice(0, 2);
        layout[`yaxis${this.suffix}`].range = this.view.slice(2);
    }

    // Put the canvas under plotly's axes, and say whether they had moved.
    measure() {
        const [across, up] = this.axes;
        const box = { left: across._offset, top: up._offset, width: across._length, height: up._length };
        if (JSON.stringify(box) === JSON.stringify(this.box)) return false;
        for (const side in (this.box = box)) this.canvas.style[side] = `${box[side]}px`;
        // The toolbar ends where the first panel does, clear of the second's heading.
        if (!this.suffix) this.map.root.style.setProperty("--beyond", `${this.map.width - box.left - box.width}px`);
        return true;
    }

    toPixel(x, y, view = this.shown) {
        const [left, right, bottom, top] = view;
        return [((x - left) / (right - left)) * this.box.width, ((top - y) / (top - bottom)) * this.box.height];
    }

    pixelOf(node) {
        return this.toPixel(this.positions[2 * node], this.positions[2 * node + 1]);
    }

    paint(view = this.view) {
        const { map, canvas, box } = this;
        const scale = Math.min(devicePixelRatio, 2);
        const frame = { view, scale, width: Math.ceil(box.width * scale), height: Math.ceil(box.height * scale) };
        const inputs = [this.positions, map.codes, JSON.stringify([frame, map.scene.marks])];
        const isStale = inputs.some((input, at) => input !== this.inputs?.[at]);
        if (isStale) this.all = splat(map, this.positions, frame, null);
        if (isStale || this.litBits !== map.lit) this.lit = map.lit && splat(map, this.positions, frame, this.all.radius);
        [this.inputs, this.litBits, this.shown, this.scale] = [inputs, map.lit, view, scale];

        [canvas.width, canvas.height] = [frame.width, frame.height];
        const pen = canvas.getContext("2d");
        pen.scale(scale, scale);
        if (this.links) this.paintLinks(pen);
        for (const [layer, alpha] of this.lit ? [[this.all, FADED], [this.lit, 1]] : [[this.all, 1]]) {
            pen.globalAlpha = alpha;
            pen.drawImage(layer.image, 0, 0, frame.width / scale, frame.height / scale);
        }
        if (map.focus === null) return;
        Object.assign(pen, { strokeStyle: map.scene.accent, lineWidth: 2.5 });
        pen.beginPath();
        pen.arc(...this.pixelOf(map.focus), this.lit.radius + 5, 0, 2 * Math.PI);
        pen.stroke();
    }

    paintLinks(pen) {
        const alpha = Math.min(0.5, Math.max(0.05, 8 / Math.sqrt(this.links.length))) * (this.lit ? 0.4 : 1);
        pen.strokeStyle = `rgba(142, 148, 158, ${alpha})`;
        for (let at = 0; at < this.links.length; at += 2) {
            pen.beginPath();
            pen.moveTo(...this.pixelOf(this.links[at]));
            pen.lineTo(...this.pixelOf(this.links[at + 1]));
            pen.stroke();
        }
    }

    // The drawn node nearest to a pixel, or null if none is within reach.
    nodeAt(x, y) {
        const { owners, width, height } = this.all;
        let [found, least] = [null, REACH];
        for (let row = Math.max(0, ((y - REACH) * this.scale) | 0); row < Math.min(height, (y + REACH) * this.scale); row++) {
            for (let column = Math.max(0, ((x - REACH) * this.scale) | 0); column < Math.min(width, (x + REACH) * this.scale); column++) {
                const node = owners[row * width + column] - 1;
                if (node < 0) continue;
                const [across, down] = this.pixelOf(node);
                const distance = Math.hypot(across - x, down - y);
                if (distance < least) [found, least] = [node, distance];
            }
        }
        return found;
    }
}

// The view that holds the chosen nodes, with a margin. `least` is the smallest width and height.
export function extent(positions, isChosen, least = [1e-3, 1e-3]) {
    return [0, 1].flatMap(axis => {
        let [low, high] = [Infinity, -Infinity];
        for (let node = 0; 2 * node < positions.length; node++) {
            if (!isChosen(node)) continue;
            low = Math.min(low, positions[2 * node + axis]);
            high = Math.max(high, positions[2 * node + axis]);
        }
        const half = Math.max(0.56 * (high - low), least[axis] / 2);
        return [(low + high) / 2 - half, (low + high) / 2 + half];
    });
}
