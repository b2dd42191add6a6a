import { type ReactNode, useState } from 'react';
import type { TurnAttempt } from '#contracts';
import { useWholeAttempt } from '../client/queries.ts';
import { Badge } from '../ui/badge.tsx';
import { Disclosure } from '../ui/controls.tsx';
import { Facts } from '../ui/facts.tsx';
import { formatCost, formatDuration, formatTokens } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { FAULT_NAMES } from './wording.ts';

interface AttemptViewProps {
  matchId: string;
  attempt: TurnAttempt;
  /** The attempt's number, for its heading. Null, for no heading, if it was the turn's only attempt and its move was played. */
  number: number | null;
}

export function AttemptView({ matchId, attempt, number }: AttemptViewProps): ReactNode {
  const { prompt, reasoning, stderr, fault, model } = attempt;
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
      <Facts facts={facts} look="inline" className="flex flex-wrap gap-x-5 gap-y-1 pb-0.5 text-xs" />
      {reasoning !== undefined && <Reasoning matchId={matchId} attempt={attempt} />}
      <Disclosure label="Reply" open>
        <AttemptText matchId={matchId} attempt={attempt} field="reply" />
      </Disclosure>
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

/** The reasoning is rendered only when the user expands it, because it can be megabytes long. */
function Reasoning(props: Omit<AttemptTextProps, 'field'>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <Disclosure label="Reasoning" onToggle={setOpen}>
      {isOpen && <AttemptText {...props} field="reasoning" />}
    </Disclosure>
  );
}

interface AttemptTextProps extends Omit<AttemptViewProps, 'number'> {
  field: 'reply' | 'reasoning';
}

function AttemptText(props: AttemptTextProps): ReactNode {
  const { attempt, field } = props;
  return attempt.abridged?.includes(field) ? <LongText {...props} /> : <Text text={attempt[field] ?? ''} />;
}

function LongText({ matchId, attempt, field }: AttemptTextProps): ReactNode {
  return (
    <Loaded query={useWholeAttempt(matchId, attempt.id)} what={`the ${field}`}>
      {(whole) => (
        <>
          <Text text={(whole ?? attempt)[field] ?? ''} />
          {(whole ?? attempt).abridged && (
            <p className="pt-1 text-xs text-warn">Only the start of this text could be found.</p>
          )}
        </>
      )}
    </Loaded>
  );
}

function Verbatim({ label, text, open }: { label: string; text: string; open?: boolean }): ReactNode {
  return (
    <Disclosure label={label} open={open}>
      <Text text={text} />
    </Disclosure>
  );
}

/** Shows an agent's output as plain text, never as HTML or Markdown. */
function Text({ text }: { text: string }): ReactNode {
  return (
    <pre className="max-h-80 overflow-y-auto rounded-lg bg-sunken px-3 py-2.5 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
      {text.trim() === '' ? <span className="font-sans text-muted italic">Empty</span> : text}
    </pre>
  );
}
