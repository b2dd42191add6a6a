/** The HTML around a report's data, with the script and stylesheet that `npm run build` makes from web/report/. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ReportRecordName } from '#contracts';
import { packageRoot } from '#kit';
import { httpError } from '../http/problems.ts';

const BUILT_VIEWER = join(packageRoot, 'dist', 'report');

/** The HTML before and after the records. */
export interface PageFrame {
  start: string;
  end: string;
}

export async function readPageFrame(): Promise<PageFrame> {
  const [code, styles, licences] = await Promise.all([
    readBuilt('report.js'),
    readBuilt('report.css'),
    readBuilt('licences.txt'),
  ]);
  // In an inline script, the HTML parser acts on these two sequences and replaces NUL, even inside a string.
  const script = code.replace(/<(?=\/script|!--)/gi, '\\x3C').replaceAll('\0', '\\x00');
  const policy = [
    "default-src 'none'",
    `script-src '${hashOf(script)}'`,
    `style-src '${hashOf(styles)}'`,
    'font-src data:',
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return {
    start: `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>Agora report</title>
<style>${styles}</style>
</head>
<body>
<div id="root"></div>
<noscript>This report needs JavaScript. Open the file in a browser.</noscript>
`,
    end: `<script>${script}</script>
<template id="licences">${licences.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</template>
</body>
</html>
`,
  };
}

/** One record, as an element that the browser does not run. With `<` escaped, no text in it can end the element. */
export function recordElement(name: ReportRecordName, record: unknown): string {
  const json = JSON.stringify(record).replaceAll('<', '\\u003c');
  return `<script type="application/json" data-record="${name}">${json}</script>\n`;
}

function readBuilt(name: string): Promise<string> {
  return readFile(join(BUILT_VIEWER, name), 'utf8').catch(() => {
    throw httpError(503, "The report's viewer is not built. Run `npm run build`.");
  });
}

function hashOf(text: string): string {
  return `sha256-${createHash('sha256').update(text).digest('base64')}`;
}
