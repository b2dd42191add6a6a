import { type ReactNode, useState } from 'react';
import { anchorNameOf, MAX_ANCHOR_RATING, parseAnchor, type Rating, rowsNamedBy } from '#contracts';
import { Button, Form, Select, TextButton } from '../ui/controls.tsx';

const DEFAULT_RATING = 1500;

interface AnchorFormProps {
  /** The rows that may be chosen. */
  ratings: Rating[];
  anchor: string | undefined;
  onChange: (anchor: string | undefined) => void;
}

/** Chooses the agent whose rating is pinned, and that rating. */
export function AnchorForm({ ratings, anchor, onChange }: AnchorFormProps): ReactNode {
  const current = anchor ? parseAnchor(anchor) : null;
  const [row, another] = current ? rowsNamedBy(current, ratings) : [];
  const [name, setName] = useState(row && !another ? anchorNameOf(row, ratings) : '');
  const [rating, setRating] = useState(String(current?.rating ?? DEFAULT_RATING));
  const names = ratings.map((each) => anchorNameOf(each, ratings));
  return (
    <Form
      aria-label="Anchor"
      onSubmit={() => onChange(`${name}=${Number(rating)}`)}
      className="flex flex-wrap items-center gap-2"
    >
      <span className="text-muted">Anchor</span>
      <Select
        aria-label="Anchor agent"
        required
        value={name}
        onChange={setName}
        options={[['', 'Choose an agent', true], ...names.map((each) => [each, each] as const)]}
        className="h-9 max-w-56"
      />
      <span className="text-muted">at</span>
      <input
        aria-label="Anchor rating"
        type="number"
        required
        step={0.1}
        min={-MAX_ANCHOR_RATING}
        max={MAX_ANCHOR_RATING}
        value={rating}
        onChange={(event) => setRating(event.target.value)}
        className="field h-9 w-24"
      />
      <Button type="submit">Pin</Button>
      {anchor && <TextButton onClick={() => onChange(undefined)}>Remove the anchor</TextButton>}
    </Form>
  );
}
