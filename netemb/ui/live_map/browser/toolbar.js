// The buttons over a map.

import { extent } from "./panel.js";

export function buttons(map) {
    const { Icons } = map.Plotly;
    const button = (name, icon, click) => ({ name, title: name, icon, click });
    const framing = (name, icon, viewOf) =>
        button(name, icon, () => {
            for (const panel of map.panels) panel.view = viewOf(panel);
            map.draw();
        });
    const zoomed = factor => ({ view }) =>
        view.map((end, at) => (end + view[at ^ 1]) / 2 + ((end - view[at ^ 1]) / 2) * factor);
    const aroundSelection = ({ positions, whole, view }) =>
        map.lit ? extent(positions, node => map.isLit(node), [0, 2].map(at => (whole[at + 1] - whole[at]) / 50)) : view;
    return [
        framing("Zoom in", Icons.zoom_plus, zoomed(0.5)),
        framing("Zoom out", Icons.zoom_minus, zoomed(2)),
        framing("Zoom to the selection", Icons.autoscale, aroundSelection),
        framing("Show everything", Icons.home, () => null),
        button("Download as PNG", Icons.camera, () => download(map, "png")),
        button("Download as SVG", Icons.disk, () => download(map, "svg")),
    ];
}

// The points go in as an image, under the axes, links and text.
function download(map, format) {
    const images = map.panels.map(({ canvas, suffix, shown: [left, right, bottom, top] }) => ({
        source: canvas.toDataURL(), xref: `x${suffix}`, yref: `y${suffix}`, layer: "below", sizing: "stretch",
        x: left, y: top, sizex: right - left, sizey: top - bottom,
    }));
    const layout = { ...map.chart.layout, images, paper_bgcolor: map.background };
    const { width, height } = layout;
    map.Plotly.downloadImage({ data: map.chart.data, layout }, { format, width, height, scale: 2, filename: map.scene.name });
}
