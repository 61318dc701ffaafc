/** Chooses a repository's checks. What the project has written down itself goes before what is usual for its tools. */
import { posix } from 'node:path';
import type { DetectedCheck, Project } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { ScriptReader } from '../scripts.ts';
import { targetChecks } from '../task-runners/checks.ts';
import { Accounting } from './accounting.ts';
import { unknownCheckingActions } from './automation/github.ts';
import { addFormatter } from './automation/hook-commands.ts';
import type { CiLine } from './automation/jobs.ts';
import { automationLines } from './automation/lines.ts';
import { withPlaces } from './automation/shell-code.ts';
import { loadCatalogs, type ToolUse } from './catalog.ts';
import { Chooser, type Chosen, type Offer } from './chooser.ts';
import { addDriftChecks } from './drift-checks.ts';
import { doubtAboutBuild, doubtAboutRunner } from './extras.ts';
import { addVariables } from './job-variables.ts';
import { isAside, isMainSuite, isOtherBuild, isOtherSuite, isPartOfWhole } from './other-runs.ts';
import { needsItsJob } from './own-checks.ts';
import { linesOfRefusedRunners } from './own-runners.ts';
import { notesOnActions, notesOnOmissions, notesOnPassedOver, notesOnWithheld } from './passed-over.ts';
import { addPreparations, notesOnUnprepared, offlineFor, prepareOwnChecks } from './preparations.ts';
import { pathWithin } from './project-folders.ts';
import { judges, type Role, roleNamed } from './roles.ts';
import { type Step, StepReader } from './steps.ts';
import { addUnreadSteps } from './unread-steps.ts';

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
  ownerOf({
    folder,
    tools,
    offer,
    text,
    commands = [],
  }: Pick<Chosen, 'folder' | 'tools'> & Partial<Chosen>): Project | undefined {
    const proposer = this.projects.find((project) => project === offer?.source);
    if (proposer?.files.folder === folder && tools.length === 0) return proposer;
    const around = this.projects
      .filter(({ files }) => pathWithin(files.folder, folder) !== undefined)
      .sort((a, b) => b.files.folder.length - a.files.folder.length);
    const ofTool = around.find(({ ecosystem }) => tools.some((tool) => tool.ecosystem === ecosystem)) ?? proposer;
    if (ofTool || tools.length > 0) return ofTool;
    // Without a known tool, the launcher shows the ecosystem: that is the one which has something to add to it.
    const knowsLauncher = ({ files, proposal }: Project): boolean =>
      text !== undefined && files.folder === folder && (proposal.finish?.(text, '.', commands) ?? text) !== text;
    return (around.length > 1 && around.find(knowsLauncher)) || around[0];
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

  /** Whether a step of the project's CI or hooks adds something. `isOwnProgram`: it is one that has been read. */
  addsSomething(step: Step, line: CiLine, isOwnProgram = false): boolean {
    const { role, tools, script, folder } = step;
    const used = this.chooser.checks.flatMap((check) => check.tools);
    if (!role || role === 'generate' || isAside(step, line, used) || (this.isReserved(step) && !isOwnProgram))
      return false;
    if (tools.length === 0 && (script === undefined || !step.commands.length)) return false;
    const owner = this.ownerOf(step);
    if (role === 'build')
      return (
        owner?.proposal.checks.every(({ unless }) => unless) !== false &&
        (tools.length > 0 ? isOtherBuild(step, used) : line.isBare === true && !this.isFilled(role, owner, folder))
      );
    return (
      role !== 'test' ||
      !this.isFilled(role, owner, folder) ||
      isOtherSuite(step, line, used) ||
      (line.isBare === true && tools.length === 0) ||
      (line.hasServer === false && isOwnProgram) ||
      (line.hasServer === false && this.chooser.addsTests(step))
    );
  }
}

export interface Choices {
  checks: (Chosen & { project?: Project })[];
  notes: string[];
}

export async function chooseChecks(
  root: ProjectFiles,
  projects: Project[],
  reader: ScriptReader,
  canRunOffline: boolean,
): Promise<Choices> {
  const catalogs = await loadCatalogs(reader, root, canRunOffline);
  const { ci, unusable, hooks, formatting, sessions } = automationLines(root, catalogs, reader);
  catalogs.learn(ci);
  const accounting = new Accounting(catalogs, reader, root);
  const knowledge = { catalogs, accounting, reader };
  const steps = new StepReader(reader, catalogs, accounting, root);
  const choice = new Choice(projects, new Chooser(steps), {
    build: (split) => doubtAboutBuild(split, catalogs, root, reader),
    test: (split) => doubtAboutRunner(split, catalogs),
  });
  const { chooser } = choice;
  const folders = [...new Set(['.', ...projects.map(({ files }) => files.folder)])].map(root.below);
  const isGuess = ({ unless }: DetectedCheck): boolean => unless?.includes('tool') === true;

  choice.takeTargets(folders, ci, 'first');
  for (const project of projects) choice.takeProposed(project, (check) => !isGuess(check));
  const bare = ci
    .filter(({ isBare }) => isBare)
    .flatMap((line) => steps.split(line, undefined).steps.flatMap(({ tools }) => tools));
  // What is made of no known tool has to do here with what it has in CI.
  const lacksSomething = (step: Step, line: CiLine): boolean => {
    if (step.tools.length > 0) return false;
    if (step.role === 'build') return !steps.split(line, undefined).isWhole;
    const program = steps.programOf(step);
    return program !== undefined && needsItsJob(program, step, line, root);
  };
  const takeRequired = (isWanted: (step: Step, line: CiLine) => boolean): void => {
    for (const line of ci)
      chooser.take({
        ...line,
        isRequired: true,
        only: (step) =>
          isWanted(step, line) &&
          !lacksSomething(step, line) &&
          !(step.role === 'test' && isPartOfWhole(step, bare)) &&
          choice.addsSomething(step, line, step.tools.length === 0 && steps.programOf(step) !== undefined),
      });
  };
  // A job for a few test files or for examples, or one beside a server, comes after those that may run the whole suite.
  takeRequired((step, { hasDatabase }) => isMainSuite(step) && !(hasDatabase && step.role === 'test'));
  takeRequired((step) => step.role === 'test' && isMainSuite(step));
  // A hook runs on the files of every project in and below its folder.
  const isUsed = ({ name, folder }: ToolUse): boolean =>
    chooser.checks
      .flatMap(({ tools }) => tools)
      .some(
        (use) => use.name === name && (pathWithin(folder, use.folder) ?? pathWithin(use.folder, folder)) !== undefined,
      );
  const takeHooks = (lines: CiLine[], isWanted: (step: Step) => boolean): void => {
    for (const line of lines)
      chooser.take({
        ...line,
        // A hook that names its files means them, also in a folder for tools or examples.
        only: (step) =>
          isWanted(step) &&
          choice.addsSomething(line.inputs && step.role !== 'test' ? { ...step, folder: '.' } : step, line) &&
          !step.tools.some(isUsed),
      });
  };
  const guessed = (hooks.length > 0 ? projects : []).flatMap(({ files, proposal }) =>
    proposal.checks
      .filter(isGuess)
      .flatMap(({ run, cwd = '.' }) => steps.toolsOf({ text: run, folder: posix.join(files.folder, cwd) })),
  );
  const isStricter = ({ role, name, folder, strictness }: ToolUse): boolean =>
    role !== 'test' &&
    guessed.some((use) => use.name === name && use.folder === folder && strictness.length > use.strictness.length);
  takeHooks(hooks, ({ tools }) => tools.some(isStricter));
  for (const project of projects) choice.takeProposed(project, isGuess);
  takeRequired((step) => !isMainSuite(step));
  takeHooks(
    hooks,
    (step) =>
      step.role !== 'build' || !doubtAboutBuild({ steps: [step], omitted: [], isWhole: true }, catalogs, root, reader),
  );
  takeHooks(sessions, () => true);
  takeHooks(linesOfRefusedRunners(ci, steps, accounting, root), ({ tools }) => tools.length > 0);
  for (const project of projects) addFormatter(project, formatting);
  choice.takeTargets(folders, ci, 'last');
  chooser.dropRepeatedTests((command) => catalogs.ci.includes(command));

  for (const project of projects)
    project.proposal.arrange?.(
      chooser.checks.filter((check) => choice.ownerOf(check) === project),
      chooser,
    );
  addPreparations(ci, chooser, steps, root);
  const explained = addUnreadSteps(ci, chooser, knowledge, root);
  prepareOwnChecks(ci, chooser, steps);
  addDriftChecks(ci, chooser, knowledge);
  // A target or a script that was taken apart or gave way may have given its tests a place of their own.
  const replaced = chooser.leftOut.flatMap(({ offer: { text, folder, isRequired } }) =>
    isRequired || chooser.checks.some((check) => check.text === text)
      ? []
      : withPlaces({ text, folder }, catalogs, reader),
  );
  addVariables([...ci, ...replaced], chooser.checks, steps, catalogs, root);
  const checks = chooser.checks.map((check) => Object.assign(check, { project: choice.ownerOf(check) }));
  // An ecosystem that chooses its own tests also knows what they may be given.
  for (const check of checks) if (check.project?.proposal.choosesTests) check.withheld = undefined;
  for (const check of checks) check.offline ??= offlineFor(check, knowledge);
  // mise would first install every tool that the project lists, whether the command needs it or not.
  for (const check of checks) check.text = check.text.replace(/^(?=mise (?:x|exec) --)/, 'MISE_AUTO_INSTALL=false ');
  const omitted = notesOnOmissions(chooser);
  const passedOver = notesOnPassedOver([...explained, ...unusable], omitted, checks, knowledge);
  const unseen = notesOnActions(unknownCheckingActions(root, catalogs));
  const unprepared = notesOnUnprepared(ci, chooser, steps, root);
  return { checks, notes: [...omitted, ...passedOver, ...unseen, ...unprepared, ...notesOnWithheld(checks)] };
}
