// Points into pixels. Each pixel takes the mean colour of the points on it, and is stronger the more there are.

const OUTLINES = {
    circle: "M-1,0A1,1 0 1 0 1,0A1,1 0 1 0 -1,0",
    diamond: "M0,-1.3L1.3,0L0,1.3L-1.3,0Z",
    square: "M-.9,-.9H.9V.9H-.9Z",
    cross: "M-.4,-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
};
const scratch = new OffscreenCanvas(64, 64).getContext("2d", { willReadFrequently: true });

function drawn(style, outline, radius) {
    scratch.reset();
    scratch.fillStyle = style;
    scratch.setTransform(radius, 0, 0, radius, 32.5, 32.5);
    scratch.fill(new Path2D(outline));
    return scratch.getImageData(0, 0, 64, 64).data;
}

const known = new Map();
const remembered = (key, make) => known.get(key) ?? known.set(key, make()).get(key);
const rgb = colour => remembered(colour, () => drawn(colour, OUTLINES.square, 64).slice(0, 3));

// The pixels that a point covers, as (across, down, share) after each other.
function stamp(shape, radius) {
    return remembered(`${shape} ${radius}`, () => {
        if (radius < 1) return Float32Array.of(0, 0, 1);
        const pixels = drawn("black", OUTLINES[shape], radius);
        const covered = [...Array(64 * 64).keys()].filter(at => pixels[4 * at + 3] > 40);
        return Float32Array.from(covered.flatMap(at => [(at % 64) - 32, (at >> 6) - 32, pixels[4 * at + 3] / 255]));
    });
}

// All the shown nodes; or, given the radius that those had, the lit ones. `owners` has each pixel's top node, plus 1.
export function splat(map, positions, { view, scale, width, height }, usualRadius) {
    const [{ codes, ranks }, { marks }] = [map, map.scene];
    const lit = usualRadius ? map.lit : null;
    const [left, top] = [view[0], view[3]];
    const [across, down] = [width / (view[1] - left), height / (top - view[2])];
    const isHidden = Uint8Array.from(marks, mark => mark.hidden);
    const owners = new Int32Array(width * height);
    const [nodes, pixels] = [new Int32Array(codes.length), new Int32Array(codes.length)];
    let count = 0;
    for (let node = 0; node < codes.length; node++) {
        if ((lit !== null && !(lit[node >> 3] & (128 >> (node & 7)))) || isHidden[codes[node]]) continue;
        const x = (positions[2 * node] - left) * across;
        const y = (top - positions[2 * node + 1]) * down;
        if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
        const pixel = (y | 0) * width + (x | 0);
        if (!owners[pixel] || ranks[node] > ranks[owners[pixel] - 1]) owners[pixel] = node + 1;
        nodes[count] = node;
        pixels[count++] = pixel;
    }

    // The more room each has, the larger. A few lit ones stand out.
    const fitting = Math.min(5.5, 0.92 * ((width * height) / scale ** 2 / (count + 1)) ** 0.28);
    const radius = !lit ? fitting : count < 100 ? Math.max(usualRadius + 1, 3.5) : usualRadius;
    const stamps = marks.map(mark => stamp(mark.shape, Math.round(4 * radius * scale) / 4));
    const colours = marks.map(({ colour, weight }) => Float32Array.from([...rgb(colour), 1], part => part * weight));
    const [sums, piles] = [new Float32Array(4 * width * height), new Float32Array(width * height)];
    for (let at = 0; at < count; at++) {
        const points = stamps[codes[nodes[at]]];
        const colour = colours[codes[nodes[at]]];
        const column = pixels[at] % width;
        for (let point = 0; point < points.length; point += 3) {
            const sum = 4 * (pixels[at] + points[point + 1] * width + points[point]);
            if (column + points[point] < 0 || column + points[point] >= width || sum < 0 || sum >= sums.length) continue;
            const share = points[point + 2];
            sums[sum] += share * colour[0];
            sums[sum + 1] += share * colour[1];
            sums[sum + 2] += share * colour[2];
            sums[sum + 3] += share * colour[3];
            piles[sum >> 2] += share;
        }
    }
    return { image: shaded(sums, piles, width, height, lit && count < 100), owners, width, height, radius, count };
}

function shaded(sums, piles, width, height, isOpaque) {
    let most = 1.01;
    for (let at = 0; at < piles.length; at++) if (piles[at] > most) most = piles[at];
    // One point alone is fainter where others pile higher, and strength grows with the pile's logarithm.
    const alone = isOpaque ? 1 : Math.max(0.3, 0.9 - 0.13 * Math.log(most));
    const growth = (1 - alone) / Math.log(most);
    const pixels = new ImageData(width, height);
    const { data } = pixels;
    for (let at = 0; at < sums.length; at += 4) {
        const pile = piles[at >> 2];
        if (!pile) continue;
        data[at] = sums[at] / sums[at + 3];
        data[at + 1] = sums[at + 1] / sums[at + 3];
        data[at + 2] = sums[at + 2] / sums[at + 3];
        data[at + 3] = 255 * (pile <= 1 ? alone * pile : alone + growth * Math.log(pile));
    }
    const image = new OffscreenCanvas(width, height);
    image.getContext("2d").putImageData(pixels, 0, 0);
    return image;
}
