import type { ReactNode } from 'react';
import { hasEnded, type TournamentSummary } from '#contracts';
import { Byline } from '../shell/record-page.tsx';
import { Notice } from '../ui/notice.tsx';
import { RegionScope } from '../ui/region-name.ts';

interface RunSectionProps {
  title: string;
  run: Pick<TournamentSummary, 'id' | 'status' | 'started_at' | 'seed' | 'voided'>;
  children: ReactNode;
}

/** Tells apart the runs of a report, whose titles may be the same, by the start of their ids. */
export function runNameOf(id: string): string {
  return `run ${id.slice(0, 8)}`;
}

/** One tournament's or exam's part of the report, which says so if the run is void or unfinished. */
export function RunSection({ title, run, children }: RunSectionProps): ReactNode {
  const name = runNameOf(run.id);
  return (
    <section aria-label={`${title}, ${name}`} className="space-y-5 pt-2">
      <div className="break-after-avoid text-muted">
        <h2 className="text-lg font-semibold tracking-tight text-ink wrap-anywhere">{title}</h2>
        <Byline since={run.started_at} facts={[`seed ${run.seed}`, name]} status={run.status} />
      </div>
      {run.voided && <Notice tone="warn">This run is void. Its results count in no rating or score.</Notice>}
      {!hasEnded(run) && (
        <Notice tone="warn">
          This run had not ended when the report was written, so its figures are provisional.
        </Notice>
      )}
      <RegionScope value={name}>{children}</RegionScope>
    </section>
  );
}
