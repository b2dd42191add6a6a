import type { ReactNode } from 'react';
import type { PaperFormat } from '#contracts';
import { DownloadGroup } from './export-menu.tsx';
import { textUrl } from './text-url.ts';

const FILES = [
  { format: 'latex', name: 'LaTeX', extension: 'tex', mediaType: 'text/x-tex' },
  { format: 'markdown', name: 'Markdown', extension: 'md', mediaType: 'text/markdown' },
  { format: 'csv', name: 'CSV', extension: 'csv', mediaType: 'text/csv' },
] as const;

interface PaperDownloadsProps {
  name: string;
  tableIn: (format: PaperFormat) => string;
}

/** The export menu's downloads of one table, in each format for a paper. */
export function PaperDownloads({ name, tableIn }: PaperDownloadsProps): ReactNode {
  const files = FILES.map((file) => ({
    name: file.name,
    saveAs: `${name.toLowerCase()}.${file.extension}`,
    href: textUrl(`${tableIn(file.format)}\n`, file.mediaType),
  }));
  return <DownloadGroup name={name} note="A table for a paper, with intervals and costs." files={files} />;
}
