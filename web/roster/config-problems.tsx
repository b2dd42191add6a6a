import type { ReactNode } from 'react';
import { useConfigProblems } from '../client/queries.ts';
import { Notice } from '../ui/notice.tsx';

export function ConfigProblems(): ReactNode {
  const problems = useConfigProblems().data ?? [];
  if (problems.length === 0) return null;
  return (
    <Notice tone="bad">
      <p className="font-semibold">The agents file has a problem. Its changes apply once it is fixed.</p>
      {problems.map((problem) => (
        <pre key={problem} className="mt-1.5 text-xs leading-5 whitespace-pre-wrap">
          {problem}
        </pre>
      ))}
    </Notice>
  );
}
