// Real projects, made by their own generators where those work without GitHub, at pinned versions.
//
// Each has `create` (a generator's command) or `files`, and says how the turns apply to it:
//   code    a folder whose TypeScript files are checked
//   routes  a folder of routes with the name and the text of a page; the turns rename one
//   format  its generator would have run `npm run format` after installing
//   dev     the dev server's command, which is given a port
//   broken  a file that only the build finds fault with
//   isWorkspace  it has the packages of `libraries`

const nextPage = 'export default function Page() {\n  return <p>A page</p>;\n}\n';
const next = (version, ...flags) => ({
  create: [
    `create-next-app@${version} app --ts --eslint --app --empty --no-tailwind --no-src-dir --use-npm`,
    '--skip-install --disable-git --yes --import-alias @/*',
    ...flags,
  ].join(' '),
  code: 'app',
  routes: { folder: 'app', file: 'page.tsx', text: nextPage },
  dev: 'next dev --hostname 127.0.0.1 --port',
  broken: {
    'app/hooks/page.tsx':
      'import { useState } from "react";\n\nexport default function Page() {\n  const [n] = useState(0);\n  return <p>{n}</p>;\n}\n',
  },
});

const vite = 'vite --host 127.0.0.1 --strictPort --port';
const react = 'create-vite@9.4.1 app --template react-ts --no-interactive';
const strict = { strict: true, module: 'nodenext', skipLibCheck: true, types: [] };
const library = (name, dependencies, source) => ({
  [`packages/${name}/package.json`]: {
    name: `@shop/${name}`,
    type: 'module',
    exports: './dist/index.js',
    scripts: { build: 'tsc', lint: 'oxlint', dev: 'vite' },
    dependencies,
  },
  [`packages/${name}/tsconfig.json`]: {
    compilerOptions: { ...strict, declaration: true, rootDir: 'src', outDir: 'dist' },
    include: ['src'],
  },
  [`packages/${name}/src/index.ts`]: source,
});

const libraries = {
  ...library('core', {}, 'export const price = 1;\n'),
  ...library('web', { '@shop/core': '*' }, "import { price } from '@shop/core';\n\nexport const total = price;\n"),
  'packages/web/index.html': '<script type="module" src="/src/index.ts"></script>\n',
};

export const scaffolds = {
  'next-15': next('15.5.28', '--no-turbopack'),
  'next-16': next('16.4.3'),
  react: { create: react, code: 'src', dev: vite },
  vue: {
    create: 'create-vue@3.24.0 app --ts --router --vitest --eslint --prettier --bare',
    code: 'src',
    dev: vite,
  },
  sveltekit: {
    create: 'sv@0.17.1 create app --template minimal --types ts --add prettier eslint --no-install',
    format: true,
    code: 'src/lib',
    routes: { folder: 'src/routes', file: '+page.svelte', text: '<p>A page</p>\n' },
    dev: vite,
  },
  turborepo: {
    files: {
      '.gitignore': 'node_modules\ndist\n.turbo\n',
      'package.json': {
        name: 'shop',
        private: true,
        packageManager: 'npm@10.9.0',
        workspaces: ['packages/*'],
        scripts: { build: 'turbo run build', lint: 'turbo run lint', dev: 'turbo run dev' },
        devDependencies: { turbo: '2.11.14', typescript: '6.0.3', oxlint: '1.82.0', vite: '8.4.3' },
      },
      'turbo.json': {
        tasks: { build: { dependsOn: ['^build'], outputs: ['dist/**'] }, lint: {}, dev: { persistent: true } },
      },
      ...libraries,
    },
    isWorkspace: true,
    code: 'packages/web/src',
    dev: vite.replace('vite', 'vite packages/web'),
  },
  pair: {
    create: react,
    folder: 'frontend',
    files: {
      '.gitignore': '__pycache__\n',
      'backend/pyproject.toml': '[project]\nname = "api"\nversion = "1"\n',
      'backend/prices.py': 'def total(prices):\n    return sum(prices)\n',
      'backend/test_prices.py':
        'import unittest\n\nfrom prices import total\n\n\nclass Prices(unittest.TestCase):\n    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n',
    },
    code: 'frontend/src',
    dev: vite,
    broken: { 'backend/prices.py': 'def total(prices):\n    return 0\n' },
  },
};

/** Played only when they are asked for by name. */
export const extras = {
  'next-14': { ...next('14.2.26'), create: next('14.2.26').create.replace(/ --(disable-git|yes)/g, '') },
  nx: {
    files: {
      '.gitignore': 'node_modules\ndist\n.nx\n',
      'package.json': {
        name: 'shop',
        private: true,
        workspaces: ['packages/*'],
        devDependencies: { nx: '24.1.1', typescript: '6.0.3', oxlint: '1.82.0', vite: '8.4.3' },
      },
      'nx.json': { analytics: false, neverConnectToCloud: true, targetDefaults: { build: { dependsOn: ['^build'] } } },
      ...libraries,
    },
    isWorkspace: true,
    code: 'packages/web/src',
    dev: vite.replace('vite', 'vite packages/web'),
  },
  prisma: {
    files: {
      '.gitignore': 'node_modules\ndist\nsrc/generated\n',
      'package.json': {
        type: 'module',
        scripts: { build: 'prisma migrate deploy && vite build' },
        dependencies: { '@prisma/client': '7.10.1' },
        devDependencies: { prisma: '7.10.1', typescript: '6.0.3', vite: '8.4.3', '@types/node': '^24' },
      },
      'tsconfig.json': { include: ['src'], compilerOptions: { ...strict, module: 'preserve', noEmit: true } },
      'prisma/schema.prisma':
        'generator client {\n  provider = "prisma-client"\n  output = "../src/generated"\n}\n\ndatasource db {\n  provider = "sqlite"\n}\n\nmodel User {\n  id Int @id\n  name String\n}\n',
      'src/index.ts':
        "import type { User } from './generated/client';\n\nexport const nameOf = (user: User) => user.name;\n",
      'index.html': '<script type="module" src="/src/index.ts"></script>\n',
    },
    code: 'src',
    dev: vite,
    // Only a client that is generated anew shows the break.
    broken: {
      'src/index.ts':
        "import type { User } from './generated/client';\n\nexport const nameOf = (user: User): string => user.name;\n",
      'prisma/schema.prisma':
        'generator client {\n  provider = "prisma-client"\n  output = "../src/generated"\n}\n\ndatasource db {\n  provider = "sqlite"\n}\n\nmodel User {\n  id Int @id\n  name Int\n}\n',
    },
  },
  nuxt: {
    files: {
      '.gitignore': 'node_modules\n.nuxt\n.output\n',
      'package.json': {
        type: 'module',
        scripts: { build: 'nuxt build', dev: 'nuxt dev', postinstall: 'nuxt prepare' },
        dependencies: { nuxt: '4.7.1' },
        devDependencies: { typescript: '6.0.3', 'vue-tsc': '3.3.11' },
      },
      'nuxt.config.ts': "export default defineNuxtConfig({ compatibilityDate: '2025-07-15', telemetry: false });\n",
      'tsconfig.json': { files: [], references: [{ path: './.nuxt/tsconfig.app.json' }] },
      'app/pages/index.vue': '<template><p>Home</p></template>\n',
    },
    code: 'app',
    routes: { folder: 'app/pages', file: 'index.vue', text: '<template><p>A page</p></template>\n' },
    dev: 'nuxt dev --host 127.0.0.1 --port',
  },
  astro: {
    files: {
      '.gitignore': 'node_modules\n.astro\ndist\n',
      'package.json': {
        type: 'module',
        scripts: { build: 'astro build', dev: 'astro dev' },
        dependencies: { astro: '7.5.1' },
        devDependencies: { '@astrojs/check': '^0.9', typescript: '6.0.3' },
      },
      'tsconfig.json': { extends: 'astro/tsconfigs/strict', include: ['.astro/types.d.ts', '**/*'], exclude: ['dist'] },
      'src/pages/index.astro': '<p>Home</p>\n',
    },
    code: 'src',
    routes: { folder: 'src/pages', file: 'index.astro', text: '<p>A page</p>\n' },
    dev: 'astro dev --host 127.0.0.1 --port',
  },
  'react-router': {
    files: {
      '.gitignore': 'node_modules\n.react-router\nbuild\n',
      'package.json': {
        type: 'module',
        scripts: { build: 'react-router build', dev: 'react-router dev', typecheck: 'tsc' },
        dependencies: {
          ...{ react: '19.3.1', 'react-dom': '19.3.1', isbot: '^5' },
          ...{ 'react-router': '8.5.5', '@react-router/node': '8.5.5', '@react-router/fs-routes': '8.5.5' },
        },
        devDependencies: { '@react-router/dev': '8.5.5', '@types/react': '^19', typescript: '6.0.3', vite: '8.4.3' },
      },
      'tsconfig.json': {
        include: ['app', '.react-router/types/**/*'],
        compilerOptions: {
          ...{ ...strict, module: 'preserve', jsx: 'react-jsx', noEmit: true },
          rootDirs: ['.', './.react-router/types'],
        },
      },
      'vite.config.ts':
        "import { reactRouter } from '@react-router/dev/vite';\n\nexport default { plugins: [reactRouter()] };\n",
      'app/routes.ts': "import { flatRoutes } from '@react-router/fs-routes';\n\nexport default flatRoutes();\n",
      'app/root.tsx':
        "import { Outlet, Scripts } from 'react-router';\n\nexport default () => <html lang='en'><body><Outlet /><Scripts /></body></html>;\n",
      'app/routes/_index.tsx': nextPage,
    },
    code: 'app',
    routes: {
      folder: 'app/routes',
      file: 'route.tsx',
      text: "import type { Route } from './+types/route';\n\nexport default (props: Route.ComponentProps) => <p>{props.matches.length}</p>;\n",
    },
    dev: 'react-router dev --host 127.0.0.1 --port',
  },
};
