import { type ReactNode, useState } from 'react';
import { counted, hasMissionEnded, type MissionView, replacementQuestion } from '#contracts';
import { useUpload } from '../../client/mission-commands.ts';
import { fileUrl, type ListedFile, useFiles } from '../../client/missions.ts';
import { Confirm } from '../../ui/actions.tsx';
import { Icon } from '../../ui/icon.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Notice, Placeholder } from '../../ui/notice.tsx';
import { Timestamp } from '../common/labels.tsx';
import { formatBytes, nameOf } from '../common/wording.ts';
import { filesProblem } from '../forms/form-input.ts';
import { FILE_LIMITS, PickButtons } from './file-picker.tsx';
import type { SizedFile } from './picked-files.ts';

interface FilesProps {
  mission: MissionView;
  files: ListedFile[];
}

export function FilesTab({ mission }: { mission: MissionView }): ReactNode {
  return (
    <Loaded query={useFiles(mission.missionId)} what="the files">
      {({ items }) => (
        <>
          <Toolbar mission={mission} files={items} />
          {items.length === 0 ? (
            <Placeholder icon="file" title="No files">
              What you add, and what the agents write, is shared by the whole squad.
            </Placeholder>
          ) : (
            <FileTable mission={mission} files={items} />
          )}
        </>
      )}
    </Loaded>
  );
}

function Toolbar({ mission, files }: FilesProps): ReactNode {
  const upload = useUpload(mission.missionId);
  const [problem, setProblem] = useState<string>();
  const isOpen = !hasMissionEnded(mission.status);
  const add = (picked: SizedFile[]): void => {
    const found = filesProblem(picked, files);
    setProblem(found && `Nothing was added. ${found}`);
    if (!found && picked.length > 0) upload.mutate({ picked });
  };
  if (!isOpen && files.length === 0) return null;
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const holds = files.length > 0 ? `${counted(files.length, 'file')}, ${formatBytes(bytes)}` : FILE_LIMITS;
  const refusal = problem ?? upload.error?.message;
  const question = refusal && replacementQuestion(refusal);
  return (
    <div className="space-y-3 border-b border-line px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <p role="status" className="grow text-muted max-sm:basis-full">
          {upload.isPending ? 'Uploading…' : holds}
        </p>
        {isOpen && <PickButtons disabled={upload.isPending} onPick={add} />}
        {files.length > 0 && (
          <a href={`/api/missions/${mission.missionId}/files.zip`} download className="button">
            <Icon name="download" className="size-3.5" />
            Download all
          </a>
        )}
      </div>
      {question && upload.variables ? (
        <Confirm
          label="Replace"
          isPending={upload.isPending}
          onConfirm={() => upload.mutate({ ...upload.variables, replace: true })}
          onKeep={upload.reset}
        >
          {question}
        </Confirm>
      ) : (
        refusal && <Notice tone="bad">{refusal}</Notice>
      )}
    </div>
  );
}

function FileTable({ mission, files }: FilesProps): ReactNode {
  return (
    <table className="data-table">
      <thead>
        <tr>
          <th className="w-full">File</th>
          <th className="text-right">Size</th>
          <th className="max-sm:hidden">Written by</th>
          <th className="text-right max-sm:hidden">Changed</th>
        </tr>
      </thead>
      <tbody>
        {files
          .toSorted((a, b) => a.path.localeCompare(b.path))
          .map(({ path, size, updatedBy, updatedAt }) => (
            <tr key={path} className="whitespace-nowrap">
              <th scope="row" className="whitespace-normal">
                <a
                  href={fileUrl(mission.missionId, path)}
                  download
                  className="link inline-flex gap-2 wrap-anywhere"
                >
                  <Icon name="file" className="mt-0.5 size-4 text-muted" />
                  {path}
                </a>
              </th>
              <td className="text-right text-muted tabular-nums">{formatBytes(size)}</td>
              <td className="max-sm:hidden">{nameOf(mission, updatedBy)}</td>
              <td className="text-right max-sm:hidden">
                <Timestamp at={updatedAt} />
              </td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}
