/** What a path's name says of it: a build makes it again, or it holds data. */
import { isNonSourceFolder } from './index.ts';
import { collect, fileNameTest } from './registry.ts';

const builtName =
  /^[._]?(dist|build|out|output|target|obj|vendor|coverage|generated|gen|te?mp|logs?|next|nuxt|turbo|vite|svelte-kit|astro|gradle|terraform|husky|ds_store|test-results|playwright-report|storybook-static|htmlcov|next-env\.d\.ts|pods|deriveddata|dart_tool|expo|tox|docusaurus|serverless|aws-sam|cdk\.out|cxx|angular|nx|site|pnpm-store|cmake-build-\w+)$|cache[^.]*$|\.(log|tsbuildinfo|pyc|o|class|map|tgz|egg-info)$/i;

export const isBuiltName = (name: string): boolean => builtName.test(name) || isNonSourceFolder(name);

/** Whether a path, given from the top of its repository, is one that installing or building makes again. */
export const isRebuilt = (path: string): boolean =>
  // Projects also keep their source in folders called lib and bin, so what is inside one does not count.
  /(^|\/)(lib|bin)$/.test(path) || path.split('/').some(isBuiltName);

/** A file that only makes git keep its folder. */
export const isPlaceholder = (path: string): boolean => /(?:^|\/)\.(?:keep|gitkeep|gitignore)$/.test(path);

export const dataName =
  /\/(uploads?|storage|media|data|datasets?|backups?|dumps?|recordings|results|notes|docs|checkpoints|\w*[-_]?data|\.git\.\w+)(\/|$)/i;

/** Documents, tables, recordings and trained models. */
export const resultName =
  /\.(csv|tsv|xlsx?|parquet|jsonl|docx|pptx|pdf|psd|blend|jpe?g|png|heic|tiff?|raw|mp[34]|mov|mkv|wav|flac|ckpt|pth?|safetensors|h5|np[yz]|pkl|sql|dump|db|sqlite3?)$/i;

const forTests = /(?<![a-z])(?:(?:unit|py)?test(?:s|ing|db|data)?|specs?|fixtures?|e2e)(?![a-z])/i;

/** By its name: a SQLite or DuckDB file that is neither made for tests nor a cache. AdonisJS keeps its own in `tmp`. */
export const isDatabaseFile = (path: string): boolean =>
  /(?<!Thumbs)\.(?:db3?|sqlite3?|duckdb)$/.test(path) &&
  !forTests.test(path) &&
  !isRebuilt(path.replace(/(?<![^/])tmp\/(?=[^/]+$)/, ''));

const isLocalSetting = fileNameTest(() => collect(({ ignored }) => ignored?.settings));

/** Whether a name is that of local settings or data. A build may well write into a folder of data, but not remove it. */
export function isLocalFile(path: string, isRemoved: boolean): boolean {
  const isData =
    !/test|spec|fixture/i.test(path) &&
    (/\.(?:db|sqlite3?)\*?$/.test(path) || (isRemoved && (resultName.test(path) || dataName.test(`/${path}`))));
  return !isRebuilt(path) && (/^(?:~|\$\{?HOME\b)/.test(path) || isLocalSetting(path) || isData);
}
