/** Findings that only show a generated file to be older than the sources. Nobody has anything to repair for them. */
import { collect } from '../ecosystems/registry.ts';
import type { Finding } from './report.ts';

export const isStale = ({ file, rule, message }: Finding): boolean =>
  collect(({ tools }) => tools?.staleFindings).some((pattern) => pattern.test(`${file} ${rule} ${message}`));

export const failsOnlyOnStale = (findings: Finding[]): boolean =>
  findings.some(isStale) && findings.every((finding) => finding.severity !== 'error' || isStale(finding));
