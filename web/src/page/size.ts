// The canvas's size in the screen's own pixels, so that the picture is sharp at any density.

import type { Size } from "../messages";

export function sizeOf(entry?: ResizeObserverEntry): Size {
  const density = devicePixelRatio;
  const { width, height } = entry?.contentRect ?? document.body.getBoundingClientRect();
  // Only the browser knows how it has rounded. Safari does not tell, and an emulated density is left out of the answer.
  const exact = entry?.devicePixelContentBoxSize?.[0];
  const side = (points: number, pixels = 0): number =>
    Math.max(1, Math.abs(pixels - points * density) < 2 ? pixels : Math.round(points * density));
  return { pixels: [side(width, exact?.inlineSize), side(height, exact?.blockSize)], density };
}

export function watchSize(changed: (size: Size) => void): void {
  const observer = new ResizeObserver(([entry]) => changed(sizeOf(entry)));
  // Moving to another screen changes the density, and not the size in points.
  const observe = (): void => {
    observer.disconnect();
    observer.observe(document.body);
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", observe, { once: true });
  };
  observe();
}
