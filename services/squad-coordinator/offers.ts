/** What the runners announce that they would fill each role with. */
import { ROSTER_BUCKET, type RoleOffer } from '#contracts';
import { Bucket, type Bus } from '#kit';

/** The role offers of all runners, because any of them may take a turn. Empty while no runner is listed. */
export async function announcedOffers(bus: Bus): Promise<RoleOffer[]> {
  return (await new Bucket(bus, ROSTER_BUCKET).values()).flatMap(({ roles = [] }) => roles);
}
