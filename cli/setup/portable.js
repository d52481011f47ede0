// Frees Next's build from the folder that it was made in, so that it runs wherever the package is installed.
import fs from 'node:fs';
import path from 'node:path';
import { inRoot, readManifest, root } from './paths.js';

const LINKS = inRoot('.next/node_modules');

/** @param {string} file @param {(text: string) => string} change */
function rewrite(file, change) {
  const text = fs.readFileSync(file, 'utf8');
  const changed = change(text);
  if (changed !== text) fs.writeFileSync(file, changed);
}

/**
 * Turbopack reaches each package that it does not bundle by a link named `<package>-<hash>`, and npm packs no links.
 * The plain name finds the same package, provided that it is a dependency of our own.
 */
function linkedPackages() {
  const { dependencies } = readManifest();
  return fs.globSync(['[!@]*', '@*/*'], { cwd: LINKS }).map((link) => {
    const name = link.replace(/-[0-9a-f]+$/, '');
    const isOurs =
      name in dependencies && fs.realpathSync(path.join(LINKS, link)) === fs.realpathSync(inRoot('node_modules', name));
    if (!isOurs) {
      throw new Error(
        `The web build loads ${name} at run time: make it a dependency, or list it in transpilePackages.`,
      );
    }
    return { link, name };
  });
}

export function makeWebPortable() {
  const packages = linkedPackages();
  for (const file of fs.globSync('.next/server/**/*.js', { cwd: root })) {
    rewrite(inRoot(file), (code) => packages.reduce((text, { link, name }) => text.replaceAll(link, name), code));
  }
  fs.rmSync(LINKS, { recursive: true, force: true });
  // These roots serve the build alone.
  rewrite(inRoot('.next/required-server-files.json'), (text) => text.replaceAll(JSON.stringify(root), '"."'));
}
