import type { ReactNode } from 'react';
import type { RoleOffer } from '#contracts';
import { Badge } from '../../ui/badge.tsx';
import { Notice } from '../../ui/notice.tsx';
import { TextWithCode } from '../common/labels.tsx';
import { ROLE_NAMES } from '../common/wording.ts';

const DRIVER_NAMES = { sdk: 'Agent SDK', api: 'API' };

/** Which model fills each role, and what to do about those that cannot run or have no price. */
export function Roles({ offers }: { offers: RoleOffer[] }): ReactNode {
  const problems = new Set(offers.flatMap(({ problem }) => problem ?? []));
  const unpriced = new Set(
    offers.flatMap(({ problem, hasPrice, model }) => (problem || hasPrice ? [] : model)),
  );
  return (
    <section aria-label="Models" className="space-y-2">
      <h3 className="caption">Models</h3>
      <dl className="space-y-1 rounded-lg border border-line px-3 py-2">
        {offers.map(({ role, model, engine, hasPrice, problem }) => (
          <div key={role} className="flex min-h-5.5 items-center gap-2">
            <dt className="w-22 shrink-0 text-muted">{ROLE_NAMES[role]}</dt>
            <dd className="flex min-w-0 grow items-center justify-between gap-2">
              <span title={model} className="truncate font-medium">
                {model || '–'}
              </span>
              {problem ? (
                <Badge tone="bad">Cannot run</Badge>
              ) : hasPrice ? (
                <span className="shrink-0 text-xs text-muted">{DRIVER_NAMES[engine]}</span>
              ) : (
                <Badge tone="warn">No price</Badge>
              )}
            </dd>
          </div>
        ))}
      </dl>
      {[...problems].map((problem) => (
        <Notice key={problem} tone="bad">
          <TextWithCode text={problem} />
        </Notice>
      ))}
      {unpriced.size > 0 && (
        <Notice tone="warn">
          With no price for {[...unpriced].join(' or ')}, a budget in dollars is refused. Leave the budget
          empty, and only the token limit caps the spending. Or give its agent a <code>price</code> in{' '}
          <code>agora.yaml</code>.
        </Notice>
      )}
    </section>
  );
}
