import { type ReactNode, useState } from 'react';
import { counted, type DeadLetter, type DeadLetterReason, LISTENERS } from '#contracts';
import { deadLetterPath, useDeadLetterAction } from '../client/system.ts';
import { Badge, Pulse, type Tone } from '../ui/badge.tsx';
import { Button, TextButton } from '../ui/controls.tsx';
import { formatDate } from '../ui/format.ts';
import { Notice, Placeholder } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';

const PAGE_SIZE = 10;

const REASONS: Record<DeadLetterReason, [Tone, string]> = {
  unreadable: ['warn', 'Unreadable'],
  failed: ['bad', 'Failed'],
  later_release: ['neutral', 'Later release'],
};

export function DeadLetterPanel({ messages }: { messages: DeadLetter[] }): ReactNode {
  const [shown, setShown] = useState(PAGE_SIZE);
  const action = useDeadLetterAction();
  const ids = messages.filter(({ consumer }) => consumer !== LISTENERS).map(({ id }) => id);
  const retryAll = (
    <TextButton
      className="disabled:opacity-50"
      disabled={action.isPending}
      onClick={() => action.mutate({ action: 'retry', ids })}
    >
      Try all {ids.length} again
    </TextButton>
  );
  return (
    <Panel title="Dead letters" aside={ids.length > 1 && retryAll}>
      {action.error && (
        <div className="px-4 pt-4">
          <Notice tone="bad">{action.error.message}</Notice>
        </div>
      )}
      {messages.length === 0 ? (
        <Placeholder icon="check" title="No dead letters">
          A message that a service cannot read, or always fails on, is kept here, so that it does not block
          later messages.
        </Placeholder>
      ) : (
        <ul className="divide-y divide-line">
          {messages.slice(0, shown).map((message) => (
            <Message key={message.id} message={message} />
          ))}
        </ul>
      )}
      {messages.length > shown && (
        <div className="border-t border-line px-4 py-3">
          <TextButton onClick={() => setShown(2 * shown)}>Show more of the {messages.length}</TextButton>
        </div>
      )}
    </Panel>
  );
}

function Message({ message }: { message: DeadLetter }): ReactNode {
  const { id, subject, reason, error, status, retries, size_bytes, set_aside_at } = message;
  const [tone, label] = REASONS[reason];
  return (
    <li aria-label={id} className="space-y-2 px-4 py-3">
      <div className="flex items-start justify-between gap-3">
        <h3 className="min-w-0 font-medium wrap-anywhere">{id}</h3>
        {status === 'retrying' ? (
          <Badge tone="accent">
            <Pulse /> Retrying
          </Badge>
        ) : (
          <Badge tone={tone}>{label}</Badge>
        )}
      </div>
      <p className="text-xs text-muted wrap-anywhere">
        {subject}
        <br />
        {formatDate(set_aside_at)} · {counted(size_bytes, 'byte')}
        {retries > 0 && ` · failed ${counted(retries, 'more time')}`}
      </p>
      <pre className="rounded-lg bg-sunken px-3 py-2 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
        {error}
      </pre>
      <Actions message={message} />
    </li>
  );
}

function Actions({ message: { id, consumer, status } }: { message: DeadLetter }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const { mutate, isPending, error } = useDeadLetterAction();
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {isAsking ? (
          <Button
            className="text-bad"
            disabled={isPending}
            onClick={() => mutate({ action: 'drop', ids: [id] })}
          >
            Drop it permanently
          </Button>
        ) : (
          <>
            {consumer !== LISTENERS && (
              <Button
                disabled={isPending || status === 'retrying'}
                onClick={() => mutate({ action: 'retry', ids: [id] })}
              >
                Try again
              </Button>
            )}
            <a href={`${deadLetterPath(id)}/bytes`} download className="button">
              Download
            </a>
          </>
        )}
        <Button onClick={() => setAsking(!isAsking)}>{isAsking ? 'Keep' : 'Drop'}</Button>
      </div>
      {error && <Notice tone="bad">{error.message}</Notice>}
    </>
  );
}
