/** Releasing packages, taking releases back, and deploying. */
import {
  argumentsOf,
  change,
  destroy,
  isLocalAddress,
  type Pack,
  type Rule,
  release,
  saysPreview,
  saysProduction,
  type Tool,
  tool,
} from './pack.ts';

const aPackage = release('a package to a registry');
const published = destroy('a published release, on which others may depend');
const aRelease = release('a new version to its users');
const toProduction = release('this code to production');
const aDeployment = change('a deployment');

const registryOptions = '--registry --repository-url --publish-url --index --source -s --host';
const publisher = (rules: readonly Rule[], valued = ''): Tool =>
  tool(rules, {
    valued: `${registryOptions} ${valued}`,
    isDisposable: ({ values }) =>
      values(`${registryOptions} -r --repository`).some(
        (registry) => isLocalAddress(registry) || /test\.?pypi|^\.{0,2}\//.test(registry),
      ),
  });

const stageOptions =
  '-e --env --environment -s --stage -d --destination -P --project -a --app -c --config --config-env --profile --branch --channel --target';

/** `live` tells where the tool deploys when the command names no stage. */
function deployer(deploys: RegExp, { live }: { live: boolean }): Tool {
  const find = tool([[deploys, aDeployment]], { valued: stageOptions });
  return (invocation) => {
    const { line, operands, values } = argumentsOf(invocation.args, stageOptions);
    const stage = [...operands, ...values(stageOptions)].join(' ');
    const toLive =
      / --prod(uction)?( |$|=true)/.test(` ${line}`) || saysProduction(stage) || (live && !saysPreview(stage));
    return find(invocation).map((finding) => (toLive ? toProduction : finding));
  };
}

export const publishing: Pack = {
  'npm pnpm yarn bun': publisher(
    [
      [/^(workspace \S+ |workspaces foreach )?(npm )?publish( |$)/, aPackage],
      [/^unpublish( (?<name>[^- ]\S*))?|^deprecate /, published],
      [/^dist-tags? (add \S+ latest|rm )/, aRelease],
      [/^version (?!check\b)[^- ]/, change("a package's version")],
    ],
    '-C --prefix --dir --cwd --filter -F --workspace --tag --access --otp',
  ),
  'changeset lerna nx jsr deno vsce ovsx': publisher([
    [/^(release )?publish( |$)/, aPackage],
    [/^unpublish/, published],
    [/^(version|release)( |$)/, change("a package's version")],
  ]),
  'semantic-release release-it np': tool([
    [/(^| )(-d|-v|-V|--version|--preview|--release-version|--changelog)( |$)/],
    [/^/, aRelease],
  ]),
  goreleaser: tool([[/ --(snapshot|skip\S*publish)/], [/^release\b/, aRelease]]),
  cargo: publisher(
    [[/ -n( |$)/], [/^(\+\S+ )?publish( |$)|^release.* (--execute|-x)/, aPackage], [/^yank(?!.* --undo)/, published]],
    '-p --package',
  ),
  'twine poetry uv hatch flit pdm maturin': publisher([[/^(upload|publish)( |$)/, aPackage]], '-r --repository'),
  'gem pod dotnet nuget dart flutter mix': publisher([
    [/^(nuget |trunk )?push |^pub publish|^hex\.publish/, aPackage],
    [/^(yank|nuget delete|trunk delete) /, published],
  ]),
  'mvn mvnw': publisher([[/(^| )(deploy|release:perform)( |$)/, aPackage]], '-pl -f'),
  'gradle gradlew': publisher(
    [[/ -m( |$)/], [/(^| |:)publish(?!\S*Local)(To\w+|Plugins|All\w+|AndRelease\w+)?( |$)/, aPackage]],
    '-x',
  ),
  rake: tool([[/^release( |$)/, aPackage]]),
  gh: tool(
    [
      [/^release create.* (--draft|-d)( |$)/, change('a release')],
      [/^release create|^release edit.* --draft=false/, aRelease],
      [/^release delete(-asset)?( (?<name>[^- ]\S*))?/, published],
      [/^repo edit.* --visibility=public/, release('a private repository to the public')],
      [/^release (upload|edit)/, change('a release')],
    ],
    { valued: '-R --repo --visibility -t --title -n --notes' },
  ),
  'docker podman': tool([[/^(image )?push |^(buildx )?build.* --push/, change('an image in a registry')]]),
  'vercel vc': (invocation) =>
    /^(promote|rollback)$/.test(invocation.args[0] ?? '')
      ? deployer(/^\w+ (?!status)/, { live: true })(invocation)
      : deployer(/^(deploy\b|\.|-(?!v|-version)|$)/, { live: false })(invocation),
  'netlify ntl serverless sls sst cdk sam eb amplify': deployer(/^(deploy|publish)\b/, { live: false }),
  wrangler: (invocation) =>
    deployer(/^(pages |versions )?(deploy|publish)( |$)/, { live: invocation.args[0] !== 'pages' })(invocation),
  'firebase fly flyctl kamal': deployer(/^deploy( |$)(?!.*--build-only)/, { live: true }),
  railway: deployer(/^up\b/, { live: true }),
  gcloud: (invocation) =>
    deployer(/^(beta )?(app|run|functions) deploy/, {
      live: invocation.args[0] === 'app' && !invocation.args.includes('--no-promote'),
    })(invocation),
  'cap dep': deployer(/(^| )deploy( |$)/, { live: false }),
  eas: (invocation) => deployer(/^(submit|update|deploy)( |$)/, { live: invocation.args[0] === 'submit' })(invocation),
  shopify: tool([
    [/^theme (publish|push.* (--allow-live|--live|--publish|-a|-l|-p)( |$))/, toProduction],
    [/^(theme push|app deploy)/, aDeployment],
  ]),
  'kubectl oc helm helmfile'(invocation) {
    const options = '--context --kube-context -n --namespace -e --environment';
    const chosen = argumentsOf(invocation.args, options).values(options);
    const deploys = tool([[/^(apply|upgrade|install|sync|set image)\b/, toProduction]], { valued: options });
    return chosen.some(saysProduction) ? deploys(invocation) : [];
  },
  git: tool([[/^push (heroku|dokku|production|prod)( |$)/, toProduction]]),
  'convex deployctl': deployer(/^deploy( |$)/, { live: true }),
  fastlane: tool([[/^(ios |android )?(release|deliver|supply|upload_to_(app|play)_store)( |$)/, aRelease]]),
  'gh-pages': tool([[/^/, aDeployment]]),
};
