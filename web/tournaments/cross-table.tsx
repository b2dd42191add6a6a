import type { ReactNode } from 'react';
import type { Standing, TournamentView } from '#contracts';
import { formatSpend } from '../ui/format.ts';
import { AgentLink } from '../ui/links.tsx';
import { Panel } from '../ui/page.tsx';
import { type Tally, tallyBetween } from './layout.ts';
import { formatPoints } from './wording.ts';

const PINNED = 'sticky left-0 bg-surface';

/** The opponents that get a column in the table: everyone, or in a gauntlet only the challenger, whom all the others meet. */
function opponentsOf({ standings, format, agents }: TournamentView): string[] {
  return format === 'gauntlet' ? agents.slice(0, 1) : standings.map(({ agent }) => agent);
}

/** The standings, with each agent's points against each of the others. */
export function CrossTable({ tournament }: { tournament: TournamentView }): ReactNode {
  const { standings, voided, headline } = tournament;
  const verdict = voided ? 'Void' : (headline ?? 'No results yet');
  return (
    <Panel title="Standings" aside={<span className="caption text-right wrap-anywhere">{verdict}</span>}>
      <div className="relative overflow-x-auto">
        <table className="data-table whitespace-nowrap tabular-nums">
          <thead>
            <tr>
              <th className={PINNED}>Agent</th>
              <th className="text-right">Score</th>
              <th className="text-right">Points</th>
              {opponentsOf(tournament).map((opponent) => (
                <th key={opponent} title={opponent} className="w-32 max-w-32 truncate px-2 text-center">
                  vs {opponent}
                </th>
              ))}
              <th className="text-right" title="Wins, draws and losses">
                W / D / L
              </th>
              <th className="text-right">Cost</th>
            </tr>
          </thead>
          <tbody>
            {standings.map((standing) => (
              <Row key={standing.agent} standing={standing} tournament={tournament} />
            ))}
          </tbody>
        </table>
      </div>
    </Panel>
  );
}

function Row({ standing, tournament }: { standing: Standing; tournament: TournamentView }): ReactNode {
  const { rank, agent, config_id, score, points, games, wins, draws, losses, spend } = standing;
  return (
    <tr>
      <th scope="row" className={PINNED}>
        <span className="flex items-center gap-2">
          <span className="w-4 shrink-0 font-normal text-muted">{rank ?? '–'}</span>
          <AgentLink
            to={{ agent, config_id, model: null }}
            title={agent}
            className="max-w-24 truncate rounded-sm font-semibold hover:underline sm:max-w-56"
          >
            {agent}
          </AgentLink>
        </span>
      </th>
      <td className="text-right font-semibold">{score === null ? '–' : `${(100 * score).toFixed(1)}%`}</td>
      <td className="text-right">
        {formatPoints(points)} <span className="text-muted">/ {games}</span>
      </td>
      {opponentsOf(tournament).map((opponent) => (
        <td key={opponent} className="p-1 text-center">
          <Result tally={tallyBetween(tournament.pairings, agent, opponent)} />
        </td>
      ))}
      <td className="text-right text-muted">
        {wins} / {draws} / {losses}
      </td>
      <td className="text-right text-muted">{formatSpend(spend)}</td>
    </tr>
  );
}

function Result({ tally }: { tally: Tally | null }): ReactNode {
  const cell = 'grid h-9 min-w-16 place-items-center rounded-md px-2 font-medium';
  if (!tally) return <span className={`${cell} text-edge`}>·</span>;
  const { wins, draws, losses } = tally;
  const look =
    wins > losses ? 'bg-good/12 text-good' : wins < losses ? 'bg-bad/10 text-bad' : 'bg-sunken text-muted';
  return (
    <span title={`${wins} won, ${draws} drawn, ${losses} lost`} className={`${cell} ${look}`}>
      {wins + draws + losses === 0
        ? '–'
        : `${formatPoints(wins + draws / 2)} – ${formatPoints(losses + draws / 2)}`}
    </span>
  );
}
