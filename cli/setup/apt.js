import { findOnPath, isRoot } from './environment.js';
import { run, step } from './run.js';

/**
 * Debian starts a package's service at once and at each boot, but we run these programs ourselves. While it installs,
 * policy-rc.d forbids the start; afterwards the services that were not enabled before are disabled.
 */
const INSTALL_WITHOUT_SERVICES = `
  set -eu
  policy=/usr/sbin/policy-rc.d
  enabled() { ls /etc/systemd/system/multi-user.target.wants 2>/dev/null || true; }
  before=$(enabled)
  if [ -e $policy ]; then mv $policy $policy.saved-by-mailslot; fi
  trap 'rm -f $policy; if [ -e $policy.saved-by-mailslot ]; then mv $policy.saved-by-mailslot $policy; fi' EXIT
  trap 'exit 1' INT TERM HUP
  printf '#!/bin/sh\\nexit 101\\n' >$policy
  chmod 755 $policy
  apt-get update -qq || true
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
  for unit in $(enabled); do
    echo "$before" | grep -qxF "$unit" || systemctl disable "$unit" || true
  done
`;

export const hasApt = () => Boolean(findOnPath('apt-get') && (isRoot || findOnPath('sudo')));

/** Installs Debian packages, through sudo if need be, and leaves no service running. @param {string[]} packages */
export function installWithApt(packages) {
  const args = ['-c', INSTALL_WITHOUT_SERVICES, 'sh', ...packages];
  return step(`Installing ${packages.join(', ')} with apt`, () =>
    run(isRoot ? 'sh' : 'sudo', isRoot ? args : ['sh', ...args], { quiet: true, name: 'apt-get install' }),
  );
}
