import { issueSetupLink } from './links';
import { changeTeam } from './user-rows';

/** A one-time link that creates the first admin, or undefined once there is a user. */
export function createSetupLink(): Promise<string | undefined> {
  return changeTeam(async (tx) => {
    if ((await tx.user.count()) > 0) return undefined;
    // Links that are still good stay, as each web process prints its own.
    await tx.signInLink.deleteMany({ where: { expiresAt: { lt: new Date() } } });
    return issueSetupLink(tx);
  });
}
