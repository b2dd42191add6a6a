import { type ReactNode, useState } from 'react';
import { counted, LEFT_OUT_LABELS, MAX_FILE_BYTES, MAX_MISSION_BYTES, MAX_MISSION_FILES } from '#contracts';
import { TextButton } from '../../ui/controls.tsx';
import { Icon, IconButton } from '../../ui/icon.tsx';
import { Notice } from '../../ui/notice.tsx';
import { formatBytes } from '../common/wording.ts';
import { filesProblem } from '../forms/form-input.ts';
import { type LeftOut, pickedOf, type SizedFile, sortPicked } from './picked-files.ts';

export const FILE_LIMITS = `Up to ${MAX_MISSION_FILES} files of ${formatBytes(MAX_FILE_BYTES)} each, and ${formatBytes(MAX_MISSION_BYTES)} in all.`;

type OnFiles = (files: SizedFile[]) => void;

/**
 * Buttons that pick files or a folder, for a wrapping flex row. Secret and git-ignored files are skipped, and listed
 * with an "Add anyway" button.
 */
export function PickButtons({ disabled, onPick }: { disabled?: boolean; onPick: OnFiles }): ReactNode {
  const [leftOut, setLeftOut] = useState<LeftOut[]>([]);
  const [problem, setProblem] = useState<string>();
  const pick = (files: SizedFile[], asked?: LeftOut): Promise<void> =>
    sortPicked(files, asked && [asked.path]).then(
      (sorted) => {
        setProblem(undefined);
        setLeftOut((earlier) => [
          ...(asked ? earlier.filter((each) => each !== asked) : []),
          ...sorted.leftOut,
        ]);
        onPick(sorted.kept);
      },
      (error: Error) => setProblem(`Nothing was added. ${error.message}`),
    );
  return (
    <>
      {(['file', 'folder'] as const).map((kind) => (
        <label
          key={kind}
          className="button relative cursor-pointer outline-offset-2 outline-accent has-focus-visible:outline-2 has-disabled:opacity-50"
        >
          <Icon name={kind} className="size-3.5" />
          {kind === 'file' ? 'Add files' : 'Add a folder'}
          <input
            type="file"
            multiple
            {...(kind === 'folder' && { webkitdirectory: '' })}
            disabled={disabled}
            className="sr-only"
            onChange={({ target }) => {
              void pick(pickedOf(target.files));
              // Clear the input, or picking the same file again would fire no change event.
              target.value = '';
            }}
          />
        </label>
      ))}
      {(problem || leftOut.length > 0) && (
        <div className="order-last w-full">
          {problem ? (
            <Notice tone="bad">{problem}</Notice>
          ) : (
            <LeftOutList entries={leftOut} disabled={disabled} onAsk={(entry) => pick(entry.files, entry)} />
          )}
        </div>
      )}
    </>
  );
}

interface LeftOutListProps {
  entries: LeftOut[];
  disabled?: boolean;
  onAsk: (entry: LeftOut) => void;
}

function LeftOutList({ entries, disabled, onAsk }: LeftOutListProps): ReactNode {
  return (
    <Notice tone="warn">
      These were left out, so that they do not reach a model's provider:
      <ul className="mt-1 max-h-40 space-y-1 overflow-y-auto">
        {entries.map((entry) => (
          <li key={entry.path} className="flex items-baseline gap-2">
            <span className="grow">
              {entry.path} <span className="text-xs">({LEFT_OUT_LABELS[entry.reason]})</span>
            </span>
            <TextButton
              aria-label={`Add anyway: ${entry.path}`}
              disabled={disabled}
              className="shrink-0"
              onClick={() => onAsk(entry)}
            >
              Add anyway
            </TextButton>
          </li>
        ))}
      </ul>
    </Notice>
  );
}

export function FilePicker({ files, onChange }: { files: SizedFile[]; onChange: OnFiles }): ReactNode {
  const [problem, setProblem] = useState<string>();
  const add = (picked: SizedFile[]): void => {
    const found = filesProblem(picked, files);
    setProblem(found);
    if (!found) onChange([...new Map([...files, ...picked].map((file) => [file.path, file])).values()]);
  };
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  return (
    <fieldset className="min-w-0 space-y-1.5">
      <legend className="caption">Files for the squad</legend>
      <div className="flex flex-wrap gap-2">
        <PickButtons onPick={add} />
      </div>
      {problem && <Notice tone="bad">Nothing was added. {problem}</Notice>}
      {files.length > 0 && (
        <ul className="max-h-48 divide-y divide-line overflow-y-auto rounded-lg border border-line">
          {files.map(({ path, size }) => (
            <li key={path} className="flex items-center gap-2 pl-3">
              <span title={path} className="grow truncate">
                {path}
              </span>
              <span className="shrink-0 text-xs text-muted tabular-nums">{formatBytes(size)}</span>
              <IconButton
                icon="close"
                label={`Remove ${path}`}
                className="-outline-offset-2"
                onClick={() => onChange(files.filter((file) => file.path !== path))}
              />
            </li>
          ))}
        </ul>
      )}
      {files.length > 1 ? (
        <p className="flex justify-between text-xs text-muted">
          {counted(files.length, 'file')}, {formatBytes(bytes)}
          <TextButton onClick={() => onChange([])}>Remove all</TextButton>
        </p>
      ) : (
        <p className="text-xs text-muted">{FILE_LIMITS}</p>
      )}
    </fieldset>
  );
}
