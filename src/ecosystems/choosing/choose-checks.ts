/** Chooses a repository's checks. What the project has written down itself goes before what is usual for its tools. */
import { posix } from 'node:path';
import type { DetectedCheck, Project } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { ScriptReader } from '../scripts.ts';
import { targetChecks } from '../task-runners/checks.ts';
import { Accounting } from './accounting.ts';
import { unknownCheckingActions } from './automation/github.ts';
import type { CiLine } from './automation/jobs.ts';
import { automationLines } from './automation/lines.ts';
import { notesOnBrokenCi } from './automation/yaml-files.ts';
import { loadCatalogs, type ToolUse } from './catalog.ts';
import { Chooser, type Chosen, type Offer } from './chooser.ts';
import { covers, picksTests } from './coverage.ts';
import { doubtAboutBuild, doubtAboutRunner } from './extras.ts';
import { notesOnActions, notesOnPassedOver } from './passed-over.ts';
import { addPreparations } from './preparations.ts';
import { isSideFolder, pathWithin } from './project-folders.ts';
import { type Role, roleNamed } from './roles.ts';
import { linesInside } from './spelling-out.ts';
import { judges, type Step, StepReader } from './steps.ts';

/** Scripts that are for something else than the code. */
const chore = /commit|(?<![a-z])(?:size|release|licen[sc]es?|outdated|(?:auto)?fix)(?![a-z])/i;
/** Tests that need more than the code, and builds of what is not the product. Their sources may well be linted. */
const sideRun = /e2e|browser|smoke|bench|perf|visual|docs?\b|example|storybook|demo/i;
/** Integration tests are like any others where CI shows that they need nothing. */
const isSideRun = (name: string, { isBare }: CiLine): boolean => sideRun.test(name) || (!isBare && /integ/i.test(name));

/** The same tests once more, on another runtime, and tests against a real service. */
const variant = /(?<![a-z])(?:bun|deno|edge|workerd?|live|slow|functional|acceptance|system)(?![a-z])/i;

const isSideScript = ({ script = '', role }: Step, line: CiLine): boolean =>
  chore.test(script) || (isSideRun(script, line) && role !== 'lint' && role !== 'format' && role !== 'types');

type Doubts = Partial<Record<Role, Offer['doubt']>>;

class Choice {
  readonly chooser: Chooser;
  private readonly projects: Project[];
  private readonly doubts: Doubts;

  constructor(projects: Project[], chooser: Chooser, doubts: Doubts) {
    this.doubts = doubts;
    this.projects = projects;
    this.chooser = chooser;
  }

  /** The innermost project around a check's tools. In a folder with two, that of the ecosystem which knows the tool. */
  ownerOf({ folder, tools, offer }: Pick<Chosen, 'folder' | 'tools'> & Partial<Chosen>): Project | undefined {
    const proposer = this.projects.find((project) => project === offer?.source);
    if (proposer?.files.folder === folder && tools.length === 0) return proposer;
    const around = this.projects
      .filter(({ files }) => pathWithin(files.folder, folder) !== undefined)
      .sort((a, b) => b.files.folder.length - a.files.folder.length);
    return (
      around.find(({ ecosystem }) => tools.some((tool) => tool.ecosystem === ecosystem)) ??
      proposer ??
      (tools.length > 0 ? undefined : around[0])
    );
  }

  private isFilled(role: Role | undefined, project: Project | undefined, folder: string): boolean {
    const reaches = (check: Chosen): boolean =>
      project
        ? this.ownerOf(check) === project ||
          check.tools.some((tool) => this.ownerOf({ ...tool, tools: [tool] }) === project)
        : check.commands.some((command) => pathWithin(folder, command.folder) !== undefined);
    return this.chooser.checks.some((check) => check.role === role && reaches(check));
  }

  /** Whether it runs the code of a project whose ecosystem alone can tell how that is safe. */
  private isReserved(step: Pick<Step, 'role' | 'folder' | 'tools'>): boolean {
    const runsCode = [step, ...step.tools].some(({ role }) => role === 'test' || role === 'build' || role === 'check');
    const owners =
      step.tools.length > 0
        ? step.tools.map((tool) => this.ownerOf({ folder: tool.folder, tools: [tool] }))
        : this.projects.filter(({ files }) => files.folder === step.folder);
    return runsCode && owners.some((owner) => owner?.proposal.choosesTests);
  }

  /** The first pass takes the targets whose tools are known, and the last one the rest, for roles that are still open. */
  takeTargets(folders: ProjectFiles[], ci: CiLine[], pass: 'first' | 'last'): void {
    for (const files of folders)
      for (const { role, text } of targetChecks(
        files,
        ci.map((line) => line.text),
      )) {
        const offer = { text, folder: files.folder, role, name: role };
        const hasAny =
          role === 'check' && ['lint', 'test'].some((each) => this.isFilled(each as Role, undefined, files.folder));
        if (pass === 'first')
          this.chooser.take({
            ...offer,
            only: (step) => judges(step) && step.tools.length > 0 && !this.isReserved(step),
            tells: true,
          });
        else if (!hasAny && !this.isFilled(role, undefined, files.folder) && !this.isReserved({ ...offer, tools: [] }))
          this.chooser.take(offer);
      }
  }

  takeProposed(project: Project, isWanted: (check: DetectedCheck) => boolean): void {
    const { files, proposal } = project;
    const made = new Map<string, Chosen[]>();
    for (const { name, run, cwd = '.', after = [], heavy, unless } of proposal.checks.filter(isWanted)) {
      const [role, folder] = [roleNamed(name), posix.join(files.folder, cwd)];
      if (unless?.includes('role') && this.isFilled(role, project, folder)) continue;
      const checks = this.chooser.take({
        text: run,
        folder,
        role,
        name,
        source: project,
        isGuess: unless?.includes('tool'),
        doubt: role && !proposal.choosesTests ? this.doubts[role] : undefined,
      });
      for (const check of checks) {
        check.after = [...check.after, ...after.flatMap((earlier) => made.get(earlier) ?? [])];
        check.heavy = heavy;
      }
      made.set(name, checks);
    }
  }

  /** A second run of a builder is a variant, and so is a second way to build an application. */
  private isOtherBuild(tool: ToolUse): boolean {
    const isAlike = (other: ToolUse): boolean =>
      other.folder === tool.folder && (other.name === tool.name || Boolean(other.readsSources && tool.readsSources));
    const places = [tool.folder, ...tool.targets, posix.dirname(tool.settings ?? '.')];
    return (
      tool.role !== 'generate' &&
      !places.some(isSideFolder) &&
      !this.chooser.checks.some(({ tools }) => tools.some(isAlike))
    );
  }

  /** Whether a step of the project's CI or hooks adds something. */
  addsSomething(step: Step, line: CiLine): boolean {
    const { role, tools, script, folder } = step;
    if (!role || role === 'generate' || isSideFolder(folder) || isSideScript(step, line)) return false;
    if (tools.length === 0 && (script === undefined || !step.commands.length)) return false;
    const owner = this.ownerOf(step);
    if (this.isReserved(step) || (line.hasCloud && role === 'test')) return false;
    if (role === 'build')
      return (
        owner?.proposal.checks.every(({ unless }) => unless) === true &&
        !isSideRun(step.text, line) &&
        tools.some((tool) => this.isOtherBuild(tool))
      );
    if (role !== 'test' || !this.isFilled(role, owner, folder)) return true;
    const filter = / -run[= ](\S+)/.exec(step.text)?.[1] ?? '';
    if (isSideRun(filter, line)) return false;
    return (
      !line.hasDatabase && !variant.test(script ?? '') && tools.some((tool) => this.isOtherSuite(tool, script, line))
    );
  }

  /** Tests that no check runs yet: those of another runner, of other settings or in other folders. */
  private isOtherSuite(tool: ToolUse, script: string | undefined, line: CiLine): boolean {
    const names = [tool.settings, ...tool.targets].join(' ');
    if (tool.role !== 'test' || picksTests(tool) || isSideRun(names, line) || variant.test(names)) return false;
    const reaches = (use: ToolUse): boolean =>
      use.folder === tool.folder ||
      use.targets.some((target) => pathWithin(posix.join(use.folder, target), tool.folder) !== undefined);
    const uses = this.chooser.checks
      .flatMap(({ tools }) => tools)
      .filter((use) => use.name === tool.name && reaches(use));
    if (uses.length === 0) return script !== undefined || line.isBare === true;
    // It takes the place of a run that lacks its selection.
    if (uses.some((use) => covers(tool, use) && tool.strictness.length > use.strictness.length)) return true;
    // A run over everything may take in what the project's own script keeps apart on purpose.
    const isApart = tool.settings !== undefined || !tool.targets.some((path) => /^(?:\.|src|tests?)$/.test(path));
    return isApart && uses.some(({ folder }) => folder === tool.folder);
  }
}

export interface Choices {
  checks: (Chosen & { project?: Project })[];
  notes: string[];
}

export async function chooseChecks(root: ProjectFiles, projects: Project[], reader: ScriptReader): Promise<Choices> {
  const catalogs = await loadCatalogs(reader, root);
  const { ci, unusable, hooks, sessions } = automationLines(root, catalogs, reader);
  catalogs.learn(ci);
  const accounting = new Accounting(catalogs, reader, root);
  const steps = new StepReader(reader, catalogs, accounting);
  const choice = new Choice(projects, new Chooser(steps), {
    build: (split) => doubtAboutBuild(split, catalogs, root, reader),
    test: (split) => doubtAboutRunner(split, catalogs),
  });
  const { chooser } = choice;
  const folders = [...new Set(['.', ...projects.map(({ files }) => files.folder)])].map(root.below);
  const isGuess = ({ unless }: DetectedCheck): boolean => unless?.includes('tool') === true;

  choice.takeTargets(folders, ci, 'first');
  for (const project of projects) choice.takeProposed(project, (check) => !isGuess(check));
  const inside = ci.flatMap((line) => linesInside(line, reader).map((inner) => ({ ...line, ...inner })));
  const required = [...ci, ...inside];
  const takeRequired = (isWanted: (step: Step, line: CiLine) => boolean): void => {
    for (const line of required)
      chooser.take({
        ...line,
        isRequired: true,
        only: (step) => isWanted(step, line) && choice.addsSomething(step, line),
      });
  };
  // A job for a few test files, or one beside a server, comes after those that may run the whole suite.
  const isSuite = ({ tools }: Step): boolean => !tools.some(picksTests);
  takeRequired((step, { hasDatabase }) => isSuite(step) && !(hasDatabase && step.role === 'test'));
  takeRequired((step) => step.role === 'test' && isSuite(step));
  for (const project of projects) choice.takeProposed(project, isGuess);
  takeRequired((step) => !isSuite(step));
  // A hook runs at the root, on the files of every project.
  const isUsed = ({ name }: ToolUse): boolean =>
    chooser.checks.some(({ tools }) => tools.some((tool) => tool.name === name));
  for (const line of [...hooks, ...sessions])
    chooser.take({ ...line, only: (step) => choice.addsSomething(step, line) && !step.tools.some(isUsed) });
  choice.takeTargets(folders, ci, 'last');

  for (const project of projects)
    project.proposal.arrange?.(
      chooser.checks.filter((check) => choice.ownerOf(check) === project),
      chooser,
    );
  addPreparations(ci, chooser, steps);
  const checks = chooser.checks.map((check) => Object.assign(check, { project: choice.ownerOf(check) }));
  const passedOver = notesOnPassedOver([...ci, ...unusable], chooser, catalogs, accounting, reader);
  const unseen = [...notesOnActions(unknownCheckingActions(root, catalogs)), ...notesOnBrokenCi(root)];
  return { checks, notes: [...chooser.notes, ...passedOver, ...unseen] };
}
