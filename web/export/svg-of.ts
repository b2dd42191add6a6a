/**
 * Copies a figure, as the browser has laid it out, into a standalone SVG. Boxes become rectangles, text stays text, and
 * nested SVG is copied with its styles as attributes. So a figure is drawn only once, by its component, in HTML or SVG.
 */
const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
const FONTS = 'Inter, Helvetica, Arial, sans-serif';
const COLOUR_PROPERTIES = ['fill', 'stroke', 'stop-color'];
const SHAPE_PROPERTIES = ['opacity', 'font-size', 'font-weight'];

type Attributes = Record<string, string | number>;

export function svgOf(figure: HTMLElement, title: string): string {
  const { x, y, width, height } = figure.getBoundingClientRect();
  const size = { width: Math.max(width, figure.scrollWidth), height };
  const svg = create('svg', { ...size, viewBox: `0 0 ${size.width} ${height}`, 'font-family': FONTS });
  const drawing = create('g', { transform: `translate(${-x} ${-y})` });
  drawing.append(...draw(figure));
  svg.append(create('title', {}, title), create('rect', { ...size, fill: '#fff' }), drawing);
  // XML cannot hold most control characters, which a model's name might.
  return new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\ufffe\uffff]/gu, ' ');
}

function draw(element: Element): Element[] {
  const isShown = element.checkVisibility({ visibilityProperty: true });
  if (!isShown || element.matches('.sr-only, [data-unsaved]')) return [];
  if (element instanceof SVGSVGElement) return [copySvg(element)];
  const style = getComputedStyle(element);
  const isCollapsed = element instanceof HTMLDetailsElement && !element.open;
  const children = [...element.childNodes].flatMap((child) => {
    if (child instanceof Element) return draw(child);
    return child instanceof Text && !isCollapsed ? drawText(child, style) : [];
  });
  const box = element.getBoundingClientRect();
  return [...drawBackground(box, style), ...children, ...drawBorder(box, style)];
}

function radiusOf({ width, height }: DOMRect, style: CSSStyleDeclaration): number {
  return Math.min(Number.parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
}

function drawBackground(box: DOMRect, style: CSSStyleDeclaration): Element[] {
  const { x, y, width, height } = box;
  const fill = paint('fill', style.backgroundColor);
  return fill.fill === 'none'
    ? []
    : [create('rect', { x, y, width, height, rx: radiusOf(box, style), ...fill })];
}

/** Draws a border that runs all round a box, or only along its top. */
function drawBorder(box: DOMRect, style: CSSStyleDeclaration): Element[] {
  const { x, y, width, height } = box;
  const border = Number.parseFloat(style.borderTopWidth);
  if (border === 0) return [];
  const stroke = { ...paint('stroke', style.borderTopColor), 'stroke-width': border };
  if (style.borderLeftWidth !== style.borderTopWidth)
    return [create('line', { x1: x, x2: x + width, y1: y, y2: y, ...stroke })];
  const inset = { x: x + border / 2, y: y + border / 2, width: width - border, height: height - border };
  return [create('rect', { ...inset, rx: radiusOf(box, style), fill: 'none', ...stroke })];
}

/** Draws each line of a text. `textLength` keeps a line's width where the reader has another font. */
function drawText(node: Text, style: CSSStyleDeclaration): Element[] {
  const font = {
    'font-size': style.fontSize,
    'font-weight': style.fontWeight,
    ...paint('fill', style.color),
  };
  return linesOf(node).map(({ text, left, right, middle }) => {
    // The baseline lies about 0.36 em below the middle of a line.
    const place = { x: left, y: middle + 0.36 * Number.parseFloat(style.fontSize), textLength: right - left };
    return create('text', { ...place, lengthAdjust: 'spacingAndGlyphs', ...font }, text.trim());
  });
}

interface Line {
  text: string;
  left: number;
  right: number;
  middle: number;
}

/** Finds where the browser has wrapped a text, by measuring each character. */
function linesOf(node: Text): Line[] {
  const lines: Line[] = [];
  const range = document.createRange();
  for (const { 0: spaced, index } of node.data.matchAll(/\S\s*/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + spaced.trimEnd().length);
    const { left, right, top, height } = range.getBoundingClientRect();
    const middle = top + height / 2;
    const line = lines.at(-1);
    if (line && Math.abs(line.middle - middle) < 1) Object.assign(line, { text: line.text + spaced, right });
    else lines.push({ text: spaced, left, right, middle });
  }
  return lines;
}

function copySvg(original: SVGSVGElement): Element {
  const { x, y, width, height } = original.getBoundingClientRect();
  return setAttributes(copyShape(original), { x, y, width, height });
}

function copyShape(original: Element): Element {
  const style = getComputedStyle(original);
  // A link to one of the dashboard's pages would lead nowhere, so it becomes a plain group.
  const isLink = original.localName === 'a';
  const copy = create(isLink ? 'g' : original.localName, {});
  for (const { name, value } of isLink ? [] : original.attributes)
    if (!/^(class|style|role|aria-.*)$/.test(name)) copy.setAttribute(name, value);
  for (const name of SHAPE_PROPERTIES) copy.setAttribute(name, style.getPropertyValue(name));
  for (const name of COLOUR_PROPERTIES) setAttributes(copy, paint(name, style.getPropertyValue(name)));
  if (original instanceof SVGPolylineElement) setAttributes(copy, unstretched(original));
  for (const child of original.childNodes)
    copy.append(child instanceof Element ? copyShape(child) : (child.textContent ?? ''));
  return copy;
}

/** A line's points in pixels, so that its stroke stays even in a stretched SVG. Some programs ignore `vector-effect`. */
function unstretched(line: SVGPolylineElement): Attributes {
  const { a: scaleX, d: scaleY } = line.getCTM() ?? new DOMMatrix();
  const points = [...line.points].map(({ x, y }) => `${x * scaleX},${y * scaleY}`);
  return { points: points.join(' '), transform: `scale(${1 / scaleX} ${1 / scaleY})` };
}

const pixel = document.createElement('canvas').getContext('2d', { willReadFrequently: true });

/** A colour as hexadecimal with a separate opacity, since few programs but browsers read `oklab()` or `rgba()`. */
function paint(property: string, colour: string): Attributes {
  if (!pixel || colour === 'none' || colour.startsWith('url('))
    return { [property]: colour.replaceAll('"', '') };
  const bytesOf = (css: string): number[] => {
    pixel.clearRect(0, 0, 1, 1);
    pixel.fillStyle = css;
    pixel.fillRect(0, 0, 1, 1);
    return [...pixel.getImageData(0, 0, 1, 1).data];
  };
  const [red = 0, green = 0, blue = 0, alpha = 0] = bytesOf(colour);
  if (alpha === 0) return { [property]: 'none' };
  const hex = [red, green, blue].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  return { [property]: `#${hex}`, [`${property.replace('-color', '')}-opacity`]: alpha / 255 };
}

function create(name: string, attributes: Attributes, text = ''): Element {
  const element = document.createElementNS(SVG_NAMESPACE, name);
  element.textContent = text;
  return setAttributes(element, attributes);
}

function setAttributes(element: Element, attributes: Attributes): Element {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, String(typeof value === 'number' ? Number(value.toFixed(2)) : value));
  return element;
}
