import { ApiClient, missionCreatedSchema } from '#contracts';
import type { PrivateRunner, PrivateStack } from '../../../cli/demo/private-stack.ts';
import { type Script, type ScriptedModel, startScriptedModel } from '../../../cli/demo/scripted-model.ts';
import { scriptedRoles } from '../../../cli/demo/scripted-roles.ts';
import { withStack } from '../measure/with-stack.ts';

/** A stack with default settings, and a scripted `api` model in every role. */
export interface Rig {
  stack: PrivateStack;
  api: ApiClient;
  model: ScriptedModel;
  /** Each measurement sets its own. */
  script: Script;
  startRunner(): Promise<PrivateRunner>;
}

export function withRig<Value>(use: (rig: Rig) => Promise<Value>): Promise<Value> {
  return withStack('squads', async (stack) => {
    const model = await startScriptedModel((view) => rig.script(view));
    const rig: Rig = {
      stack,
      model,
      api: new ApiClient(stack.url),
      script: () => ({}),
      startRunner: () => stack.startRunner(scriptedRoles('api', model.url)),
    };
    return use(rig).finally(() => model.stop());
  });
}

export async function startMission({ api }: Rig): Promise<{ missionId: string; directorId: string }> {
  return api.create('/api/missions', { goal: 'Be measured.' }, missionCreatedSchema);
}
