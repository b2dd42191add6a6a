import type { ReactNode } from 'react';
import type { TurnAttempt } from '#contracts';
import { Badge } from '../ui/badge.tsx';
import { Disclosure } from '../ui/controls.tsx';
import { formatCost, formatDuration, formatTokens } from '../ui/format.ts';
import { FAULT_NAMES } from './wording.ts';

interface AttemptViewProps {
  attempt: TurnAttempt;
  /** Null for a turn's only attempt, when it was played. */
  number: number | null;
}

export function AttemptView({ attempt, number }: AttemptViewProps): ReactNode {
  const { prompt, reply, stderr, fault, model } = attempt;
  const facts = {
    Latency: formatDuration(attempt.latency_ms),
    Tokens: formatTokens(attempt.tokens),
    Cost: formatCost(attempt.cost_usd),
    ...(model && { Model: model }),
  };
  return (
    <div className={`space-y-1.5 ${number === null ? '' : 'border-l-2 border-line pl-3'}`}>
      {number !== null && (
        <p className="flex items-center gap-2 font-medium">
          Attempt {number} <Verdict attempt={attempt} />
        </p>
      )}
      {fault && <p className="text-muted wrap-anywhere">{fault.message}</p>}
      <dl className="flex flex-wrap gap-x-5 gap-y-1 pb-0.5 text-xs">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name} className="flex gap-1.5">
            <dt className="text-muted">{name}</dt>
            <dd className="font-medium tabular-nums wrap-anywhere">{value}</dd>
          </div>
        ))}
      </dl>
      <Verbatim label="Reply" text={reply} open />
      {stderr && <Verbatim label="Stderr" text={stderr} open={fault !== null} />}
      {prompt === null ? (
        <p className="pt-1 text-xs text-muted">Built-in bots and people are given no prompt.</p>
      ) : (
        <Verbatim label="Prompt" text={prompt} />
      )}
    </div>
  );
}

function Verdict({ attempt: { fault, outcome } }: { attempt: TurnAttempt }): ReactNode {
  if (fault) return <Badge tone="warn">{FAULT_NAMES[fault.kind]}</Badge>;
  return outcome === 'moved' ? <Badge tone="good">Played</Badge> : <Badge>Came too late</Badge>;
}

/** An agent's words, as text and nothing else. */
function Verbatim({ label, text, open }: { label: string; text: string; open?: boolean }): ReactNode {
  return (
    <Disclosure label={label} open={open}>
      <pre className="max-h-80 overflow-y-auto rounded-lg bg-sunken px-3 py-2.5 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
        {text.trim() === '' ? <span className="font-sans text-muted italic">Empty</span> : text}
      </pre>
    </Disclosure>
  );
}
