import { type ReactNode, useState } from 'react';
import { AgentLink } from '../../ui/links.tsx';
import { describeCost, formatInterval, formatRating } from '../ratings/figures.ts';
import { keyOf, nameOf } from '../ratings/ranking.ts';
import { labelMeasurer, useWidth } from './measure.ts';
import { type Dot, layOutPlot, PLOT_HEIGHT, type PlotLayout, type Priced } from './plot-layout.ts';

/** A label more than this many pixels above or below its dot is joined to the dot by a line. */
const LEADER_FROM_PX = 12;
const MIN_WIDTH_PX = 200;

export function CostPlot({ entries }: { entries: Priced[] }): ReactNode {
  const [ref, width] = useWidth();
  const [widthOf] = useState(labelMeasurer);
  const layout = width >= MIN_WIDTH_PX && layOutPlot(entries, width, widthOf);
  return (
    <div ref={ref} className="relative min-w-0" style={{ height: PLOT_HEIGHT }}>
      {layout && (
        <svg
          width={width}
          height={PLOT_HEIGHT}
          // The view box lets the plot shrink onto paper, where its width is not measured again.
          viewBox={`0 0 ${width} ${PLOT_HEIGHT}`}
          aria-label="Rating against cost per game"
          className="absolute text-xs print:max-w-full"
        >
          <Axes layout={layout} />
          <path
            d={layout.frontierPath}
            strokeDasharray="4 4"
            strokeWidth={1.5}
            className="fill-none stroke-accent/60"
          />
          {layout.dots.map((dot) => (
            <Mark key={keyOf(dot.entry)} dot={dot} />
          ))}
        </svg>
      )}
    </div>
  );
}

function Axes({ layout }: { layout: PlotLayout }): ReactNode {
  const { area, freeLane, ratingTicks, costTicks } = layout;
  const [right, bottom] = [area.x + area.width, area.y + area.height];
  return (
    <g aria-hidden className="fill-muted text-[11px] tabular-nums">
      {freeLane && (
        <>
          <rect {...freeLane} className="fill-sunken" />
          <text x={freeLane.x + freeLane.width / 2} y={bottom + 18} textAnchor="middle">
            Free
          </text>
        </>
      )}
      <path d={`M${area.x} ${bottom}H${right}`} className="stroke-edge" />
      {ratingTicks.map(({ value, y }) => (
        <g key={value}>
          <path d={`M${area.x} ${y}H${right}`} className="stroke-line" />
          <text x={area.x - 8} y={y + 4} textAnchor="end">
            {formatRating(value)}
          </text>
        </g>
      ))}
      {costTicks.map(({ value, x }) => (
        <g key={value}>
          <path d={`M${x} ${area.y}V${bottom + 4}`} className="stroke-line" />
          <text x={x} y={bottom + 18} textAnchor="middle">
            ${value.toLocaleString('en', { maximumSignificantDigits: 1 })}
          </text>
        </g>
      ))}
      <text x={16} y={area.y - 15} className="font-medium">
        Rating
      </text>
      <text x={area.x + area.width / 2} y={bottom + 38} textAnchor="middle" className="font-medium">
        Cost per game, on a logarithmic scale
      </text>
    </g>
  );
}

function Mark({ dot }: { dot: Dot }): ReactNode {
  const { entry, x, y, top, bottom, label, text, isOnFrontier } = dot;
  const { rating, provisional, known_cost_per_game_usd, cost_is_lower_bound } = entry;
  const cost = describeCost(entry);
  const middle = label ? label.y + label.height / 2 : y;
  return (
    <AgentLink to={entry} className={`group rounded-sm ${isOnFrontier ? 'text-accent' : 'text-muted'}`}>
      <title>{`${nameOf(entry)}: ${formatRating(rating)} (${formatInterval(entry)}), ${cost}`}</title>
      <path
        d={`M${x - 3} ${top}h6M${x} ${top}V${bottom}M${x - 3} ${bottom}h6`}
        strokeWidth={1.5}
        className="stroke-current opacity-55 group-hover:opacity-100"
      />
      {label && Math.abs(middle - y) > LEADER_FROM_PX && (
        <path
          d={`M${x} ${y}L${label.x > x ? label.x - 1 : label.x + label.width + 1} ${middle}`}
          className="stroke-muted/70"
        />
      )}
      <circle cx={x} cy={y} r={12} fill="transparent" />
      <g strokeWidth={2} className={`stroke-current ${provisional ? 'fill-surface' : 'fill-current'}`}>
        {cost_is_lower_bound ? (
          <path d={`M${x - 3} ${y - 5}l9 5l-9 5z`} strokeLinejoin="round" />
        ) : (
          <circle cx={x} cy={y} r={4.5} />
        )}
      </g>
      {label && (
        <text
          x={label.x}
          y={middle + 4}
          strokeWidth={4}
          strokeLinejoin="round"
          paintOrder="stroke"
          className={`fill-ink font-medium group-hover:underline ${known_cost_per_game_usd > 0 ? 'stroke-surface' : ''}`}
        >
          {text}
        </text>
      )}
    </AgentLink>
  );
}
