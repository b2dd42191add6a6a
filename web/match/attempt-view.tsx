import { type ReactNode, useState } from 'react';
import type { Attempt, TurnAttempt } from '#contracts';
import { fetchWholeAttempt, useWholeAttempt } from '../client/queries.ts';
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
  const { fault } = attempt;
  return (
    <div className={`space-y-1.5 ${number === null ? '' : 'border-l-2 border-line pl-3'}`}>
      {number !== null && (
        <p className="flex items-center gap-2 font-medium">
          Attempt {number} <Verdict attempt={attempt} />
        </p>
      )}
      {fault && <p className="text-muted wrap-anywhere">{fault.message}</p>}
      <AttemptDetails
        attempt={attempt}
        isStderrOpen={fault !== null}
        fetchWhole={() => fetchWholeAttempt(matchId, attempt.id)}
      />
    </div>
  );
}

interface AttemptProps {
  attempt: Attempt;
  /** Fetches the attempt again with its texts unabridged. */
  fetchWhole: () => Promise<Attempt | null>;
}

/** The figures and texts of one call, in a match or in an exam. */
export function AttemptDetails({
  isStderrOpen,
  ...props
}: AttemptProps & { isStderrOpen: boolean }): ReactNode {
  const { prompt, reasoning, stderr, model, latency_ms, tokens, cost_usd } = props.attempt;
  const facts = {
    Latency: formatDuration(latency_ms),
    Tokens: formatTokens(tokens),
    Cost: formatCost(cost_usd),
    ...(model && { Model: model }),
  };
  return (
    <>
      <Facts facts={facts} look="inline" className="flex flex-wrap gap-x-5 gap-y-1 pb-0.5 text-xs" />
      {reasoning !== undefined && <Reasoning {...props} />}
      <Disclosure label="Reply" open>
        <AttemptText {...props} field="reply" />
      </Disclosure>
      {stderr && <Verbatim label="Stderr" text={stderr} open={isStderrOpen} />}
      {prompt === null ? (
        <p className="pt-1 text-xs text-muted">Built-in bots and people are given no prompt.</p>
      ) : (
        <Verbatim label="Prompt" text={prompt} />
      )}
    </>
  );
}

function Verdict({ attempt: { fault, outcome } }: { attempt: TurnAttempt }): ReactNode {
  if (fault) return <Badge tone="warn">{FAULT_NAMES[fault.kind]}</Badge>;
  return outcome === 'moved' ? <Badge tone="good">Played</Badge> : <Badge>Came too late</Badge>;
}

/** The reasoning is rendered only when the user expands it, because it can be megabytes long. */
function Reasoning(props: AttemptProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <Disclosure label="Reasoning" onToggle={setOpen}>
      {isOpen && <AttemptText {...props} field="reasoning" />}
    </Disclosure>
  );
}

interface AttemptTextProps extends AttemptProps {
  field: 'reply' | 'reasoning';
}

function AttemptText(props: AttemptTextProps): ReactNode {
  const { attempt, field } = props;
  return attempt.abridged?.includes(field) ? <LongText {...props} /> : <Text text={attempt[field] ?? ''} />;
}

function LongText({ attempt, fetchWhole, field }: AttemptTextProps): ReactNode {
  return (
    <Loaded query={useWholeAttempt(attempt.id, fetchWhole)} what={`the ${field}`}>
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
