/**
 * Where npm and similar package managers put packages, turngate among them. The guard imports these two names
 * directly, because asking the registry would load every ecosystem on each tool call.
 */
export const packagesFolder = 'node_modules';
export const manifestName = 'package.json';
