import { MongoClient } from 'mongodb';
import { expect, onTestFinished, test } from 'vitest';
import { provideForTests, startProgram } from '#harness/local-server';
import { scratchFolder } from '#harness/run';
import { serverFolder } from '../home.ts';
import { readSettings } from '../settings.ts';
import { mongodb } from './mongodb.ts';

test('a new MongoDB cannot be set up by another user of the machine before Agora does it', async () => {
  const home = scratchFolder('home');
  const binary = await provideForTests(mongodb, home);
  const { program, url } = await mongodb.prepare(binary, serverFolder(home, 'mongodb'), readSettings({}));
  const stranger = new MongoClient(`mongodb://${new URL(url).host}`, { directConnection: true });
  // Without its own probe, which would set it up.
  const child = await startProgram({ ...program, probe: async () => void (await stranger.connect()) }, home);
  onTestFinished(() => stranger.close().then(child.stop));

  const admin = stranger.db('admin');
  await expect(admin.command({ replSetInitiate: {} })).rejects.toThrow('requires authentication');
  await expect.poll(() => program.probe().then(() => 'ready', String)).toBe('ready');
  await expect(admin.command({ createUser: 'me', pwd: 'mine', roles: ['root'] })).rejects.toThrow(
    'requires authentication',
  );
});
