/** Reads from the roster which driver and model each runner offers for each squad role. */
import { ROSTER_BUCKET, type RoleOffer } from '#contracts';
import { Bucket, type Bus } from '#kit';

/** The role offers of all runners, because any of them may take a turn. Empty while no runner is listed. */
export async function announcedOffers(bus: Bus): Promise<RoleOffer[]> {
  return (await new Bucket(bus, ROSTER_BUCKET).values()).flatMap(({ roles = [] }) => roles);
}
