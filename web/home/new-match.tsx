import { useNavigate, useSearch } from '@tanstack/react-router';
import { type ReactNode, useId, useState } from 'react';
import { HUMAN, type Player, type RosterEntry, UNRATED_REASONS, whyOptionsAreUnrated } from '#contracts';
import { Board, ColumnNumbers } from '../board/board.tsx';
import { Disc } from '../board/disc.tsx';
import { NoAgents } from '../roster/no-agents.tsx';
import { pairingOf, readOpening, readTimeoutMs } from '../start/match-input.ts';
import { useStartAndOpenMatch } from '../start/use-start-match.ts';
import { Disclosure, Form, Select, StartButton, TextField } from '../ui/controls.tsx';
import { IconButton } from '../ui/icon.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { Notice } from '../ui/notice.tsx';

export function NewMatch({ roster }: { roster: RosterEntry[] }): ReactNode {
  const wanted = useSearch({ from: '/' });
  const playable = roster.filter((agent) => agent.available).map((agent) => agent.id);
  const pairing = pairingOf(playable, wanted.a, wanted.b);
  if (pairing) return <MatchForm roster={roster} a={pairing[0]} b={pairing[1]} />;
  return <NoAgents action={<ButtonLink to="/roster">See the roster</ButtonLink>} />;
}

function MatchForm({ roster, a, b }: { roster: RosterEntry[]; a: string; b: string }): ReactNode {
  const navigate = useNavigate({ from: '/' });
  const launch = useStartAndOpenMatch();

  const [openingText, setOpeningText] = useState('');
  const [timeoutText, setTimeoutText] = useState('');
  const [isUnrated, setUnrated] = useState(false);
  const opening = readOpening(openingText);
  const timeout = readTimeoutMs(timeoutText);
  const start = opening.ok &&
    timeout.ok && {
      agent_a: a,
      agent_b: b,
      opening: opening.value,
      move_timeout_ms: timeout.value,
      rated: isUnrated ? false : undefined,
    };
  const whyUnrated = [a, b].includes(HUMAN.id)
    ? UNRATED_REASONS.human
    : start && whyOptionsAreUnrated({ ...start, rated: undefined });
  const pick = (search: { a: string; b: string }): void =>
    void navigate({ search, replace: true, resetScroll: false });
  return (
    <Form className="space-y-4 p-4" onSubmit={() => start && launch.mutate(start)}>
      <div>
        <AgentPicker player="X" roster={roster} id={a} onPick={(id) => pick({ a: id, b })} />
        <div className="flex items-center gap-2 py-1 before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
          <IconButton
            icon="swap"
            label="Swap sides"
            className="rotate-90"
            onClick={() => pick({ a: b, b: a })}
          />
        </div>
        <AgentPicker player="O" roster={roster} id={b} onPick={(id) => pick({ a, b: id })} />
      </div>
      <Disclosure label="Opening and timeout">
        <div className="space-y-3 pt-1">
          <TextField
            label="Opening"
            hint="Columns played before the agents take over."
            placeholder="None, or such as 3 3 4"
            inputMode="numeric"
            value={openingText}
            problem={opening.ok ? undefined : opening.problem.detail}
            onChange={setOpeningText}
          />
          {opening.ok && opening.value && (
            <div className="mx-auto w-44">
              <Board moves={opening.value} still />
              <ColumnNumbers />
            </div>
          )}
          <TextField
            label="Seconds per move"
            hint="An agent that takes longer forfeits."
            placeholder="Each agent's own limit"
            inputMode="decimal"
            value={timeoutText}
            problem={timeout.ok ? undefined : timeout.problem.detail}
            onChange={setTimeoutText}
          />
        </div>
      </Disclosure>
      <UnratedBox isTicked={isUnrated} forcedBy={whyUnrated || undefined} onChange={setUnrated} />
      {roster.every((agent) => agent.kind === 'human' || !agent.available) && (
        <Notice tone="warn">
          No agent can play until a runner is up. <code>agora status</code> shows whether one is.
        </Notice>
      )}
      {launch.error && <Notice tone="bad">{launch.error.message}</Notice>}
      <StartButton signInTo="start a match" disabled={!start || launch.isPending}>
        Start match
      </StartButton>
    </Form>
  );
}

interface UnratedBoxProps {
  isTicked: boolean;
  /** Why the match is unrated whatever the user ticks. */
  forcedBy?: string;
  onChange: (isTicked: boolean) => void;
}

function UnratedBox({ isTicked, forcedBy, onChange }: UnratedBoxProps): ReactNode {
  return (
    <label className="flex items-start gap-2.5">
      <input
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 accent-accent"
        checked={isTicked || forcedBy !== undefined}
        disabled={forcedBy !== undefined}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        Unrated
        <span className="block text-xs text-muted">{forcedBy ?? 'Keeps this match out of the ratings.'}</span>
      </span>
    </label>
  );
}

interface AgentPickerProps {
  player: Player;
  roster: RosterEntry[];
  id: string;
  onPick: (id: string) => void;
}

function AgentPicker({ player, roster, id, onPick }: AgentPickerProps): ReactNode {
  const selectId = useId();
  const options = roster.map(
    ({ id, available }) => [id, available ? id : `${id} (cannot play)`, !available] as const,
  );
  return (
    <div className="grid grid-cols-[auto_minmax(0,1fr)] items-center gap-x-3 gap-y-1.5">
      <label htmlFor={selectId} className="caption col-start-2">
        {player === 'X' ? 'Moves first' : 'Moves second'}
      </label>
      <Disc player={player} className="size-9" />
      <Select id={selectId} value={id} onChange={onPick} options={options} className="font-semibold" />
      <p className="col-start-2 text-xs text-muted wrap-anywhere">
        {roster.find((agent) => agent.id === id)?.description}
      </p>
    </div>
  );
}
