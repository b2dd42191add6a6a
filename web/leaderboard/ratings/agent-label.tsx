import type { ReactNode } from 'react';
import { Badge } from '../../ui/badge.tsx';
import { KIND_NAMES } from '../../ui/format.ts';
import { AgentLink } from '../../ui/links.tsx';
import type { RankedRating } from './ranking.ts';

export function AgentLabel({ entry }: { entry: RankedRating }): ReactNode {
  const { agent, aliases, config_id, kind, model, hasSiblings, provisional } = entry;
  return (
    <div className="min-w-0 font-normal normal-nums wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2">
        <AgentLink to={entry} className="link font-semibold">
          {agent}
        </AgentLink>
        {provisional && <ProvisionalBadge />}
      </div>
      <p className="text-xs text-muted">
        {[KIND_NAMES[kind], model].filter(Boolean).join(' · ')}
        {hasSiblings && (
          <>
            {' · '}
            <span title="Its configuration" className="font-mono whitespace-nowrap">
              {config_id}
            </span>
          </>
        )}
      </p>
      {aliases.length > 0 && <p className="text-xs text-muted">Also played as {aliases.join(', ')}</p>}
    </div>
  );
}

export function ProvisionalBadge(): ReactNode {
  return (
    <Badge tone="warn" title="Too few distinct games to say much">
      Provisional
    </Badge>
  );
}
