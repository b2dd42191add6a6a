/** Returns a ref and its element's width in pixels. The plot is drawn at that width, so its text is never scaled. */
import { type RefCallback, useCallback, useState } from 'react';

export function useWidth(): [RefCallback<HTMLElement>, number] {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: HTMLElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}

/** Returns a function that measures text in the font of the plot's labels. */
export function labelMeasurer(): (text: string) => number {
  const context = document.createElement('canvas').getContext('2d');
  if (!context) throw new Error('This browser cannot measure text.');
  context.font = `500 12px ${getComputedStyle(document.body).fontFamily}`;
  return (text) => context.measureText(text).width;
}
