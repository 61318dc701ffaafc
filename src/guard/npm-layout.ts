/**
 * Where npm and similar package managers put packages, turngate among them. The guard keeps these two names itself,
 * because asking src/ecosystems/ would load every ecosystem on each tool call.
 */
export const packagesFolder = 'node_modules';
export const manifestName = 'package.json';
