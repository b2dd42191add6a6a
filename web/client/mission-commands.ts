/** Mutations of missions. Each stays pending until the page has refetched the data that it changed. */

import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { z } from 'zod';
import { type Limits, missionCreatedSchema, type Upload } from '#contracts';
import { api, UPLOAD_TIMEOUT_MS } from './api.ts';
import { useCreateOnce } from './idempotency.ts';
import { MISSIONS_KEY, partKey, refetchAfterChange } from './missions.ts';
import { queryClient } from './query-client.ts';

export type Command<Input> = UseMutationResult<unknown, Error, Input>;

export interface PickedFile {
  path: string;
  file: Blob;
}

function uploadOf({ path, file }: PickedFile): Promise<Upload> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`Could not read ${path}. If it has changed, add it again.`));
    reader.onload = () => {
      const content = String(reader.result).replace(/^data:[^,]*,?/, '');
      resolve({ path, content, encoding: 'base64' });
    };
    reader.readAsDataURL(file);
  });
}

interface NewMission {
  goal: string;
  limits: Partial<Limits>;
  files: PickedFile[];
}

/** Starts a mission and opens its page. */
export function useStartMission(): Command<NewMission> {
  const navigate = useNavigate();
  const create = useCreateOnce('/api/missions', missionCreatedSchema, UPLOAD_TIMEOUT_MS);
  return useMutation({
    mutationFn: async ({ goal, limits, files }: NewMission) =>
      create({ goal, ...limits, files: await Promise.all(files.map(uploadOf)) }),
    onSuccess: ({ missionId }) => navigate({ to: '/missions/$id', params: { id: missionId } }),
  });
}

function useCommand<Input>(id: string, send: (input: Input) => Promise<unknown>): Command<Input> {
  return useMutation({ mutationFn: send, onSuccess: () => refetchAfterChange(partKey(id, 'view')) });
}

export function useMissionAction<Body = void>(
  id: string,
  action: 'pause' | 'resume' | 'cancel' | 'answer',
): Command<Body> {
  return useCommand(id, (body) =>
    api.request(`/api/missions/${id}/${action}`, { method: 'POST', body: body ?? {} }),
  );
}

export function useDeleteMission(id: string, leave: () => Promise<void>): Command<void> {
  return useMutation({
    mutationFn: () => api.request(`/api/missions/${id}`, { method: 'DELETE' }),
    async onSuccess(): Promise<void> {
      queryClient.removeQueries({ queryKey: MISSIONS_KEY });
      await leave();
      queryClient.removeQueries({ queryKey: partKey(id, 'view').slice(0, -1) });
    },
  });
}

export function useAmend(id: string): Command<{ goal: string }> {
  return useCommand(id, useCreateOnce(`/api/missions/${id}/amend`, z.unknown()));
}

export function usePark(id: string, agentId: string): Command<'park' | 'resume'> {
  return useCommand(id, (action) =>
    api.request(`/api/squad/agents/${agentId}/${action}`, { method: 'POST', body: {} }),
  );
}

export function useUpload(id: string): Command<{ picked: PickedFile[]; replace?: true }> {
  return useMutation({
    mutationFn: async ({ picked, replace }) => {
      const files = await Promise.all(picked.map(uploadOf));
      const signal = AbortSignal.timeout(UPLOAD_TIMEOUT_MS);
      return api.request(`/api/missions/${id}/files`, { method: 'POST', body: { files, replace }, signal });
    },
    onSuccess: () => refetchAfterChange(partKey(id, 'files')),
  });
}
