/** What SQL, MongoDB's shell language, Redis commands and a few lines of an ORM do to the data. */
import { change, destroy, type Finding } from './pack.ts';

const named = (finding: Finding, name: string | undefined): Finding => (name ? { ...finding, name } : finding);

/** In lower case, without comments, and with every string emptied, so that a word in one is not taken for a statement. */
function statementsOf(sql: string): string[] {
  return (
    sql
      .replace(/--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*(?:'|$)/g, (text) => (text[0] === "'" ? "''" : ' '))
      // A client's own commands, such as `\c app` and `.mode csv`, end with their line.
      .replace(/^[ \t]*(?:[\\.][a-z][^\n;]*|go[ \t]*$)/gim, ';')
      .replace(/["`[\]]/g, '')
      .toLowerCase()
      .split(';')
      .map((statement) =>
        statement
          .replace(/\s+/g, ' ')
          .trim()
          .replace(/^(?:do \$\w*\$ ?)?begin (?=drop|truncate|delete)|^explain analy[sz]e /, ''),
      )
  );
}

const isUnconditional = (statement: string): boolean =>
  !/\b(where|limit|join|top)\b|\0$/.test(statement.replace(/ where \(?(?:1 ?= ?1|true|1)\)?(?= returning|$)/, ''));

function lossIn(statement: string): Finding | undefined {
  const [, kind, dropped] =
    /^drop (database|schema|keyspace|table|owned by) (?:if exists )?([^ ]+)/.exec(statement) ?? [];
  if (kind)
    return named(destroy(kind === 'table' ? 'a table' : kind === 'schema' ? 'a schema' : 'a database'), dropped);
  const emptied =
    /^truncate (?:table )?(?:only )?([^ ]+)/.exec(statement) ??
    (isUnconditional(statement) ? /^delete from (?:only )?([^ ]+)/.exec(statement) : null);
  if (emptied) return named(destroy('every row of a table'), emptied[1]);
  const altered = /^alter table (?:if exists )?(?:only )?([^ ]+) (?:.* )?drop column /.exec(statement);
  if (altered) return named(destroy('a column of a table'), altered[1]);
  const updated = isUnconditional(statement) ? /^update ([^ ]+) set /.exec(statement) : null;
  return updated ? named(destroy("a column's value in every row of a table"), updated[1]) : undefined;
}

export function sqlFindings(sql: string): Finding[] {
  const findings: Finding[] = [];
  const created = new Set<string>();
  let transactionStart: number | undefined;
  for (const statement of statementsOf(sql)) {
    const made = /^create (?:temp(?:orary)? )?(?:table|database|schema) (?!if )([^ (]+)/.exec(statement)?.[1];
    if (made) created.add(made);
    if (/^(begin|start transaction)\b/.test(statement)) transactionStart = findings.length;
    else if (/^(commit|end)\b/.test(statement)) transactionStart = undefined;
    else if (/^rollback(?! to)/.test(statement) && transactionStart !== undefined) findings.length = transactionStart;
    // A table that is rebuilt: its rows were copied before it is dropped.
    const copied = /^(?:insert into|create table) .*\bselect .* from ([^ ]+)$/.exec(statement.slice(0, 2000))?.[1];
    if (copied) created.add(copied);
    const loss = lossIn(statement);
    if (loss && !created.has(loss.name ?? '')) findings.push(loss);
    else if (/^(insert|update|delete|alter|create|drop|merge|grant) /.test(statement))
      findings.push(change('a database'));
  }
  return findings;
}

export function mongoFindings(code: string): Finding[] {
  if (/\.dropDatabase\(/.test(code)) return [destroy('a database')];
  const emptied = /(\w{1,60})(?:['"][)\]])?\.(?:drop\(|(?:deleteMany|remove)\(\s*(?:\{\s*\}\s*)?\))/.exec(code);
  if (emptied) return [named(destroy('every document of a collection'), emptied[1])];
  return /\.(insert|update|delete|replace)(One|Many)?\(/.test(code) ? [change('a database')] : [];
}

export const redisFindings = (commands: string): Finding[] =>
  /^[ \t]*flush(all|db)\b/im.test(commands) ? [destroy('every key of a Redis database')] : [];

/** Calls of Active Record, Django, Eloquent, Prisma, SQLAlchemy and the drivers that empty a table or more. */
const emptyingCall =
  /\b[A-Z]\w{0,60}(?:\.all)?\.(?:delete|destroy)_all\b|\.objects\.all\(\)\.delete\(\)|(?:::|->)truncate\(\)|\.deleteMany\(\s*(?:\{\s*\}\s*)?\)|\.delete_many\(\{\}\)|\.drop_all\(|\.drop_?[dD]atabase\(|\.flush(?:all|db|All|Db)\(/;
const sqlCall =
  /(?:execute\w{0,12}|exec|query\w{0,12}|run|raw|statement|prepare)\s*(?:\(\s*(?:text\()?f?("""|['"`])|(`))([\s\S]{1,2000}?)(?:\1\2)/g;

/** For code in a program's arguments. A program that opens an in-memory database loses nothing. */
export function codeFindings(code: string): Finding[] {
  if (code.includes(':memory:')) return [];
  if (/(Artisan::call|call_command)\(\s*['"](migrate:(fresh|refresh|reset)|db:wipe|flush)/.test(code))
    return [destroy('every table of a database')];
  if (emptyingCall.test(code)) return [destroy('every row of a table')];
  return sqlFindings([...code.matchAll(sqlCall)].map((match) => match[3]).join(';'));
}
