// Coordinates along the map's top and left edges.

import type { Map as Leaflet } from "leaflet";
import { byId, fill, make } from "../dom.ts";
import { blockAt, GRID_PIXELS, toLatLng } from "./geometry.ts";

export function addRulers(map: Leaflet): void {
  const rulers = byId("rulers");
  const draw = () => {
    const step = GRID_PIXELS / 2 ** Math.round(map.getZoom());
    const [first, last] = [blockAt(map.getBounds().getNorthWest()), blockAt(map.getBounds().getSouthEast())];
    const labels = ([0, 1] as const).flatMap((axis) => {
      const start = Math.ceil(first[axis] / step);
      return Array.from({ length: Math.floor(last[axis] / step) - start + 1 }, (_, index) => {
        const at = (start + index) * step;
        const { x, y } = map.latLngToContainerPoint(toLatLng([at, at]));
        const label = make("span", {}, `${"xz"[axis]} ${at}`);
        label.style.translate = axis === 0 ? `${x}px 0` : `0 ${y}px`;
        // The two rulers meet in the corner.
        label.hidden = axis === 1 && y < 20;
        return label;
      });
    });
    fill(rulers, ...labels);
  };
  map.on("move zoomend resize", draw).on("zoomanim", () => fill(rulers));
}
