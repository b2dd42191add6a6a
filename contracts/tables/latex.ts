/**
 * A LaTeX table that fits a one-column `article`. Long text wraps, and columns that do not fit go into further panels
 * below the first. Scaling the table down instead would make its type too small to read.
 */
import { type FilledColumn, oneLine, rowsOf } from './cells.ts';
import { panelsOf } from './panels.ts';

/** Widths are in points of `\scriptsize` in a 10 pt article, whose text is 345 pt wide. The rest allows for other fonts. */
const MAX_PANEL_PT = 340;
const MAX_TEXT_PT = 90;
const FONT_PT = 7;
const COLUMN_GAP_PT = 6;
/** The most lines of panels that fit on a page below a long caption. */
const MAX_LINES_IN_FLOAT = 36;
/** A panel's rules, headings and the space above it, in lines. */
const PANEL_HEAD_LINES = 4;

const LATEX_WORDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '†': '\\textsuperscript{\\dag}',
  '‡': '\\textsuperscript{\\ddag}',
  '–': '--',
  '≥': '$\\geq$',
};

export function latexTable(columns: readonly FilledColumn[], caption: string): string {
  const panels = panelsOf(columns, columnWidthOf, MAX_PANEL_PT);
  const tabulars = panels.map(tabularOf);
  const lines = panels.reduce((sum, panel) => sum + linesOf(panel), 0);
  const floats =
    lines <= MAX_LINES_IN_FLOAT
      ? [floatOf(caption, tabulars.join('\n  \\par\\medskip\n'))]
      : tabulars.map((tabular, index) =>
          floatOf(index ? 'The previous table, continued.' : caption, tabular),
        );
  return ['% Needs \\usepackage{booktabs}', ...floats].join('\n');
}

function floatOf(caption: string, body: string): string {
  return [
    '\\begin{table*}',
    `  \\centering\\sloppy\\scriptsize\\setlength{\\tabcolsep}{${COLUMN_GAP_PT / 2}pt}`,
    `  \\caption{${caption
      .split(' ')
      .map((word) => (isLong(word) ? breakable : latexText)(word))
      .join(' ')}}\\smallskip`,
    body,
    '\\end{table*}',
  ].join('\n');
}

function tabularOf(columns: readonly FilledColumn[]): string {
  const [head, ...body] = rowsOf(columns).map(
    (cells) =>
      `    ${cells.map((cell, at) => (columns[at]?.isText ? wrapped : latexText)(cell)).join(' & ')} \\\\`,
  );
  return [
    `  \\begin{tabular}{${columns.map(({ isText }) => (isText ? 'l' : 'r')).join('')}}`,
    '    \\toprule',
    head,
    '    \\midrule',
    ...body,
    '    \\bottomrule',
    '  \\end{tabular}',
  ].join('\n');
}

function linesOf(panel: readonly FilledColumn[]): number {
  const heights = rowsOf(panel).map((cells) => Math.max(...cells.map((cell) => widthOf(cell) / MAX_TEXT_PT)));
  return heights.slice(1).reduce((sum, height) => sum + Math.ceil(height), PANEL_HEAD_LINES);
}

function columnWidthOf({ heading, cells, isText }: FilledColumn): number {
  const widest = Math.max(...[heading, ...cells].map(widthOf));
  return COLUMN_GAP_PT + (isText ? Math.min(widest, MAX_TEXT_PT) : widest);
}

/** An upper bound on the width of the text in Computer Modern. */
function widthOf(text: string): number {
  const emsOf = (character: string): number => {
    if (/[ .,:;!'()[\]fijlrst-]/.test(character)) return 0.46;
    if (/[\d/aceoz_–†‡]/.test(character)) return 0.58;
    if (/[a-ln-vx-z]/.test(character)) return 0.64;
    return /[MW]/.test(character) ? 1.16 : 0.94;
  };
  return FONT_PT * [...text].reduce((sum, character) => sum + emsOf(character), 0);
}

function isLong(text: string): boolean {
  return widthOf(text) > MAX_TEXT_PT;
}

function wrapped(text: string): string {
  return isLong(text)
    ? `\\parbox[t]{${MAX_TEXT_PT}pt}{\\raggedright ${breakable(text)}\\strut}`
    : latexText(text);
}

/** Lets a name break after punctuation, and within a run that is too long for a line, such as a hash. */
function breakable(text: string): string {
  const pieces = text.match(/[\p{L}\p{N}]{1,9}[^\p{L}\p{N}]?|./gsu) ?? [];
  return pieces.map(latexText).join('\\allowbreak{}');
}

function latexText(text: string): string {
  return oneLine(text).replace(/[\\~^<>|†‡–≥&%$#_{}]|-(?=-)/g, (found) =>
    found === '-' ? '-{}' : (LATEX_WORDS[found] ?? `\\${found}`),
  );
}
