#!/bin/sh
# Builds this checkout into a new folder: the package, with the locked versions of the packages that it runs on.
set -eu
umask 022
target=${1:?Usage: deploy/install.sh NEW-FOLDER}
mkdir -p "$(dirname "$target")"
mkdir "$target"
target=$(cd "$target" && pwd)

cd "$(dirname "$0")/.."
npm run build
npm pack --loglevel=error --pack-destination "$target"
cp package-lock.json "$target"

cd "$target"
tar -xzf mailslot-*.tgz --strip-components=1 --no-same-owner
rm mailslot-*.tgz
chmod +x cli/mailslot.js
npm ci --omit=dev --ignore-scripts --no-audit --no-fund
