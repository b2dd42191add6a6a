import type { ReactNode } from 'react';
import { costText, type MatchDetail, type Turn, usageBySide } from '#contracts';
import { Disc } from '../board/disc.tsx';
import { useMatchDetail, useSession } from '../client/queries.ts';
import { type LiveMatch, rejectionsAt } from '../live/live-match.ts';
import { formatTokens, formatTotal } from '../ui/format.ts';
import { Loaded, Skeleton } from '../ui/loaded.tsx';
import { Placeholder } from '../ui/notice.tsx';
import { Panel } from '../ui/page.tsx';
import { SignInLink } from '../ui/sign-in-link.tsx';
import { AttemptView } from './attempt-view.tsx';

/** Shows the prompts and replies of the move that led to this position, and those of a last turn that produced no move. */
export function TurnPanel({ match, ply }: { match: LiveMatch; ply: number }): ReactNode {
  const session = useSession();
  const isOpenTurn =
    ply === match.moves.length && (rejectionsAt(match, ply).length > 0 || match.status === 'cancelled');
  const plies = [...(isOpenTurn ? [ply] : []), ...(ply > match.opening.length ? [ply - 1] : [])];
  const shown = { match, plies };
  return (
    <Panel title="Prompts and replies">
      {plies.length === 0 ? (
        <p className="p-4 text-muted">
          {ply === 0
            ? 'What each agent was asked and answered shows here, move by move.'
            : 'This move is part of the opening, so no agent was asked.'}
        </p>
      ) : (
        <Loaded query={session} what="your session">
          {({ operator }) => (operator ? <Turns {...shown} /> : <Locked {...shown} />)}
        </Loaded>
      )}
    </Panel>
  );
}

interface TurnsProps {
  match: LiveMatch;
  plies: number[];
}

function Locked({ match, plies }: TurnsProps): ReactNode {
  const reasons = new Set(plies.flatMap((ply) => rejectionsAt(match, ply)).map(({ message }) => message));
  return (
    <>
      {[...reasons].map((reason) => (
        <p key={reason} className="border-b border-line px-4 py-2.5 text-warn">
          Rejected: {reason}
        </p>
      ))}
      <Placeholder
        icon="lock"
        title="For the operator only"
        action={<SignInLink>Sign in to read them</SignInLink>}
      >
        Prompts, raw replies and costs are private.
      </Placeholder>
    </>
  );
}

function hasCaughtUp(detail: MatchDetail, match: LiveMatch): boolean {
  if (detail.status !== 'playing') return true;
  const rejected = detail.turns.flatMap((turn) => turn.attempts).filter((attempt) => attempt.fault).length;
  return (
    match.status === 'playing' &&
    detail.moves.length >= match.moves.length &&
    rejected >= match.rejections.length
  );
}

function Turns({ match, plies }: TurnsProps): ReactNode {
  const query = useMatchDetail(match.id, (detail) => hasCaughtUp(detail, match));
  return (
    <Loaded query={query} what="prompts and replies">
      {(detail) => {
        const turns = plies.flatMap((ply) => detail?.turns.find((turn) => turn.ply === ply) ?? []);
        if (turns.length > 0) {
          // Key each turn by its place in the panel, not its ply, so that an expanded prompt stays expanded from move to move.
          return (
            <>
              {' '}
              {turns.map((turn) => (
                <TurnView key={plies.indexOf(turn.ply)} match={match} turn={turn} />
              ))}
              <MatchUsage turns={detail?.turns ?? []} />
            </>
          );
        }
        if (detail && hasCaughtUp(detail, match)) return <p className="p-4 text-muted">No agent answered.</p>;
        return query.error ? <p className="p-4 text-warn">{query.error.message}</p> : <Skeleton />;
      }}
    </Loaded>
  );
}

/** Each side's cost and tokens over the whole match. */
function MatchUsage({ turns }: { turns: Turn[] }): ReactNode {
  const sides = usageBySide(turns);
  if (sides.length === 0) return null;
  return (
    <section aria-label="Whole match" className="space-y-1.5 p-4 text-xs">
      <h3 className="caption">Whole match</h3>
      {sides.map(({ player, spend, tokens }) => (
        <p key={player} className="flex items-start gap-2 tabular-nums">
          <Disc player={player} />
          <span>
            <span className="text-muted">Cost</span> {costText(spend, formatTotal)}
            <span className="ml-4 text-muted">Tokens</span> {formatTokens(tokens)}
          </span>
        </p>
      ))}
    </section>
  );
}

function TurnView({ match, turn }: { match: LiveMatch; turn: Turn }): ReactNode {
  const { ply, player, agent, column, attempts } = turn;
  const noMove = match.status === 'playing' ? 'has not moved yet' : 'gave no move';
  return (
    <article aria-label={`Move ${ply + 1}`} className="space-y-3 border-line p-4 not-last:border-b">
      <h3 className="flex items-center gap-2">
        <Disc player={player} />
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className="font-semibold">{agent}</span>{' '}
          {column === null ? noMove : `played column ${column}`}
        </span>
        <span className="caption shrink-0">Move {ply + 1}</span>
      </h3>
      {[...attempts.entries()].map(([place, attempt]) => (
        <AttemptView
          key={place}
          matchId={match.id}
          attempt={attempt}
          number={attempts.length > 1 || column === null ? place + 1 : null}
        />
      ))}
    </article>
  );
}
