import { type PropsWithChildren, type ReactNode, useId, useRef } from 'react';
import { type ExportQuery, queryString } from '#contracts';
import { Button } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { SignInLink, useNeedsSignIn } from '../ui/sign-in-link.tsx';

const MENU_WIDTH_PX = 344;
const GAP_PX = 8;

const POSITION_ROWS = {
  rows: 'positions',
  name: 'Positions',
  note: "Each column's exact value, for training.",
} as const;

const MATCH_ROWS = [
  { rows: 'matches', name: 'Matches', note: 'A row for each match, with its result and cost.' },
  { rows: 'turns', name: 'Turns', note: 'Move by move, with replies and grades.' },
  POSITION_ROWS,
] as const;

const EXAM_ROWS = [
  { rows: 'answers', name: 'Answers', note: 'A row for each answer, with its position and reply.' },
  POSITION_ROWS,
] as const;

const FORMATS = [
  { format: 'csv', name: 'CSV' },
  { format: 'jsonl', name: 'JSON Lines' },
  { format: 'parquet', name: 'Parquet' },
] as const;

type ExportFilters = Pick<ExportQuery, 'agent' | 'status'> & { tournament?: string; exam?: string };

/** A button with a menu of downloads. As a native popover, no panel clips it and the browser handles Escape and focus. */
export function ExportMenu({ filters, children }: PropsWithChildren<{ filters: ExportFilters }>): ReactNode {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const needsSignIn = useNeedsSignIn();
  const place = (): void => {
    if (!button.current || !menu.current) return;
    const { right, bottom } = button.current.getBoundingClientRect();
    menu.current.style.left = `${Math.max(GAP_PX, right - MENU_WIDTH_PX)}px`;
    menu.current.style.top = `${bottom + window.scrollY + GAP_PX}px`;
  };
  return (
    <>
      <Button ref={button} popoverTarget={id} onClick={place}>
        Export
        <Icon name="down" className="size-4 text-muted" />
      </Button>
      <div
        ref={menu}
        id={id}
        popover="auto"
        role="dialog"
        aria-label="Export"
        style={{ width: MENU_WIDTH_PX }}
        className="card absolute inset-auto divide-y divide-line border-edge text-ink shadow-lg"
      >
        {children}
        {needsSignIn ? (
          <div className="space-y-3 p-4">
            <p className="text-muted">Exports hold replies and configurations, so they need the token.</p>
            <SignInLink className="button button-primary">Sign in to export</SignInLink>
          </div>
        ) : (
          <Downloads filters={filters} />
        )}
      </div>
    </>
  );
}

function Downloads({ filters }: { filters: ExportFilters }): ReactNode {
  const { agent, tournament, exam, status } = filters;
  const scope = [
    status ? `Only ${status} matches` : 'All matches',
    agent && `of ${agent}`,
    tournament && 'in this tournament',
  ];
  return (
    <>
      <p className="caption px-4 py-2.5 wrap-anywhere">
        {exam ? 'This exam' : scope.filter(Boolean).join(' ')}
      </p>
      {(exam ?? tournament) && !agent && !status && <ReportDownloads run={{ tournament, exam }} />}
      {(exam ? EXAM_ROWS : MATCH_ROWS).map(({ rows, name, note }) => (
        <DownloadGroup
          key={rows}
          name={name}
          note={note}
          files={FORMATS.map(({ format, name }) => ({
            name,
            href: `/api/export${queryString({ rows, format, agent, tournament, exam, status })}`,
          }))}
        />
      ))}
    </>
  );
}

function ReportDownloads({ run }: { run: { tournament?: string; exam?: string } }): ReactNode {
  const files = [
    { name: 'HTML', href: `/api/report${queryString(run)}` },
    { name: 'HTML with replies', href: `/api/report${queryString({ ...run, replies: 'true' })}` },
  ];
  return <DownloadGroup name="Report" note="One offline file to share, with its figures." files={files} />;
}

interface DownloadGroupProps {
  name: string;
  note: string;
  /** The download links. `saveAs` is the file's name; without it, the server names the file. */
  files: { name: string; href: string; saveAs?: string }[];
}

export function DownloadGroup({ name, note, files }: DownloadGroupProps): ReactNode {
  return (
    <div className="px-4 py-3">
      <p className="font-semibold">{name}</p>
      <p className="text-xs text-muted">{note}</p>
      <div className="mt-2.5 flex gap-2">
        {files.map((file) => (
          <a
            key={file.name}
            download={file.saveAs ?? true}
            href={file.href}
            aria-label={`${name} as ${file.name}`}
            onClick={({ currentTarget }) => currentTarget.closest<HTMLElement>('[popover]')?.hidePopover()}
            className="button flex-1"
          >
            {file.name}
          </a>
        ))}
      </div>
    </div>
  );
}
