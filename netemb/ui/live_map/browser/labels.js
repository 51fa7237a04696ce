// Captions and names, as plotly traces. What fits depends on the zoom, so this is settled here.

const [LINE, MAX_NAMES, FEW, CELL] = [15, 60, 40, 48];
// The square pixels of map for each caption. More captions would hide the points.
const CAPTION_AREA = 14000;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
// plotly renders some HTML.
const plain = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = text => (text.length > 28 ? `${text.slice(0, 13)}…${text.slice(-14)}` : text);

export function labels(map, panel) {
    const { box, shown, whole, lit, scale } = panel;
    const taken = [];

    function covers({ owners, width, radius }, [left, top, right, bottom]) {
        const margin = radius + 2;
        for (let row = ((top - margin) * scale) | 0; row < (bottom + margin) * scale; row++) {
            const [start, end] = [left - margin, right + margin].map(x => Math.max(0, (row * width + x * scale) | 0));
            if (owners.subarray(start, end).some(Boolean)) return true;
        }
        return false;
    }

    // The first of the offsets at which the text is inside the panel and over no other text and no `spared` point.
    function placed(text, [x, y], offsets, isBold, spared) {
        ruler.font = `${isBold ? "bold 12" : "11"}px ${map.font.family}`;
        const half = ruler.measureText(text).width / 2 + 3;
        if (x < 0 || x > box.width || y < 0 || y > box.height) return [];
        for (const offset of offsets) {
            const middle = [Math.min(Math.max(x, half), box.width - half), y + offset];
            const area = [middle[0] - half, middle[1] - LINE / 2, middle[0] + half, middle[1] + LINE / 2];
            const meets = other => area[0] < other[2] && other[0] < area[2] && area[1] < other[3] && other[1] < area[3];
            if (area[0] < 0 || area[1] < 0 || area[3] > box.height || taken.some(meets)) continue;
            if (spared && covers(spared, area)) continue;
            taken.push(area);
            return [{ text, middle }];
        }
        return [];
    }

    function trace(name, items, font) {
        return {
            name, mode: "text", xaxis: `x${panel.suffix}`, yaxis: `y${panel.suffix}`, showlegend: false, hoverinfo: "skip",
            x: items.map(({ middle }) => shown[0] + (middle[0] / box.width) * (shown[1] - shown[0])),
            y: items.map(({ middle }) => shown[3] - (middle[1] / box.height) * (shown[3] - shown[2])),
            text: items.map(({ text }) => plain(text)),
            textfont: { ...font, shadow: ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px"].map(at => `${at} 1px ${map.background}`).join() },
        };
    }

    const named = (node, gap, spared) =>
        placed(shortened(map.names[node]), panel.pixelOf(node), [-gap - 8, gap + 8], node === map.focus, spared);
    const focus = panel.named && map.focus !== null ? named(map.focus, lit.radius + 7, null) : [];
    if (map.focus !== null) {
        const [x, y] = panel.pixelOf(map.focus);
        taken.push([x - 12, y - 10, x + 12, y + 10]);
    }
    const centres = panel.captions.map(({ at }) => panel.toPixel(...at));
    const captions = [];
    for (const { text, at } of panel.captions) {
        if (captions.length * CAPTION_AREA >= box.width * box.height) break;
        const [x, y] = panel.toPixel(...at);
        // A caption that stood nearer another cluster would be read as that one's.
        const own = offsets => offsets.filter(offset => centres.every(([a, b]) => Math.hypot(a - x, b - y - offset) >= Math.abs(offset) - 1));
        const beside = placed(text, [x, y], own([-20, -30, -40, 20, 30, 40]), true, panel.all);
        captions.push(...(beside.length ? beside : placed(text, [x, y], own([0, -18, 18, -36, 36, -60, 60]), true, lit)));
    }

    const zoom = (whole[1] - whole[0]) / (shown[1] - shown[0]);
    const room = panel.all.count <= FEW ? FEW : Math.min(MAX_NAMES, 16 * Math.log2(Math.max(zoom / 1.2, 1)));
    const few = lit && lit.count <= FEW ? topNodes(map, lit, 1) : [];
    const others = room ? topNodes(map, panel.all, panel.all.count > 10 * FEW ? CELL * scale : 1) : [];
    const names = [];
    for (const node of new Set([...few, ...others])) {
        if (!panel.named || names.length >= Math.max(room, few.length)) break;
        if (node !== map.focus) names.push(...named(node, panel.all.radius + 3, few.length ? lit : null));
    }
    return [
        trace("names", names, { size: 11 }),
        trace("captions", captions, { size: 12, weight: 700 }),
        trace("focus", focus, { size: 12, weight: 700, color: map.scene.accent }),
    ];
}

// The best-linked node of each square of that size, the best first.
function topNodes({ ranks }, { owners, width }, size) {
    const best = new Map();
    for (let pixel = 0; pixel < owners.length; pixel++) {
        if (!owners[pixel]) continue;
        const square = ((pixel / width / size) | 0) * width + (((pixel % width) / size) | 0);
        if (!(ranks[best.get(square)] >= ranks[owners[pixel] - 1])) best.set(square, owners[pixel] - 1);
    }
    return [...best.values()].sort((first, second) => ranks[second] - ranks[first]);
}
