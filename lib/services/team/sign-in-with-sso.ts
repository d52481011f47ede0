import type { SignInProblem } from '@/lib/contracts/sign-in';
import { emailAddress } from '@/lib/contracts/team';
import { db } from '@/lib/infra/db';
import { startLogin, type Login } from './logins';

/** OpenID Connect Core 1.0, section 5.1. */
interface IdentityClaims {
  email?: unknown;
  email_verified?: unknown;
  /** Microsoft Entra ID's "email domain owner verified", which it sends in place of `email_verified`. */
  xms_edov?: unknown;
}

export interface Refusal {
  problem: SignInProblem;
  email?: string;
}

/** Some providers send the flag as a string, and Entra ID also as "1". */
const isYes = (claim: unknown) => typeof claim !== 'object' && /^(true|1)$/i.test(String(claim));

export const verifiedClaim = (claims: IdentityClaims) => claims.email_verified ?? claims.xms_edov;

/** The provider says who someone is; whether they may come in is for an admin to have said. */
export async function signInWithSso(claims: IdentityClaims): Promise<Login | Refusal> {
  const email = emailAddress.safeParse(claims.email).data;
  if (!email) return { problem: 'NoEmail' };
  const verified = verifiedClaim(claims);
  if (verified === undefined) return { problem: 'NoVerifiedClaim', email };
  if (!isYes(verified)) return { problem: 'EmailNotVerified', email };
  const user = await db().user.findUnique({ where: { email } });
  if (!user) return { problem: 'NotOnTeam', email };
  // An invitation left unused would still let whoever finds it set a password.
  if (!user.lastSignInAt) await db().signInLink.deleteMany({ where: { userId: user.id } });
  return (await startLogin(user)) ?? { problem: 'NotOnTeam', email };
}
