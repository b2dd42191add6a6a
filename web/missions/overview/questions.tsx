import type { ReactNode } from 'react';
import type { MissionView, Question } from '#contracts';
import { useMissionAction } from '../../client/mission-commands.ts';
import { Icon } from '../../ui/icon.tsx';
import { Timestamp } from '../common/labels.tsx';
import { nameOf } from '../common/wording.ts';
import { TextForm } from '../forms/text-form.tsx';

export function OpenQuestion({ mission, asked }: { mission: MissionView; asked: Question }): ReactNode {
  const { questionId, agentId, question, askedAt } = asked;
  const send = useMissionAction<{ answer: string; questionId: string }>(mission.missionId, 'answer');
  const name = nameOf(mission, agentId);
  return (
    <section aria-label={`Question from ${name}`} className="card overflow-hidden border-accent/50">
      <div role="alert" className="flex gap-2.5 bg-accent/8 px-4 py-3">
        <Icon name="speech" className="mt-0.5 size-4 text-accent" />
        <div className="min-w-0 grow">
          <p className="flex items-baseline justify-between gap-3 font-medium text-accent">
            {name} asks you
            <Timestamp at={askedAt} />
          </p>
          <p className="mt-0.5 text-base whitespace-pre-wrap wrap-anywhere">{question}</p>
        </div>
      </div>
      <div className="p-4 md:pb-2.5">
        <TextForm
          label="Your answer"
          submit="Send answer"
          command={send}
          onSend={(answer) => send.mutate({ answer, questionId })}
        />
      </div>
    </section>
  );
}
